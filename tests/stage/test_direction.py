import math
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support.command import Command
from support.drawn import drawn_board, shot_of

from cueline.core.renders.status import slot_status
from cueline.errors import InvalidInput
from cueline.stage.drags import Drag, dragged_spot, dragged_viewpoint
from cueline.stage.geometry import Camera
from cueline.stage.picture import Look
from cueline.stage.script import Actor, Notes
from cueline.stage.typed_notes import Floor, noted, to_field
from cueline.testing import ScriptedEngine, Stepper

FIRST = "scene 1 shot 1"
CAMERA = Camera((0, 1.6, 5), (0, 1, 0), 30, 1280, 720)


@pytest.fixture
def board(open_workspace):
    return drawn_board(open_workspace)


@pytest.fixture
def shot(board):
    return board.workspace.stage("film", FIRST)


def figure(staged, name):
    return next(each for each in staged.report()["figures"] if each["character"] == name)


def stale(board):
    return [e.id for e in board.all("shot") if slot_status(e, "frame").state != "ready"]


def draw(board):
    asked = board.workspace.draw("film")
    Stepper(board.workspace).drain()
    return asked


@pytest.mark.parametrize("by", [(0.1, 0), (-0.2, 0.05), (0, -0.08)])
def test_feet_follow_the_pointer(by):
    x, z = dragged_spot((0.5, 0), Drag("person", by), CAMERA)
    was, now = CAMERA.project([(0.5, 0, 0), (x, 0, z)])[:, :2]
    assert (now - was) / (1280, 720) == pytest.approx(by, abs=0.003)


def test_a_drag_above_the_horizon_leaves_them_in_sight():
    assert -9 < dragged_spot((0, 0), Drag("person", (0, -0.9)), CAMERA)[1] < -1


@pytest.mark.parametrize(
    "drag",
    [
        Drag("camera", (0, -5), on="plan"),
        Drag("target", (0, 5), on="plan"),
        Drag("camera", (3, -3)),
        Drag("target", (0, -40)),
        Drag("dolly", (0, -5000)),
        Drag("dolly", (0, 5000)),
    ],
)
def test_no_drag_puts_the_camera_underground_or_on_its_target(drag):
    moved = dragged_viewpoint(drag, CAMERA)
    assert moved.at[1] > 0.1
    assert 0.4 < math.dist(moved.at, moved.target) < 201


def test_an_orbit_keeps_its_distance_and_a_slide_follows_the_hand():
    orbit = dragged_viewpoint(Drag("camera", (0.25, 0)), CAMERA)
    assert orbit.at[0] < -2
    assert math.dist(orbit.at, orbit.target) == pytest.approx(math.hypot(0.6, 5), abs=0.01)
    slid = dragged_viewpoint(Drag("target", (0.25, 0.1)), CAMERA)
    seen = Camera(slid.at, slid.target, 30, 1280, 720).project(CAMERA.target)
    assert seen[:2] / (1280, 720) == pytest.approx((0.75, 0.6), abs=0.002)


def test_a_typed_direction_is_obeyed_and_is_one_undo(board, shot):
    before = shot.view().frame()
    staged = shot.direct("low angle, over Ada's shoulder, Ben kneels")
    assert (staged.report()["angle"], staged.report()["over"]) == ("low", "ADA")
    assert (figure(staged, "ADA")["facing"], figure(staged, "BEN")["pose"]) == ("away", "kneel")
    assert shot.view().frame() == staged.frame() != before
    board.workspace.history("film").undo()
    assert shot.view().frame() == before


@pytest.mark.parametrize(
    ("typed", "camera", "ada"),
    [
        ("low angle over Ada's shoulder", {"angle": "low", "over": "ADA"}, {}),
        ("on Ben over Ada's shoulder", {"over": "ADA", "subjects": ["BEN"]}, {}),
        ("low angle and Ada kneels", {"angle": "low"}, {"stance": "kneel"}),
        ("Ada close-up", {"size": "close-up", "subjects": ["ADA"], "over": ""}, {}),
        ("Ada leans closer", {}, {"stance": "lean"}),
        ("Ada sits on the table", {}, {"stance": "sit"}),
        ("Ada faces the camera", {}, {"turn": 0}),
        ("Ada turns left", {}, {"turn": -90}),
        ("Ada looks at Ben", {}, {"turn": 90}),
        ("Ada turns away from Ben", {}, {"turn": -90}),
        ("Ada looks angry", {}, {"expression": "angry"}),
        ("Ada moves to the left", {}, {"at": [-1.8, 0], "stance": "walk"}),
        ("Ada goes to Ben", {}, {"at": [0.3, 0]}),
    ],
)
def test_no_part_of_a_phrase_is_dropped(typed, camera, ada):
    cast = [Actor("ADA", Look()), Actor("BEN", Look())]
    read = to_field(noted(Notes(), typed, cast, Floor({"ADA": (-1, 0), "BEN": (1, 0)})))
    assert read == camera | ({"people": [{"name": "ADA", **ada}]} if ada else {})


def test_over_the_speakers_own_shoulder_looks_at_the_listener(board):
    told = board.workspace.stage("film", shot_of(board, "Well?")).direct("over Ada's shoulder")
    assert (told.report()["over"], told.report()["subjects"]) == ("ADA", ["BEN"])


def test_a_preview_stores_nothing_and_is_what_storing_gives(board, shot):
    before, drag = shot.view().frame(), Drag("person", (-0.15, 0), "ADA")
    previewed = shot.direct(drag=drag, preview=True).frame()
    assert shot.view().frame() == before != previewed
    assert shot.direct(drag=drag).frame() == previewed


def test_dragging_someone_in_the_frame_holds_the_camera_still(shot):
    was = shot.view()
    now = shot.direct(drag=Drag("person", (-0.15, 0), "ADA"))
    assert now.report()["camera"] == was.report()["camera"]
    moved = figure(now, "ADA")["head"][0] - figure(was, "ADA")["head"][0]
    assert moved == pytest.approx(-0.15, abs=0.03)
    assert "viewpoint" not in shot.direct(camera={"size": "medium"}).notes


def test_a_camera_placed_by_hand_leaves_out_whoever_is_in_its_way(shot):
    camera = {"subjects": ["ADA"], "viewpoint": {"at": [0, 1.5, 4], "target": [0, 1.5, 0]}}
    for ben, seen in (([0.2, 2.5], {"ADA"}), ([1, -1], {"ADA", "BEN"})):
        staged = shot.direct(camera=camera, people={"Ada": {"at": [0, 0]}, "Ben": {"at": ben}})
        assert {each["character"] for each in staged.report()["figures"]} == seen


def test_each_thing_can_go_back_to_the_rules(shot):
    shot.direct(camera={"size": "full", "lens": 85}, people={"ada": {"expression": "angry"}})
    assert shot.direct(camera={"lens": None}, people={"Ada": None}).notes == {"size": "full"}
    assert shot.direct(reset=True).notes == {}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"typed": "low angle, make it purple"}, "does not understand 'make it purple'"),
        ({"camera": {"size": "clsoe-up"}}, "close-up"),
        ({"camera": {"lens": 5}}, "from 12 to 300"),
        ({"camera": {"zoom": 2}}, "zoom"),
        ({"camera": {"over": "Adda"}}, "Nobody is called 'Adda'"),
        ({"people": {"Zed": {"stance": "sit"}}}, "Nobody is called 'Zed'"),
        ({"drag": Drag("person", (0, 1), "CLEO")}, "not in this shot"),
    ],
)
def test_a_bad_direction_changes_nothing(shot, change, message):
    with pytest.raises(InvalidInput, match=message):
        shot.direct(**change)
    assert shot.view().notes == {}


@pytest.mark.parametrize("where", [FIRST, "scene 2 shot 1"])
def test_the_other_angles_all_differ_and_ignore_what_was_set(board, where):
    shot = board.workspace.stage("film", where)
    cameras = [each["camera"] for each in shot.view().report()["angles"]]
    frames = [shot.direct(camera=each, preview=True).frame() for each in cameras]
    assert len(set(frames)) == len(frames) == 12
    shot.direct("dutch, 200 mm", drag=Drag("camera", (0.3, 0.1)))
    assert shot.direct(camera=cameras[3]).frame() == frames[3]


def test_a_change_restages_only_the_shots_that_it_touches(board):
    assert len(draw(board)) == len(board.all("shot"))
    answer = shot_of(board, "Not yet.")
    board.workspace.stage("film", answer).direct("high angle, Ben frowns")
    assert stale(board) == [answer]
    assert [each.item for each in draw(board)] == [answer]
    assert (stale(board), draw(board)) == ([], [])


def test_no_engine_and_no_cancelled_render_is_asked_unbidden(board, open_workspace, tmp_path):
    board.workspace.draw("film")
    assert {each.slot for each in board.workspace.renders()} == {"frame"}
    board.workspace.cancel()
    assert board.workspace.draw("film") == []
    painter = {"painter": ScriptedEngine("image")}
    (tmp_path / "other").mkdir()
    painted = drawn_board(open_workspace, folder=tmp_path / "other", engines=painter)
    assert painted.workspace.draw("film") == []


def test_a_renamed_character_keeps_their_staging(board, shot):
    shot.direct("over Ada's shoulder, Ada kneels, Ben smiles")
    board.change("character-ada", name="IDA")
    board.change("character-ben", name="BO")
    notes = shot.view().notes
    assert (notes["over"], notes["subjects"]) == ("IDA", ["BO"])
    assert [each["name"] for each in notes["people"]] == ["IDA", "BO"]
    assert figure(shot.view(), "IDA")["pose"] == "kneel"


def test_the_plan_shows_everyone_and_holds_still(shot):
    staged = shot.view()
    left, back, wide, deep = area = staged.area()
    for x, z in [staged.camera.at[::2], *(each.at for each in staged.blocking.figures)]:
        assert left < x < left + wide
        assert back < z < back + deep
    fills = {each.get("fill") for each in ElementTree.fromstring(staged.plan()).iter()}
    assert {each.look.colour for each in staged.blocking.figures} <= fills
    assert shot.direct(drag=Drag("person", (0.3, 0), "ADA", "plan")).area(area) == area


def test_shots_lead_on_to_each_other_across_scenes(board):
    ids = [each.id for each in board.all("shot")]
    told = [board.workspace.stage("film", each).view().report() for each in ids]
    assert [each["next"] for each in told] == [*ids[1:], None]
    assert [each["previous"] for each in told] == [None, *ids[:-1]]


def test_a_comics_panel_is_directed_alike(board):
    board.workspace.import_file(Path(__file__).parents[2] / "examples/night-post.md")
    panel = board.workspace.stage("night-post", "page 1 panel 2")
    told = panel.direct("close-up on Pim, Pim frowns").report()
    assert told["position"] == "page 1 panel 2"
    assert [each["character"] for each in told["figures"]] == ["PIM"]


def test_the_command(board, tmp_path):
    cueline = Command(tmp_path)
    said = cueline("stage", "film", FIRST, "low angle, Ben kneels", "-o", "frame.png").stdout
    assert "low" in said
    assert "kneel" in said
    assert (tmp_path / "frame.png").read_bytes().startswith(b"\x89PNG")
    assert "does not understand" in cueline("stage", "film", FIRST, "jazz it", status=1).stderr
    assert cueline.json("stage", "film", FIRST, "--reset")["notes"] == {}
