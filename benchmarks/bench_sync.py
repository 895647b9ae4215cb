"""Sync with a real server over loopback, and the archive, on a board and on one ten times it."""

import random
import socket
import statistics
import subprocess
import tempfile
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

from benchmarks.figures import CUELINE, Figure, seconds
from cueline import Workspace
from cueline.core.renders.records import Address
from cueline.core.renders.takes import Take
from cueline.store.files import Media
from cueline.sync.client import sync
from cueline.sync.peers import Peer
from cueline.sync.remote import RemotePeer

EDITS = 30
WORDS = ("rain", "harbour", "lamp", "rope", "door", "waits", "turns", "slowly", "cold", "ferry")


def run():
    for shots in (2_000, 20_000):
        with tempfile.TemporaryDirectory() as folder:
            yield from _board(Path(folder), shots)


def _board(folder, shots):
    label, chance = f"{shots:,} shots", random.Random(shots)
    with Workspace(folder / "here") as here, _served(folder / "there") as port:
        ids = _fill(here, shots, chance)
        with _Tap(port) as tap, RemotePeer(Peer("there", tap.url)) as remote:
            yield Figure(f"first sync, {label}", seconds(lambda: _sync(here, remote)), "s")
            yield Figure(f"first sync, {label}, moved", tap.bytes / 1000, "KB")

            with Workspace(folder / "there") as there:
                for way, editing, reading in (("sent", here, there), ("received", there, here)):
                    times, sizes = [], []
                    for _ in range(EDITS):
                        shot, text = chance.choice(ids), _sentence(chance)
                        with editing.edit("board") as editor:
                            editor.change(shot, {"description": text})
                        tap.bytes = 0
                        times.append(seconds(lambda: _sync(here, remote)))
                        sizes.append(tap.bytes)
                        with reading.read() as view:
                            assert view.document("board").item(shot)["description"] == text
                    name = f"one edit {way}, {label}"
                    yield Figure(
                        f"{name}, median", 1000 * statistics.median(times), "ms", None, 100
                    )
                    yield Figure(f"{name}, most moved", max(sizes) / 1000, "KB", at_most=5)

        archive = folder / "board.cueline"
        yield Figure(f"archive out, {label}", seconds(lambda: here.export("board", archive)), "s")
    with Workspace(folder / "restored") as restored:
        yield Figure(f"archive in, {label}", seconds(lambda: restored.import_file(archive)), "s")


def _sync(workspace, remote):
    [outcome] = sync(workspace.store, remote)
    assert not outcome.error, outcome.error


def _sentence(chance):
    return " ".join(chance.choices(WORDS, k=14)).capitalize() + "."


def _fill(workspace, shots, chance):
    """A board with a line and a text take for each shot. Returns the shots' ids."""
    scenes = (
        f"INT. ROOM {scene} - DAY\n\n"
        + "".join(f"{_sentence(chance)}\n\nADA\n{_sentence(chance)}\n\n" for _ in range(10))
        for scene in range(shots // 10)
    )
    (script := workspace.folder / "board.fountain").write_text("".join(scenes))
    workspace.import_file(script)
    ids = [item.id for item in workspace.document("board").root.walk() if item.kind == "shot"]
    assert len(ids) == shots
    with workspace.write() as write:
        addresses = [Address("board", shot, "suggestion") for shot in ids]
        write.renders.attach(
            [(a, Take.of(Media.of_text(_sentence(chance)), write.now)) for a in addresses]
        )
    return ids


@contextmanager
def _served(folder):
    folder.mkdir()
    command = [CUELINE, "-C", folder, "serve", "--port", "0", "--no-worker"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield int(server.stdout.readline().rpartition(":")[2])
        finally:
            server.terminate()


class _Tap:
    """A relay that counts every byte in both directions, HTTP's own included."""

    def __init__(self, port):
        self._port = port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        self.bytes = 0

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while near := self._listener.accept()[0]:
                far = socket.create_connection(("127.0.0.1", self._port))
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=self._relay, args=ends, daemon=True).start()

    def _relay(self, source, sink):
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with source, suppress(OSError):
            while data := source.recv(2**16):
                self.bytes += len(data)
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)
