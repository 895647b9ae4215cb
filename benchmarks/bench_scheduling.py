"""Three models on one engine, with SIMULATED load and render times: the engine only sleeps.

Requests arrive interleaved, and mid-way a third of them are edited or deleted. Huey runs first
in, first out, and is told to revoke what is no longer wanted. How much sooner the last wanted take
arrives depends on what a load costs, so that is varied. The target is set where a load takes as
long as three renders.
"""

import logging
import random
import statistics
import tempfile
import threading
import time
from itertools import pairwise

from huey import SqliteHuey

from benchmarks.figures import Figure
from cueline import DocumentKind, Engine, Field, ItemKind, Offer, Recipe, Slot, Workspace

MODELS = ("x", "y", "z")
REQUESTS = 60
RENDER_SECONDS = 0.05
RENDERS_PER_LOAD = (1, 3, 10)
MIDWAY_SECONDS = REQUESTS * RENDER_SECONDS / 2
BACKLOG = 500


def recipe(item):
    return Recipe("text", {"text": item["text"]}, model=item["model"])


FIELDS = {"text": Field(str), "model": Field(str)}
JOBS = DocumentKind("jobs", [ItemKind("job", FIELDS, {"take": Slot(recipe)})])


class Simulated(Engine):
    capability = "text"

    def __init__(self, load_seconds, render_seconds):
        super().__init__()
        self._load_seconds, self._render_seconds = load_seconds, render_seconds
        self._held = None
        self.spans = []

    def offer(self):
        return Offer(MODELS)

    def load(self, job):
        self.hold(job.recipe.model)

    def render(self, job):
        started = time.perf_counter()
        job.sleep(self._render_seconds)
        self.spans.append((started, time.perf_counter()))
        return job.params["text"]

    def hold(self, model):
        if model != self._held:
            time.sleep(self._load_seconds)
            self._held = model


def model_of(number):
    return MODELS[number % len(MODELS)]


def changes():
    """The requests that are edited, and those that are deleted."""
    changed = random.Random(0).sample(range(REQUESTS), REQUESTS // 3)
    return changed[::2], changed[1::2]


def open_jobs(folder, engine):
    return Workspace(folder, kinds=[JOBS], engines={"simulated": engine}, builtins=False)


def ask(workspace, numbers, model=model_of):
    with workspace.edit("jobs", JOBS) as editor:
        for number in numbers:
            editor.add("job", {"text": str(number), "model": model(number)}, id=f"job-{number}")
        return editor.render_all()


def on_cueline(folder, engine):
    edited, deleted = changes()
    with open_jobs(folder, engine) as workspace, workspace.worker():
        started = time.perf_counter()
        slots = ask(workspace, range(REQUESTS))
        time.sleep(MIDWAY_SECONDS)
        with workspace.edit("jobs") as editor:
            for number in edited:
                editor.change(f"job-{number}", {"text": f"{number} edited"})
                editor.render(f"job-{number}", "take")
            for number in deleted:
                editor.delete(f"job-{number}")
        workspace.wait_all([slot for n, slot in enumerate(slots) if n not in deleted])
        return time.perf_counter() - started


def on_huey(folder, engine):
    huey, last_ran = SqliteHuey(filename=f"{folder}/huey.db", fsync=True), threading.Event()
    edited, deleted = changes()

    @huey.task()
    def render(number, last=False):
        engine.hold(model_of(number))
        time.sleep(RENDER_SECONDS)
        if last:
            last_ran.set()
        return str(number)

    logging.getLogger("huey").setLevel(logging.ERROR)
    consumer = huey.create_consumer(workers=1, periodic=False, initial_delay=0.001)
    consumer.start()
    started = time.perf_counter()
    tasks = [render(number) for number in range(REQUESTS)]
    time.sleep(MIDWAY_SECONDS)
    for number in (*edited, *deleted):
        tasks[number].revoke()
    for number in edited:
        render(number, last=number == edited[-1])
    last_ran.wait()
    elapsed = time.perf_counter() - started
    consumer.stop(graceful=True)
    return elapsed


def idle_between_renders():
    engine = Simulated(0, 0.01)
    with tempfile.TemporaryDirectory() as folder, open_jobs(folder, engine) as workspace:
        slots = ask(workspace, range(BACKLOG), lambda _number: MODELS[0])
        with workspace.worker():
            workspace.wait_all(slots)
    gaps = [(after[0] - before[1]) * 1000 for before, after in pairwise(engine.spans)]
    name = f"An engine's idle time between renders, with a backlog of {BACKLOG}"
    yield Figure(f"{name}: median", statistics.median(gaps), "ms", at_most=5)
    yield Figure(f"{name}: 95th percentile", statistics.quantiles(gaps, n=20)[-1], "ms")


def run():
    for ratio in RENDERS_PER_LOAD:
        name, elapsed = f"Simulated, with a load as long as {ratio} renders", {}
        for queue, measure in (("Cueline", on_cueline), ("Huey", on_huey)):
            with tempfile.TemporaryDirectory() as folder:
                elapsed[queue] = measure(folder, Simulated(ratio * RENDER_SECONDS, RENDER_SECONDS))
            yield Figure(f"{name}: the last wanted take through {queue}", elapsed[queue], "s")
        sooner = elapsed["Huey"] / elapsed["Cueline"]
        yield Figure(f"{name}: sooner than Huey", sooner, "×", at_least=2 if ratio == 3 else None)
    yield from idle_between_renders()
