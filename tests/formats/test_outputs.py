"""What `-o` and `Workspace.export` will write over."""

import os
import tempfile

import pytest
from support.command import Command

from cueline import Workspace
from cueline.errors import InvalidInput

SHOTS = "Scene,Description\n1,A door\n"


@pytest.fixture
def studio(open_workspace, tmp_path):
    (folder := tmp_path / "studio").mkdir()
    workspace = open_workspace(folder)
    for name in ("shots", "other"):
        (folder / f"{name}.csv").write_text(SHOTS)
        workspace.import_file(folder / f"{name}.csv")
    return workspace


def revise(workspace, text):
    with workspace.edit("shots") as editor:
        editor.change("scene 1 shot 1", {"description": text})


def refused(workspace, path, why):
    before = path.read_bytes()
    with pytest.raises(InvalidInput, match=why):
        workspace.export("shots", path)
    assert path.read_bytes() == before


def test_no_source_is_replaced_even_in_a_renamed_folder(studio, open_workspace, tmp_path):
    refused(studio, studio.folder / "shots.csv", "shots was imported from")
    refused(studio, studio.folder / "other.csv", "other was imported from")
    studio.close()
    moved = open_workspace(studio.folder.rename(tmp_path / "renamed"))
    refused(moved, moved.folder / "shots.csv", "not an earlier output")


def test_an_output_is_replaced_until_it_is_edited_or_protected(studio):
    studio.export("shots", out := studio.folder / "out.csv")
    studio.gc()
    revise(studio, "A gate")
    studio.export("shots", out := out.rename(out.with_name("sent.csv")))
    assert b"A gate" in out.read_bytes()
    out.chmod(0o444)
    refused(studio, out, "read-only")
    out.chmod(0o644)
    out.write_bytes(out.read_bytes() + b"My own note")
    refused(studio, out, "edited since")
    studio.export("shots", out, force=True)
    assert b"My own note" not in out.read_bytes()


def test_a_program_with_a_new_workspace_each_time_replaces_its_own_output(tmp_path):
    (out := tmp_path / "out.csv").touch()
    for text in ("A door", "A gate"):
        (source := tmp_path / "shots.csv").write_text(SHOTS.replace("A door", text))
        with tempfile.TemporaryDirectory() as folder, Workspace(folder) as workspace:
            workspace.import_file(source)
            workspace.export("shots", out)
    assert b"A gate" in out.read_bytes()


def test_a_file_saved_during_the_export_is_kept(studio):
    out = studio.folder / "late.txt"
    with pytest.raises(InvalidInput, match="not an earlier output"), studio.output(out) as partial:
        partial.write_text("exported")
        out.write_text("mine")
    assert out.read_text() == "mine"


def test_what_may_be_an_output_of_the_first_release_is_replaced_and_kept(studio):
    (studio.state / "copy-mark").touch()
    os.utime(studio.state / "copy-mark", (1000, 1000))
    (out := studio.folder / "out.csv").write_text("from before")
    for path in (out, studio.folder / "shots.csv"):
        os.utime(path, (2000, 2000))
    refused(studio, studio.folder / "shots.csv", "imported from")
    assert "is kept as" in studio.export("shots", out)[-1]
    assert [path.read_text() for path in (studio.state / "replaced").iterdir()] == ["from before"]


def test_a_sample_does_not_replace_a_script(tmp_path):
    (script := tmp_path / "script.fountain").write_text("INT. HALL - DAY\n")
    cueline, test = Command(tmp_path), ("engines", "test", "cards", "-o", script)
    assert "--force" in cueline(*test, status=1).stderr
    assert script.read_text() == "INT. HALL - DAY\n"
    cueline(*test, "--force")
    assert script.read_bytes().startswith(b"\x89PNG")
