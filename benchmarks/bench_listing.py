"""How long `GET /api/documents` takes as a board grows."""

import statistics
import tempfile
from pathlib import Path

import httpx

from benchmarks.figures import Figure, seconds
from cueline import Workspace
from cueline.web.server import serving

SCENE = "INT. ROOM {0} - DAY\n\n" + "Someone opens a door in room {0}.\n\nADA\nWho is it?\n\n" * 10


def run():
    for shots in (500, 5_000):
        with tempfile.TemporaryDirectory() as folder, Workspace(folder) as workspace:
            path = Path(folder, "board.fountain")
            path.write_text("".join(map(SCENE.format, range(shots // 10))))
            workspace.import_file(path)
            workspace.render("board")
            yield Figure(f"{shots:,} shots: listed", listed(workspace, shots), "ms", at_most=50)


def listed(workspace, shots):
    with serving(workspace) as at, httpx.Client(base_url=at.url, trust_env=False) as client:
        assert client.get("/api/documents").json()["results"][0]["counts"]["shot"] == shots
        times = [seconds(lambda: client.get("/api/documents")) for _ in range(15)]
    return 1000 * statistics.median(times)
