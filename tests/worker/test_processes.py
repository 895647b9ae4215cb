"""Real processes, really killed."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support.eventually import eventually
from support.notes import add_notes

from cueline import Engine
from cueline.testing import ScriptedEngine

WORKER = """
import os, sys, time
from pathlib import Path
from cueline import Engine, Workspace
from support.notes import NOTES

class Sticking(Engine):
    capability, model, isolated = "text", "scripted", True
    def render(self, job):
        if job.params["text"] == "5":
            Path(folder, "pid.new").write_text(str(os.getpid()))
            Path(folder, "pid.new").rename(Path(folder, "pid"))
            time.sleep(600)
        return job.params["text"]

folder = sys.argv[1]
Workspace(folder, kinds=[NOTES], engines={"pen": Sticking()}, builtins=False).worker().run()
"""


def is_alive(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True).stdout
    return bool(state.strip()) and not state.strip().startswith(b"Z")


def isolated_engine(folder):
    class Isolated(Engine):
        capability, isolated = "text", True

        def render(self, job):
            if job.params["text"] == "poison":
                signal.raise_signal(signal.SIGSEGV)
            if job.params["text"] == "deaf":
                (folder / f"pid-{os.getpid()}").touch()
                time.sleep(600)
            return str(os.getpid())

    return Isolated()


def test_a_killed_worker_takes_its_engine_along_and_loses_nothing(
    open_workspace, database, tmp_path
):
    workspace = open_workspace(database=database, engines={"pen": ScriptedEngine()})
    slots = add_notes(workspace, *map(str, range(1, 21)))
    tests = str(Path(__file__).parents[1])
    environment = os.environ | {"PYTHONPATH": tests, "CUELINE_DATABASE": database or ""}
    with subprocess.Popen([sys.executable, "-c", WORKER, tmp_path], env=environment) as worker:
        try:
            eventually((tmp_path / "pid").exists)
        finally:
            worker.kill()
    eventually(lambda: not is_alive(int((tmp_path / "pid").read_text())))
    with workspace.worker():
        takes = workspace.wait_all(slots, timeout=60)
    assert [take.text for take in takes[:4]] == ["1", "2", "3", "4"]
    assert sum(render.attempts for render in workspace.renders()) == 0
    assert workspace.check() == []


@pytest.fixture
def isolated(open_workspace, tmp_path):
    return open_workspace(engines={"pen": isolated_engine(tmp_path)})


def test_a_cancel_that_is_not_heeded_kills_the_process(isolated, tmp_path):
    _, following = add_notes(isolated, "deaf", "next")
    with isolated.worker():
        stuck = int(eventually(lambda: list(tmp_path.glob("pid-*")))[0].name[4:])
        isolated.cancel("doc/deaf")
        assert int(isolated.wait(following, timeout=60).text) not in (stuck, os.getpid())
        assert not is_alive(stuck)


def test_an_input_that_crashes_the_process_fails_and_the_rest_finish(isolated):
    poison, *others = add_notes(isolated, "poison", "a", "b")
    with isolated.worker():
        assert len(isolated.wait_all(others, timeout=60)) == 2
        eventually(lambda: isolated.status(poison).state == "failed")
    assert "SIGSEGV" in isolated.status(poison).reason


def test_an_idle_unload_ends_the_process(isolated):
    isolated.roster()["pen"].engine.idle_seconds = 0.1
    (slot,) = add_notes(isolated, "a")
    with isolated.worker():
        pid = int(isolated.wait(slot, timeout=60).text)
        eventually(lambda: not is_alive(pid))


def test_a_graceful_stop_hands_a_run_back(open_workspace, database):
    engine = ScriptedEngine().then(lambda job: job.sleep(600))
    workspace = open_workspace(database=database, engines={"pen": engine})
    (slot,) = add_notes(workspace, "a")
    with workspace.worker():
        eventually(lambda: engine.rendered)
    (render,) = workspace.renders()
    assert (render.state, render.attempts, render.history[0]["outcome"]) == (
        "waiting",
        0,
        "stopped",
    )
    assert "no worker" in workspace.status(slot).reason
