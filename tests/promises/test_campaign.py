"""Short campaigns. `python -m benchmarks faults` runs the long ones."""

from contextlib import closing

import pytest
from promises.campaign import Campaign, harm_in, on_a_small_disk
from support.cluster import Cluster
from support.namespaces import require_namespaces
from support.postgres import Postgres

pytestmark = pytest.mark.timeout(600)


def test_kills_pauses_and_a_full_disk_do_no_harm(tmp_path):
    require_namespaces()
    counts = on_a_small_disk(tmp_path, faults=24)
    assert harm_in(counts) == {}, (tmp_path / "processes.log").read_text()
    assert counts["takes"] and counts["edits"] and counts["outages"]


def test_four_workers_and_two_servers_outlast_kills_and_a_database_restart(tmp_path, bucket):
    with closing(Postgres()) as postgres:

        def restart():
            postgres.stop("immediate")
            postgres.start()

        with closing(Cluster(tmp_path, postgres.new_database(), bucket)) as cluster:
            counts = Campaign(cluster, workers=4, outages=[restart]).run(faults=24)
            assert harm_in(counts) == {}, cluster.log.read_text()
            assert counts["takes"] and counts["edits"] and counts["outages"]
            assert cluster.run("auditor", "check").returncode == 0
