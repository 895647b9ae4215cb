"""The timeline, and what a player or a timeline page needs beside it."""

from typing import Annotated

import fastapi
from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from cueline.apps.storyboard.ahead import ask_ahead
from cueline.apps.storyboard.kind import SHOT
from cueline.apps.storyboard.playlist import Playlist, playlist_of
from cueline.apps.storyboard.routes import require_storyboard
from cueline.apps.storyboard.timeline import screen_of, timeline_of, titles_of
from cueline.errors import NotFound
from cueline.formats.selection import select
from cueline.media.measurements import PEAKS_A_SECOND, Measurements
from cueline.web.context import ThisWorkspace

router = APIRouter(prefix="/api", tags=["storyboard"])


class Waveform(BaseModel):
    seconds: float
    levelling: float = Field(description="The factor that brings it to the film's loudness.")
    rate: int = Field(default=PEAKS_A_SECOND, description="Peaks to the second.")
    peaks: str = Field(description="Base64, with a byte for each peak. 255 is full scale.")


class Ahead(BaseModel):
    shot: str
    seconds: float = Field(60, gt=0, le=600)
    confirm: bool = False


class Lacking(BaseModel):
    asked: list[str] = Field(description="The slots that are still to come, in playing order.")


@router.get("/documents/{name}/timeline")
def read_timeline(
    workspace: ThisWorkspace,
    name: str,
    only: str | None = None,
    at: Annotated[float, Query(ge=0, le=10**7)] = 0,
    ids: Annotated[list[str] | None, Query(alias="scene", max_length=500)] = None,
) -> Playlist:
    """What an export would show and play, with the takes that there are now."""
    board = require_storyboard(workspace.document(name))
    scenes = [scene for scene in select(board, only) if not ids or scene.id in ids]
    timeline = timeline_of(board, scenes, workspace.cache)
    return playlist_of(timeline, board.revision, at)


@router.post("/documents/{name}/ahead")
def render_ahead(workspace: ThisWorkspace, name: str, body: Ahead) -> Lacking:
    """Ask urgently for what is missing in the next `seconds`, from the start of a shot."""
    asked = ask_ahead(workspace, name, body.shot, body.seconds, confirm=body.confirm)
    return Lacking(asked=[address.owner for address in asked])


@router.get(
    "/documents/{name}/items/{item}/titles",
    response_class=Response,
    responses={200: {"content": {"image/png": {}}}},
)
def read_titles(workspace: ThisWorkspace, name: str, item: str) -> Response:
    """A shot's titles as the film prints them, on a clear picture of the film's size."""
    from cueline.media.overlays import titles_overlay

    with workspace.read() as view:
        board = require_storyboard(view.document(name))
        shot, screen = board.item(item), screen_of(board)
    if shot.kind != SHOT.name or not (titles := titles_of(shot)):
        raise NotFound(f"{name}/{shot.id} has no titles.")
    return Response(titles_overlay(titles).png(screen), media_type="image/png")


@router.get("/media/{sha256}/waveform")
def read_waveform(
    workspace: ThisWorkspace,
    sha256: Annotated[str, fastapi.Path(pattern="^[0-9a-f]{64}$")],
    response: Response,
) -> Waveform:
    """A take's peaks, before any trim or gain."""
    take = workspace.find_take(sha256)
    with workspace.read() as view:
        measurements = Measurements(view.files, workspace.cache)
    if not (take and take.seconds and (measured := measurements.of(sha256))):
        raise NotFound(f"There is no sound {sha256}.")
    response.headers["Cache-Control"] = "private, max-age=31536000, immutable"
    return Waveform(seconds=take.seconds, levelling=measured.levelling, peaks=measured.peaks)
