"""Puts the server together, from its own routes and those of the applications."""

import pkgutil
from collections.abc import AsyncIterator, Sequence
from contextlib import AbstractContextManager, ExitStack, asynccontextmanager
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Response
from fastapi.staticfiles import StaticFiles
from prometheus_client import CollectorRegistry
from starlette.types import Scope

from cueline.plugins import application_folders, application_parts
from cueline.web import routes
from cueline.web.authors import Authors
from cueline.web.exports import Exports
from cueline.web.guard import Guard
from cueline.web.metrics import RequestTimer, WorkspaceMetrics
from cueline.web.problems import DOCUMENTED, explain_errors
from cueline.workspace import Workspace

# Entered when the server starts, and left, last first, when it stops. A worker is one.
Service = AbstractContextManager[object]


def create_app(
    workspace: Workspace,
    services: Sequence[Service] = (),
    *,
    token: str | None = None,
    local: bool = False,
) -> FastAPI:
    """If `local`, or without a `token`, only requests addressed to localhost are answered."""
    app = FastAPI(
        title="Cueline",
        version=version("cueline"),
        openapi_url="/api/openapi.json",
        # Their pages load scripts from other sites.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        responses=DOCUMENTED,
        generate_unique_id_function=lambda route: route.name,
        lifespan=_running_services,
    )
    names = [each.name for each in pkgutil.iter_modules(routes.__path__)]
    routers = [import_module(f"{routes.__name__}.{name}").router for name in names]
    routers += application_parts("routes", skip_broken=True)
    app.state.workspace = workspace
    app.state.exports = Exports(workspace)
    app.state.services = [*services, app.state.exports]
    app.state.metrics = CollectorRegistry()
    app.state.metrics.register(WorkspaceMetrics(workspace))
    app.state.token = token
    app.state.local = local or token is None
    app.state.closing = False
    linking = application_parts("navigation", skip_broken=True)
    app.state.navigation = [link for links in linking for link in links(workspace)]

    for router in routers:
        app.include_router(router)
    for name, folder in application_folders("static").items():
        app.mount(f"/static/apps/{name}", _Revalidated(directory=folder))
    app.mount("/static", _Revalidated(directory=Path(__file__).with_name("static")))
    app.add_middleware(Authors)
    app.add_middleware(RequestTimer, registry=app.state.metrics)
    app.add_middleware(Guard, routes=[route for each in routers for route in each.routes])
    explain_errors(app)
    return app


@asynccontextmanager
async def _running_services(app: FastAPI) -> AsyncIterator[None]:
    with ExitStack() as running:
        for service in app.state.services:
            running.enter_context(service)
        yield


class _Revalidated(StaticFiles):
    """After an upgrade, a browser must not mix old modules with new."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["Cache-Control"] = "no-cache"
        return response
