import asyncio
import time

import asyncpg
import uvloop
from pgqueuer import AsyncpgDriver, Queries, QueueManager
from pgqueuer.types import QueueExecutionMode

from benchmarks.queues import batches


async def _measure(database, jobs, batch):
    queries = Queries(AsyncpgDriver(await asyncpg.connect(database)))
    await queries.install()
    manager, ran, all_ran = QueueManager(queries), [], asyncio.Event()

    @manager.entrypoint("echo")
    async def echo(job):
        ran.append(job.payload)
        if len(ran) == jobs:
            all_ran.set()

    started = time.perf_counter()
    for texts in batches(jobs, batch):
        payloads = [text.encode() for text in texts]
        await queries.enqueue(["echo"] * len(texts), payloads, [0] * len(texts))
    asked = time.perf_counter()
    running = asyncio.create_task(
        manager.run(
            # It needs room for two of its batches, so its least concurrency is 2.
            batch_size=max(batch // 2, 1),
            max_concurrent_tasks=max(batch, 2),
            mode=QueueExecutionMode.drain,
        )
    )
    await all_ran.wait()
    drained = time.perf_counter()
    running.cancel()
    return asked - started, drained - asked


def measure(_folder, database, jobs, batch):
    return uvloop.run(_measure(database, jobs, batch))
