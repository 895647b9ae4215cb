"""Directing a shot of a feature over HTTP: the server's CPU time, from a change to its drawings.

Each change is to another shot, and gives a new picture. CUELINE_BENCH_SCRIPT names a screenplay
to use in place of the made-up one.
"""

import os
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from benchmarks.figures import Figure
from benchmarks.film.material import NAME, screenplay
from cueline import Workspace
from cueline.web.server import serving

SHOTS = 60
CHANGES = {
    "a step of a drag": {"drag": {"moves": "camera", "by": [0.1, 0]}, "preview": True},
    "a stored change": {"typed": "low angle, 35 mm"},
}


def run():
    with TemporaryDirectory() as folder, Workspace(folder) as workspace:
        script = Path(folder, "film.fountain")
        given = os.environ.get("CUELINE_BENCH_SCRIPT")
        script.write_bytes(Path(given).read_bytes() if given else screenplay(110).encode())
        workspace.import_file(script, name=NAME)
        scenes = workspace.document(NAME).children()
        shots = [shot.id for scene in scenes for shot in scene.children()]
        with serving(workspace) as server, httpx.Client(trust_env=False, timeout=60) as client:

            def milliseconds(shot, change):
                url = f"{server.url}/api/documents/{NAME}/items/{shot}/staging"
                # The page has opened the shot before anyone can change it.
                client.post(url, json={}).raise_for_status()
                started = time.process_time() - time.thread_time()
                client.post(url, json=change).raise_for_status()
                return (time.process_time() - time.thread_time() - started) * 1000

            for name, change in CHANGES.items():
                times = [milliseconds(each, change) for each in shots[:: len(shots) // SHOTS]]
                yield Figure(f"{name}, median", statistics.median(times), "ms", at_most=100)
                worst = statistics.quantiles(times, n=20)[-1]
                yield Figure(f"{name}, 95th percentile", worst, "ms", at_most=100)
