"""Copies of one workspace that share its media."""

import shutil

import psycopg
import pytest
from support.notes import add_notes
from support.studio import picture_of

from cueline.core.gc import discard_unused
from cueline.deploy.move_store import move_workspace
from cueline.errors import ConfigError


def upload_in(workspace):
    add_notes(workspace, "rain", ask=None)
    with workspace.edit("doc") as editor:
        editor.upload("rain", "picture", media := workspace.keep(picture_of("drawn")))
    return media


@pytest.fixture
def copies(open_workspace, tmp_path):
    def copies(media):
        move_workspace(first := open_workspace(tmp_path / "first"), None, media)
        first.close()
        shutil.copytree(tmp_path / "first", tmp_path / "copy")
        return open_workspace(tmp_path / "first"), open_workspace(tmp_path / "copy")

    return copies


@pytest.mark.parametrize("media", ["../media", "{}/media", "{}/first/media"])
@pytest.mark.parametrize("order", [1, -1])
def test_neither_removes_the_others_upload(copies, tmp_path, media, order):
    one, other = copies(media.format(tmp_path))[::order]
    upload = upload_in(other)
    with pytest.raises(ConfigError, match="a copy of this workspace"):
        one.gc(grace_seconds=0)
    assert discard_unused(one.store, [upload.sha256], 0) == []
    assert other.check(deep=True) == []


def test_a_copy_with_its_own_media_collects_as_usual(copies):
    for workspace in copies("pictures"):
        workspace.keep(picture_of("stray"))
        assert workspace.gc(grace_seconds=0).files == 1


def test_once_the_copy_has_moved_out_both_collect(copies, open_workspace, tmp_path):
    first, copy = copies(str(tmp_path / "media"))
    upload_in(copy)
    assert move_workspace(copy, None, None).left == []
    assert open_workspace(first.folder).gc(grace_seconds=0).files == 1
    assert open_workspace(copy.folder).gc(grace_seconds=0).files == 0


def test_a_renamed_workspace_is_no_copy(open_workspace, tmp_path):
    open_workspace(tmp_path / "first", media="../media").close()
    open_workspace((tmp_path / "first").rename(tmp_path / "renamed"), media="../media").gc()


def test_a_copy_of_a_postgresql_database_is_noticed(open_workspace, postgres, tmp_path):
    url, media = postgres.new_database(), str(tmp_path / "media")
    open_workspace(database=url, media=media).close()
    with psycopg.connect(postgres.url("postgres"), autocommit=True) as connection:
        connection.execute("CREATE DATABASE {0}_copy TEMPLATE {0}".format(url.rpartition("/")[2]))
    open_workspace(tmp_path / "other", database=url, media=media).gc()
    upload_in(open_workspace(tmp_path / "copy", database=f"{url}_copy", media=media))
    with pytest.raises(ConfigError, match="a copy of this workspace"):
        open_workspace(database=url, media=media).gc(grace_seconds=0)
