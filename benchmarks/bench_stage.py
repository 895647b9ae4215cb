"""The stage: one 720p frame on one core, and 1,200 shots through the queue on all of them.

CUELINE_BENCH_SCRIPT names a screenplay to use in place of the made-up one. Memory is that of this
process and the stage's own together, after a fifth of the shots and after all.
"""

import os
import statistics
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.figures import Figure, seconds
from benchmarks.film.material import NAME, screenplay
from cueline import Workspace
from cueline.apps.storyboard.staging import picture_of
from cueline.stage.draw.frame import svg
from cueline.stage.draw.raster import png

SHOTS = 1200


def run():
    with TemporaryDirectory() as folder, Workspace(folder) as workspace:
        script = Path(folder, "film.fountain")
        given = os.environ.get("CUELINE_BENCH_SCRIPT")
        script.write_bytes(Path(given).read_bytes() if given else screenplay(110).encode())
        workspace.import_file(script, name=NAME)
        scenes = workspace.document(NAME).children()
        shots = [shot for scene in scenes for shot in scene.children()][:SHOTS]
        sizes = []

        def draw_all():
            with workspace.edit(NAME) as editor:
                asked = [editor.render(shot.id, "frame") for shot in shots]
            with workspace.worker():
                for part in (asked[: len(asked) // 5], asked):
                    workspace.wait_all(part)
                    sizes.append(_megabytes())

        yield Figure(f"{len(shots):,} shots", seconds(draw_all), "s", at_most=40)
        different = {
            shot.take("frame").sha256 for shot in map(workspace.document(NAME).item, shots)
        }
        yield Figure("different pictures", len(different), "")
        yield Figure("memory after a fifth", sizes[0], "MB")
        yield Figure("memory at the end", sizes[1], "MB")

        pictures = [picture_of(shot) for shot in shots[:200]]
        times = [seconds(lambda each=each: png(svg(each))) * 1000 for each in pictures]
        yield Figure("a frame, median", statistics.median(times), "ms", at_most=50)
        yield Figure("a frame, 95th percentile", statistics.quantiles(times, n=20)[-1], "ms")


def _megabytes():
    this = psutil.Process()
    return sum(each.memory_info().rss for each in (this, *this.children())) / 1e6
