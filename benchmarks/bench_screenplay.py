"""A screenplay made into a film, from cold and after one change, beside Piper and then ffmpeg.

Voices are downloaded before the clock starts. CUELINE_BENCH_MINUTES sets the length.
"""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.figures import Figure, seconds
from benchmarks.film.material import MINUTES, NAME, cueline, screenplay
from cueline import Workspace
from cueline.apps.storyboard.timeline import timeline_of
from cueline.core.renders.recipes import Recipe
from cueline.engines.job import Job
from cueline.engines.piper import DEFAULT_VOICES
from cueline.engines.piper_voices import model_file


def run():
    job = Job(Recipe("speech"))
    models = {name: str(model_file(name, job)) for name in DEFAULT_VOICES[:2]}
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        script, text = folder / f"{NAME}.fountain", screenplay(MINUTES)

        def render():
            cueline(folder, "render", script, "-o", folder / "film.mp4")

        script.write_text(text)
        cold = seconds(render)
        with Workspace(folder) as workspace:
            timeline = timeline_of(workspace.document(NAME))
        shots = [_as_plain(shot, models) for shot in timeline.shots]
        plain = seconds(lambda: _plain_script(folder, shots))
        yield Figure("film", timeline.screen.seconds(timeline.frames) / 60, "min")
        yield Figure("Piper and then ffmpeg", plain, "s")
        yield Figure("from cold", cold, "s")
        yield Figure("from cold, beside it", plain / cold, "×", at_least=2)
        yield Figure("unchanged, with its export", seconds(render), "s", at_most=1)

        # A line of each character in turn, since their voices differ in speed.
        changes = []
        for speech in {each.speaker: each for each in timeline.speeches if each.speaker}.values():
            text = text.replace(speech.text, f"{speech.text} Or so I was told.")
            script.write_text(text)
            changes.append(seconds(render))
        yield Figure("one line changed, slowest voice", max(changes), "s")
        yield Figure("one line changed, beside it", plain / max(changes), "×", at_least=10)


def _as_plain(shot, models):
    recipes = [each.item.spec.slot(each.slot).recipe(each.item) for each in shot.speeches]
    caption = f"{shot.item.parent['heading']} {shot.item['description']}"
    return caption, [
        (models[recipe.voice.partition(":")[0]], recipe.params["text"]) for recipe in recipes
    ]


def _plain_script(folder, shots):
    command = [sys.executable, "-m", "benchmarks.film.plain_script", folder]
    subprocess.run(command, input=json.dumps(shots).encode(), check=True)
