"""`cueline station`, as real processes."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from support.eventually import eventually

from cueline import Workspace
from cueline.apps.station.lease import live_report
from cueline.apps.station.library.tags import read_song

CUELINE = Path(sys.executable).with_name("cueline")
EXAMPLE = Path(__file__).parents[2] / "examples" / "make_music.py"


@pytest.fixture
def start(tmp_path, two_tracks):
    processes, media = [], str(tmp_path / "media")

    def start(folder=tmp_path, database=None):
        folder.mkdir(exist_ok=True)
        command = [CUELINE, "-C", folder, "station", two_tracks, "--port", "0", "--no-worker"]
        process = subprocess.Popen(
            [*command, "--mode", "always"],
            stdout=subprocess.PIPE,
            text=True,
            env={**os.environ, "CUELINE_DATABASE": database or "", "CUELINE_MEDIA": media},
        )
        processes.append(process)
        process.url = re.search(r"(http://\S+)/stream.mp3", process.stdout.readline())[1]
        return process

    yield start
    for process in processes:
        process.kill()
        process.communicate()


def plays(process):
    with httpx.stream("GET", f"{process.url}/stream.mp3", trust_env=False, timeout=60) as stream:
        return stream.status_code == 200 and next(stream.iter_bytes(), None) is not None


def playing(process):
    return httpx.get(f"{process.url}/api/station", trust_env=False, timeout=60).json()["playing"]


def saved_place(workspace, seconds_in):
    """The API runs ahead of this, by the time since it was saved."""
    with workspace.read() as view:
        cued = live_report(view.transaction, "owl").cued
    return next((each for each in cued if each["starts_in"] < -seconds_in), None)


def test_one_process_plays_and_another_carries_on_when_it_is_killed(start, database, tmp_path):
    # With a folder each, as on two hosts, only the lease's lapse tells of the death.
    first = start(tmp_path / "one", database)
    second = start(tmp_path / ("two" if database else "one"), database)
    assert plays(first) and not plays(second)
    console = first.stdout.readline().split()[-1]
    assert httpx.get(console, trust_env=False, timeout=60).headers["location"] == "/documents/owl"
    with Workspace(tmp_path / "one", database=database, media=str(tmp_path / "media")) as workspace:
        before = eventually(lambda: saved_place(workspace, seconds_in=3))
    first.kill()
    eventually(lambda: plays(second))
    after = eventually(lambda: playing(second))
    assert after["id"] == before["id"] and after["starts_in"] <= before["starts_in"] + 0.1

    with httpx.stream("GET", f"{second.url}/stream.mp3", trust_env=False, timeout=60):
        second.send_signal(signal.SIGTERM)
        assert second.wait(60) == 0


@pytest.mark.parametrize(
    ("music", "message"),
    [(".", "no music to play"), ("gone", "no folder or playlist"), ("notes.txt", "not a folder")],
)
def test_no_music_is_a_clear_error(tmp_path, music, message):
    (tmp_path / "notes.txt").write_text("Buy records.")
    ended = subprocess.run(
        [CUELINE, "station", music, "--port", "0"], cwd=tmp_path, capture_output=True, text=True
    )
    assert ended.returncode == 1 and message in ended.stderr and "Traceback" not in ended.stderr


def test_the_example_makes_music(tmp_path):
    subprocess.run([sys.executable, EXAMPLE, tmp_path], check=True)
    songs = [read_song("", path) for path in tmp_path.glob("*.mp3")]
    assert len(songs) == 6 and all(song.artist and song.seconds > 20 for song in songs)
