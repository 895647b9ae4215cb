"""The whole station in real time: threads, sockets, ffmpeg, and Icecast."""

import asyncio
import socket

import httpx
import pytest
from support.eventually import eventually
from support.icecast import PASSWORD, Icecast
from support.listeners import Player
from support.music import VOICE_HERTZ, level_of

from cueline.apps.station.air.broadcast import BACKLOG_BLOCKS, BURST_BLOCKS, Block, Broadcast
from cueline.apps.station.radio_stream import Listener
from cueline.apps.station.settings import Settings
from cueline.engines.faults import Unavailable
from cueline.web.server import serving

HERTZ = {"Зима": 300, "<i>Rock</i> 'n' Roll": 700}


def status(server):
    return server.get("/api/station").raise_for_status().json()


def hears(player, hertz):
    return eventually(lambda: level_of(player.last_second(), hertz) > 0.08)


def follows_a_skip(server, player):
    first = eventually(lambda: status(server)["playing"])["title"]
    hears(player, HERTZ[first])
    eventually(lambda: f"Кино - {first}" in player.titles)
    server.post("/api/station/skip").raise_for_status()
    (second,) = set(HERTZ) - {first}
    hears(player, HERTZ[second])
    eventually(lambda: f"Кино - {second}" in player.titles)


def test_ffmpeg_hears_a_welcome_through_a_reload_and_sees_the_titles(live, go_on_air, voice):
    def reloading(_job):
        live.reload_engine("voice")
        raise Unavailable("reloading")

    voice.then(reloading)
    server = go_on_air(breaks=[], linger_seconds=0)
    with Player(f"{server.base_url}/stream.mp3") as player:
        hears(player, VOICE_HERTZ)
        follows_a_skip(server, player)
    eventually(lambda: not status(server)["on_air"])
    assert len(voice.rendered) == 2
    assert [render.attempts for render in live.renders()] == [0]


@pytest.fixture
def icecast(tmp_path, monkeypatch):
    monkeypatch.setenv("CUELINE_ICECAST_PASSWORD", PASSWORD)
    server = Icecast(tmp_path)
    yield server
    server.kill()


def test_icecast_relays_it_and_its_listeners_count(icecast, go_on_air):
    server = go_on_air(Settings(icecast=icecast.mount), templates={"welcome": []})

    def is_fed():
        return (status(server)["icecast"] or "").startswith("Feeding")

    eventually(is_fed)
    icecast.kill()
    eventually(lambda: not is_fed())
    icecast.start()
    eventually(is_fed)
    # Its mount opens a moment after its source has connected.
    stats = f"http://127.0.0.1:{icecast.port}/status-json.xsl"
    eventually(lambda: "stream_start" in server.get(stats).text)
    with Player(icecast.mount) as player:
        eventually(lambda: status(server)["listeners"] == 1)
        follows_a_skip(server, player)
    eventually(lambda: status(server)["listeners"] == 0)


def test_a_wrong_icecast_password_is_explained_and_not_shown(icecast, go_on_air, monkeypatch):
    monkeypatch.delenv("CUELINE_ICECAST_PASSWORD")
    server = go_on_air(Settings(icecast=icecast.mount.replace("//", "//source:hush@")))
    eventually(lambda: "refused the password" in (status(server)["icecast"] or ""))
    assert "hush" not in server.get("/api/station").text


@pytest.mark.parametrize(("public", "answer"), [(False, 401), (True, 200)])
def test_a_public_stream_does_not_open_the_console(go_on_air, public, answer):
    server = go_on_air(Settings(public=public), demand_token=True)
    with server.stream("GET", "/stream.mp3") as stream:
        assert stream.status_code == answer
    assert server.head("/stream.mp3").status_code == answer
    for path in ("/station", "/api/station", "/api/station/songs", "/documents/owl"):
        assert server.get(path).status_code == 401
    assert server.post("/api/station/breaks", json={"text": "Hello."}).status_code == 401


def test_a_plain_player_gets_no_titles_and_a_full_station_says_so(go_on_air):
    server = go_on_air(Settings(max_listeners=1), title="Сова\r\nX-Other: 1")
    with server.stream("GET", "/stream.mp3") as stream:
        assert "icy-metaint" not in stream.headers
        assert stream.headers["icy-name"] == "Сова X-Other: 1"
        audio = next(chunks := stream.iter_bytes(20_000))
        assert audio[0] == 0xFF and b"StreamTitle" not in audio
        assert server.get("/stream.mp3").status_code == 503
        chunks.close()


def test_a_new_title_reaches_the_next_listener(live, go_on_air):
    server = go_on_air()
    assert server.head("/stream.mp3").headers["icy-name"] == "Owl Radio"
    with live.edit("owl") as editor:
        editor.change("", {"title": "Harbour FM"})
    eventually(lambda: server.head("/stream.mp3").headers["icy-name"] == "Harbour FM")


def test_an_old_player_gets_the_sound_with_no_chunk_headers(go_on_air):
    address = go_on_air().base_url
    with socket.create_connection((address.host, address.port)) as link:
        link.sendall(b"GET /stream.mp3 HTTP/1.0\r\nHost: localhost\r\n\r\n")
        with link.makefile("rb") as stream:
            head, _, audio = stream.read(4000).partition(b"\r\n\r\n")
    assert b" 200 " in head and audio[0] == 0xFF


def test_the_api_refuses_bad_requests(go_on_air):
    server = go_on_air()
    for path, body, code in [
        ("breaks", {"text": "…"}, 422),
        ("breaks", {"text": "Hello.", "urgency": "now"}, 422),
        ("breaks", {"text": "Hello.", "within": -1}, 422),
        ("breaks?station=other", {"text": "Hello."}, 404),
        ("skip", {"id": "track-0"}, 404),
        ("skip", {"id": "shelf"}, 422),
        ("retry", {"id": "shelf"}, 422),
        ("tracks", {"song": "00"}, 404),
        ("tracks", {"song": "../300.wav"}, 422),
    ]:
        assert server.post(f"/api/station/{path}", json=body).status_code == code, body


def test_a_server_without_a_station_says_how_to_start_one(live):
    with serving(live) as at:
        for path in ("/stream.mp3", "/api/station"):
            answer = httpx.get(at.url + path, trust_env=False, timeout=60)
            assert answer.status_code == 404 and "cueline station" in answer.json()["detail"]


@pytest.mark.parametrize("stalls_for_good", [True, False])
def test_a_slow_listener_is_dropped_and_delays_no_one(stalls_for_good):
    broadcast, heard, count = Broadcast(), [], BACKLOG_BLOCKS + BURST_BLOCKS

    async def scene():
        unstuck = asyncio.Event()

        async def keeps_up(message):
            heard.append(message.get("body", b""))

        async def stalls(message):
            if message.get("more_body"):
                await unstuck.wait()

        def listen(send, patience):
            listener = Listener(broadcast, "Owl", titles=False, is_closing=bool)
            listener.patience = patience
            return asyncio.create_task(listener({"method": "GET"}, asyncio.Future, send))

        quick, slow = listen(keeps_up, 60), listen(stalls, 0.01 if stalls_for_good else 60)
        for number in range(count):
            broadcast.publish(Block(bytes([number]), ""))
            while bytes([number]) not in heard:
                await asyncio.sleep(0)
        if not stalls_for_good:
            unstuck.set()
        await slow
        assert broadcast.listeners == 1
        broadcast.close()
        await quick

    asyncio.run(scene())
    assert b"".join(heard) == bytes(range(count))
