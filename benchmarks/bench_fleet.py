"""Many workers on one PostgreSQL database. Renders are simulated: each is a one-second sleep."""

import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import sqlalchemy as sa
from support.eventually import eventually
from support.postgres import Postgres

from benchmarks.figures import Figure, seconds
from benchmarks.queues.on_cueline import Echo, ask, open_jobs
from cueline.core.queue.runs import NO_DEADLINE
from cueline.core.renders.recipes import Lane
from cueline.core.renders.records import Urgency
from cueline.testing import Stepper

WINDOW_SECONDS = 15
CLAIMS = 200

# Asking for a million would take minutes, so these are written as the core writes them.
BACKLOG = """
WITH wanted AS (
    INSERT INTO renders (document, item, slot, owner, state, recipe, needs, reads, implied,
                         urgency, attempts, history, asked_at)
    SELECT 'backlog', n, 'echo', 'backlog/' || n || '/echo', 'waiting', md5(n::text), '[]', '[]',
           false, :urgency, 0, '[]', 2e9
    FROM generate_series(1, :count) n RETURNING recipe, item
)
INSERT INTO runs (recipe, spec, lane, urgency, due, queued_at, losses, counted_losses)
SELECT recipe, '{"capability":"text","model":"default","params":{"text":"' || item || '"}}',
       :lane, :urgency, :due, 2e9, 0, 0
FROM wanted
"""


class Slow(Echo):
    def render(self, job):
        job.sleep(600 if job.params["text"] == "endless" else 1)
        return job.params["text"]


@contextmanager
def fleet(postgres, size):
    """Each worker has a folder of its own, as on another host."""
    database = postgres.new_database()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        media = str(folder / "media")
        workspace = stack.enter_context(open_jobs(folder, database, None, media))
        processes = {}
        for number in range(size):
            command = [sys.executable, "-m", __name__, folder / str(number), database, media]
            process = stack.enter_context(subprocess.Popen(command))
            stack.callback(process.kill)
            processes[process.pid] = process
        eventually(lambda: len(workspace.workers()) == size)
        yield workspace, processes


def rate(postgres, size):
    with fleet(postgres, size) as (workspace, _):
        ask(workspace, map(str, range(size * (WINDOW_SECONDS + 5))))
        time.sleep(WINDOW_SECONDS + 2)
        ended = sorted(each.ended_at for each in workspace.renders() if each.ended_at)
    # Whole rounds only, after the first.
    rounds = len(ended) // size - 1
    return rounds * size / (ended[rounds * size + size - 1] - ended[size - 1])


def takeover_seconds(postgres):
    with fleet(postgres, 2) as (workspace, processes):
        ask(workspace, ["endless"])
        first = eventually(lambda: workspace.renders()[0].worker)
        processes[next(each.pid for each in workspace.workers() if each.id == first)].kill()
        return seconds(
            lambda: eventually(lambda: workspace.renders()[0].worker not in (None, first))
        )


@contextmanager
def backlogged(postgres, backlog, model):
    with (
        tempfile.TemporaryDirectory() as folder,
        open_jobs(folder, postgres.new_database(), Echo()) as workspace,
    ):
        ask(workspace, (f"first {number}" for number in range(CLAIMS + 1)))
        urgency = Urgency.NORMAL if model == "default" else Urgency.SOON
        values = {"count": backlog, "lane": Lane("text", model).key, "urgency": urgency.value}
        with workspace.sql.begin() as connection:
            connection.execute(sa.text(BACKLOG), values | {"due": NO_DEADLINE})
            connection.exec_driver_sql("ANALYZE")
        stepper = Stepper(workspace)
        stepper.start()
        yield stepper


def claim_milliseconds(postgres, *queues):
    """A step is a render, and the writes that settle it and claim the next. Queues take turns."""
    with ExitStack() as stack:
        steppers = [stack.enter_context(backlogged(postgres, *queue)) for queue in queues]
        rounds = [[seconds(each.finish) for each in steppers] for _ in range(CLAIMS)]
    return [statistics.median(times) * 1000 for times in zip(*rounds, strict=True)]


def run():
    with closing(Postgres(durable=True)) as postgres:
        one = rate(postgres, 1)
        for size in (16, 32, 64):
            share = rate(postgres, size) / (size * one) * 100
            target = 95 if size == 16 else None
            yield Figure(f"{size} workers, of {size} times one", share, "%", at_least=target)
        yield Figure(
            "A dead worker's render runs elsewhere", takeover_seconds(postgres), "s", None, 10
        )
        queues = (1000, "default"), (1_000_000, "default"), (1_000_000, "absent")
        few, *millions = claim_milliseconds(postgres, *queues)
        yield Figure("Settling and claiming, with 1,000 queued", few, "ms")
        for many, how in zip(millions, ("queued", "waiting for an absent engine"), strict=True):
            yield Figure(f"  with a million {how}", many / few, "× as long", at_most=1.1)


if __name__ == "__main__":
    open_jobs(sys.argv[1], sys.argv[2], Slow(), sys.argv[3]).worker().run()
