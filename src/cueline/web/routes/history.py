"""A document's history: its entries, undo and redo, versions, and what was deleted."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from cueline.core.history.deleted import Deleted
from cueline.core.history.diff import Difference
from cueline.core.history.entries import HistoryEntry
from cueline.core.history.undo import Reversed
from cueline.web.context import ThisWorkspace
from cueline.web.shapes import Body, Limit, Page, paged

router = APIRouter(prefix="/api/documents/{name}", tags=["history"])

_POINT = "A version's label, or an entry's number as `#12`."


class Upcoming(BaseModel):
    undo: HistoryEntry | None
    redo: HistoryEntry | None


class Undo(Body):
    entry: int | None = Field(default=None, description="With none, the author's last change.")


class NewVersion(Body):
    label: str


class Revert(Body):
    to: str = Field(description=_POINT)


class Named(Body):
    name: str


@router.get("/history")
def list_entries(
    workspace: ThisWorkspace, name: str, after: int | None = None, limit: Limit = 50
) -> Page[HistoryEntry]:
    """Newest first."""
    return paged(workspace.history(name).entries(before=after, most=limit + 1), limit, "number")


@router.get("/history/next")
def read_upcoming(workspace: ThisWorkspace, name: str) -> Upcoming:
    """The entries that an undo and a redo by this request's `Cueline-Author` would take back."""
    undo, redo = workspace.history(name).upcoming()
    return Upcoming(undo=undo, redo=redo)


@router.get("/history/{entry}/changes")
def read_changes(workspace: ThisWorkspace, name: str, entry: int) -> list[Difference]:
    return workspace.history(name).changes(entry)


@router.post("/undo")
def undo(workspace: ThisWorkspace, name: str, body: Undo | None = None) -> Reversed:
    """Take an entry back, as a new edit. What was changed since is left, and listed in `kept`."""
    return workspace.history(name).undo(body.entry if body else None)


@router.post("/redo")
def redo(workspace: ThisWorkspace, name: str) -> Reversed:
    return workspace.history(name).redo()


@router.get("/versions")
def list_versions(workspace: ThisWorkspace, name: str) -> list[HistoryEntry]:
    return workspace.history(name).versions()


@router.post("/versions", status_code=201)
def name_version(workspace: ThisWorkspace, name: str, body: NewVersion) -> HistoryEntry:
    return workspace.history(name).name_version(body.label)


@router.delete("/versions/{label}", status_code=204)
def forget_version(workspace: ThisWorkspace, name: str, label: str) -> None:
    workspace.history(name).forget_version(label)


@router.get("/diff")
def read_diff(
    workspace: ThisWorkspace,
    name: str,
    old: Annotated[str, Query(description=_POINT)],
    new: Annotated[str | None, Query(description="Another. With none, the present.")] = None,
) -> list[Difference]:
    return workspace.history(name).diff(old, new)


@router.post("/revert")
def revert(workspace: ThisWorkspace, name: str, body: Revert) -> Reversed:
    return workspace.history(name).revert(body.to)


@router.get("/deleted")
def list_deleted_items(workspace: ThisWorkspace, name: str) -> list[Deleted]:
    return workspace.history(name).deleted()


@router.post("/duplicate", status_code=201)
def duplicate_document(workspace: ThisWorkspace, name: str, body: Named) -> Named:
    workspace.duplicate(name, body.name)
    return body


@router.post("/rename")
def rename_document(workspace: ThisWorkspace, name: str, body: Named) -> Named:
    workspace.rename(name, body.name)
    return body
