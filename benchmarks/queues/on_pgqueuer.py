import asyncio
import time

import asyncpg
import uvloop
from pgqueuer import AsyncpgDriver, Queries, QueueManager
from pgqueuer.types import QueueExecutionMode


async def _measure(database, jobs, concurrency):
    queries = Queries(AsyncpgDriver(await asyncpg.connect(database)))
    await queries.install()
    manager, ran, all_ran = QueueManager(queries), [], asyncio.Event()

    @manager.entrypoint("echo")
    async def echo(job):
        ran.append(job.payload)
        if len(ran) == jobs:
            all_ran.set()

    started = time.perf_counter()
    await queries.enqueue(["echo"] * jobs, [b"%d" % n for n in range(jobs)], [0] * jobs)
    asked = time.perf_counter()
    running = asyncio.create_task(
        manager.run(
            batch_size=concurrency // 2,
            max_concurrent_tasks=concurrency,
            mode=QueueExecutionMode.drain,
        )
    )
    await all_ran.wait()
    drained = time.perf_counter()
    running.cancel()
    return asked - started, drained - asked


def measure(_folder, database, jobs, concurrency):
    return uvloop.run(_measure(database, jobs, concurrency))
