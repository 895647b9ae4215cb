"""Real `cueline serve` processes, and the commands that people type."""

import gzip
import json
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest
from support.eventually import eventually
from support.notes import add_notes
from support.peers import state
from support.studio import picture_of

from cueline.config import Config
from cueline.errors import ConfigError
from cueline.sync.background import syncing
from cueline.sync.peers import configured_peers, peer_at
from cueline.web.server import serving

CUELINE = Path(sys.executable).with_name("cueline")
SCRIPT = "INT. HALL - DAY\n\nAda waits.\n\nADA\nHello.\n\nEXT. YARD - NIGHT\n\nRain.\n"
SHOT = "/api/documents/doc/items/scene-01.shot-01"
TOKEN = "a-token-for-one-friend"


def cueline(workspace, *arguments):
    command = [CUELINE, "-C", workspace.folder, *arguments]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.fixture
def serve():
    """Starts a server, and gives its address."""
    with ExitStack() as running:

        def start(workspace):
            command = [CUELINE, "-C", workspace.folder, "serve", "--port", "0", "--no-worker"]
            process = running.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE))
            running.callback(process.terminate)
            return process.stdout.readline().decode().split()[-1].partition("/#")[0]

        yield start


def description(workspace):
    return workspace.document("doc").item("scene-01.shot-01")["description"]


def test_two_servers_sync_by_command_and_then_by_themselves(new_peer, serve):
    laptop, desktop = new_peer(), new_peer()
    for peer in (laptop, desktop):
        (peer.folder / "doc.fountain").write_text(SCRIPT)
        peer.import_file(peer.folder / "doc.fountain")
    with desktop.edit("doc") as editor:
        editor.upload("scene-02.shot-01", "frame", frame := desktop.keep(picture_of("rain")))
    near, far = serve(laptop), serve(desktop)
    for url, text in ((near, "Ada sits."), (far, "Ada leaves.")):
        httpx.patch(url + SHOT, json={"fields": {"description": text}}).raise_for_status()

    done = cueline(laptop, "sync", far)
    assert done.returncode == 0, done.stderr
    assert "1 file" in done.stdout and "1 conflict" in done.stdout
    assert httpx.get(f"{near}/api/media/{frame.sha256}").content == picture_of("rain")
    assert state(laptop) == state(desktop)
    [listed] = json.loads(cueline(laptop, "conflicts", "--json").stdout)
    assert (listed["lost"], description(laptop)) == ("Ada sits.", "Ada leaves.")
    assert "Ada sits." in httpx.get(f"{far}/api/conflicts").text

    (laptop.folder / "cueline.toml").write_text(
        f'[peers.desktop]\nurl = "{far}"\nevery_seconds = 0.2\n'
    )
    httpx.post(f"{near}/api/conflicts/{listed['id']}/restore").raise_for_status()
    eventually(lambda: description(desktop) == "Ada sits.")
    httpx.delete(f"{far}/api/documents/doc/items/scene-02").raise_for_status()
    eventually(lambda: len(laptop.document("doc").children()) == 1)
    assert state(laptop) == state(desktop)
    assert desktop.conflicts() == []


@pytest.fixture
def guarded(new_peer):
    """A server that demands a token, and shares one of its two documents with a friend."""
    owner = new_peer()
    for name in ("ours", "private"):
        (owner.folder / f"{name}.fountain").write_text(SCRIPT)
        owner.import_file(owner.folder / f"{name}.fountain")
    config = f'[peers.friend]\ntoken = "{TOKEN}"\ndocuments = ["ours"]\n'
    (owner.folder / "cueline.toml").write_text(config)
    with serving(owner, demand_token=True) as listening:
        yield owner, listening


def test_a_peers_token_opens_only_what_is_shared(new_peer, guarded):
    (owner, listening), friend = guarded, new_peer()
    refused = cueline(friend, "sync", listening.url, "ours", "private", "--token", TOKEN, "--json")
    assert (refused.returncode, friend.names()) == (1, ["ours"])
    assert "'private' is not shared" in refused.stderr
    assert [bool(row["error"]) for row in json.loads(refused.stdout)] == [False, True]
    headers = {"Authorization": f"Bearer {TOKEN}"}
    assert httpx.get(f"{listening.url}/api/documents/ours", headers=headers).status_code == 401

    (owner.folder / "cueline.toml").unlink()
    for offered in ({}, headers):
        for method, path in (("POST", "hello"), ("POST", "exchange"), ("GET", "media/" + "0" * 64)):
            answer = httpx.request(method, f"{listening.url}/api/sync/{path}", headers=offered)
            assert answer.status_code == 401

    assert cueline(friend, "sync", listening.link).returncode == 0
    assert friend.names() == ["ours", "private"]


def test_bad_messages_are_answered_with_problems(guarded):
    _, listening = guarded
    bodies = {
        b"{}": "invalid_input",
        gzip.compress(b'{"format": 99}'): "newer_format",
        gzip.compress(b" " * 2**20) * 200: "too_large",
    }
    for body, code in bodies.items():
        url, headers = f"{listening.url}/api/sync/exchange", {"Authorization": f"Bearer {TOKEN}"}
        assert httpx.post(url, content=body, headers=headers, timeout=60).json()["code"] == code


def test_a_peer_that_is_away_is_named_and_holds_up_no_other(new_peer):
    mine, theirs = new_peer(), new_peer()
    (mine.folder / "doc.fountain").write_text(SCRIPT)
    mine.import_file(mine.folder / "doc.fountain")
    with socket.socket() as closed, serving(theirs) as listening:
        closed.bind(("127.0.0.1", 0))
        (mine.folder / "cueline.toml").write_text(
            f'[peers.away]\nurl = "http://127.0.0.1:{closed.getsockname()[1]}"\n'
            f'[peers.home]\nurl = "{listening.url}"\n'
        )
        done = cueline(mine, "sync")
    assert (done.returncode, theirs.names()) == (1, ["doc"])
    assert done.stderr.startswith("cueline: Cannot reach away")


def test_a_refused_document_is_logged_once_while_the_rest_keep_syncing(new_peer, caplog):
    mine, theirs = new_peer(), new_peer()
    for peer in (mine, theirs):
        add_notes(peer, "x", name="clash", ask=None)
    with serving(theirs) as listening:
        config = f'[peers.home]\nurl = "{listening.url}"\nevery_seconds = 0.1\n'
        (mine.folder / "cueline.toml").write_text(config)
        with syncing(mine.store, mine.folder):
            for name in ("first", "second"):
                add_notes(mine, "x", name=name, ask=None)
                eventually(lambda name=name: name in theirs.names())
    assert caplog.text.count("unrelated") == 1


@pytest.mark.parametrize(
    ("table", "complaint"),
    [
        ({}, "needs a url"),
        ({"token": TOKEN}, "what it shares"),
        ({"token": "short", "documents": ["*"]}, "16"),
        ({"token_env": "NOT_SET_ANYWHERE", "documents": ["*"]}, "not set"),
        ({"url": "desktop:8765"}, "address such as"),
        ({"url": "http://me:secret@desktop"}, "no password"),
        ({"url": "http://desktop", "document": ["x"]}, "Did you mean 'documents'"),
    ],
)
def test_a_mistake_in_a_peer_is_named(table, complaint):
    with pytest.raises(ConfigError, match=complaint):
        configured_peers(Config(peers={"friend": table}))


def test_a_listed_peers_url_brings_its_token_and_its_documents():
    table = {"url": "http://desktop:8765/", "token": TOKEN, "documents": ["pilot"]}
    peers = configured_peers(Config(peers={"desktop": table}))
    assert peer_at(peers, "desktop") == peer_at(peers, "http://desktop:8765") == peers[0]
    assert peer_at(peers, "http://elsewhere").token is None
    with pytest.raises(ConfigError, match=r"or as a name from \[peers\]: desktop"):
        peer_at(peers, "desktp")
