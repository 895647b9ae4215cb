"""The real `cueline` command, in a process of its own."""

import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

CUELINE = Path(sys.executable).with_name("cueline")


class Command:
    def __init__(self, folder):
        self.folder = folder
        self.environment = {}

    def __call__(self, *arguments, status=0):
        done = subprocess.run(
            [CUELINE, *map(str, arguments)], capture_output=True, text=True, **self._options()
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return done

    def json(self, *arguments):
        return json.loads(self(*arguments, "--json").stdout)

    @contextmanager
    def running(self, *arguments):
        """Gives the process, and a function that returns all that it has printed."""
        log = self.folder / "printed.log"
        with log.open("w") as file:
            process = subprocess.Popen(
                [CUELINE, *map(str, arguments)],
                stdout=file,
                stderr=file,
                # A shell that runs the tests in the background has them ignore Ctrl-C.
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
                **self._options(),
            )
        try:
            yield process, log.read_text
        finally:
            process.kill()
            process.wait()

    def _options(self):
        environment = {**os.environ, **self.environment}
        return {"cwd": self.folder, "env": environment, "stdin": subprocess.DEVNULL}
