from functools import reduce
from itertools import permutations

import pytest

from cueline.core.documents.clocks import advanced
from cueline.sync.rules import EMPTY, Held, merge_field


@pytest.mark.parametrize(
    ("one", "other", "kept", "lost"),
    [
        (Held("imported", {}), Held("edited", {"a": 1}), "edited", None),
        (Held("imported", {}), Held(None, {"a": 1}), None, None),
        (Held("filled in", {}), EMPTY, "filled in", None),
        (Held("x", {}), Held("y", {}, 1), "y", None),
        (Held("y", {}), Held("x", {}, 1), "x", None),
        (Held("rewritten", {}, 9), Held("edited", {"a": 1}), "edited", None),
        (Held("first", {"a": 1}), Held("second", {"a": 2}), "second", None),
        (Held("seen", {"a": 1}), Held("reply", {"a": 1, "b": 2}), "reply", None),
        (Held("early", {"a": 1}), Held("late", {"b": 2}), "late", "early"),
        (Held("by a", {"a": 5}), Held("by b", {"b": 5}), "by b", "by a"),
        (Held("same", {"a": 1}), Held("same", {"b": 2}), "same", None),
        (Held("newer", {"a": 2}), Held("stale reply", {"a": 1, "b": 3}), "stale reply", "newer"),
    ],
)
def test_a_field_merges_alike_on_both_sides(one, other, kept, lost):
    merged = merge_field(one, other)
    assert merged == merge_field(other, one)
    assert (merged.kept.value, merged.lost and merged.lost.value) == (kept, lost)


def test_derived_values_settle_on_one_in_any_order():
    sides = [Held("x", {}), Held(["y"], {}), Held({"z": 1}, {}), EMPTY]
    ends = [reduce(lambda a, b: merge_field(a, b).kept, order) for order in permutations(sides)]
    assert ends[0].value is not None
    assert all(end == ends[0] for end in ends)


def test_an_edit_outranks_one_from_the_far_future_that_it_has_seen():
    future = Held("from 2100", advanced({}, "z", 4_102_444_800))
    reply = Held("from 1970", advanced(future.clock, "a", 0))
    assert merge_field(future, reply) == (reply, None)
