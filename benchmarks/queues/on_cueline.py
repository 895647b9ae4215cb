import itertools
import threading
import time

from benchmarks.figures import seconds
from benchmarks.queues import batches
from cueline import DocumentKind, Engine, Field, ItemKind, Recipe, Slot, Workspace


class Echo(Engine):
    capability = "text"

    def render(self, job):
        return job.params["text"]


def echo(item):
    return Recipe("text", {"text": item["text"]}, model="default")


JOBS = DocumentKind("jobs", [ItemKind("job", {"text": Field(str)}, {"echo": Slot(echo)})])


def open_jobs(folder, database, engine, media=None):
    engines = {"echo": engine} if engine else {}
    return Workspace(
        folder, database=database, media=media, kinds=[JOBS], engines=engines, builtins=False
    )


def ask(workspace, texts, name="jobs"):
    with workspace.edit(name, JOBS) as editor:
        return [editor.render(editor.add("job", {"text": text}).id, "echo") for text in texts]


def measure(folder, database, jobs, batch):
    ran, all_ran = itertools.count(1), threading.Event()

    class Counting(Echo):
        def render(self, job):
            if next(ran) == jobs:
                all_ran.set()
            return super().render(job)

    with open_jobs(folder, database, Counting(concurrency=batch)) as workspace:
        slots, worker = [], workspace.worker()
        asking = seconds(lambda: [slots.extend(ask(workspace, b)) for b in batches(jobs, batch)])
        started = time.perf_counter()
        with worker:
            # As with the peers, it ends when the last job has run.
            all_ran.wait()
            draining = time.perf_counter() - started
            takes = workspace.wait_all(slots)
        assert [take.text for take in takes] == list(map(str, range(jobs)))
        return asking, draining
