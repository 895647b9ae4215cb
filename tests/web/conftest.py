import pytest
from support.browser import browser, open_page  # noqa: F401
from support.pilot import import_script

from cueline.testing import ScriptedEngine
from cueline.web.server import serving


@pytest.fixture
def painter():
    return ScriptedEngine("image")


@pytest.fixture
def database():
    """SQLite, unless a test names others with `parametrize`."""


@pytest.fixture
def workspace(open_workspace, database, request, engine, voice, painter):
    url = database and request.getfixturevalue("postgres").new_database()
    engines = {"pen": engine, "voice": voice, "painter": painter}
    opened = open_workspace(database=url, engines=engines)
    import_script(opened)
    yield opened
    assert opened.check() == []


@pytest.fixture
def url(workspace):
    """A server with no worker: a test steps one, or runs one."""
    with serving(workspace) as listening:
        yield listening.url


@pytest.fixture
def board(open_page, url):  # noqa: F811
    return open_page(f"{url}/documents/pilot")
