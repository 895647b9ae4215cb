"""The commands that people wait for, as whole processes, on small and large scripts."""

import random
import subprocess
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.figures import CUELINE, Figure, seconds
from cueline import Workspace
from cueline.testing import ScriptedEngine

REPEATS = 5
NAMES = ["ADA", "BEN", "CY", "DORA", "ELI", "FAY", "GUS", "HANA", "IVO", "JUNE", "KIT", "LEO"]
WORDS = (
    "the a door window light never again why we you came left before after rain letter key train "
    "slowly opens turns waits looks holds broken quiet morning 12 $40 9:30 harbour table coat"
)


def screenplay(scenes):
    """About a page for each scene: two paragraphs of action and six speeches."""
    chance, words = random.Random(scenes), WORDS.split()

    def sentences():
        each = (chance.choices(words, k=chance.randint(4, 12)) for _ in range(chance.randint(1, 2)))
        return " ".join(" ".join(sentence).capitalize() + "." for sentence in each)

    parts = []
    for _ in range(scenes):
        cast = chance.sample(NAMES, 2)
        parts.append(f"INT. {chance.choice(words).upper()} - DAY")
        for _ in range(2):
            parts.append(f"{cast[0]} enters. {sentences()}")
            parts += [f"{cast[turn % 2]}\n{sentences()}" for turn in range(3)]
    return "\n\n".join(parts)


def timed(*arguments):
    return seconds(lambda: subprocess.run([CUELINE, *arguments], check=True, capture_output=True))


def fill(folder):
    """Stand-ins make the takes, since what is timed is finding that they are all fresh."""
    voice = ScriptedEngine("speech", voices=NAMES, concurrency=4)
    engines = {"voice": voice, "painter": ScriptedEngine("image", concurrency=4)}
    with Workspace(folder, engines=engines, builtins=False) as workspace, workspace.worker():
        workspace.wait_all(workspace.render("film"))


def measure(root, scenes, target):
    script = root / "film.fountain"
    script.write_text(text := screenplay(scenes))
    folders = [root / f"{scenes}-{number}" for number in range(REPEATS)]
    first = median(timed("-C", folder, "import", script) for folder in folders)
    yield Figure(f"Import {scenes} scenes into a new workspace", first, "s", at_most=target)

    script.write_text(f"EXT. GATE - DAY\n\nIt is shut.\n\n{text} And then?")
    again = median(timed("-C", folder, "import", script) for folder in folders)
    yield Figure(f"Import {scenes} scenes again, edited", again, "s", at_most=target)

    fill(folders[0])
    render = ("-C", folders[0], "render", script, "-o", root / "film.srt")
    timed(*render)
    unchanged = median(timed(*render) for _ in range(REPEATS))
    yield Figure(f"Unchanged render of {scenes} scenes", unchanged, "s", at_most=target)


def run():
    yield Figure("--help", median(timed("--help") for _ in range(REPEATS)), "s", at_most=0.3)
    with tempfile.TemporaryDirectory() as folder:
        for scenes, target in ((5, 1), (200, 1), (800, None)):
            yield from measure(Path(folder), scenes, target)
