"""A use case gives one result, whichever way it is reached."""

import httpx
import pytest
from support.command import Command
from support.pilot import import_script

from cueline.web.server import serving

SUGGESTION = "A café at dusk."


def by_command(workspace, shot, file):
    Command(workspace.folder)("upload", "pilot", shot, "suggestion", file)


def by_request(workspace, shot, file):
    with serving(workspace) as server:
        address = f"{server.url}/api/documents/pilot/items/{shot}/slots/suggestion/takes"
        httpx.post(address, content=file.read_bytes(), trust_env=False).raise_for_status()


def by_workspace(workspace, shot, file):
    workspace.upload("pilot", shot, "suggestion", file)


def by_editor(workspace, shot, file):
    with workspace.edit("pilot") as editor:
        editor.upload(shot, "suggestion", workspace.keep(file))


@pytest.mark.parametrize("upload", [by_command, by_request, by_workspace, by_editor])
def test_a_text_file_is_a_suggestion(open_workspace, tmp_path, upload):
    import_script(workspace := open_workspace())
    shot = workspace.document("pilot").item("scene 1 shot 1").id
    (file := tmp_path / "idea.txt").write_text(SUGGESTION, "utf-16")
    upload(workspace, shot, file)
    assert workspace.document("pilot").item(shot).take("suggestion").text == SUGGESTION
