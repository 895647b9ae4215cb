"""The commands that do not render, called in this process."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from support.boards import SCRIPT
from support.servers.outputs import picture
from typer.testing import CliRunner

from cueline import Workspace
from cueline.cli.main import app
from cueline.cli.reference import reference
from cueline.errors import InvalidInput, NotFound


@pytest.fixture
def run(tmp_path):
    def run_(*arguments, status=0):
        words = ["-C", *map(str, (tmp_path, *arguments))]
        result = CliRunner().invoke(app, words, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return json.loads(result.stdout) if "--json" in arguments else result.output

    (tmp_path / "film.fountain").write_text(SCRIPT)
    run_("import", tmp_path / "film.fountain")
    return run_


def fields(run, *item):
    return run("show", "film", *item, "--json")["fields"]


def test_listings_are_arrays(run):
    assert [(e["name"], e["kind"]) for e in run("show", "--json")] == [("film", "storyboard")]
    assert run("renders", "--json") == run("conflicts", "--json") == run("check", "--json") == []


def test_values_are_read_by_their_fields_types(run):
    run("set", "film", "title=1984", "aspect=1.85", "fps=25", "narration=off", "style=")
    run("set", "film", "pronunciations.Dr. No=Doctor No", "pronunciations.x=y=z")
    run("set", "film", "pronunciations.x=", "speech_voices=a,b")
    expected = {"title": "1984", "aspect": "1.85", "fps": 25, "narration": False, "style": ""}
    expected |= {"pronunciations": {"Dr. No": "Doctor No"}, "speech_voices": ["a", "b"]}
    assert fields(run).items() >= expected.items()
    shown = {"narration = false", "pronunciations.Dr. No = Doctor No", "speech_voices = a,b"}
    assert shown <= set(map(str.strip, run("show", "film").splitlines()))
    run("set", "film", "Ben", "description=Tall")
    assert fields(run, "character-ben")["description"] == "Tall"


@pytest.mark.parametrize(
    ("words", "message"),
    [(["titel=x"], "Did you mean 'title'"), (["fps=0"], "from 1 to 120"), (["title"], "KEY=VALUE")],
)
def test_a_bad_value_changes_nothing(run, words, message):
    with pytest.raises(InvalidInput, match=message):
        run("set", "film", "author=Someone", *words)
    assert fields(run)["author"] == ""


def test_items_are_added_placed_deleted_and_restored(run):
    assert "position 2 in scene-03" in run("add", "film", "shot", "seconds=2", "--in", "scene 3")
    assert "scene-03 at position 1" in run("place", "film", "scene 3", "--before", "scene 1")
    run("delete", "film", "scene 1")
    with pytest.raises(InvalidInput, match=r"deleted items are: location-[0-9a-f]+, scene-03"):
        run("restore", "film")
    run("restore", "film", "scene-03")
    assert fields(run, "scene 1 shot 2")["seconds"] == 2
    run("delete", "film")
    assert run("show", "--json") == []
    run("restore", "film")
    assert len(run("show", "--json")) == 1


def test_uploads_are_picked_between_and_audited(run, tmp_path):
    slot = ("film", "scene 1 shot 1", "frame")
    for size in (8, 16):
        (tmp_path / "own.png").write_bytes(picture("own", (size, size)))
        run("upload", *slot, tmp_path / "own.png")
    run("pick", *slot, "1")
    shown = run("show", *slot[:2])
    assert "composed prompt: Storyboard sketch" in shown
    (picked,) = (line for line in shown.splitlines() if "*" in line)
    assert "8x8" in picked
    with pytest.raises(NotFound):
        run("pick", *slot, "3")
    run("unpin", *slot)
    assert "pinned" not in run("show", "film")

    assert run("gc", "--old-takes", "--json")["files"] == 0
    Path(picked.split("uploaded")[1].strip()).unlink()
    assert "Nothing lost" in run("check", status=1).capitalize()


def test_an_edit_that_lost_to_the_file_can_be_restored(run, tmp_path):
    run("set", "film", "scene 3 shot 1", "description=By hand.")
    (tmp_path / "film.fountain").write_text(SCRIPT.replace("a bucket", "a barrel"))
    assert "conflicts --restore 1" in run("import", tmp_path / "film.fountain")
    assert "By hand." in run("conflicts")
    run("conflicts", "--restore", "1")
    assert fields(run, "scene 3 shot 1")["description"] == "By hand."


def test_an_export_never_replaces_the_file_that_it_came_from(run, tmp_path):
    (shots := tmp_path / "shots.csv").write_text("Scene,Description\n1,A door\n")
    run("import", shots)
    with pytest.raises(InvalidInput, match="was imported from"):
        run("export", "shots", "-o", shots)


def test_a_scripts_text_cannot_command_the_terminal(run):
    run("set", "film", "title=\x9d0;x\x07\x1b]0;x\x07")
    assert not {"\x1b", "\x07", "\x9d"} & set(run("show") + run("show", "film"))


def test_a_terminal_that_lacks_a_character_shows_the_rest(cueline, tmp_path):
    (tmp_path / "王.fountain").write_text("INT. A")
    cueline.environment["PYTHONIOENCODING"] = "latin-1"
    assert "?: a new storyboard" in cueline("import", "王.fountain").stdout


def test_one_slot_is_rendered_on_request(cueline, server):
    cueline("import", "film.fountain")
    assert Path(cueline("take", "film", "Ada", "preview").stdout.strip()).is_file()
    cueline("take", "film", "Ada", "preview", "--new")
    assert len(server.sent("/speech")) == 2


def test_help_imports_nothing_heavy():
    heavy = "{'sqlalchemy', 'pydantic', 'numpy', 'av', 'httpx', 'fastapi', 'rich.console'}"
    code = f"import sys, cueline.cli.main; assert not {heavy} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_reference_page_is_current():
    page = Path(__file__).parents[2] / "docs/commands.md"
    assert page.read_text() == reference(), "python -m cueline.cli.reference > docs/commands.md"


def test_an_entry_of_a_table_is_read_as_its_own_type(run, tmp_path):
    with Workspace(tmp_path) as workspace, workspace.edit("owl", "running-order"):
        pass
    run("set", "owl", "templates.ident=Hello, this is {station}.", "pronunciations.7=7")
    fields = run("show", "owl", "--json")["fields"]
    assert fields["templates"]["ident"] == ["Hello, this is {station}."]
    assert fields["pronunciations"] == {"7": "7"}
