from dataclasses import replace

import pytest
from PIL import Image
from support.boards import Board

from cueline.apps.storyboard import release_0_1
from cueline.apps.storyboard.kind import SHOT, STORYBOARD
from cueline.apps.storyboard.pan_zoom import PanZoom
from cueline.apps.storyboard.staging import picture_of
from cueline.engines.cards import Cards
from cueline.errors import InvalidInput
from cueline.stage.engine import Stage
from cueline.testing import ScriptedEngine, Stepper

SCRIPT = """Resolution: 180

INT. KITCHEN - NIGHT

ADA pours tea. BEN waits.

ADA
Well?

BEN
Not yet.

EXT. STREET - DAY

Ben runs.
"""


class StageHere(Stage):
    isolated = False


def open_board(open_workspace, **options):
    engines = {"stage": StageHere(), "cards": Cards(), "pan": PanZoom()}
    return Board(open_workspace(engines=engines | {"voice": ScriptedEngine("speech")}, **options))


def render(board):
    board.workspace.render("film")
    return Stepper(board.workspace).drain()


@pytest.fixture
def board(open_workspace):
    board = open_board(open_workspace)
    board.save(SCRIPT)
    yield board
    assert board.workspace.check() == []


def frames(board):
    return [shot.take("frame") for shot in board.all("shot")]


def test_every_shot_is_drawn_by_the_built_in_engine(open_workspace):
    board = Board(open_workspace(builtins=True))
    board.save(SCRIPT)
    with board.edit() as editor:
        asked = [
            editor.render(shot.id, "frame") for shot in editor.document.item("scene 1").children()
        ]
    with board.workspace.worker():
        takes = board.workspace.wait_all(asked, timeout=120)
    assert len({take.sha256 for take in takes}) == len(asked) > 1
    assert {Image.open(board.workspace.path(take)).size for take in takes} == {(320, 180)}


def test_people_who_meet_have_different_colours(board):
    colours = [each["colour"] for each in board.all("character")]
    assert None not in colours
    assert len(set(colours)) == 2


def test_a_look_makes_only_the_frames_that_show_it_stale(board):
    render(board)
    board.change("character-ada", look={"hat": "top"})
    with_ada = {
        (shot.id, "frame")
        for shot in board.all("shot")
        if any(figure.name == "ADA" for figure in picture_of(shot).figures)
    }
    assert board.stale() == with_ada
    assert 0 < len(with_ada) < len(board.all("shot"))


def test_a_waiting_frame_follows_an_edit_to_an_earlier_shot(board):
    board.workspace.render("film")
    board.change("scene 1 shot 1", description="ADA pours tea. BEN sits.")
    Stepper(board.workspace).drain()
    last = board.item("scene 1").children()[-1]
    assert [each.stance for each in picture_of(last).figures if each.name == "BEN"] == ["sit"]
    assert board.stale() == set()


def test_a_new_take_is_another_picture(board):
    render(board)
    with board.edit() as editor:
        editor.new_take("scene 1 shot 1", "frame")
    Stepper(board.workspace).drain()
    assert len({take.sha256 for take in board.item("scene 1 shot 1").takes("frame")}) == 2


def test_a_document_adds_a_set_of_its_own(board):
    own = {
        "sets": {"galley": {"words": "kitchen", "room": [5, 4, 2.6], "props": "orb 1.5 -1"}},
        "props": {"orb": {"parts": "limb lamp 0 1 0 .4"}},
    }
    board.change("", scenery=own)
    assert picture_of(board.item("scene 1 shot 1")).scenery.name == "galley"
    assert picture_of(board.item("scene 2 shot 1")).scenery.own == ""
    render(board)
    assert all(frames(board))


@pytest.mark.parametrize(
    ("target", "fields"),
    [
        ("scene 1 shot 1", {"staging": {"size": "huge"}}),
        ("character-ada", {"colour": '"/><script>'}),
        ("character-ada", {"look": {"colour": "#12345<"}}),
        ("", {"scenery": {"sets": {"lair": {"props": "nothing 0 0"}}}}),
    ],
)
def test_bad_staging_is_refused(board, target, fields):
    with pytest.raises(InvalidInput):
        board.change(target, **fields)


def test_cards_still_export_and_give_way_at_the_next_render(open_workspace, tmp_path):
    frame = replace(SHOT.slots["frame"], placeholder=release_0_1.card, earlier=())
    shot = replace(SHOT, slots={**SHOT.slots, "frame": frame})
    with_cards = replace(
        STORYBOARD, items=[shot if each is SHOT else each for each in STORYBOARD.items]
    )
    old = open_board(open_workspace, kinds=[with_cards])
    old.save(SCRIPT)
    with old.edit() as editor:
        editor.render("scene 1 shot 1", "clip")
    render(old)
    cards, clip = frames(old), old.item("scene 1 shot 1").take("clip")

    board = open_board(open_workspace)
    board.workspace.export("film", tmp_path / "before.mp4")
    assert frames(board) == cards

    render(board)
    assert not {take.sha256 for take in frames(board)} & {take.sha256 for take in cards}
    assert board.item("scene 1 shot 1").take("clip") != clip
    assert render(board) == 0
    board.workspace.export("film", tmp_path / "after.mp4")
    assert board.workspace.check() == []


def test_a_heading_that_names_no_place_stays_in_the_one_before(board):
    board.save(f"{SCRIPT}\n.BEN AT THE KERB\n\nHe stops.\n")
    scenery = picture_of(board.item("scene 3 shot 1")).scenery
    assert (scenery.name, scenery.label) == ("street", "")


def test_a_close_up_of_a_thing_shows_it_and_the_next_speech_cuts_to_its_speaker(board):
    board.save(f"{SCRIPT}\nCLOSE ON THE TIN\n\nBen lifts the lid.\n\nBEN\nEmpty.\n")
    tin, speech = (picture_of(shot).setup for shot in board.item("scene 2").children()[-2:])
    assert (tin.thing, speech.subjects) == ("tin", ("BEN",))


def test_people_keep_their_places_through_a_long_talk(board):
    talk = "".join(f"ADA\nWhy {n}?\n\nBEN\nBecause {n}.\n\n" for n in range(50))
    board.save(f"INT. KITCHEN - DAY\n\nBEN waits. ADA sits.\n\n{talk}")
    shots = board.item("scene 1").children()
    places = {(e.name, e.at, e.stance) for shot in shots[1:] for e in picture_of(shot).figures}
    assert len(shots) > 90
    assert len(places) == 2


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        ("Ada wades into the river.", ("shore", "day")),
        ("Ada walked down to the river at dusk.", ("shore", "dusk")),
        ("In the kitchen, Ada was waiting.", ("kitchen", "day")),
        ("Ada thinks of the river.", ("bare-room", "day")),
    ],
)
def test_a_scene_with_no_heading_is_where_its_action_says(
    open_workspace, tmp_path, action, expected
):
    workspace, script = open_workspace(), tmp_path / "tale.fountain"
    script.write_text(f"{action}\n\nADA\nWell?\n")
    workspace.import_file(script)
    scenery = picture_of(workspace.document("tale").item("scene 1 shot 1")).scenery
    assert (scenery.name, scenery.hour) == expected
