"""The queue."""

from collections.abc import Mapping
from typing import Annotated, Any

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from cueline.core.renders import control
from cueline.core.renders.records import (
    Render,
    RenderState,
)
from cueline.core.view import View
from cueline.services.places import place
from cueline.web.context import ThisWorkspace
from cueline.web.reasons import page_reason
from cueline.web.shapes import LARGEST_ID, Body, Confirmable, Limit, Page, Slots, paged
from cueline.web.summaries import QueueProgress, progress

router = APIRouter(prefix="/api/renders", tags=["renders"])

_EXCERPT_LENGTH = 120
_PREFIX = "Whole parts of `document/item/slot`, each percent-encoded. Empty means all."


class RenderInfo(BaseModel):
    id: int
    owner: str
    document: str
    item: str
    slot: str
    excerpt: str = Field(description="The start of the item's `text`, or else its longest one.")
    state: RenderState
    reason: str | None
    place: str = Field(description="Where the item is, as `scene 3, shot 2`.")
    explanation: str | None = Field(description="The reason, in words for a page.")
    urgency: str
    attempts: int
    asked_at: float
    ended_at: float | None
    deadline: float | None
    model: str | None
    worker: str | None
    history: list[Mapping[str, Any]]


class Selection(Body):
    prefix: str = Field(description=_PREFIX)


class Cancellation(Selection):
    running: bool = Field(default=True, description="False cancels only what waits.")


class Retry(Selection, Confirmable):
    pass


@router.get("")
def list_renders(
    workspace: ThisWorkspace,
    prefix: Annotated[str, Query(description=_PREFIX)] = "",
    state: RenderState | None = None,
    after: Annotated[int, Query(ge=0, le=LARGEST_ID)] = LARGEST_ID,
    limit: Limit = 50,
) -> Page[RenderInfo]:
    """Newest first, with the reason for every wait and failure."""
    with workspace.read() as view:
        found = control.list_renders(view, prefix, state=state, before=after, most=limit + 1)
        return paged([_info(view, render) for render in found], limit, "id")


@router.get("/failures")
def list_failed_renders(
    workspace: ThisWorkspace,
    prefix: Annotated[str, Query(description=_PREFIX)] = "",
    after: Annotated[int, Query(ge=0, le=LARGEST_ID)] = LARGEST_ID,
    limit: Limit = 50,
) -> Page[RenderInfo]:
    """What a retry would ask for: not those that were asked for again, or are no longer wanted."""
    with workspace.read() as view:
        found = [each for each in reversed(control.failures(view, prefix)) if each.id < after]
        return paged([_info(view, render) for render in found[: limit + 1]], limit, "id")


@router.get("/progress")
def read_queue_progress(workspace: ThisWorkspace) -> QueueProgress:
    with workspace.read() as view:
        return progress(view)


@router.post("/cancel")
def cancel_renders(workspace: ThisWorkspace, body: Cancellation) -> Slots:
    cancelled = workspace.cancel(body.prefix, running=body.running)
    return Slots(owners=[address.owner for address in cancelled])


@router.post("/retry")
def retry_renders(workspace: ThisWorkspace, body: Retry) -> Slots:
    """Ask again for the slots that have failed."""
    asked = workspace.retry(body.prefix, confirm=body.confirm)
    return Slots(owners=[address.owner for address in asked])


def _info(view: View, render: Render) -> RenderInfo:
    item = view.document(render.document, deleted=True).stored(render.item)
    texts = {name: value for name, value in item.fields.items() if isinstance(value, str)}
    excerpt = texts.get("text") or max(texts.values(), key=len, default="")
    derived = {
        "place": place(item),
        "explanation": page_reason(item.document, render.reason),
        "excerpt": excerpt[:_EXCERPT_LENGTH],
        "urgency": render.urgency.name.lower(),
        "model": render.lane and render.lane.model,
    }
    stored = {name: getattr(render, name) for name in RenderInfo.model_fields.keys() - derived}
    return RenderInfo.model_validate(stored | derived)
