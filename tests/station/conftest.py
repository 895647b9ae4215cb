from contextlib import ExitStack

import httpx
import pytest
from support.music import humming, tone, write_track
from support.radio import Radio, songs

from cueline.apps.station.station import Station
from cueline.web.server import serving


@pytest.fixture
def studio(open_workspace, clock, engine, voice):
    """On SQLite alone, for what no database can change."""
    opened = open_workspace(clock=clock, engines={"pen": engine, "voice": voice})
    yield opened
    assert opened.check() == []


@pytest.fixture(scope="session")
def two_tracks(tmp_path_factory):
    """Long enough to outlast a test that runs in real time."""
    folder = tmp_path_factory.mktemp("records") / "owl"
    for title, hertz in (("Зима", 300), ("<i>Rock</i> 'n' Roll", 700)):
        write_track(folder / f"{hertz}.wav", tone(hertz, 150), title=title, artist="Кино")
    return folder


@pytest.fixture
def tune_in(studio, clock):
    """A station that is always on air, with a link after every second track."""

    def tune_in(library=None, workspace=studio, **fields):
        usual = {"mode": "always", "breaks": [{"type": "link", "every_tracks": 2}]}
        return Radio(workspace, clock, songs() if library is None else library, **usual | fields)

    return tune_in


@pytest.fixture
def live(open_workspace, voice):
    voice.otherwise = humming
    return open_workspace(engines={"voice": voice})


@pytest.fixture
def go_on_air(live, two_tracks):
    with ExitStack() as running:

        def go_on_air(settings=None, demand_token=False, music=two_tracks, **fields):
            station = Station(live, music, settings=settings, fields=fields)
            at = running.enter_context(
                serving(live, [live.worker(), station], demand_token=demand_token)
            )
            return running.enter_context(httpx.Client(base_url=at.url, trust_env=False, timeout=60))

        yield go_on_air
    assert live.check() == []
