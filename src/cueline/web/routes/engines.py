"""Workers and their engines. They are set up through `engine_setup.py`."""

import asyncio
import base64
import threading

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from cueline.core.queue.fleet import EngineStatus, WorkerStatus
from cueline.services.engine_tests import EngineTest
from cueline.services.switch import EngineChoice
from cueline.web.context import ThisWorkspace
from cueline.web.shapes import Confirmable
from cueline.workspace import Workspace

router = APIRouter(prefix="/api", tags=["engines"])


class Fleet(BaseModel):
    now: float = Field(description="By the clock that `seen_at` is on.")
    workers: list[WorkerStatus]


class EngineSample(BaseModel):
    """A sample is not stored as a take, so the answer includes its bytes."""

    media_type: str
    text: str | None
    base64: str | None


@router.get("/workers")
def list_workers(workspace: ThisWorkspace) -> Fleet:
    workers = list(workspace.workers())
    with workspace.read() as view:
        return Fleet(now=view.now, workers=workers)


@router.get("/engines")
def list_engines(workspace: ThisWorkspace) -> list[EngineStatus]:
    """Every worker's engines or, with no worker running, this server's as probed now."""
    return workspace.engines()


@router.post("/engines/{engine}/reload", status_code=204)
def reload_engine(workspace: ThisWorkspace, engine: str) -> None:
    workspace.reload_engine(engine)


@router.post("/engines/{engine}/test")
async def sample_engine(request: Request, workspace: ThisWorkspace, engine: str) -> EngineSample:
    """Make one real sample with an engine that this server is configured with. Hang up to stop."""
    hung_up = threading.Event()

    async def listen() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        hung_up.set()

    listener = asyncio.create_task(listen())
    try:
        return await run_in_threadpool(_sample, workspace, engine, hung_up)
    finally:
        listener.cancel()


@router.get("/documents/{name}/engines")
def list_engine_choices(workspace: ThisWorkspace, name: str) -> list[EngineChoice]:
    """The document's model for each capability, and the engines that it could be switched to."""
    return workspace.engine_choices(name)


@router.post("/documents/{name}/switch", status_code=204)
def switch_document(
    workspace: ThisWorkspace,
    name: str,
    capability: str | None = None,
    to: str | None = None,
    body: Confirmable | None = None,
) -> None:
    """Give a document the models, workflows and voices of the default engines, or `to` another."""
    workspace.switch(name, capability, to=to, confirm=bool(body and body.confirm))


@router.get("/engine-tests")
def list_engine_tests(workspace: ThisWorkspace) -> dict[str, EngineTest]:
    """How each engine's last test ended."""
    return workspace.engine_tests()


def _sample(workspace: Workspace, engine: str, hung_up: threading.Event) -> EngineSample:
    media = workspace.test_engine(engine, is_cancelled=hung_up.is_set)
    data = None if media.text is not None else base64.b64encode(workspace.path(media).read_bytes())
    return EngineSample(
        media_type=media.media_type, text=media.text, base64=data.decode() if data else None
    )
