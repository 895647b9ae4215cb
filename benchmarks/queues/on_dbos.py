import itertools
import threading
import time

from dbos import DBOS, DBOSClient

from benchmarks.figures import seconds

ran = itertools.count(1)
all_ran = threading.Event()


@DBOS.workflow(name="echo")
def echo(text, jobs):
    if next(ran) == jobs:
        all_ran.set()
    return text


def measure(folder, database, jobs, batch):
    """It has no batches, so it is only in the one-at-a-time rows."""
    url = database or f"sqlite:///{folder}/dbos.db"
    DBOS(config={"name": "bench", "system_database_url": url, "log_level": "ERROR"})
    DBOS.launch()
    client = DBOSClient(system_database_url=url)
    options = {"queue_name": "jobs", "workflow_name": "echo"}
    asking = seconds(lambda: [client.enqueue(options, str(n), jobs) for n in range(jobs)])

    # The queue is served from when it is registered, and timed from when its first job has run.
    DBOS.register_queue("jobs", worker_concurrency=batch, polling_interval_sec=0.001)
    while not DBOS.list_workflows(status="SUCCESS", limit=1):
        time.sleep(0.005)
    return asking, seconds(all_ran.wait)
