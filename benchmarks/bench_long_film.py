"""The time and peak memory of exporting a two-hour film with music throughout.

CUELINE_BENCH_MINUTES scales it: the film is twelve times that long.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.figures import CUELINE, Figure, seconds_and_megabytes
from benchmarks.film.material import MINUTES, NAME, finished_board


def run():
    with TemporaryDirectory() as scratch:
        finished_board(Path(scratch), 12 * MINUTES, music=True)
        export = ("-C", scratch, "export", NAME, "-o", f"{scratch}/film.mp4")
        took, megabytes = seconds_and_megabytes(CUELINE, *export)
    yield Figure(f"export of {12 * MINUTES:g} minutes from cold", took, "s")
    yield Figure("peak memory", megabytes, "MB", at_most=1000)
