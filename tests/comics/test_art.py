import pytest
from support.imports import colour_of, png
from support.prints import is_near

from cueline.apps.comic.finals import ask_finals, sketches
from cueline.apps.comic.kind import VOLUME
from cueline.apps.comic.parts import panels_with_boxes
from cueline.apps.comic.volumes import collect
from cueline.core.renders.status import slot_status
from cueline.errors import Conflict, CuelineError

RED = (200, 0, 0)


@pytest.mark.parametrize(
    ("name", "target"),
    [("tide", "page 1"), ("tide", "page 1 panel 1"), ("tide", "cover 1"), ("all", "front-cover")],
)
def test_a_rejected_write_calls_no_engine(open_studio, database, name, target):
    studio = open_studio(draws=True, database=database)
    studio.load()
    with studio.workspace.edit("all", VOLUME) as volume:
        collect(volume, ["tide"], {})
    with pytest.raises(Conflict), studio.edit(name) as editor:
        editor.render(target, "proof")
        editor.change(target, {"description": "Late."}, version=99)
    assert (studio.workspace.renders(), studio.drain()) == ([], [])

    with studio.edit(name) as editor:
        editor.render(target, "proof")
    assert studio.drain()


def test_an_inserted_page_is_empty_and_the_others_keep_their_art(drawn):
    before = drawn.art()
    drawn.load(drawn.script.replace("PAGE ONE", "PAGE ONE\nPanel 1. Dawn.\nPAGE 2"))
    after = drawn.art()
    assert {each: after[each] for each in before} == before
    assert [take for each, take in after.items() if each not in before] == [None, None]
    [prompt] = drawn.render()
    assert "Dawn." in prompt


def test_an_inserted_panel_moves_the_others_without_redrawing_them(drawn):
    box = panels_with_boxes(drawn.item("page 1")).popitem()[1]
    drawn.load(drawn.script.replace("Panel 2.", "Panel 2. A gull.\n\nPanel 3."))
    assert panels_with_boxes(drawn.item("page 1")).popitem()[1].width < box.width
    [prompt] = drawn.render()
    assert "A gull." in prompt


def test_a_panel_with_no_art_yet_takes_the_shape_of_its_place(studio):
    studio.load()
    assert studio.item("page 1 panel 1")["shape"] > 1
    with studio.edit() as editor:
        editor.delete("page 1 panel 2")
    studio.render()
    [size] = [each.params for each in studio.artist.rendered if "climbs" in each.params["prompt"]]
    assert size["width"] < size["height"]


@pytest.mark.parametrize("cut", ["PAGE ONE", "he stairs", "Panel 2", "Not me", "PAGE TWO", "SFX"])
def test_a_half_saved_script_costs_nothing(drawn, cut):
    before = drawn.art()
    try:
        drawn.load(drawn.script[: drawn.script.index(cut)])
    except CuelineError:
        assert drawn.art() == before
    drawn.load()
    assert (drawn.art(), drawn.workspace.render("tide")) == (before, [])


def test_changing_words_renders_nothing_and_a_description_only_its_panel(drawn):
    assert drawn.load().unchanged
    reworded = drawn.script.replace("Not me.", "Never.").replace("Low Tide", "High Tide")
    assert not drawn.load(reworded).unchanged
    assert drawn.workspace.render("tide") == []

    drawn.load(reworded.replace("a fuse", "a key"))
    asked = drawn.workspace.render("tide")
    assert {address.item for address in asked} == {"page-01", "page-01.panel-02"}
    assert len(drawn.drain()) == 1


def test_a_dragged_balloon_stays_where_it_is_when_the_script_rewords_it(drawn):
    drawn.change("page 1 panel 2 balloon 1", centre=[0.8, 0.7])
    drawn.load(drawn.script.replace("Not me.", "Not me, not ever."))
    balloon = drawn.item("page 1 panel 2 balloon 1")
    assert (balloon["text"], balloon["centre"]) == ("Not me, not ever.", [0.8, 0.7])


def test_the_cast_and_style_go_into_the_prompt_and_the_words_do_not(drawn):
    drawn.change("character-tom", description="a nervous boy")
    [prompt] = drawn.render()
    assert prompt == f"{drawn.item('')['style']}. Tom hides a fuse. Tom: a nervous boy."


def test_a_page_is_pasted_up_from_its_panels_as_they_are_now_ordered(drawn):
    drawn.upload("page 1 panel 1", "proof", png(RED))
    for top in (True, False):
        assert drawn.render() == []
        take = drawn.item("page 1").take("proof")
        colour = colour_of(drawn.workspace, take, (take.width // 2, take.height // 4))
        assert is_near(colour, RED) == top
        with drawn.edit() as editor:
            editor.move("page 1 panel 1")


def test_a_page_can_be_one_picture(studio):
    studio.load()
    studio.change("page 1", art="page")
    studio.workspace.render("tide", only="1")
    [prompt] = studio.drain()
    assert "Panel 1: Mara climbs the stairs. Panel 2: Tom hides a fuse." in prompt
    assert studio.item("page 1 panel 1").take("proof") is None


def test_a_page_with_a_picture_of_your_own_needs_no_other(studio):
    studio.load()
    studio.upload("page 1", "final", png(RED))
    assert studio.workspace.render("tide", only="1") == []
    assert slot_status(studio.item("page 1"), "final").state == "ready"


@pytest.mark.parametrize("target", ["front-cover", "page 2 panel 1"])
@pytest.mark.parametrize("from_proof", [True, False])
def test_a_final_is_larger_and_can_start_from_the_proof(studio, target, from_proof):
    studio.load()
    studio.change("", final_from_proof=from_proof)
    with studio.edit() as editor:
        editor.render(target, "final")
    assert len(studio.drain()) == 1 + from_proof
    final, proof = studio.artist.rendered[-1], studio.item(target).take("proof")
    assert final.inputs == ({"image": proof.sha256} if from_proof else {})
    assert final.params["width"] * final.params["height"] > 1_500_000


def test_finals_are_drawn_for_every_panel_but_those_that_are_pinned(drawn):
    drawn.upload("page 1 panel 1", "final", png(RED))
    with drawn.edit() as editor:
        ask_finals(editor)
    assert len(drawn.drain()) == 4
    assert slot_status(drawn.item("page 1"), "final").state == "ready"
    assert slot_status(drawn.item("page 1 panel 1"), "final").pinned


def test_covers_are_made_for_a_new_comic_and_stay_at_its_ends(studio):
    with studio.workspace.edit("new", "comic") as editor:
        first = editor.add("page").id
    with studio.edit("new") as editor:
        last = editor.add("page").id
    tops = [item.id for item in studio.workspace.document("new").children()]
    assert tops == ["front-cover", first, last, "back-cover"]

    with studio.edit("new") as editor:
        editor.delete("back-cover")
        editor.add("page")
    assert studio.workspace.document("new").children()[-1].kind == "page"


@pytest.mark.parametrize(
    ("target", "fields"),
    [("page 1", {"rows": "2,x"}), ("page 1 panel 1 balloon 1", {"centre": [2, 0]})],
)
def test_bad_fields_are_refused(studio, target, fields):
    studio.load()
    with pytest.raises(CuelineError, match=next(iter(fields))):
        studio.change(target, **fields)


def test_the_finals_of_a_volume_are_those_of_its_comics_too(drawn):
    drawn.load("Page 1\nPanel 1. Sand.\n", name="ebb")
    with drawn.workspace.edit("all", VOLUME) as volume:
        collect(volume, ["tide", "ebb"], {})
    for only, documents in (("2", {"ebb"}), (None, {"all", "tide"})):
        with drawn.edit("all") as volume:
            assert {address.document for address in ask_finals(volume, only)} == documents
        drawn.drain()
    assert drawn.export(name="all", options={"quality": "final"}).exists()


@pytest.mark.parametrize("keep", [True, False])
def test_a_sketch_is_kept_or_drawn_from(drawn, keep):
    drawn.upload("page 2 panel 1", "proof", png(RED))
    assert [each.id for each in sketches(drawn.workspace.document("tide"))] == ["page-02.panel-01"]
    with drawn.edit() as editor:
        ask_finals(editor, "2", keep_sketches=keep)
    assert len(drawn.drain()) == (not keep)
    panel = drawn.item("page 2 panel 1")
    assert (panel.take("final").sha256 == panel.take("proof").sha256) == keep
    assert sketches(drawn.workspace.document("tide")) == []


def test_a_panel_whose_final_was_removed_is_printed_from_its_proof(drawn):
    with drawn.edit() as editor:
        editor.leave_empty("page 2 panel 1", "final")
        ask_finals(editor, "2")
    assert drawn.drain() == []
    assert slot_status(drawn.item("page 2"), "final").state == "ready"
