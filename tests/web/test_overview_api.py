"""What the pages ask of a whole document, and the words that they get for its items."""

import pytest
from support.films import clip
from support.pilot import CLOCK, DOOR, GATE, LINE

from cueline import Workspace
from cueline.errors import InvalidInput
from cueline.services.places import with_places
from cueline.services.search import search
from cueline.testing import ScriptedEngine


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        (f"needs pilot/{DOOR}/frame and 2 more", "needs the frame of scene 1, shot 1 and 2 more"),
        (f"{LINE} is long.", "scene 1, shot 2, line 1 is long."),
        (f"pilot/{GATE}/frame: empty", "the frame of a deleted shot: empty"),
        ("see models/sd-15/unet and scene-99", "see models/sd-15/unet and scene-99"),
    ],
)
def test_ids_become_places(workspace, message, shown):
    with workspace.edit("pilot") as editor:
        editor.delete(GATE)
    with workspace.read() as view:
        assert with_places(view.document("pilot"), message) == shown


@pytest.mark.parametrize(
    ("query", "found"),
    [("CLÖCK  strikes", [CLOCK]), ("ada", [LINE]), ("hall", ["scene-01"]), (" ", []), ("%", [])],
)
def test_search_ignores_case_accents_and_spacing(workspace, query, found):
    with workspace.read() as view:
        assert [each.item.id for each in search(view.document("pilot"), query)] == found


def test_a_rendered_clip_that_is_removed_stays_away_also_in_an_archive(workspace, tmp_path):
    camera = ScriptedEngine("video", otherwise=clip(["red"] * 6, 6))
    camera.offered = type(camera.offered)(["scripted"], features=["image-to-video"])
    engines = {"painter": ScriptedEngine("image"), "camera": camera}
    with Workspace(workspace.folder, engines=engines, builtins=False) as filming, filming.worker():
        with filming.edit("pilot") as editor:
            asked = editor.render(DOOR, "clip")
        filming.wait(asked, timeout=20)
    with workspace.edit("pilot") as editor:
        editor.leave_empty(DOOR, "clip")
        with pytest.raises(InvalidInput, match="cannot do without"):
            editor.leave_empty(DOOR, "frame")
    assert asked not in workspace.render("pilot")

    workspace.export("pilot", tmp_path / "pilot.cueline")
    with Workspace(tmp_path / "other", builtins=False) as other:
        other.import_file(tmp_path / "pilot.cueline")
        shot = other.document("pilot").item(DOOR)
        assert (shot.take("clip"), len(shot.takes("clip")), other.check()) == (None, 1, [])
