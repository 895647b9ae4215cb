from itertools import combinations, pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from cueline.apps.comic.balloons import TextSize, Words, place
from cueline.apps.comic.layout import Box, panel_boxes
from cueline.media.papers import PAPERS

SIZES = st.lists(st.sampled_from(["normal", "normal", "wide", "large"]), min_size=1, max_size=36)


def words(ems, kind="speech", speaker=0.5, **dragged):
    ways = [TextSize(ems / lines, ems / lines, 1.1 * lines) for lines in range(1, 9)]
    return Words(kind, ways, speaker, **dragged)


WORDS = st.builds(
    words,
    st.floats(2, 80),
    st.sampled_from(["speech", "caption", "thought", "shout"]),
    st.sampled_from([None, 0.0, 0.25, 0.5, 0.75, 1.0]),
)


def overlap(one, other):
    across = one.x < other.right and other.x < one.right
    return across and one.y < other.bottom and other.y < one.bottom


def assert_laid_out(boxes, within, right_to_left):
    assert all(within.holds(box[:2]) and within.holds((box.right, box.bottom)) for box in boxes)
    assert not any(overlap(*pair) for pair in combinations(boxes, 2))
    in_order = [box.mirrored(within.width) if right_to_left else box for box in boxes]
    for earlier, later in pairwise(in_order):
        beside = later.x >= earlier.right - 0.01 and later.y >= earlier.y
        assert beside or later.y >= earlier.bottom - 5


@settings(deadline=None)
@given(SIZES, st.sampled_from(sorted(PAPERS)), st.booleans())
def test_panels_fill_the_page_in_reading_order(sizes, paper, right_to_left):
    boxes = panel_boxes(tuple(sizes), paper, right_to_left=right_to_left)
    page = Box(0, 0, *PAPERS[paper])
    assert len(boxes) == len(sizes)
    assert_laid_out(boxes, page, right_to_left)
    assert sum(box.width * box.height for box in boxes) > 0.6 * page.width * page.height


def test_chosen_rows_hold_while_they_add_up():
    def tops(count):
        return len({box.y for box in panel_boxes(("normal",) * count, "comic", "3-1")})

    assert (tops(4), tops(5)) == (2, 3)


@settings(deadline=None)
@given(st.lists(WORDS, max_size=6), st.floats(100, 430), st.floats(100, 690), st.booleans())
def test_balloons_that_fit_are_inside_apart_and_in_order(said, width, height, right_to_left):
    balloons, fits = place(said, width, height, right_to_left=right_to_left)
    panel = Box(0, 0, width + 0.01, height)
    assert fits or len(said) > 1 or min(width, height) < 200
    if fits:
        assert_laid_out([each.box for each in balloons], panel, right_to_left)
        assert all(panel.holds(each.tail) for each in balloons if each.tail)


def test_type_shrinks_only_as_the_panel_fills():
    sizes = [place([words(40)] * count, 200, 200).balloons[0].size for count in (1, 3, 5)]
    assert sizes[0] > sizes[1] > sizes[2]
    assert not place([words(40)] * 20, 200, 200).fits


def test_dragging_one_balloon_moves_no_other_and_keeps_it_in_the_panel():
    before = place([words(20), words(30)], 200, 200).balloons
    moved, other = place([words(20, centre=(1, 1), tail=(0.1, 0.5)), words(30)], 200, 200).balloons
    assert other.box == before[1].box
    assert 190 < moved.box.right < 200 and 190 < moved.box.bottom < 200
    assert moved.tail == (20, 100)
