"""What killed processes leave, caches, and workspaces that cannot be written."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

from support.namespaces import require_namespaces
from support.notes import add_notes

from cueline.store.files import replacing
from cueline.store.scratch import scratch_folder, sweep, sweep_partials, trim_cache

KILLED = """
import os, pathlib, sys
from cueline.store.files import replacing
from cueline.store.scratch import scratch_folder
folder = pathlib.Path(sys.argv[1])
with scratch_folder(folder / ".cueline", "exports"), replacing(folder / "a.mp4") as partial:
    partial.touch()
    os.kill(os.getpid(), 9)
"""


def leftovers(folder):
    return [*folder.glob(".partial-*"), *folder.glob(".cueline/exports-*")]


def test_the_next_export_clears_what_a_killed_one_left(open_workspace, tmp_path):
    add_notes(workspace := open_workspace(), "rain", ask=None)
    subprocess.run([sys.executable, "-c", KILLED, tmp_path])
    assert len(leftovers(tmp_path)) == 2
    (mine := tmp_path / ".partial-draft.txt").touch()
    workspace.export("doc", tmp_path / "doc.cueline")
    assert leftovers(tmp_path) == [mine]


def test_what_is_in_use_is_not_swept(tmp_path):
    with scratch_folder(tmp_path, "exports") as folder:
        sweep(tmp_path)
        with replacing(folder / "a.mp4") as partial:
            partial.touch()
            sweep_partials(folder)
        assert (folder / "a.mp4").exists()


def test_a_cache_keeps_what_was_used_last(tmp_path):
    for name, used_at in (("old", 1), ("read", 3), ("new", 2)):
        (tmp_path / name).write_bytes(bytes(10_000))
        os.utime(tmp_path / name, (used_at, 0))
    trim_cache(tmp_path, 25_000)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["new", "read"]


def test_a_read_only_workspace_of_the_first_release_is_shown_and_exported(tmp_path):
    require_namespaces()
    zipfile.ZipFile(Path(__file__).parents[1] / "fixtures/releases/0.1.0.zip").extractall(
        tmp_path / "disk"
    )
    (state,) = (tmp_path / "disk").rglob(".cueline")
    script = """
        mount --bind -o ro "$1" "$1" && cd "$1"
        "$0" show | grep "Low Water"
        "$0" export board --draft -o "$2/out.srt" && "$0" set board title=New
    """
    command = [Path(sys.executable).with_name("cueline"), state.parent, tmp_path]
    done = subprocess.run(["unshare", "-rm", "sh", "-ec", script, *command], capture_output=True)
    assert b"-->" in (tmp_path / "out.srt").read_bytes(), done.stderr
    assert b"is read-only, so it can only be shown" in done.stderr
