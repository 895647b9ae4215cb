"""How often the breakdown agrees with labels of who is in each shot, and of who is a woman.

    python benchmarks/bench_breakdown.py LABELS.toml [--misses]

The labels lie beside the scripts that they name. Shots count from 1 through a whole script.

    ["short.fountain"]
    women = ["ANN"]
    men = ["BOB"]
    present = { 1 = "", 2-9 = "ANN, BOB" }
"""

import sys
import tempfile
import tomllib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from cueline import Workspace
from cueline.apps.storyboard.breakdown.board import shot_breakdown
from cueline.cast.characters import member
from cueline.cast.names import names_in_list
from cueline.core.documents.document import Document


def checks(board: Document, labels: dict[str, Any]) -> Iterator[tuple[str, str, object, object]]:
    """What is measured, where, the rules' answer and the label."""
    shots = [shot for scene in board.children() for shot in scene.children()]
    for span, listed in labels["present"].items():
        first, _, last = span.partition("-")
        for number in range(int(first), int(last or first) + 1):
            found = set(shot_breakdown(shots[number - 1]).present)
            wanted = {_in_cast(board, name) for name in names_in_list(listed)}
            yield "shots exactly right", f"shot {number}", found, wanted
            for name in wanted:
                yield "people there who were found", "", name in found, True
            for name in found:
                yield "people found who were there", "", name in wanted, True
    for gender, names in (("woman", labels["women"]), ("man", labels["men"])):
        for name in names:
            character = member(board.root, name)
            yield "gender", name, character and character["gender"], gender


def _in_cast(board: Document, name: str) -> str:
    return str(character["name"]) if (character := member(board.root, name)) else name


def main(path: Path, *, misses: bool) -> None:
    right, total = Counter[str](), Counter[str]()
    with tempfile.TemporaryDirectory() as folder, Workspace(folder) as workspace:
        for script, labels in tomllib.loads(path.read_text()).items():
            name = workspace.import_file(path.parent / script)[0].name
            for measure, where, found, wanted in checks(workspace.document(name), labels):
                total[measure] += 1
                right[measure] += found == wanted
                if misses and where and found != wanted:
                    print(f"{script}, {where}: {found}, not {wanted}")
    for measure, count in total.items():
        print(f"{measure}: {right[measure]} of {count}, {right[measure] / count:.0%}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), misses="--misses" in sys.argv)
