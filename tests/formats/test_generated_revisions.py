"""A small run of what `benchmarks/bench_revisions.py` measures."""

from collections import Counter

import pytest
from support.revision_trials import FORMS, import_trial, matcher_trial, parsed
from support.revisions import score, script, truth


def test_no_work_is_on_a_wrong_item_and_nearly_all_survivors_keep_theirs():
    tally = sum((matcher_trial(number, scenes=20) for number in range(96)), Counter())
    assert tally["wrong"] == 0
    assert tally["kept"] >= 0.99 * tally["survivors"] > 0


@pytest.mark.parametrize("form", FORMS)
def test_through_real_imports_work_is_on_its_item_or_in_the_tray(open_workspace, form):
    workspace = open_workspace()
    tally = import_trial(workspace, form, range(1, 5), scenes=20)
    assert (tally["wrong"], tally["vanished"], workspace.check()) == (0, 0, [])
    assert tally["kept"] >= 0.98 * tally["survivors"] > 0


def test_the_score_notices_a_swap():
    source = script("screenplay", 1, scenes=2)
    known = truth(source, parsed(source))
    one, other, *_ = (item for item in known if item.kind == "line")
    tally = score(known, known, {item: item for item in known} | {one: other, other: one})
    assert (tally["wrong"], tally["survivors"] - tally["kept"]) == (2, 2)
