"""Comics with no image engine: the stage draws them, and the letterer knows where the heads are."""

import math
from dataclasses import replace

import pytest
from support.stage import StageHere

from cueline.apps.comic import recipes, staging
from cueline.apps.comic.kind import COMIC
from cueline.apps.comic.layout import Box
from cueline.apps.comic.letterer import letter
from cueline.apps.comic.parts import panels_with_boxes
from cueline.apps.comic.paste_up import PasteUp
from cueline.engines.cards import Cards
from cueline.stage.locations import scenery_of
from cueline.stage.places import framing_in, moved, named
from cueline.stage.report import report
from cueline.stage.script import Place
from cueline.testing import Stepper

TALK = """\
PAGE ONE

Panel 1. In the kitchen, at night. Mara and Tom.
MARA: Who left the lamp off?
TOM: Not me.

Panel 2. Tom shrugs.
TOM: It was off when I came up the stairs.
MARA: Was it, now?

Panel 3. Close on Mara.
CAPTION: She knew.
MARA: Turn out your pockets.
"""


@pytest.fixture
def staged(open_studio, monkeypatch):
    monkeypatch.setattr(staging, "_PRINT_SCALE", 1.0)
    studio = open_studio(draws=False)
    studio.load(TALK)
    return studio


def heads_on(page):
    for panel, box in panels_with_boxes(page).items():
        for figure in report(staging.picture_of(panel))["figures"]:
            x, y, wide, high = figure["head"]
            head = box.x + x * box.width, box.y + y * box.height
            yield panel, figure["character"], Box(*head, wide * box.width, high * box.height)


def bearing(start, end):
    return math.atan2(end[1] - start[1], end[0] - start[0])


def centre(box):
    return box.x + box.width / 2, box.y + box.height / 2


@pytest.mark.parametrize(
    ("description", "drawn"),
    [
        ("Tom shrugs.", "kitchen night"),
        ("Tom looks at the car.", "kitchen night"),
        ("Exterior. Branches thrash.", "kitchen night"),
        ("The train whistles.", "kitchen night"),
        ("They run along the old road.", "road night"),
        ("A beach at dawn.", "shore dawn"),
        ("Inside the house.", "home night"),
        ("Outside the house, at noon.", "house-front day"),
        ("INT. LAB - DAY. Tom waits.", "laboratory day"),
    ],
)
def test_a_place_lasts_until_another_is_named(description, drawn):
    scenery = scenery_of(moved(Place("kitchen", True, time="night"), description), [])
    assert f"{scenery.name} {scenery.hour}" == drawn


def test_a_place_that_was_typed_is_labelled_if_it_has_no_set():
    assert scenery_of(named(Place("kitchen", True), "Valhalla"), []).label == "Valhalla"


@pytest.mark.parametrize(
    ("description", "framing"),
    [
        ("Tom is close to tears, his eyes wide.", ""),
        ("Close on Tom, low angle.", "Close, low angle"),
        ("Wide. A field.", "Wide"),
    ],
)
def test_only_camera_words_frame_a_panel(description, framing):
    assert framing_in(description) == framing


def test_the_place_is_carried_over_the_page(staged):
    staged.load(TALK + "\nPAGE TWO\n\nPanel 1. She waits.\n")
    picture = staging.picture_of(staged.item("page 2 panel 1"))
    assert (picture.scenery.name, picture.scenery.hour) == ("kitchen", "night")
    assert [each.name for each in picture.figures] == ["MARA"]


def test_a_panel_is_drawn_for_print_in_its_own_shape(open_studio):
    studio = open_studio(draws=False)
    studio.load(TALK)
    for panel, box in panels_with_boxes(studio.item("page 1")).items():
        picture = staging.picture_of(panel)
        assert picture.width / box.width * 72 > 300
        assert picture.width / picture.height == pytest.approx(box.width / box.height, abs=0.01)
        assert min(each["head"][1] for each in report(picture)["figures"]) >= picture.headroom > 0


@pytest.mark.parametrize(
    "fields", [{}, {"direction": "right-to-left"}, {"art": "page"}], ids=["plain", "rtl", "page"]
)
def test_tails_point_at_heads_and_balloons_keep_off_them(staged, fields):
    staged.change("", **fields)
    staged.render()
    page = staged.item("page 1")
    [lettered], heads = letter([page]), list(heads_on(page))
    pointed = 0
    for item, balloon in lettered.balloons.items():
        for panel, name, head in heads:
            assert not balloon.box.overlaps(head)
            if panel is item.parent and name == item["character"]:
                start = centre(balloon.box)
                assert bearing(start, balloon.tail) == pytest.approx(bearing(start, centre(head)))
                pointed += 1
    assert pointed == 5
    mara, tom = (head.x for _, _, head in heads[:2])
    assert (mara > tom) == ("direction" in fields)


def test_words_leave_the_art_fresh_and_a_direction_redraws_one_panel(staged):
    staged.render()
    before = staged.art()
    staged.change("page-01.panel-01.balloon-01", text="Who, in all the world, left it off?")
    staged.render()
    assert staged.art() == before
    staged.change("page 1 panel 3", staging={"angle": "low"})
    staged.render()
    changed = {name for name, take in staged.art().items() if take != before[name]}
    assert changed == {"page-01", "page-01.panel-03"}


def test_the_heads_in_a_stale_drawing_are_not_guessed(staged):
    staged.render()
    panel = staged.item("page 1 panel 1")
    assert staging.picture_in(take := panel.take("proof"), panel, "proof", panel)
    staged.change("page 1 panel 1", staging={"size": "wide"})
    panel = staged.item("page 1 panel 1")
    assert staging.picture_in(take, panel, "proof", panel) is None


def test_cards_still_export_and_give_way_at_the_next_render(open_workspace, tmp_path):
    def with_cards(kind):
        card = {"placeholder": recipes.earlier_card, "earlier": ()}
        art = {n: replace(kind.slots[n], **card) for n in ("proof", "final") if n in kind.slots}
        return replace(kind, slots={**kind.slots, **art})

    engines = {"stage": StageHere(), "cards": Cards(), "paste-up": PasteUp()}
    kind = replace(COMIC, items=[with_cards(each) for each in COMIC.items])
    old = open_workspace(engines=engines, kinds=[kind])
    (script := tmp_path / "tide.txt").write_text(TALK)
    old.import_file(script)

    def rendered(workspace):
        workspace.render("tide")
        Stepper(workspace).drain()
        items = workspace.document("tide").root.walk()
        return {each.take("proof").sha256 for each in items if "proof" in each.spec.slots}

    cards = rendered(old)
    workspace = open_workspace(engines=engines)
    workspace.export("tide", tmp_path / "before.pdf")
    assert not rendered(workspace) & cards
    assert workspace.check() == []


def test_a_panel_that_introduces_a_speaker_gives_their_look(open_workspace, tmp_path):
    workspace, script = open_workspace(), tmp_path / "soup.txt"
    script.write_text(
        "PAGE 1\nPanel 1: GRETA, an old woman in glasses, glares at her grandson BO (7).\n"
        "GRETA: Eat.\nBO: No.\nPanel 2: She sits.\nGRETA: Please.\n"
    )
    workspace.import_file(script)
    comic = workspace.document("soup")
    looks = {e.name: e.look for e in staging.blocking_of(comic.item("page 1 panel 1")).figures}
    assert (looks["BO"].age, looks["BO"].gender) == (7, "man")
    assert looks["GRETA"].age > 60
    assert looks["GRETA"].glasses
    assert "glasses" not in recipes.composed_prompt(comic.item("page 1 panel 2"))
