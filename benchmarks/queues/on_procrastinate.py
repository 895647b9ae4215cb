import asyncio
import time

from procrastinate import App, PsycopgConnector

from benchmarks.queues import batches


async def _measure(database, jobs, batch):
    app = App(connector=PsycopgConnector(conninfo=database, min_size=8, max_size=8))

    @app.task(name="echo")
    async def echo(text):
        return text

    async with app.open_async():
        await app.schema_manager.apply_schema_async()
        started = time.perf_counter()
        for texts in batches(jobs, batch):
            await echo.batch_defer_async(*({"text": text} for text in texts))
        asked = time.perf_counter()
        await app.run_worker_async(concurrency=batch, wait=False)
        return asked - started, time.perf_counter() - asked


def measure(_folder, database, jobs, batch):
    return asyncio.run(_measure(database, jobs, batch))
