import pytest
import sqlalchemy as sa
from support.notes import add_notes

from cueline import ROOT, Address
from cueline.core.gc import discard_unused, purge
from cueline.store.files import make_folder, replacing
from cueline.store.schema import runs
from cueline.testing import Stepper


@pytest.mark.parametrize(
    ("prefix", "matched"),
    [
        ("", 3),
        ("doc", 3),
        ("do", 0),
        ("doc/scene-1", 2),
        ("doc/scene-1/", 1),
        ("doc/scene-1/words", 1),
    ],
)
def test_a_prefix_is_whole_parts(workspace, prefix, matched):
    add_notes(workspace, "scene-1", "scene-1.shot-1", "scene-10")
    assert len(workspace.renders(prefix)) == len(workspace.cancel(prefix)) == matched


def test_gc_keeps_every_take_unless_asked(workspace, stepper):
    (slot,) = add_notes(workspace, "a", ask="reading")
    stepper.drain()
    old = workspace.wait(slot)
    with workspace.edit("doc") as editor:
        editor.new_take("a", "reading")
    stepper.drain()
    stray = workspace.store.files.put(b"never attached")
    assert workspace.gc().files == 0
    assert workspace.gc(grace_seconds=0).files == 1
    assert not workspace.store.files.has(stray)
    assert workspace.path(old).exists()

    assert workspace.gc(old_takes=True, grace_seconds=0).takes == 1
    assert not workspace.path(old).exists()
    assert workspace.path(workspace.wait(slot)).exists()


def test_a_purge_leaves_nothing_of_an_item(workspace, stepper):
    add_notes(workspace, "a", "b", ask="reading")
    stepper.drain()
    with workspace.write() as write:
        media = purge(write, "doc", ["a"])
    assert len(discard_unused(workspace.store, media, 0)) == 1
    assert workspace.document("doc").lookup("a") is None
    assert {render.item for render in workspace.renders()} == {"b"}


def test_check_finds_lost_media_and_a_render_with_no_run(open_workspace, engine, voice):
    workspace = open_workspace(engines={"pen": engine, "voice": voice})
    add_notes(workspace, "a", ask="reading")
    Stepper(workspace).drain()
    add_notes(workspace, "b")
    workspace.path(workspace.wait(Address("doc", "a", "reading"))).unlink()
    with workspace.sql.begin() as connection:
        connection.execute(sa.delete(runs))
    promises = {breach.promise for breach in workspace.check()}
    assert promises == {"nothing lost", "nothing waits unseen"}


def test_gc_clears_a_cache_beside_an_export_that_is_filling_it(open_workspace):
    workspace = open_workspace()
    make_folder(pieces := workspace.store.cache / "pieces")
    (pieces / "old").touch()
    with replacing(pieces / "new") as partial:
        partial.touch()
        workspace.gc()
    assert [path.name for path in pieces.iterdir()] == ["new"]


@pytest.mark.parametrize("deleted", ["a", ROOT])
def test_gc_keeps_the_takes_of_what_can_be_restored(workspace, stepper, deleted):
    (slot,) = add_notes(workspace, "a", ask="reading")
    stepper.drain()
    take = workspace.wait(slot)
    with workspace.edit("doc") as editor:
        editor.delete(deleted)
    assert workspace.gc(old_takes=True, grace_seconds=0).takes == 0
    with workspace.edit("doc") as editor:
        editor.restore(deleted)
    assert workspace.wait(slot) == take
