"""The memory of rendering a feature's speech, over every process of the real command.

The peak comes from the longest sentences and the number of voices, and not from the film's length,
so this renders a feature's cast saying its hardest lines. Voices are downloaded first.
"""

import subprocess
import time
from contextlib import suppress
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.figures import CUELINE, Figure
from cueline import Job, Recipe
from cueline.engines.piper import DEFAULT_VOICES, Piper

_CLAUSE = "and the river rose over the lower meadow while the ferryman slept, "
_NAMES = list(product(["MR.", "MRS.", "OLD MR.", "MISS"], "ABCDEFGHIJKL"))


def run():
    for voice in DEFAULT_VOICES[:2]:
        Piper().load(Job(Recipe("speech", voice=voice)))
    with TemporaryDirectory() as folder:
        script = Path(folder, "film.fountain")
        script.write_text(_screenplay())
        yield Figure("peak memory, 48 speakers", _peak(folder, script) / 1e6, "MB", at_most=650)


def _screenplay():
    parts = ["Narration: off", "INT. HALL - DAY"]
    for number, (title, initial) in enumerate(_NAMES):
        length = 4 if number % 5 < 2 else number % 2
        parts.append(f"{title} {initial}ORT\nIt was day {number}, {_CLAUSE * length}they say.")
    return "\n\n".join(parts) + "\n"


def _peak(folder, script):
    command = psutil.Popen([CUELINE, "-C", folder, "render", script], stdout=subprocess.DEVNULL)
    peak = 0
    while command.poll() is None:
        with suppress(psutil.Error):
            processes = [command, *command.children(recursive=True)]
            peak = max(peak, sum(each.memory_info().rss for each in processes))
        time.sleep(0.05)
    assert command.returncode == 0
    return peak
