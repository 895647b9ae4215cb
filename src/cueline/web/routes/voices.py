"""The voices that a character or a narrator could have, and how each would sound."""

import base64

from fastapi import APIRouter
from pydantic import BaseModel, Field

from cueline.core.documents.ids import ROOT
from cueline.services.voices import VoiceMenu
from cueline.web.context import ThisWorkspace

router = APIRouter(prefix="/api/documents/{name}", tags=["voices"])


class Audition(BaseModel):
    voice: str = Field(min_length=1, max_length=500)
    character: str = Field(ROOT, description="Left out, it is the narrator.")


class AuditionSound(BaseModel):
    """It is not stored as a take, so the answer includes its bytes."""

    media_type: str
    base64: str


@router.get("/voices")
def list_voices(workspace: ThisWorkspace, name: str, character: str = ROOT) -> VoiceMenu:
    """The voices that speak a character's language or, with none named, the narrator's."""
    return workspace.voices(name, character)


@router.post("/auditions")
def audition_voice(workspace: ThisWorkspace, name: str, body: Audition) -> AuditionSound:
    """The sound of one of a character's own lines in any voice. The document is not changed."""
    media = workspace.audition(name, body.character, body.voice)
    sound = base64.b64encode(workspace.path(media).read_bytes()).decode()
    return AuditionSound(media_type=media.media_type, base64=sound)


@router.post("/recast", status_code=204)
def recast_document(workspace: ThisWorkspace, name: str) -> None:
    """Cast everyone again, by size of part, except those whose voice a person picked."""
    workspace.recast(name)
