"""Separate renders a second on PostgreSQL, with several documents and workers at once.

Each of four processes adds and asks for no-op renders in a document of its own, one to a
transaction, while two worker processes run them, four at a time. The rate is from the first ask
to the last take, with every commit synced. It is measured again while another document is held by
an open edit, as by a long import.

It uses only documented names, so `BENCH_SOURCE` can name another release's `src` folder to compare.
"""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing

from benchmarks.figures import Figure
from benchmarks.queues.on_cueline import JOBS, Echo, ask, open_jobs

DOCUMENTS, WORKERS, CONCURRENCY = 4, 2, 4
RENDERS_EACH = 200
HELD_SECONDS = 3


def work(folder, database):
    engine = Echo(concurrency=CONCURRENCY)
    with open_jobs(folder, database, engine) as workspace, workspace.worker():
        print("ready", flush=True)
        sys.stdin.read()


def write(folder, database, name):
    with open_jobs(folder, database, None) as workspace:
        workspace.wait_all(ask(workspace, [name], name))
        print("ready", flush=True)
        sys.stdin.readline()
        for number in range(RENDERS_EACH):
            ask(workspace, [f"{name} {number}"], name)
        print("asked", flush=True)
        sys.stdin.read()


def hold(folder, database):
    with open_jobs(folder, database, None) as workspace:
        print("ready", flush=True)
        sys.stdin.readline()
        with workspace.edit("held", JOBS) as editor:
            editor.add("job")
            print("holding", flush=True)
            time.sleep(HELD_SECONDS)
        sys.stdin.read()


def watch(folder, database):
    with open_jobs(folder, database, None) as workspace:
        print("ready", flush=True)
        sys.stdin.readline()
        while workspace.renders(unfinished=True, most=1):
            time.sleep(0.02)
        print(time.time(), flush=True)
        done = [each for each in workspace.renders() if each.state == "done"]
        assert len(done) == DOCUMENTS * (RENDERS_EACH + 1)


def rate(database, source, *, held):
    environment = os.environ | ({"PYTHONPATH": source} if source else {})
    with tempfile.TemporaryDirectory() as folder, ExitStack() as running:

        def start(role, *arguments):
            command = [sys.executable, "-m", __name__, role, folder, database, *arguments]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            process = subprocess.Popen(command, env=environment, text=True, bufsize=1, **pipes)
            running.enter_context(process)
            assert process.stdout.readline() == "ready\n"
            return process

        def tell(process):
            process.stdin.write("go\n")

        watcher = start("watch")
        for _ in range(WORKERS):
            start("work")
        writers = [start("write", f"document-{number}") for number in range(DOCUMENTS)]
        if held:
            tell(holder := start("hold"))
            holder.stdout.readline()
        started = time.time()
        for writer in writers:
            tell(writer)
        for writer in writers:
            assert writer.stdout.readline() == "asked\n"
        tell(watcher)
        seconds = float(watcher.stdout.readline()) - started
        assert watcher.wait() == 0
    return DOCUMENTS * RENDERS_EACH / seconds


def run():
    from support.postgres import Postgres

    with closing(Postgres(durable=True)) as postgres:
        for held in (False, True):
            name = f"  with a fifth held for {HELD_SECONDS} s" if held else "Four documents at once"
            ours = rate(postgres.new_database(), None, held=held)
            yield Figure(name, ours, "renders/s")
            if source := os.environ.get("BENCH_SOURCE"):
                theirs = rate(postgres.new_database(), source, held=held)
                name = f"  against the other release at {theirs:,.0f}"
                yield Figure(name, ours / theirs, "×", at_least=None if held else 4)


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
