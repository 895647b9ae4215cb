"""Real `cueline` processes on one workspace, with the notes kind and the studio's engines."""

import os
import subprocess
import sys
from pathlib import Path

TESTS = Path(__file__).parent.parent
ENTRY_POINTS = """
[cueline.kinds]
notes = support.notes:NOTES
[cueline.engines]
scribe = support.studio:Scribe
painter = support.studio:Painter
"""


def plugin_environment(folder):
    installed = folder / "plugins" / "studio-1.dist-info"
    installed.mkdir(parents=True, exist_ok=True)
    (installed / "METADATA").write_text("Name: studio\nVersion: 1\n")
    (installed / "entry_points.txt").write_text(ENTRY_POINTS)
    paths = [installed.parent, TESTS, *filter(None, [os.environ.get("PYTHONPATH")])]
    return {"PYTHONPATH": os.pathsep.join(map(str, paths))}


class Cluster:
    """Each host has a folder of its own. With no `database`, all share the first one's."""

    def __init__(self, folder, database=None, media=None, *, settings="", logs=None):
        self.folder, self.database, self.media = folder, database, media
        self.settings = settings
        self.log = (logs or folder) / "processes.log"
        self.environment = plugin_environment(logs or folder)
        self.environment |= {"CUELINE_DATABASE": database or "", "CUELINE_MEDIA": media or ""}
        self._started = []

    def host(self, name):
        folder = self.folder / (name if self.database else "shared")
        if not folder.exists():
            folder.mkdir()
            tables = (f"[engines.{each}]\n{self.settings}\n" for each in ("scribe", "painter"))
            (folder / "cueline.toml").write_text("".join(tables))
        return folder

    def command(self, host, *arguments):
        program = Path(sys.executable).with_name("cueline")
        return [program, "-C", self.host(host), *map(str, arguments)]

    def start(self, host, *arguments):
        with self.log.open("ab") as log:
            environment = os.environ | self.environment
            command = self.command(host, *arguments)
            process = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
        self._started = [each for each in self._started if each.poll() is None] + [process]
        return process

    def run(self, host, *arguments):
        command, environment = self.command(host, *arguments), os.environ | self.environment
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    def close(self):
        for process in self._started:
            process.kill()
            process.wait()


def children_of(pid):
    listed = []
    for path in Path(f"/proc/{pid}/task").glob("*/children"):
        try:
            listed += map(int, path.read_text().split())
        except OSError:
            continue
    return listed
