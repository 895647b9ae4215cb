"""What only a storyboard has: a timeline to play, and prompts."""

from typing import Annotated, Any

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from cueline.apps.storyboard.breakdown.board import answers
from cueline.apps.storyboard.kind import SHOT, STORYBOARD, composed_prompt
from cueline.apps.storyboard.shot_length import Speech, time_shot
from cueline.apps.storyboard.timeline import Shot, Sound, screen_of, timeline_of
from cueline.core.documents.document import Document
from cueline.core.renders.takes import Take
from cueline.errors import InvalidInput
from cueline.formats.selection import select
from cueline.prompts import accept_suggestion
from cueline.web.context import ThisWorkspace

router = APIRouter(prefix="/api/documents/{name}", tags=["storyboard"])


class PlaylistCue(BaseModel):
    """Times are in seconds. `media` is a take's hash, or null while there is none."""

    item: str
    start: float
    seconds: float
    media: str | None


class ShotCue(PlaylistCue):
    scene: str
    heading: str
    description: str
    clip: str | None
    clip_from: float


class SpeechCue(PlaylistCue):
    speaker: str
    text: str


class Playlist(BaseModel):
    seconds: float
    shots: list[ShotCue]
    speeches: list[SpeechCue]
    effects: list[PlaylistCue]
    music: list[PlaylistCue] = Field(description="Each loops for its length.")


class Prompt(BaseModel):
    prompt: str


@router.get("/timeline")
def read_timeline(workspace: ThisWorkspace, name: str, only: str | None = None) -> Playlist:
    """What an export would show and play, with the takes that there are now."""
    board = _storyboard(workspace.document(name))
    timeline = timeline_of(board, select(board, only))

    def cue(part: Shot | Speech | Sound, take: Take | None) -> dict[str, Any]:
        start, length = seconds(part.start), seconds(part.frames)
        return {"item": part.item.id, "start": start, "seconds": length, "media": _hash(take)}

    def seconds(frames: int) -> float:
        return float(timeline.screen.seconds(frames))

    shots = [
        ShotCue(
            **cue(shot, shot.frame),
            scene=scene.item.id,
            heading=scene.title,
            description=shot.item["description"],
            clip=_hash(shot.clip),
            clip_from=seconds(shot.clip_from),
        )
        for scene in timeline.scenes
        for shot in scene.shots
    ]
    speeches = [
        SpeechCue(**cue(each, each.take), speaker=each.speaker, text=each.text)
        for each in timeline.speeches
    ]
    return Playlist(
        seconds=seconds(timeline.frames),
        shots=shots,
        speeches=speeches,
        effects=[PlaylistCue(**cue(each, each.take)) for each in timeline.effects],
        music=[PlaylistCue(**cue(each, each.take)) for each in timeline.music],
    )


@router.get("/overruns")
def read_overruns(
    workspace: ThisWorkspace,
    name: str,
    ids: Annotated[list[str], Query(alias="id", max_length=500)],
) -> dict[str, float]:
    """Of these shots, those set shorter than their speech, with the seconds that each lasts."""
    with workspace.read() as view:
        board = _storyboard(view.document(name))
        board.load_items(ids)
        screen = screen_of(board)
        shots = [item for item in map(board.root.find, ids) if item and item.kind == SHOT.name]
        timings = {shot.id: time_shot(shot, screen) for shot in shots}
    return {
        shot: float(each.frames / screen.fps) for shot, each in timings.items() if each.overruns
    }


@router.get("/items/{item}/prompt")
def read_prompt(workspace: ThisWorkspace, name: str, item: str) -> Prompt:
    """What an image engine is asked to draw for a shot."""
    with workspace.read() as view:
        shot = _storyboard(view.document(name)).item(item)
        if shot.kind != SHOT.name:
            raise InvalidInput(f"Only a shot has a prompt, and this is a {shot.kind}.")
        return Prompt(prompt=composed_prompt(shot))


@router.get("/items/{item}/breakdown")
def read_breakdown(workspace: ThisWorkspace, name: str, item: str) -> dict[str, str]:
    """What holds for a scene's or a shot's fields, with the rules' answer where one is unset."""
    with workspace.read() as view:
        return answers(_storyboard(view.document(name)).item(item))


@router.post("/items/{item}/accept-suggestion")
def accept_suggested_prompt(workspace: ThisWorkspace, name: str, item: str) -> Prompt:
    """Make the text in the item's `suggestion` slot its `prompt`, or else its `description`."""
    with workspace.edit(name) as editor:
        return Prompt(prompt=accept_suggestion(editor, item))


def _storyboard(document: Document) -> Document:
    if document.kind.name != STORYBOARD.name:
        raise InvalidInput(f"{document.name!r} is a {document.kind.name}, not a storyboard.")
    return document


def _hash(take: Take | None) -> str | None:
    return take.sha256 if take else None
