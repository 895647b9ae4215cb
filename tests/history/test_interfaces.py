"""History through the commands, the API and real scripts."""

import zipfile
from pathlib import Path

import pytest
from support.imports import of_kind, png, put

from cueline import ROOT
from cueline.apps.comic.volumes import collect
from cueline.deploy.move_store import move_workspace
from cueline.errors import InvalidInput
from cueline.web.server import serving

FIRST = "INT. HALL - DAY\n\nA door opens.\n\nMARA\nIs anyone home?\n\nEXT. YARD - DAY\n\nRain.\n"
SECOND = (
    FIRST.replace("EXT. YARD - DAY\n\nRain.", "INT. ATTIC - NIGHT\n\nBats wheel.")
    + "\nTOM\nUp here, quickly.\n"
)
COMIC = "PAGE 1\n\nPanel 1\nA kite over the roofs.\n\nINES: Higher!\n"


@pytest.fixture
def workspace(open_workspace, tmp_path):
    opened = open_workspace()
    opened.import_file(put(tmp_path / "pilot.fountain", FIRST))
    yield opened
    assert opened.check() == []


@pytest.fixture
def url(workspace):
    with serving(workspace) as listening:
        yield listening.url


def seen(workspace, name="pilot"):
    return [
        (item.id, item.fields, {slot: item.take(slot) for slot in item.spec.slots})
        for item in workspace.document(name).root.walk()
    ]


def cast(workspace):
    return [each["name"] for each in workspace.document("pilot").children("cast")]


def test_undoing_an_import_puts_back_cast_and_pins(workspace, tmp_path):
    with workspace.edit("pilot") as editor:
        editor.upload("scene 2 shot 1", "frame", workspace.keep(png("red")))
    before = seen(workspace)
    workspace.import_file(put(tmp_path / "pilot.fountain", SECOND))
    assert cast(workspace) == ["MARA", "TOM"]
    assert workspace.history("pilot").undo().summary.startswith("Undid: Imported pilot.fountain: ")
    assert (seen(workspace), workspace.conflicts()) == (before, [])

    workspace.import_file(tmp_path / "pilot.fountain")
    assert cast(workspace) == ["MARA", "TOM"]
    assert of_kind(workspace.document("pilot"), "line")[-1]["text"] == "Up here, quickly."


@pytest.mark.parametrize("by_import", [False, True])
def test_a_characters_rename_is_undone_and_redone_whole(workspace, tmp_path, by_import):
    with workspace.edit("pilot") as editor:
        editor.change("character 1", {"description": "Tall."})
    before = seen(workspace)
    if by_import:
        workspace.import_file(put(tmp_path / "pilot.fountain", FIRST.replace("MARA", "NORA")))
    else:
        with workspace.edit("pilot") as editor:
            editor.change("character 1", {"name": "NORA"})
    after = seen(workspace)
    assert of_kind(workspace.document("pilot"), "line")[0]["character"] == "NORA"
    workspace.history("pilot").undo()
    assert seen(workspace) == before
    workspace.history("pilot").redo()
    assert seen(workspace) == after


def test_placing_unplaced_work_is_undone_and_then_its_import(workspace, tmp_path):
    with workspace.edit("pilot") as editor:
        editor.upload("scene 2 shot 1", "frame", workspace.keep(png("red")))
    first = seen(workspace)
    workspace.import_file(put(tmp_path / "pilot.fountain", FIRST.partition("EXT.")[0]))
    second, (work,) = seen(workspace), workspace.unplaced("pilot")
    workspace.place_work("pilot", "scene-02.shot-01", "scene 1 shot 1")
    for state, tray in ((second, [work]), (first, [])):
        workspace.history("pilot").undo()
        assert (seen(workspace), workspace.unplaced("pilot")) == (state, tray)
    assert workspace.conflicts() == []


def test_a_speakers_last_line_comes_back_with_the_speaker(workspace):
    before = seen(workspace)
    with workspace.edit("pilot") as editor:
        editor.delete("scene 1")
    workspace.history("pilot").undo()
    assert seen(workspace) == before


def test_a_speaker_stays_in_the_cast_for_a_later_line(workspace):
    for parent in ("scene 1 shot 1", "scene 2 shot 1"):
        with workspace.edit("pilot") as editor:
            editor.add("line", {"character": "TOM", "text": "Hello."}, parent=parent)
    workspace.history("pilot").undo(2)
    assert cast(workspace) == ["MARA", "TOM"]


def test_the_script_follows_a_rename_and_not_a_copy(workspace, tmp_path):
    workspace.duplicate("pilot", "spare")
    workspace.rename("pilot", "episode 1")
    (report,) = workspace.import_file(put(tmp_path / "pilot.fountain", SECOND))
    assert (report.name, report.created) == ("episode 1", False)
    assert len(of_kind(workspace.document("spare"), "line")) == 1


@pytest.mark.parametrize(
    ("file", "text", "created"),
    [
        ("pilot.fountain", FIRST, False),
        ("pilot.fountain", "EXT. MOON - NIGHT\n\nCraters.\n\nZED\nCold.\n", True),
        ("pilot.md", COMIC, True),
    ],
)
def test_another_file_takes_a_deleted_documents_name(workspace, tmp_path, file, text, created):
    with workspace.edit("pilot") as editor:
        editor.delete(ROOT)
    (report,) = workspace.import_file(put(tmp_path / file, text))
    assert (report.name, report.created) == ("pilot", created)
    assert workspace.names(deleted=True) == ["pilot (deleted)"] * created


def test_a_volume_follows_its_comics_rename(workspace, tmp_path):
    workspace.import_file(put(tmp_path / "kite.md", COMIC))
    with workspace.edit("book", "volume") as editor:
        collect(editor, ["kite"], {})
    workspace.rename("kite", "issue 1")
    assert [each["comic"] for each in of_kind(workspace.document("book"), "issue")] == ["issue 1"]


def test_a_station_is_not_renamed_or_copied(workspace):
    with workspace.edit("radio", "running-order"):
        pass
    for act in (workspace.rename, workspace.duplicate):
        with pytest.raises(InvalidInput, match="running-order"):
            act("radio", "other")


def test_history_survives_a_move(workspace, open_workspace, postgres):
    before = seen(workspace)
    workspace.history("pilot").name_version("v1")
    with workspace.edit("pilot") as editor:
        editor.delete("scene 1")
    entries = workspace.history("pilot").entries()
    move_workspace(workspace, postgres.new_database(), None)
    moved = open_workspace()
    assert moved.history("pilot").entries() == entries
    moved.history("pilot").revert("v1")
    assert seen(moved) == before


def test_an_old_workspace_starts_its_history_where_it_stands(open_workspace, tmp_path):
    with zipfile.ZipFile(Path(__file__).parents[1] / "fixtures/releases/0.1.0.zip") as release:
        release.extractall(tmp_path)
    (state,) = tmp_path.rglob(".cueline")
    workspace = open_workspace(state.parent)
    name = next(n for n in workspace.names() if workspace.document(n).kind.name == "storyboard")
    history, before = workspace.history(name), seen(workspace, name)
    assert [each.summary for each in history.entries()] == ["History starts here"]
    assert history.upcoming() == (None, None)
    with workspace.edit(name) as editor:
        editor.delete("scene 1")
    history.revert(1)
    # Rules fill in what 0.1.0 lacked: locations, and each character's colour and profile.
    after = [each for each in seen(workspace, name) if "set" not in each[1]]
    for (_, fields, _), (_, was, _) in zip(after, before, strict=True):
        for field in ("colour", "gender", "inferred") if "colour" in was else ():
            assert not was[field]
            fields[field] = was[field]
    assert after == before


def test_the_commands(workspace, tmp_path, capsys):
    from cueline.cli.main import app

    def run(*words):
        app(["-C", str(tmp_path), *words], standalone_mode=False)
        return capsys.readouterr().out

    run("version", "pilot", "table read")
    run("set", "pilot", "scene 2 shot 1", "description=Snow.")
    assert run("diff", "pilot", "table read") == (
        "~ scene 2 shot 1\n    description: 'Rain.' -> 'Snow.'\n"
    )
    assert run("undo", "pilot") == "Undid: Changed the description of the shot “Snow.”\n"
    assert run("diff", "pilot", "table read") == "Nothing has changed.\n"
    assert run("redo", "pilot").startswith("Redid: ")
    assert run("revert", "pilot", "table read") == "Went back to “table read”.\n"
    assert run("history", "pilot").splitlines()[-1].endswith("Created from pilot.fountain")
    run("duplicate", "pilot", "copy")
    run("rename", "copy", "spare")
    assert workspace.names() == ["pilot", "spare"]


def test_the_api(api, workspace):
    def call(method, path, author="ana", **options):
        headers = {"Cueline-Author": author}
        return api.request(method, f"/documents/pilot{path}", headers=headers, **options)

    assert call("POST", "/versions", json={"label": "v1"}).status_code == 201
    call("PATCH", "", json={"fields": {"title": "Hers"}})
    call("PATCH", "", "ben", json={"fields": {"author": "Ben"}})
    assert call("GET", "/history/next").json()["undo"]["number"] == 3
    assert call("POST", "/undo").json()["items"] == [""]
    (left,) = call("GET", "/diff", params={"old": "v1"}).json()
    assert left["fields"] == {"author": ["", "Ben"]}
    assert call("POST", "/undo").json()["code"] == "conflict"
    assert call("POST", "/redo").status_code == 200
    page = call("GET", "/history", params={"limit": 2}).json()
    assert ([each["action"] for each in page["results"]], page["next"]) == (["redo", "undo"], 5)
    assert call("POST", "/revert", json={"to": "#1"}).status_code == 200
    assert call("GET", "/diff", params={"old": "v1"}).json() == []
    assert call("GET", "/history", "a/b").status_code == 422
    assert call("GET", f"/history/{2**70}/changes").status_code == 404
    assert call("POST", "/rename", json={"name": "a/b"}).status_code == 422
