"""The health check, and Prometheus metrics."""

from typing import Literal

from fastapi import APIRouter, Request
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel

from cueline.errors import StoreUnavailable
from cueline.web.context import ThisWorkspace, service
from cueline.web.guard import public
from cueline.worker.worker import Worker

router = APIRouter(tags=["server"])


class ServerHealth(BaseModel):
    status: Literal["ok"]


@router.get("/api/health")
@public
def check_health(request: Request, workspace: ThisWorkspace) -> ServerHealth:
    """503 if the database is out, or this server's worker cannot work. It needs no token."""
    # Anyone may ask, so the causes, which name paths and hosts, stay in the log.
    try:
        workspace.events.newest()
    except StoreUnavailable:
        raise StoreUnavailable("The database cannot be reached.") from None
    if (worker := service(request, Worker)) and worker.fault:
        raise StoreUnavailable("This server's worker cannot work. Its log has the cause.")
    return ServerHealth(status="ok")


@router.get("/metrics", response_class=PlainTextResponse)
def read_metrics(request: Request) -> PlainTextResponse:
    metrics = generate_latest(request.app.state.metrics)
    return PlainTextResponse(metrics, media_type=CONTENT_TYPE_LATEST)
