import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from importlib.util import find_spec

import psycopg
import pytest
from support.cluster import TESTS, Cluster
from support.eventually import eventually
from support.namespaces import require_namespaces
from support.notes import add_notes
from support.postgres import missing

from cueline.testing import ScriptedEngine


@pytest.fixture
def hold(tmp_path):
    (tmp_path / "hold").touch()
    return tmp_path / "hold"


@pytest.fixture
def cluster(tmp_path, postgres, hold):
    store = postgres.new_database(), str(tmp_path / "media")
    with closing(Cluster(tmp_path, *store, settings=f'hold = "{hold}"')) as started:
        yield started


@pytest.fixture
def shared(open_workspace, cluster):
    return open_workspace(database=cluster.database, media=cluster.media)


def running_on(workspace):
    """The process that runs the newest render, if one does."""
    holder = workspace.renders()[0].worker
    return next((each.pid for each in workspace.workers() if each.id == holder), None)


def test_sigterm_lets_a_running_render_finish_and_claims_no_more(cluster, shared, hold):
    worker = cluster.start("one", "worker")
    (first,) = add_notes(shared, "rain")
    eventually(lambda: running_on(shared))
    (listed,) = json.loads(cluster.run("two", "workers", "--json").stdout)
    assert listed["pid"] == worker.pid
    worker.terminate()
    (second,) = add_notes(shared, "wind")
    assert "scribe" in cluster.run("two", "workers").stdout
    hold.unlink()
    assert worker.wait() == 0
    assert (shared.status(first).state, shared.status(second).state) == ("ready", "waiting")
    assert shared.workers() == []


def test_a_drain_that_runs_out_hands_the_render_back_for_free(cluster, shared):
    worker = cluster.start("one", "worker", "--drain", 0.1)
    add_notes(shared, "rain")
    eventually(lambda: running_on(shared))
    worker.terminate()
    assert worker.wait() == 0
    (render,) = shared.renders()
    assert (render.state, render.attempts) == ("waiting", 0)
    assert [each["outcome"] for each in render.history] == ["stopped"]


def test_a_dead_workers_render_runs_on_another_host(cluster, shared, hold):
    workers = {each.pid: each for each in (cluster.start(h, "worker") for h in ("one", "two"))}
    (slot,) = add_notes(shared, "rain")
    workers.pop(eventually(lambda: running_on(shared))).kill()
    eventually(lambda: running_on(shared) in workers)
    hold.unlink()
    assert (shared.wait(slot, 60).text, shared.status(slot).attempts) == ("rain", 0)


def test_a_process_paused_inside_a_write_does_not_block_the_rest(cluster, shared):
    script = """if True:
        import os, signal, sys, cueline
        with cueline.Workspace(sys.argv[1], builtins=False).edit("doc", "notes") as editor:
            editor.add("note", id="never")
            editor.write.flush()
            os.kill(os.getpid(), signal.SIGSTOP)
    """
    command, environment = [sys.executable, "-c", script, cluster.host("one")], os.environ.copy()
    with subprocess.Popen(command, env=environment | cluster.environment) as paused:
        os.waitid(os.P_PID, paused.pid, os.WSTOPPED)
        try:
            add_notes(shared, "rain")
        finally:
            paused.send_signal(signal.SIGCONT)
        assert paused.wait() != 0
    assert [note.id for note in shared.document("doc").children()] == ["rain"]


def test_a_result_and_its_wait_outlast_a_database_outage(open_workspace, postgres, caplog):
    url = postgres.new_database()
    name = url.rpartition("/")[2]

    def admit(anyone):
        with psycopg.connect(postgres.url("postgres"), autocommit=True) as admin:
            admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS {anyone}")
            if not anyone:
                end = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s"
                admin.execute(end, [name])

    engine = ScriptedEngine().then(lambda _job: admit(False) or "held")
    workspace = open_workspace(database=url, engines={"pen": engine})
    (slot,) = add_notes(workspace, "rain")
    with workspace.worker(), ThreadPoolExecutor() as threads:
        take = threads.submit(workspace.wait, slot, 60)
        eventually(lambda: "wait goes on" in caplog.text and "keeps trying" in caplog.text)
        admit(True)
        assert take.result().text == "held"
    assert "Traceback" not in caplog.text


@pytest.mark.timeout(400)
def test_ray_runs_renders_and_replaces_a_killed_worker(tmp_path, postgres):
    if not find_spec("ray"):
        missing("Ray")
    require_namespaces()
    # Ray asks cloud metadata addresses as it starts, so it gets a network with only loopback.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("{}")
    quiet = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
    isolated = ["unshare", "-n" if os.geteuid() == 0 else "-rn", "--pid", "--kill-child"]
    isolated += ["--mount-proc", "sh", "-c", 'ip link set lo up && "$@"', "sh"]
    database = postgres.through_socket(postgres.new_database())
    command = [*isolated, sys.executable, "-m", "machines.ray_scenario", tmp_path, database]
    environment = os.environ | quiet | {"HOME": str(tmp_path)}
    done = subprocess.run(command, cwd=TESTS, env=environment, capture_output=True, text=True)
    assert done.stdout.endswith("replaced\n"), done.stdout + done.stderr
