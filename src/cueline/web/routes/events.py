"""The event stream."""

from typing import Annotated

from fastapi import APIRouter, Header, Query, Request
from fastapi.responses import StreamingResponse

from cueline.web.context import ThisWorkspace, is_closing
from cueline.web.feed import Feed

router = APIRouter(prefix="/api", tags=["events"])


class EventStream(StreamingResponse):
    media_type = "text/event-stream"


@router.get("/events", response_class=EventStream)
async def follow_events(
    request: Request,
    workspace: ThisWorkspace,
    document: str | None = None,
    after: Annotated[int | None, Query(ge=0, description="The id to resume from.")] = None,
    last_event_id: Annotated[int | None, Header(ge=0, description="Outranks `after`.")] = None,
) -> EventStream:
    """Every event in order, with no gap. `reset` says that some are gone: read everything again."""
    feed = Feed(workspace.events, after if last_event_id is None else last_event_id, document)
    headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    return EventStream(feed.messages(lambda: is_closing(request)), headers=headers)
