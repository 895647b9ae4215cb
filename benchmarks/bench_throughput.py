"""No-op jobs per second, beside other queues, with every commit synced to disk.

Each queue is asked for all the jobs, and then one worker in the same process drains them. The
rate is over both steps. One at a time, each job is asked for in its own transaction and runs
alone. Batched, 64 are asked for in each transaction and 64 run at once; Huey and DBOS have no
batches. Cueline stores an item, a history entry, a render, a take and four events for each job.
Each queue's best of `BENCH_ROUNDS` counts.
"""

import os
import subprocess
import sys
from contextlib import closing

from support.postgres import Postgres

from benchmarks.figures import Figure

ROUNDS = int(os.environ.get("BENCH_ROUNDS", 2))
# The store, the batch, the number of jobs, and each peer with the least ratio that is aimed for.
ROWS = [
    ("SQLite", 1, 1000, {"huey": 0.5, "dbos": 2, "sql": None}),
    ("PostgreSQL", 1, 500, {"dbos": 2, "procrastinate": 2, "pgqueuer": None, "sql": None}),
    ("SQLite", 64, 3000, {"sql": None}),
    ("PostgreSQL", 64, 2000, {"procrastinate": 2, "pgqueuer": None, "sql": None}),
]
# Its rate is steady, and too low for as many.
DBOS_JOBS = 200


def rate(name, database, jobs, batch):
    jobs = DBOS_JOBS if name == "dbos" else jobs
    command = [sys.executable, "-m", "benchmarks.queues", name, database, str(jobs), str(batch)]
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return jobs / sum(map(float, printed.split()[-2:]))


def run():
    with closing(Postgres(durable=True)) as postgres:
        for store, batch, jobs, peers in ROWS:
            new_database = postgres.new_database if store == "PostgreSQL" else str
            best = dict.fromkeys(["cueline", *peers], 0)
            # Rounds take turns, so that a slow spell of the machine does not fall on one queue.
            for name in list(best) * ROUNDS:
                best[name] = max(best[name], rate(name, new_database(), jobs, batch))
            manner = "one at a time" if batch == 1 else f"in batches of {batch}"
            ours = best.pop("cueline")
            yield Figure(f"Cueline on {store}, {manner}", ours, "renders/s")
            for peer, theirs in best.items():
                name = f"  against {peer} at {theirs:,.0f}"
                yield Figure(name, ours / theirs, "×", at_least=peers[peer])
