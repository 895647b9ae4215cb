"""Values that lost to an import or to a peer."""

from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Query
from pydantic import BaseModel

from cueline.core.documents.conflicts import Loss, losses
from cueline.core.view import View
from cueline.web.context import ThisWorkspace
from cueline.web.shapes import Limit, Page, paged

router = APIRouter(prefix="/api/conflicts", tags=["conflicts"])


class ConflictInfo(BaseModel):
    id: int
    document: str
    item: str
    item_kind: str | None
    field: str
    lost: Any
    current: Any
    lost_to: str
    at: float
    summary: str


@router.get("")
def list_conflicts(
    workspace: ThisWorkspace,
    document: str | None = None,
    after: Annotated[int, Query(ge=0)] = 0,
    limit: Limit = 50,
) -> Page[ConflictInfo]:
    with workspace.read() as view:
        name = None if document is None else view.document(document, deleted=True).name
        later = [loss for loss in losses(view, name) if loss.id > after][: limit + 1]
        return paged([_info(view, loss) for loss in later], limit, "id")


@router.post("/{conflict}/restore")
def restore_conflict(workspace: ThisWorkspace, conflict: int) -> Loss:
    """Put the lost value back, as a person's edit."""
    return workspace.decide_conflict(conflict, restore=True)


@router.delete("/{conflict}")
def dismiss_conflict(workspace: ThisWorkspace, conflict: int) -> Loss:
    return workspace.decide_conflict(conflict, restore=False)


def _info(view: View, loss: Loss) -> ConflictInfo:
    item = view.document(loss.document, deleted=True).lookup(loss.item)
    return ConflictInfo(
        **asdict(loss),
        item_kind=item.kind if item else None,
        current=item.values.get(loss.field) if item else None,
        summary=loss.summary,
    )
