from contextlib import ExitStack

import httpx
import pytest
from support.notes import NOTES
from support.postgres import Postgres
from support.s3 import S3

from cueline import Workspace
from cueline.testing import ManualClock, ScriptedEngine, Stepper


@pytest.fixture(autouse=True)
def _no_ambient_store(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
    for name in ("CUELINE_DATABASE", "CUELINE_MEDIA"):
        monkeypatch.delenv(name, raising=False)
    # No test may look at the usual ports, where someone's real servers may be.
    monkeypatch.setenv("CUELINE_LOOK_PORTS", "")


@pytest.fixture(scope="session")
def postgres():
    server = Postgres()
    yield server
    server.close()


@pytest.fixture(scope="session")
def s3():
    server = S3()
    yield server
    server.close()


@pytest.fixture
def bucket(s3, monkeypatch):
    """A workspace's `media` setting, with its keys in the environment."""
    for name, value in s3.environment.items():
        monkeypatch.setenv(name, value)
    return s3.new_location()


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request):
    """A workspace's `database` setting: a test that uses it runs on both."""
    if request.param == "postgresql":
        return request.getfixturevalue("postgres").new_database()
    return None


@pytest.fixture
def open_workspace(tmp_path):
    """Opens workspaces on one folder, with no built-in engines, and closes them afterwards."""
    with ExitStack() as opened:

        def open_(folder=tmp_path, **options):
            options = {"kinds": [NOTES], "builtins": False, **options}
            return opened.enter_context(Workspace(folder, **options))

        yield open_


@pytest.fixture
def clock():
    return ManualClock()


@pytest.fixture
def engine():
    return ScriptedEngine("text")


@pytest.fixture
def voice():
    return ScriptedEngine("speech")


@pytest.fixture
def workspace(open_workspace, database, clock, engine, voice):
    """On each database, with a manual clock. Every promise must hold when the test ends."""
    opened = open_workspace(database=database, clock=clock, engines={"pen": engine, "voice": voice})
    yield opened
    assert opened.check() == []


@pytest.fixture
def stepper(workspace):
    return Stepper(workspace)


@pytest.fixture
def api(url):
    """A client of the server that the test's own `url` fixture starts."""
    with httpx.Client(base_url=f"{url}/api", trust_env=False, timeout=60) as client:
        yield client
