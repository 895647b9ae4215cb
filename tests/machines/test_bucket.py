import hashlib
import time

import pytest
from support.eventually import eventually
from support.notes import add_notes
from support.postgres import free_port
from support.s3 import SECRET
from support.studio import Painter, picture_of

from cueline.errors import ConfigError, StoreRefused, StoreUnavailable
from cueline.store.connect import open_files
from cueline.testing import ScriptedEngine, Stepper


@pytest.fixture(params=["disk", "s3"])
def media(request, tmp_path):
    return request.getfixturevalue("bucket") if request.param == "s3" else str(tmp_path / "media")


def test_media_is_kept_by_hash_until_it_is_discarded(tmp_path, media):
    files = open_files(tmp_path, media)
    sha256 = files.put(b"content")
    assert sha256 == hashlib.sha256(b"content").hexdigest()
    assert list(files.listing()) == [(sha256, 7)]
    assert files.path(sha256).read_bytes() == b"content"
    assert files.is_whole(sha256)

    assert not files.discard(sha256, untouched_seconds=3600)
    assert files.discard(sha256, untouched_seconds=0)
    files.tidy(untouched_seconds=0)
    assert not (files.has(sha256) or files.is_whole(sha256) or list(files.listing()))
    assert not files.path("0" * 64).exists()


class Intercepted:
    """An S3 client with something happening just before its first delete."""

    def __init__(self, store, before_delete):
        self._store, self._pending = store, [before_delete]

    def __getattr__(self, name):
        if name == "delete" and self._pending:
            self._pending.pop()(self._store)
        return getattr(self._store, name)


def test_media_that_is_stored_again_in_the_middle_of_its_discard_stays(tmp_path, bucket):
    collector, worker = open_files(tmp_path, bucket), open_files(tmp_path, bucket)
    sha256 = worker.put(b"content")

    def store_again(_store):
        # S3's times are in whole seconds.
        time.sleep(1.1)
        worker.put(b"content")

    collector._store = Intercepted(collector._store, store_again)
    assert not collector.discard(sha256, untouched_seconds=0)
    assert worker.is_whole(sha256)


def test_media_that_a_killed_gc_had_put_aside_comes_back(tmp_path, media):
    files = open_files(tmp_path, media)
    sha256 = files.put(b"content")
    if media.startswith("s3"):
        files._store.rename(f"media/{sha256}", f"aside/{sha256}")
    else:
        files.path(sha256).rename(files.path(sha256).with_suffix(".discarded"))
    files.tidy(untouched_seconds=3600)
    assert files.is_whole(sha256)


def test_gc_removes_only_what_no_take_has(open_workspace, media):
    workspace = open_workspace(media=media, engines={"painter": Painter()})
    (slot,) = add_notes(workspace, "rain", ask="picture")
    Stepper(workspace).drain()
    stray = workspace.keep(picture_of("stray"))
    assert workspace.gc().files == 0
    assert workspace.gc(grace_seconds=0).files == 1
    assert not workspace.store.files.has(stray.sha256)
    assert workspace.path(workspace.wait(slot)).read_bytes() == picture_of("rain")


def test_gc_leaves_media_alone_that_another_database_uses(open_workspace, tmp_path, media):
    one, other = (open_workspace(tmp_path / name, media=media) for name in ("one", "other"))
    theirs = other.keep(picture_of("theirs"))
    with pytest.raises(ConfigError, match="Another database"):
        one.gc(grace_seconds=0)
    assert other.store.files.has(theirs.sha256)


def test_a_machine_with_other_media_than_the_rest_is_refused(open_workspace, tmp_path, postgres):
    database = postgres.new_database()
    first = open_workspace(tmp_path / "first", database=database, engines={"painter": Painter()})
    add_notes(first, "rain", ask="picture")
    Stepper(first).drain()
    with pytest.raises(ConfigError, match="keeps its media somewhere else"):
        open_workspace(tmp_path / "second", database=database)
    open_workspace(tmp_path / "second", database=database, media=first.store.files.location)


def test_a_result_is_held_through_an_outage_and_spends_no_attempt(open_workspace, s3, bucket):
    def paint_as_s3_goes_down(job):
        s3.stop()
        return picture_of("rain")

    engine = ScriptedEngine("image").then(paint_as_s3_goes_down)
    workspace = open_workspace(media=bucket, engines={"painter": engine})
    (slot,) = add_notes(workspace, "rain", ask="picture")
    with workspace.worker():
        try:
            trouble = eventually(lambda: any(each.trouble for each in workspace.workers()))
            assert trouble and workspace.status(slot).take is None
        finally:
            s3.start()
        assert workspace.path(workspace.wait(slot, 60)).read_bytes() == picture_of("rain")
    assert (len(engine.rendered), workspace.status(slot).attempts) == (1, 0)


@pytest.mark.parametrize(
    ("variables", "media", "error", "cause"),
    [
        ({"AWS_SECRET_ACCESS_KEY": "wrong-" + SECRET}, None, StoreRefused, "AWS_SECRET"),
        ({"AWS_ACCESS_KEY_ID": "wrong"}, None, StoreRefused, "AWS_ACCESS_KEY_ID"),
        ({"AWS_ENDPOINT_URL": "127.0.0.1"}, None, ConfigError, "must start with http"),
        ({}, "s3://absent/prefix", StoreRefused, "no bucket"),
        ({}, f"s3://key:{SECRET}@media/prefix", ConfigError, "Keys go in"),
        ({}, "ftp://media", ConfigError, "a folder or s3://"),
    ],
)
def test_a_wrong_setting_is_named_without_its_secret(
    open_workspace, monkeypatch, bucket, variables, media, error, cause
):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(error, match=cause) as raised:
        open_workspace(media=media or bucket)
    assert SECRET not in str(raised.value)


def test_a_workspace_opens_while_its_bucket_is_out(open_workspace, monkeypatch, bucket):
    add_notes(open_workspace(media=bucket), "rain")
    monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{free_port()}")
    workspace = open_workspace(media=bucket)
    add_notes(workspace, "wind")
    with pytest.raises(StoreUnavailable, match="no answer"):
        workspace.keep(picture_of("wind"))
