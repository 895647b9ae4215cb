"""Screenplays and boards of any length. No picture repeats, and no line within an hour."""

import io
import os
import random
import subprocess
import wave
from itertools import cycle, product

import numpy as np
from PIL import Image, ImageDraw

from benchmarks.figures import CUELINE
from cueline import Workspace

MINUTES = float(os.environ.get("CUELINE_BENCH_MINUTES", "10"))
NAME = "film"

_CAST = ["Mara", "Tobias", "Edith", "Osric"]
_PLACES = ["KITCHEN", "ORCHARD", "SIGNAL BOX", "LIBRARY", "BOAT SHED", "MARKET HALL", "ATTIC"]
_THINGS = ["lantern", "store", "violin", "parcel", "compass", "teapot", "ladder", "blue coat"]
_DEEDS = ["picks up", "studies", "hides", "polishes", "drops", "unwraps", "carries in", "mends"]
_WHERE = ["by the window", "under the stairs", "near the gate", "in the dark", "on the table"]
_OPENINGS = ["I never saw", "Somebody moved", "We could sell", "You promised me", "Go and find"]
_ENDINGS = ["Ask anyone.", "That was the plan.", "It is getting late.", "Do not argue with me."]
_SCENES_A_MINUTE = 1.9


def cueline(folder, *arguments):
    """The command, as a person runs it."""
    subprocess.run([CUELINE, "-C", folder, *arguments], check=True, capture_output=True)


def screenplay(minutes):
    chance = random.Random(7)
    actions = _shuffled(chance, _CAST, _DEEDS, _THINGS, _WHERE)
    speeches = _shuffled(chance, _OPENINGS, _THINGS, _WHERE, _ENDINGS)
    parts = []
    for number in range(round(minutes * _SCENES_A_MINUTE)):
        parts.append(f"INT. {_PLACES[number % len(_PLACES)]} - DAY {number + 1}")
        for _ in range(2):
            parts.append(" ".join("{} {} the {} {}.".format(*next(actions)) for _ in range(2)))
            for name in chance.sample(_CAST, 3):
                parts.append(f"{name.upper()}\n" + "{} the {} {}. {}".format(*next(speeches)))
    return "\n\n".join(parts) + "\n"


def finished_board(folder, minutes, *, music=False):
    """A board with every take uploaded: a painted picture and a voice about every four seconds."""
    chance = np.random.default_rng(7)
    with Workspace(folder) as workspace:
        score = music and workspace.keep(murmur(chance, 40))
        with workspace.edit(NAME, "storyboard") as editor:
            for number in range(round(minutes * 15)):
                if number % 10 == 0:
                    scene = editor.add("scene", {"heading": f"INT. ROOM {number}"}).id
                    if score:
                        editor.upload(scene, "music", score)
                shot = editor.add("shot", parent=scene).id
                words = {"character": "MARA", "text": f"This is what is said in shot {number}."}
                line = editor.add("line", words, parent=shot).id
                editor.upload(shot, "frame", workspace.keep(painting(chance)))
                editor.upload(line, "voice", workspace.keep(murmur(chance, chance.uniform(1, 6.2))))


def _shuffled(chance, *choices):
    everything = list(product(*choices))
    chance.shuffle(everything)
    return cycle(everything)


def painting(chance):
    """Soft colour, sharp strokes and grain, as an image model's pictures have."""
    wash = Image.fromarray(chance.integers(30, 225, (9, 16, 3), np.uint8))
    picture = wash.resize((1280, 720), Image.Resampling.BICUBIC)
    pen = ImageDraw.Draw(picture)
    for stroke in chance.uniform(0, (1280, 720, 1280, 720, 255), (60, 5)).astype(int).tolist():
        pen.line(stroke[:4], (stroke[4],) * 3, 3)
    grain = chance.integers(-4, 5, (720, 1280, 1), np.int16)
    content = io.BytesIO()
    grainy = (np.asarray(picture) + grain).clip(0, 255).astype(np.uint8)
    Image.fromarray(grainy).save(content, "PNG", compress_level=1)
    return content.getvalue()


def murmur(chance, seconds, rate=22_050):
    """Buzz and breath in syllables, which costs an encoder about what a voice does."""
    time = np.arange(round(seconds * rate)) / rate
    buzz = (time * chance.uniform(100, 220) + np.sin(time * 9)) % 1 - 0.5
    samples = (buzz + chance.normal(0, 0.05, len(time))) * np.sin(time * 13) ** 2
    content = io.BytesIO()
    with wave.open(content, "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes((samples * 20_000).astype("<i2").tobytes())
    return content.getvalue()
