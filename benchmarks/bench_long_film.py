"""The time and peak memory of exporting a two-hour film with music throughout.

CUELINE_BENCH_MINUTES scales it: the film is twelve times that long.
"""

import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.figures import Figure, seconds
from benchmarks.film.material import MINUTES, NAME, cueline, finished_board


def run():
    with TemporaryDirectory() as scratch:
        finished_board(Path(scratch), 12 * MINUTES, music=True)
        # A process of its own, whose only child is the export.
        with ProcessPoolExecutor(1, get_context("spawn")) as apart:
            took, megabytes = apart.submit(_export, Path(scratch)).result()
    yield Figure(f"export of {12 * MINUTES:g} minutes from cold", took, "s")
    yield Figure("peak memory", megabytes, "MB", at_most=1000)


def _export(folder):
    took = seconds(lambda: cueline(folder, "export", NAME, "-o", folder / "film.mp4"))
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    return took, peak / (1e6 if sys.platform == "darwin" else 1e3)
