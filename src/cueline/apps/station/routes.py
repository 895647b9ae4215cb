"""The stream, and what a station's console reads and asks.

`station` names one where a workspace has several. Any server on the workspace answers all but
the stream, which only the process that plays can give.
"""

from functools import partial
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import BaseModel, Field

from cueline.apps.station.break_words import MAX_WORDS_CHARACTERS
from cueline.apps.station.kind import RequestUrgency
from cueline.apps.station.order import requests
from cueline.apps.station.radio_stream import Listener
from cueline.apps.station.song import MAX_NAME_CHARACTERS, Song
from cueline.apps.station.station import Station
from cueline.apps.station.status import find_station, has_station, station_status
from cueline.core.documents.editor import Placed
from cueline.errors import NotFound
from cueline.web.context import ThisWorkspace, is_closing, service
from cueline.web.guard import public_when
from cueline.web.idempotency import Idempotent
from cueline.web.shapes import Body, as_json
from cueline.workspace import Workspace

router = APIRouter(tags=["station"])

_SONGS_FOUND = 50
_A_WEEK = 7 * 86400
_COME_BACK = {"Retry-After": "5"}


class NewBreak(Body):
    text: str = Field(max_length=MAX_WORDS_CHARACTERS)
    urgency: RequestUrgency = "next"
    within: float | None = Field(None, gt=0, le=_A_WEEK, description="Its deadline, in seconds.")
    key: str = Field(
        "", max_length=MAX_NAME_CHARACTERS, description="One that waits with it stands for this."
    )
    cooldown: float = Field(
        0, ge=0, le=_A_WEEK, description="Seconds for which its key is refused once it has aired."
    )


class Accepted(BaseModel):
    id: str
    deadline: float | None


class NewTrack(Body):
    song: str = Field(description="An id from `/api/station/songs`.", pattern="^[0-9a-f]{1,64}$")
    before: str | None = Field(None, description="An item's id. Null puts it last.")


class BreakRetry(Body):
    id: str = Field(description="A break's id.")


class Skip(Body):
    id: str | None = Field(None, description="An item's id. Null means the track that plays.")


def _station_name(request: Request, workspace: ThisWorkspace, station: str | None = None) -> str:
    played = service(request, Station)
    with workspace.read() as view:
        return find_station(view, station or (played.name if played else None))


Name = Annotated[str, Depends(_station_name)]


def navigation(workspace: Workspace) -> list[tuple[str, str]]:
    """Asked when the server starts."""
    with workspace.read() as view:
        return [("Station", "/station")] if has_station(view) else []


def _is_public(request: Request) -> bool:
    station = service(request, Station)
    return bool(station and station.settings.public)


@router.head("/stream.mp3", include_in_schema=False)
@router.get(
    "/stream.mp3", response_class=Response, responses={200: {"content": {"audio/mpeg": {}}}}
)
@public_when(_is_public)
async def listen(request: Request) -> Response:
    """The broadcast, with titles for a player that sends `Icy-MetaData: 1`."""
    if (station := service(request, Station)) is None:
        raise NotFound("This server plays no station. Start one with `cueline station MUSIC`.")
    if (shift := station.shift) is None:
        raise HTTPException(503, "This process is standing by, and is not playing", _COME_BACK)
    if shift.broadcast.listeners >= station.settings.max_listeners:
        raise HTTPException(503, "The station has as many listeners as it takes", _COME_BACK)
    titles = request.headers.get("icy-metadata") == "1"
    return Listener(
        shift.broadcast, shift.title, titles=titles, is_closing=partial(is_closing, request)
    )


@router.get("/api/station", response_model=dict[str, Any])
def read_station(request: Request, workspace: ThisWorkspace, name: Name) -> Response:
    """What airs, what is next, and why it is quiet."""
    played = service(request, Station)
    stream = "/stream.mp3" if played and played.shift and played.name == name else None
    with workspace.read() as view:
        return as_json(station_status(view, name) | {"stream": stream})


@router.post("/api/station/breaks", status_code=202)
def request_break(
    workspace: ThisWorkspace, name: Name, body: NewBreak, attempt: Idempotent
) -> Accepted:
    """Say something. A key that is cooling down is refused with the code `cooling_down`."""

    def ask() -> Accepted:
        item = requests.request_break(editor, requests.Request(**body.model_dump()))
        return Accepted(id=item.id, deadline=item["deadline"])

    with workspace.edit(name) as editor:
        return Accepted.model_validate(attempt.once(editor.write, ask))


@router.post("/api/station/retry")
def retry_break(workspace: ThisWorkspace, name: Name, body: BreakRetry) -> Placed:
    """Render a break whose audio has failed again."""
    with workspace.edit(name) as editor:
        return requests.retry(editor, body.id)


@router.post("/api/station/skip")
def skip_item(workspace: ThisWorkspace, name: Name, body: Skip | None = None) -> Placed:
    """End what is on air, or take something out before its turn. The log records it."""
    with workspace.edit(name) as editor:
        if not (target := body and body.id):
            if not (playing := station_status(editor.write, name)["playing"]):
                raise NotFound("No track is playing.")
            target = playing["id"]
        return requests.skip(editor, target)


@router.get("/api/station/songs")
def search_songs(
    workspace: ThisWorkspace,
    name: Name,
    q: Annotated[str, Query(max_length=200)] = "",
    offset: Annotated[int, Query(ge=0, le=10**8, description="How many to pass over.")] = 0,
    limit: Annotated[int, Query(ge=1, le=1000)] = _SONGS_FOUND,
) -> list[Song]:
    """The songs whose artist, title and album hold every word of `q`, accents aside."""
    with workspace.read() as view:
        return requests.find_songs(view, name, q, limit, offset)


@router.post("/api/station/tracks", status_code=201, response_model=Placed)
def add_track(workspace: ThisWorkspace, name: Name, body: NewTrack, attempt: Idempotent) -> Any:
    with workspace.edit(name) as editor:
        return attempt.once(
            editor.write, lambda: requests.add_track(editor, body.song, body.before)
        )


@router.post("/api/station/rescan", status_code=204)
def rescan_library(workspace: ThisWorkspace, name: Name) -> None:
    """Look for new and changed files now."""
    with workspace.write() as write:
        requests.rescan(write, name)


@router.get("/station", include_in_schema=False)
def station_page(name: Name) -> Response:
    return RedirectResponse(f"/documents/{quote(name, safe='')}")
