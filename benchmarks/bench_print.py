"""Exports of a 24-page comic with finished art, and of a 2,000-shot storyboard, as commands."""

import io
import random
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageDraw

from benchmarks.figures import CUELINE, Figure, seconds_and_megabytes
from cueline import Workspace
from cueline.store.files import Media

PAGES, PANELS, SHOTS = 24, 5, 2000
WORDS = "the tide came over the wall and nobody would say who had left the gate open".split()  # noqa: SIM905


def run():
    for art in ("panels", "page"):
        with TemporaryDirectory() as scratch:
            _finished_comic(Path(scratch), art)
            for suffix in ("pdf", "cbz"):
                took, megabytes = _export(scratch, "comic", suffix)
                name = f"{PAGES}-page comic drawn by {art}, as {suffix}"
                yield Figure(name, took, "s", at_most=3)
                yield Figure("  its peak memory", megabytes, "MB")
    for shots in (SHOTS // 10, SHOTS):
        with TemporaryDirectory() as scratch:
            _finished_board(Path(scratch), shots)
            took, megabytes = _export(scratch, "board", "pdf")
        yield Figure(f"{shots:,}-shot storyboard, as pdf", took, "s", at_most=30)
        yield Figure("  its peak memory", megabytes, "MB", at_most=1000)


def _export(folder, name, suffix):
    return seconds_and_megabytes(
        CUELINE, "-C", folder, "export", name, "-o", f"{folder}/a.{suffix}"
    )


def _finished_comic(folder, art):
    chance = random.Random(1)
    lines = [f"Title: Floodwater\nArt: {art}"]
    for page in range(1, PAGES + 1):
        lines.append(f"PAGE {page}")
        for panel in range(1, PANELS + 1):
            lines.append(f"Panel {panel}. {_sentence(chance)}")
            cues = chance.sample(
                ["CAPTION", "ADA", "BO (thought)", "CY (shout)"], chance.randint(1, 3)
            )
            lines += [f"{cue}: {_sentence(chance)}" for cue in cues]
    (folder / "comic.txt").write_text("\n".join(lines))
    with Workspace(folder) as workspace:
        workspace.import_file(folder / "comic.txt")
        items = list(workspace.document("comic").root.walk())
        drawn = [each for each in items if each.kind in ("cover", art.removesuffix("s"))]
        sizes = [(1280, 1280) if each.kind == "panel" else (1024, 1600) for each in drawn]
        pictures = _kept(workspace, sizes)
        with workspace.edit("comic") as editor:
            for item, media in zip(drawn, pictures, strict=True):
                editor.upload(item.id, "final", media)
        with workspace.worker():
            workspace.wait_all(workspace.render("comic"), timeout=120)


def _finished_board(folder, shots):
    chance = random.Random(2)
    with Workspace(folder) as workspace:
        frames = _kept(workspace, [(1280, 720)] * shots)
        with workspace.edit("board", "storyboard") as editor:
            for number, frame in enumerate(frames):
                if number % 10 == 0:
                    scene = editor.add("scene", {"heading": f"EXT. QUAY {number} - DAY"}).id
                shot = editor.add("shot", {"description": _sentence(chance)}, parent=scene).id
                editor.add("line", {"character": "ADA", "text": _sentence(chance)}, parent=shot)
                editor.upload(shot, "frame", frame)


def _sentence(chance):
    return " ".join(chance.choices(WORDS, k=chance.randint(4, 18))).capitalize() + "."


def _kept(workspace, sizes):
    def keep(seed, size):
        data = painting(seed, size)
        return Media(workspace.store.files.put(data), "image/png", len(data), None, *size)

    with ThreadPoolExecutor() as pool:
        return list(pool.map(keep, range(len(sizes)), sizes))


def painting(seed, size):
    """A PNG of its own, with the grain that makes a model's pictures slow to decode."""
    chance, picture = random.Random(seed), _ground(size).copy()
    pen = ImageDraw.Draw(picture)
    for _ in range(60):
        ends = [chance.randrange(side) for side in size * 2]
        pen.line(ends, tuple(chance.choices(range(256), k=3)), chance.randint(1, 9))
    data = io.BytesIO()
    picture.save(data, "PNG", compress_level=1)
    return data.getvalue()


@cache
def _ground(size):
    washes = [Image.effect_noise((16, 9), 60).resize(size) for _ in "RGB"]
    grain = Image.effect_noise(size, 12).convert("RGB")
    return Image.blend(Image.merge("RGB", washes), grain, 0.2)
