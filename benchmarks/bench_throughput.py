"""No-op jobs per second, beside other queues, with every commit synced to disk.

Each queue is asked for all the jobs, in one batch where it has batches, and then one worker
process drains them at a concurrency of 64. The rate is over both steps; the drain alone is given
too. Cueline stores an item, a render, a take and an event for each. Each queue's best of three
rounds counts, and Huey also runs with one thread.
"""

import os
import subprocess
import sys
from contextlib import closing

from support.postgres import Postgres

from benchmarks.figures import Figure

JOBS = int(os.environ.get("BENCH_JOBS", 3000))
ROUNDS = 3
CONCURRENCY = 64
PEERS = {
    "SQLite": ["dbos", "huey", "sql"],
    "PostgreSQL": ["dbos", "procrastinate", "pgqueuer", "sql"],
}


def rates(name, database, concurrency):
    command = [
        sys.executable,
        "-m",
        "benchmarks.queues",
        name,
        database,
        str(JOBS),
        str(concurrency),
    ]
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    asking, draining = map(float, printed.split()[-2:])
    return JOBS / (asking + draining), JOBS / draining


def best_rates(names, new_database):
    """Rounds take turns, so that a slow spell of the machine does not fall on one queue."""
    trials = [(name, CONCURRENCY) for name in names] + [("huey", 1)] * ("huey" in names)
    best = dict.fromkeys(names, (0, 0))
    for name, concurrency in trials * ROUNDS:
        best[name] = max(best[name], rates(name, new_database(), concurrency))
    return best


def run():
    with closing(Postgres(durable=True)) as postgres:
        for store, peers in PEERS.items():
            fresh = postgres.new_database if store == "PostgreSQL" else str
            best = best_rates(["cueline", *peers], fresh)
            ours, our_drain = best.pop("cueline")
            yield Figure(f"Cueline on {store} (drain {our_drain:,.0f})", ours, "renders/s")
            for peer, (theirs, drain) in best.items():
                alone = f"drain {drain:,.0f}: {our_drain / drain:.2f}×"
                name = f"  against {peer} at {theirs:,.0f} ({alone})"
                yield Figure(name, ours / theirs, "×", at_least=None if peer == "sql" else 2)
