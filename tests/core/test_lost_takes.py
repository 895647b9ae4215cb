"""Takes whose files go missing or are damaged."""

import os
import shutil
from pathlib import Path

import pytest
from support.notes import add_notes
from support.studio import Painter, picture_of

from cueline import Address
from cueline.testing import Stepper


def overwrite(path):
    path.write_bytes(bytes(path.stat().st_size))
    os.utime(path, (0, path.stat().st_mtime + 1))


DAMAGE = pytest.mark.parametrize(
    "damage", [Path.unlink, lambda path: path.write_text("rot"), overwrite]
)


@pytest.fixture
def painted(open_workspace):
    def painted(**settings):
        painter = Painter()
        workspace = open_workspace(engines={"painter": painter}, **settings)
        (slot,) = add_notes(workspace, "rain", ask="picture")
        (stepper := Stepper(workspace)).drain()
        return workspace, stepper, slot, painter

    return painted


def render_again(workspace, stepper):
    with workspace.edit("doc") as editor:
        editor.render("rain", "picture")
    stepper.drain()


@DAMAGE
@pytest.mark.parametrize("painting", ["rain", "another picture"])
def test_a_render_mends_a_lost_take(painted, database, damage, painting):
    workspace, stepper, slot, painter = painted(database=database)
    damage(workspace.path(workspace.wait(slot)))
    status = workspace.status(slot)
    assert (status.state, status.take, status.wants_render) == ("empty", None, True)
    assert "missing or damaged" in status.reason

    painter.render = lambda _job: picture_of(painting)
    render_again(workspace, stepper)
    assert workspace.path(workspace.wait(slot)).read_bytes() == picture_of(painting)
    assert workspace.check(deep=True) == []


@DAMAGE
def test_the_right_bytes_mend_a_lost_upload(open_workspace, damage):
    workspace, slot = open_workspace(), Address("doc", "rain", "picture")
    add_notes(workspace, "rain", ask=None)
    with workspace.edit("doc") as editor:
        editor.upload("rain", "picture", media := workspace.keep(picture_of("drawn")))
    damage(workspace.path(media))
    assert workspace.status(slot).state == "failed"
    workspace.keep(picture_of("drawn"))
    assert workspace.status(slot).state == "ready"
    assert workspace.check(deep=True) == []


def test_damage_that_left_no_trace_is_known_once_a_deep_check_finds_it(painted):
    workspace, _, slot, _ = painted()
    path = workspace.path(take := workspace.wait(slot))
    overwrite(path)
    os.utime(path, (0, take.created_at - 1))
    assert workspace.status(slot).state == "ready"
    assert len(workspace.check(deep=True)) == 1
    assert workspace.status(slot).state == "empty"


def test_media_that_is_not_mounted_is_not_rendered_again(painted):
    workspace, _, slot, _ = painted(media="share")
    shutil.rmtree(workspace.folder / "share")
    assert workspace.status(slot).state == "ready"


def test_a_take_lost_from_a_bucket_is_rendered_again(painted, bucket):
    workspace, stepper, slot, _ = painted(media=bucket)
    assert workspace.store.files.discard(workspace.wait(slot).sha256, untouched_seconds=-60)
    assert len(workspace.check()) == 1
    assert workspace.status(slot).state == "empty"
    render_again(workspace, stepper)
    assert workspace.check(deep=True) == []


@DAMAGE
def test_a_backup_mends_a_lost_take(painted, tmp_path, damage):
    workspace, _, slot, _ = painted()
    workspace.export("doc", tmp_path / "backup.cueline")
    damage(workspace.path(workspace.wait(slot)))
    workspace.import_file(tmp_path / "backup.cueline")
    assert workspace.check(deep=True) == []


def test_a_deep_check_drops_a_damaged_copy_of_a_buckets_file(painted, bucket):
    workspace, _, slot, _ = painted(media=bucket)
    overwrite(workspace.path(take := workspace.wait(slot)))
    assert workspace.check(deep=True) == []
    assert workspace.path(take).read_bytes() == picture_of("rain")
