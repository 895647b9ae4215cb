"""Each everyday feature through the library, the command and HTTP, on boards of three sizes.

A command is timed as a whole process. Each figure is the best of three.
"""

import re
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path

import httpx

from benchmarks.bench_commands import fill, screenplay
from benchmarks.figures import CUELINE, Figure, seconds
from cueline import Workspace
from cueline.core.renders.status import item_json

SCENES = (10, 100, 1000)
SHOT = "scene-05.shot-01"


class Library:
    def __init__(self, workspace):
        self.workspace = workspace

    def import_(self, script, name):
        self.workspace.import_file(script, name=name)

    def show(self):
        item_json(self.workspace.document("film").root)

    def edit(self, notes):
        with self.workspace.edit("film") as film:
            film.change(SHOT, {"notes": notes})

    def render(self):
        self.workspace.render("film")

    def export(self, output):
        self.workspace.export("film", output)


class Command:
    def __init__(self, folder):
        self.folder = folder

    def import_(self, script, name):
        self._run("import", script, "--name", name)

    def show(self):
        self._run("show", "film", "--json")

    def edit(self, notes):
        self._run("set", "film", SHOT, f"notes={notes}")

    def render(self):
        self._run("render", "film")

    def export(self, output):
        self._run("export", "film", "-o", output)

    def _run(self, *arguments):
        subprocess.run([CUELINE, "-C", self.folder, *arguments], check=True, capture_output=True)


class Http:
    def __init__(self, client):
        self.client = client

    def import_(self, script, name):
        upload = {"file": (script.name, script.read_bytes())}
        self._send("POST", "imports", files=upload, data={"name": name})

    def show(self):
        self._send("GET", "documents/film")

    def edit(self, notes):
        self._send("PATCH", f"documents/film/items/{SHOT}", json={"fields": {"notes": notes}})

    def render(self):
        self._send("POST", "documents/film/render")

    def export(self, output):
        job = self._send(
            "POST", "documents/film/exports", json={"format": output.suffix[1:]}
        ).json()
        while self._send("GET", f"exports/{job['id']}").json()["state"] == "running":
            time.sleep(0.02)
        output.write_bytes(self._send("GET", f"exports/{job['id']}/file").content)

    def _send(self, method, path, **options):
        return self.client.request(method, path, **options).raise_for_status()


@contextmanager
def served(folder):
    command = [CUELINE, "-C", folder, "serve", "--port", "0", "--no-worker"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http\S+", server.stdout.readline())[0]
            with closing(httpx.Client(base_url=f"{url}/api/", timeout=None)) as client:
                yield client
        finally:
            server.terminate()


def measure(folder, scenes):
    (script := folder / "film.fountain").write_text(screenplay(scenes))
    serial = count()
    features = {
        "show": lambda face: face.show(),
        "edit": lambda face: face.edit(f"note {next(serial)}"),
        "render, unchanged": lambda face: face.render(),
        **{
            f"export {suffix}": lambda face, suffix=suffix: face.export(folder / f"out{suffix}")
            for suffix in (".srt", ".xlsx", ".cueline")
        },
        "import": lambda face: face.import_(script, f"copy-{next(serial)}"),
    }
    with Workspace(folder) as workspace:
        workspace.import_file(script)
        fill(folder)
        with served(folder) as client:
            for name, use in features.items():
                for face in (Library(workspace), Command(folder), Http(client)):
                    best = min(seconds(lambda: use(face)) for _ in range(3))  # noqa: B023
                    yield Figure(
                        f"{scenes} scenes, {name}, {type(face).__name__}", best * 1e3, "ms"
                    )


def run():
    for scenes in SCENES:
        with tempfile.TemporaryDirectory() as folder:
            yield from measure(Path(folder), scenes)
