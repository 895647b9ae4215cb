"""Whether work follows its item through generated revisions, and what a re-import costs.

CUELINE_BENCH_REVISIONS sets how many are scored. The thousand take a few minutes.
"""

import os
import random
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from support.revision_trials import FORMS, import_trial, matcher_trial
from support.revisions import changes_for, revised, script

from benchmarks.figures import Figure
from cueline import Workspace

REVISIONS = int(os.environ.get("CUELINE_BENCH_REVISIONS", "1000"))
FEATURE_SCENES = 130


def run():
    yield from accuracy()
    yield from speed()


def accuracy():
    yield from _scored("the matcher", sum(map(matcher_trial, range(REVISIONS)), Counter()))
    with TemporaryDirectory() as folder, Workspace(folder, builtins=False) as workspace:
        tally = sum((import_trial(workspace, form, range(10)) for form in FORMS), Counter())
    yield from _scored("30 real imports", tally)
    yield Figure(
        "30 real imports, work neither shown nor in the tray", tally["vanished"], "", at_most=0
    )


def speed():
    feature = _reimport_seconds(FEATURE_SCENES)
    yield Figure("a feature, revised and shuffled", feature, "s of CPU", at_most=1)
    yield Figure("ten features, beside it", _reimport_seconds(10 * FEATURE_SCENES) / feature, "×")
    later = _reimport_seconds(FEATURE_SCENES, earlier_imports=40)
    yield Figure("a feature after 40 heavy revisions", later, "s of CPU", at_most=1)


def _scored(what, tally):
    yield Figure(f"{what}, surviving items", tally["survivors"], "")
    yield Figure(f"{what}, work on a wrong item", tally["wrong"], "", at_most=0)
    kept = 100 * tally["kept"] / tally["survivors"]
    yield Figure(f"{what}, survivors that keep theirs", kept, "%", at_least=99)


def _reimport_seconds(scenes, earlier_imports=0):
    source = script("screenplay", 1, scenes)
    with TemporaryDirectory() as folder, Workspace(folder, builtins=False) as workspace:
        path = Path(folder, "film.fountain")
        for number in range(earlier_imports + 1):
            path.write_text(source.text())
            workspace.import_file(path)
            source = revised(
                source, number, changes_for(2 * number + 1) * (scenes // FEATURE_SCENES)
            )
        random.Random(1).shuffle(source.scenes)
        path.write_text(source.text())
        started = time.process_time()
        workspace.import_file(path)
        return time.process_time() - started
