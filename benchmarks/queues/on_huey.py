import itertools
import threading

from huey import SqliteHuey

from benchmarks.figures import seconds


def measure(folder, _database, jobs, batch):
    """It has no batches, so it is only in the one-at-a-time rows."""
    huey = SqliteHuey(filename=f"{folder}/huey.db", fsync=True, timeout=60)
    ran, all_ran = itertools.count(1), threading.Event()

    @huey.task()
    def echo(text):
        if next(ran) == jobs:
            all_ran.set()
        return text

    asking = seconds(lambda: [echo(str(n)) for n in range(jobs)])
    consumer = huey.create_consumer(workers=batch, periodic=False, initial_delay=0.001)
    return asking, seconds(lambda: (consumer.start(), all_ran.wait()))
