"""What only a storyboard has: prompts, and the breakdown."""

from fastapi import APIRouter
from pydantic import BaseModel

from cueline.apps.storyboard.breakdown import second_opinion
from cueline.apps.storyboard.breakdown.board import answers
from cueline.apps.storyboard.kind import SHOT, STORYBOARD, composed_prompt
from cueline.core.documents.document import Document
from cueline.errors import InvalidInput
from cueline.prompts import accept_suggestion
from cueline.web.context import ThisWorkspace

router = APIRouter(prefix="/api/documents/{name}", tags=["storyboard"])


class Prompt(BaseModel):
    prompt: str


@router.get("/items/{item}/prompt")
def read_prompt(workspace: ThisWorkspace, name: str, item: str) -> Prompt:
    """What an image engine is asked to draw for a shot."""
    with workspace.read() as view:
        shot = require_storyboard(view.document(name)).item(item)
        if shot.kind != SHOT.name:
            raise InvalidInput(f"Only a shot has a prompt, and this is a {shot.kind}.")
        return Prompt(prompt=composed_prompt(shot))


@router.get("/items/{item}/breakdown")
def read_breakdown(workspace: ThisWorkspace, name: str, item: str) -> dict[str, str]:
    """What holds for a scene's or a shot's fields, with the rules' answer where one is unset."""
    with workspace.read() as view:
        return answers(require_storyboard(view.document(name)).item(item))


@router.get("/items/{item}/suggested-breakdown")
def read_suggested_breakdown(workspace: ThisWorkspace, name: str, item: str) -> dict[str, str]:
    """The fields that the text in a shot's `breakdown` slot would change."""
    with workspace.read() as view:
        return second_opinion.suggested(require_storyboard(view.document(name)).item(item))


@router.post("/items/{item}/accept-suggestion")
def accept_suggested_prompt(workspace: ThisWorkspace, name: str, item: str) -> Prompt:
    """Make the text in the item's `suggestion` slot its `prompt`, or else its `description`."""
    with workspace.edit(name) as editor:
        return Prompt(prompt=accept_suggestion(editor, item))


def require_storyboard(document: Document) -> Document:
    if document.kind.name != STORYBOARD.name:
        raise InvalidInput(f"{document.name!r} is a {document.kind.name}, not a storyboard.")
    return document
