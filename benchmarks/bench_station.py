"""A real `cueline station`, with Piper, as its listeners find it. Everything is on loopback."""

import asyncio
import os
import re
import resource
import socket
import statistics
import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import av
import httpx
import numpy as np

from benchmarks.figures import CUELINE, Figure
from cueline.media.sound import RATE, write_sound

BYTES_PER_SECOND = 16_000
# The music carries this tone, so that the moment at which it is ducked can be heard.
PILOT_HERTZ = 12_000
TRACK_SECONDS = 200
LARGE_LIBRARY = 50_000
CROWD, CROWD_SECONDS = 1000, 60
ONE_LISTENER_SECONDS = 20
INTERRUPTS = 5
_REQUEST = b"GET /stream.mp3 HTTP/1.0\r\nHost: localhost\r\n%s\r\n"


def run():
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 2 * CROWD + 1024), most))
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        track = make_track(folder / "track.mp3")
        yield from large_library(folder / "large", track)
        with station(folder / "small", library(folder / "small", track, 30)) as (process, api):
            yield from first_audio(api)
            with Ear(api) as ear:
                yield from one_listener(process, api)
                yield from interrupts(api, ear, folder / "small")
            yield from crowd(process, api)


def large_library(folder, track):
    music = library(folder, track, LARGE_LIBRARY)
    started = time.monotonic()
    with station(folder, music) as (_, api), Ear(api) as ear:
        heard_at = ear.wait_for(lambda level: level > 0.001, after=started)
        assert api.get("/api/station").json()["library"]["scanning"]
    yield Figure(
        "From the command to music, with 50,000 tracks", heard_at - started, "s", at_most=5
    )


def first_audio(api):
    wait_until(lambda: api.get("/api/station").json()["playing"])
    waits = []
    for _ in range(20):
        started = time.monotonic()
        with tuned_in(api) as stream:
            stream.read(BYTES_PER_SECOND)
        waits.append(1000 * (time.monotonic() - started))
    name = "First second of audio"
    yield Figure(f"{name}, for the listener who wakes the station", waits[0], "ms", at_most=300)
    yield Figure(f"{name}, for a later listener (slowest)", max(waits[1:]), "ms", at_most=300)


def one_listener(process, api):
    """Once the first hour's tracks have been measured and its breaks rendered."""
    wait_until(lambda: busy_share(process, 1) < 0.2 and is_all_rendered(api))
    memory = megabytes(process)
    share = busy_share(process, ONE_LISTENER_SECONDS)
    yield Figure("Processor for one listener", 100 * share, "% of a core", at_most=10)
    yield Figure("Memory of the station's process", megabytes(process), "MB")
    yield Figure("Its growth meanwhile", megabytes(process) - memory, "MB", at_most=5)


def interrupts(api, ear, folder):
    speech = "The tide was turning, and the last boat had not come in. " * 12
    script = "".join(f"INT. PIER {n} - DAY\n\nADA\nNumber {n}. {speech}\n\n" for n in range(200))
    (folder / "backlog.fountain").write_text(script)
    subprocess.run(
        [CUELINE, "import", "backlog.fountain"], cwd=folder, capture_output=True, check=True
    )
    api.post("/api/documents/backlog/render").raise_for_status()
    waits = []
    for number in range(INTERRUPTS):
        time.sleep(1.5 + number / 7)
        usual, asked_at = ear.levels[-1][1], time.monotonic()
        words = {"text": f"Will the owner of car {number} please move it?", "urgency": "interrupt"}
        api.post("/api/station/breaks", json=words).raise_for_status()
        ducked_at = ear.wait_for(lambda level, usual=usual: level < 0.3 * usual, after=asked_at)
        waits.append(ducked_at - asked_at)
        ear.wait_for(lambda level, usual=usual: level > 0.9 * usual, after=ducked_at)
    assert api.get("/api/documents/backlog/progress").json()["waiting"], "the backlog ran out"
    subprocess.run([CUELINE, "cancel", "backlog"], cwd=folder, capture_output=True, check=True)
    name = "An interrupt is in the stream, beside a storyboard's backlog"
    yield Figure(f"{name} (median)", statistics.median(waits), "s")
    yield Figure(f"{name} (slowest)", max(waits), "s", at_most=2)


class Member(asyncio.Protocol):
    """A player that starts half a second after its first byte. `least` is its lowest buffer."""

    started, received, least = None, 0, float("inf")

    def connection_made(self, transport):
        transport.write(_REQUEST % b"Icy-MetaData: 1\r\n")

    def data_received(self, data):
        self.started = self.started or time.monotonic() + 0.5
        self.look()
        self.received += len(data)

    def look(self):
        if (played := time.monotonic() - self.started) > 0:
            self.least = min(self.least, self.received / BYTES_PER_SECOND - played)


def crowd(process, api):
    async def listen():
        connect, address = asyncio.get_running_loop().create_connection, api.base_url
        links = [await connect(Member, address.host, address.port) for _ in range(CROWD)]
        share = await asyncio.to_thread(busy_share, process, CROWD_SECONDS)
        for transport, member in links:
            member.look()
            transport.abort()
        return share, [member.least for _, member in links]

    share, buffers = asyncio.run(listen())
    name = "1,000 listeners for a minute"
    yield Figure(f"{name}: ran dry", sum(each < 0 for each in buffers), "listeners", at_most=0)
    yield Figure(f"{name}: lowest buffer", min(buffers), "s")
    yield Figure(f"{name}: processor", 100 * share, "% of a core")


class Ear:
    """A listener that notes the pilot tone's level in each frame, and when the frame came."""

    def __init__(self, api):
        self.levels = []
        self._api = api
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._listen, daemon=True)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._stop.set()
        self._thread.join()

    def wait_for(self, is_it, after):
        def found():
            return next((at for at, level in self.levels if at > after and is_it(level)), None)

        return wait_until(found)

    def _listen(self):
        decoder = av.CodecContext.create("mp3", "r")
        pilot = np.hanning(1152) * np.exp(-2j * np.pi * PILOT_HERTZ * np.arange(1152) / RATE)
        with tuned_in(self._api) as stream:
            while not self._stop.is_set() and (data := stream.read1(65536)):
                at = time.monotonic()
                frames = (
                    frame for packet in decoder.parse(data) for frame in decoder.decode(packet)
                )
                self.levels += [(at, abs(frame.to_ndarray()[0] @ pilot) / 288) for frame in frames]


@contextmanager
def tuned_in(api):
    with socket.create_connection((api.base_url.host, api.base_url.port), timeout=60) as link:
        link.sendall(_REQUEST % b"")
        with link.makefile("rb") as stream:
            assert b" 200 " in stream.readline()
            while stream.readline().strip():
                pass
            yield stream


@contextmanager
def station(folder, music):
    command = [CUELINE, "-C", folder, "station", music, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = re.search(r"(http://\S+)/stream.mp3", process.stdout.readline())[1]
            with httpx.Client(base_url=url, trust_env=False, timeout=60) as api:
                yield process, api
        finally:
            process.terminate()


def make_track(path):
    """Noise below the pilot, since noise is the hardest sound to encode."""
    random = np.random.default_rng(0)
    spectrum = np.fft.rfft(random.normal(0, 0.1, (2, RATE)))
    spectrum[:, PILOT_HERTZ - 2000 :] = 0
    pilot = 0.05 * np.sin(2 * np.pi * PILOT_HERTZ * np.arange(RATE) / RATE)
    write_sound(path, [(np.fft.irfft(spectrum) + pilot).astype(np.float32)] * TRACK_SECONDS)
    return path


def library(folder, track, count):
    for number in range(count):
        album = folder / "music" / f"Album {number // 10}"
        if number % 10 == 0:
            album.mkdir(parents=True)
        os.link(track, album / f"Band {number % 997} - Song {number}.mp3")
    return folder / "music"


def is_all_rendered(api):
    status = api.get("/api/station").json()
    ready = all(each["state"] == "ready" for each in status["next"] if each.get("words"))
    return ready and not (status["requests"] or status["speaking"])


def busy_share(process, seconds):
    def used():
        times = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return sum(map(int, times)) / os.sysconf("SC_CLK_TCK")

    before = used()
    time.sleep(seconds)
    return (used() - before) / seconds


def megabytes(process):
    pages = int(Path(f"/proc/{process.pid}/statm").read_text().split()[1])
    return pages * resource.getpagesize() / 1e6


def wait_until(look, seconds=120):
    give_up = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < give_up, "it never happened"
        time.sleep(0.02)
    return found
