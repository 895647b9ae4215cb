"""Prometheus metrics: this server's requests, and the state of the whole workspace."""

import time
from collections.abc import Iterator

from prometheus_client import CollectorRegistry, Histogram
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cueline.web.summaries import progress
from cueline.workspace import Workspace


class WorkspaceMetrics(Collector):
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def collect(self) -> Iterator[GaugeMetricFamily]:
        with self._workspace.read() as view:
            queue, documents = progress(view), len(view.names())
        workers = self._workspace.workers()
        renders = GaugeMetricFamily("cueline_renders", "Unfinished renders.", labels=["state"])
        renders.add_metric(["waiting"], queue.waiting)
        renders.add_metric(["running"], queue.running)
        engines = GaugeMetricFamily(
            "cueline_engine_in_service", "1 if it takes renders.", labels=["worker", "engine"]
        )
        for worker in workers:
            for engine in worker.engines:
                engines.add_metric([worker.id, engine.name], engine.state.in_service)
        yield renders
        yield engines
        yield GaugeMetricFamily("cueline_workers", "Workers that are alive.", len(workers))
        yield GaugeMetricFamily("cueline_documents", "Documents, but deleted ones.", documents)


class RequestTimer:
    """Times each routed request up to its first byte, so that a stream counts as any other."""

    def __init__(self, app: ASGIApp, registry: CollectorRegistry) -> None:
        self._app = app
        self._seconds = Histogram(
            "cueline_request_seconds", "Time to answer.", ["route", "status"], registry=registry
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = time.perf_counter()

        async def timed(message: Message) -> None:
            if message["type"] == "http.response.start" and (route := scope.get("route")):
                seconds = self._seconds.labels(route.name or "static", message["status"])
                seconds.observe(time.perf_counter() - started)
            await send(message)

        await self._app(scope, receive, timed)
