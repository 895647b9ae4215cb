"""Work whose item a new draft no longer has."""

from fastapi import APIRouter
from pydantic import Field

from cueline.core.documents.editor import Placed
from cueline.formats.unplaced import Unplaced
from cueline.web.context import ThisWorkspace
from cueline.web.shapes import Body

router = APIRouter(prefix="/api/documents/{name}/unplaced", tags=["imports"])


class PlaceRequest(Body):
    onto: str = Field(description="An item of the same kind, or one that can hold the item.")


@router.get("")
def list_unplaced(workspace: ThisWorkspace, name: str) -> list[Unplaced]:
    return workspace.unplaced(name)


@router.post("/{item}/place")
def place_work(workspace: ThisWorkspace, name: str, item: str, body: PlaceRequest) -> Placed:
    return workspace.place_work(name, item, body.onto)


@router.delete("/{item}", status_code=204)
def dismiss_work(workspace: ThisWorkspace, name: str, item: str) -> None:
    """Take it out of the tray. It stays on its deleted item."""
    workspace.dismiss_work(name, item)
