"""How soon a worker in another process starts a render, what it costs idle, and how soon a killed
worker's render runs again. A start is timed from just before the ask's transaction opens."""

import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from benchmarks.figures import Figure, seconds
from benchmarks.queues.on_cueline import JOBS, Echo, ask, open_jobs

ASKS = 200
IDLE_SECONDS = 6
TARGET_MS = {"SQLite": 3, "PostgreSQL": 5}


class Stamping(Echo):
    def render(self, job):
        started = str(time.time())
        if job.params["text"] == "stuck":
            print(started, flush=True)
            time.sleep(600)
        return started


@contextmanager
def worker(folder, database):
    command = [sys.executable, "-m", __name__, folder, database or ""]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            yield process
        finally:
            process.kill()


def cpu_seconds(process):
    threads = Path(f"/proc/{process.pid}/task").glob("*/schedstat")
    return sum(int(each.read_text().split()[0]) for each in threads) / 1e9


def edit_ms(workspace, jobs):
    def edit(job):
        with workspace.edit("jobs") as editor:
            editor.change(job, {"text": "edited"})

    return statistics.median(seconds(partial(edit, job)) for job in jobs) * 1000


def measure(store, database):
    with tempfile.TemporaryDirectory() as folder, open_jobs(folder, database, None) as workspace:
        with worker(folder, database) as process:
            with workspace.edit("jobs", JOBS) as editor:
                jobs = [editor.add("job", {"text": str(number)}).id for number in range(ASKS)]
            delays = []
            for job in jobs:
                time.sleep(0.01)
                asked = time.time()
                with workspace.edit("jobs") as editor:
                    slot = editor.render(job, "echo")
                delays.append(float(workspace.wait(slot).text) - asked)
            median = statistics.median(delays) * 1000
            name = f"{store}: from asking to the engine starting"
            yield Figure(name, median, "ms", at_most=TARGET_MS[store])
            yield Figure(f"{store}: an edit of one field", edit_ms(workspace, jobs), "ms")
            before = cpu_seconds(process)
            time.sleep(IDLE_SECONDS)
            idle = (cpu_seconds(process) - before) / IDLE_SECONDS * 100
            yield Figure(f"{store}: an idle worker", idle, "% of a core", at_most=0.5)
            ask(workspace, ["stuck"])
            process.stdout.readline()
        restarted = time.time()
        with worker(folder, database) as process:
            again = float(process.stdout.readline()) - restarted
        yield Figure(f"{store}: from a restart to the lost render running", again, "s", at_most=2)


def run():
    from support.postgres import Postgres

    yield from measure("SQLite", None)
    with closing(Postgres(durable=True)) as postgres:
        yield from measure("PostgreSQL", postgres.new_database())


if __name__ == "__main__":
    open_jobs(sys.argv[1], sys.argv[2] or None, Stamping()).worker().run()
