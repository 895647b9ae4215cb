"""Run by its test, inside a network and a process namespace of its own."""

import os
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from support.cluster import Cluster
from support.eventually import eventually
from support.notes import NOTES, add_notes

from cueline import Workspace


def scenario(cluster, workspace, hold):
    driver = cluster.start("driver", "worker", "--ray", "127.0.0.1:6379", "--replicas", 2)

    def workers():
        assert driver.poll() is None
        return {each.id: each.pid for each in workspace.workers()}

    eventually(lambda: len(workers()) == 2, timeout=200)
    first = workers()
    assert driver.pid not in first.values()
    slots = add_notes(workspace, "rain", "wind", "snow")
    victim = eventually(lambda: next((r.worker for r in workspace.renders() if r.worker), None))
    os.kill(first[victim], signal.SIGKILL)
    hold.unlink()

    assert [take.text for take in workspace.wait_all(slots, 100)] == ["rain", "wind", "snow"]
    assert not any(render.attempts for render in workspace.renders())
    eventually(lambda: len(workers()) == 2 and victim not in workers())
    driver.terminate()
    assert driver.wait(100) == 0
    assert workspace.workers() == workspace.check() == []


if __name__ == "__main__":
    assert [name for _, name in socket.if_nameindex()] == ["lo"]
    folder, database = Path(sys.argv[1]), sys.argv[2]
    (hold := folder / "hold").touch()
    store = {"database": database, "media": str(folder / "media")}
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as rays,
        closing(Cluster(folder, **store, settings=f'hold = "{hold}"')) as cluster,
        Workspace(folder, kinds=[NOTES], builtins=False, **store) as workspace,
    ):
        ray = Path(sys.executable).with_name("ray")
        subprocess.run([ray, "get-auth-token", "--generate"], check=True, capture_output=True)
        head = [ray, "start", "--head", "--num-cpus=2"]
        head += ["--node-ip-address=127.0.0.1", "--include-dashboard=false", f"--temp-dir={rays}"]
        head += ["--disable-usage-stats", "--object-store-memory=100000000"]
        plugins = {"PYTHONPATH": cluster.environment["PYTHONPATH"]}
        subprocess.run(head, env=os.environ | plugins, check=True)
        try:
            scenario(cluster, workspace, hold)
        finally:
            print(cluster.log.read_text(), file=sys.stderr)
    print("replaced")
