"""A thousand kills and pauses under constant edits: 700 on SQLite with a disk that fills, and 300
on PostgreSQL and S3 with database restarts. `BENCH_FAULTS` and `BENCH_SEED` change the run."""

import os
import tempfile
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

from promises.campaign import HARMS, Campaign, on_a_small_disk
from support.cluster import Cluster
from support.postgres import Postgres
from support.s3 import S3

from benchmarks.figures import Figure

FAULTS = int(os.environ.get("BENCH_FAULTS", 1000))
SEED = int(os.environ.get("BENCH_SEED", 0))


def on_several_machines(folder, faults):
    with closing(Postgres(durable=True)) as postgres, closing(S3()) as s3:

        def restart():
            postgres.stop("immediate")
            postgres.start()

        store = postgres.new_database(), s3.new_location()
        with patch.dict(os.environ, s3.environment), closing(Cluster(folder, *store)) as cluster:
            outages = [restart] * max(faults // 50, 1)
            return Campaign(cluster, workers=4, outages=outages, seed=SEED).run(faults)


def run():
    campaigns = {
        "SQLite": lambda folder: on_a_small_disk(folder, FAULTS * 7 // 10, SEED),
        "PostgreSQL": lambda folder: on_several_machines(folder, FAULTS * 3 // 10),
    }
    for store, campaign in campaigns.items():
        with tempfile.TemporaryDirectory() as folder:
            counts = campaign(Path(folder))
            if counts["crashes"]:
                print((Path(folder) / "processes.log").read_text())
        for name, count in sorted(counts.items(), key=lambda each: each[0] in HARMS):
            yield Figure(f"{store}: {name}", count, "", at_most=0 if name in HARMS else None)
