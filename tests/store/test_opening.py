"""Databases as people really set them up."""

import threading
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from support.notes import add_notes

from cueline.errors import ConfigError, StoreRefused, StoreUnavailable

SECRET = "hunter2"


def execute(url, statement):
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(statement)


def with_password(url, password=SECRET):
    return url.replace("cueline@", f"cueline:{password}@")


@pytest.mark.parametrize(
    ("name", "password", "error", "cause"),
    [
        ("absent", SECRET, StoreRefused, "does not exist"),
        ("postgres?sslmod=require", SECRET, StoreRefused, 'option "sslmod"'),
        ("postgres?sslmode=yes", SECRET, StoreRefused, "URL's options"),
        ("postgres", f"at@127.0.0.1/{SECRET}", ConfigError, "%40"),
    ],
)
def test_a_wrong_url_is_named_without_its_password(
    open_workspace, postgres, name, password, error, cause
):
    with pytest.raises(error, match=cause) as raised:
        open_workspace(database=with_password(postgres.url(name), password))
    assert SECRET not in str(raised.value)


def test_a_database_that_cannot_hold_the_tables_says_why(open_workspace, postgres):
    url = postgres.new_database()
    execute(url, "CREATE ROLE guest LOGIN; REVOKE CREATE ON SCHEMA public FROM PUBLIC")
    with pytest.raises(StoreRefused, match=r"permission denied.*owner"):
        open_workspace(database=url.replace("cueline@", "guest@"))
    execute(url, "CREATE TABLE events (title text)")
    with pytest.raises(StoreRefused, match='"events" already exists'):
        open_workspace(database=url)


def test_an_encoding_holds_any_text_or_is_refused(open_workspace, postgres):
    for name in ("latin1", "sql_ascii"):
        statement = f"CREATE DATABASE {name} ENCODING '{name}' TEMPLATE template0"
        execute(postgres.url("postgres"), statement)
    with pytest.raises(ConfigError, match="LATIN1"):
        open_workspace(database=postgres.url("latin1"))
    workspace = open_workspace(database=postgres.url("sql_ascii"))
    add_notes(workspace, "雨")
    assert workspace.document("doc").item("雨")["text"] == "雨"


def test_a_machine_learns_that_another_has_chosen_other_media(open_workspace, postgres, tmp_path):
    url = postgres.new_database()
    first, _second = (open_workspace(tmp_path / name, database=url) for name in "ab")
    with pytest.raises(StoreUnavailable, match="a different `media`"):
        add_notes(first, "rain")


def test_sqlite_in_memory_is_refused(open_workspace):
    with pytest.raises(ConfigError, match="temporary folder"):
        open_workspace(database="sqlite:///:memory:")


def test_threads_can_create_workspaces_at_once(open_workspace, tmp_path):
    with ThreadPoolExecutor(4) as threads:
        opened = list(threads.map(open_workspace, [tmp_path / name for name in "abcd"]))
    assert [each.names() for each in opened] == [[]] * 4


def test_a_commit_is_heard_on_another_host_whatever_the_password(
    open_workspace, postgres, tmp_path
):
    store = {"database": with_password(postgres.new_database(), "a b"), "media": str(tmp_path)}
    here, there = (open_workspace(tmp_path / name, **store) for name in ("here", "there"))
    heard = threading.Semaphore(0)
    with there.store.signals.listening(lambda _: heard.release()):
        assert heard.acquire(timeout=20), "it never began to listen"
        add_notes(here, "rain")
        assert heard.acquire(timeout=20)


def test_a_user_who_only_owns_the_database_can_do_everything(open_workspace, postgres):
    execute(postgres.url("postgres"), "CREATE ROLE plain LOGIN")
    execute(postgres.url("postgres"), "CREATE DATABASE plain OWNER plain")
    workspace = open_workspace(database=postgres.url("plain").replace("cueline@", "plain@"))
    add_notes(workspace, "rain")
    assert workspace.gc().files == 0
