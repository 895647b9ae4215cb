"""Whole documents: listing, creating, reading, editing in a batch and rendering."""

from bisect import bisect_right
from typing import Annotated, Any

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from cueline.core.documents.editor import Placed
from cueline.core.documents.ids import ROOT
from cueline.core.renders.records import UrgencyName
from cueline.core.renders.status import item_json
from cueline.core.write import Write
from cueline.services.costs import Cost
from cueline.web.context import ThisWorkspace
from cueline.web.edits import Edit, NewFields, apply
from cueline.web.idempotency import Idempotent
from cueline.web.shapes import (
    Body,
    Confirmable,
    DocumentTree,
    Fields,
    Limit,
    Page,
    Slots,
    as_json,
    paged,
)
from cueline.web.summaries import QueueProgress, Summary, progress, summary

router = APIRouter(prefix="/api/documents", tags=["documents"])

MAX_EDITS = 1000
DEFAULT_KIND = "storyboard"


class NewDocument(Body):
    name: str
    kind: str = DEFAULT_KIND
    fields: Fields = Field(default_factory=dict)


class EditBatch(Confirmable):
    edits: Annotated[list[Edit], Field(max_length=MAX_EDITS)]


class Landed(BaseModel):
    results: list[Placed]


class RenderAll(Confirmable):
    only: str | None = Field(default=None, description="A range of scenes or pages, such as `3-7`.")
    under: list[str] = Field(
        default=[ROOT], max_length=MAX_EDITS, description="Or the ids of items."
    )
    urgency: UrgencyName = "normal"
    dry_run: bool = Field(default=False, description="Only count the runs on each engine.")


class Asked(Slots):
    costs: list[Cost] = Field(description="Filled by a dry run.")


@router.get("")
def list_documents(
    workspace: ThisWorkspace, after: str = "", limit: Limit = 50, deleted: bool = False
) -> Page[Summary]:
    with workspace.read() as view:
        names = sorted(view.names(deleted=deleted))
        names = names[bisect_right(names, after) :][: limit + 1]
        return paged([summary(view.document(name, deleted=True)) for name in names], limit, "name")


@router.post("", status_code=201, response_model=DocumentTree)
def create_document(workspace: ThisWorkspace, body: NewDocument, attempt: Idempotent) -> Any:
    def create() -> object:
        editor = write.create(body.name, body.kind)
        editor.change(ROOT, body.fields)
        return item_json(editor.document.root)

    with workspace.write() as write:
        return attempt.once(write, create)


@router.get("/{name}", response_model=DocumentTree)
def read_document(workspace: ThisWorkspace, name: str) -> Response:
    """The whole tree, as `cueline show NAME --json` prints it."""
    return as_json(item_json(workspace.document(name).root))


@router.get("/{name}/progress")
def read_progress(workspace: ThisWorkspace, name: str) -> QueueProgress:
    with workspace.read() as view:
        return progress(view, view.document(name).name)


@router.patch("/{name}")
def change_document(workspace: ThisWorkspace, name: str, body: NewFields) -> Placed:
    with workspace.edit(name) as editor:
        return body.change(editor, ROOT)


@router.delete("/{name}")
def delete_document(workspace: ThisWorkspace, name: str) -> Placed:
    """Hide it and cancel its renders. It can be restored."""
    with workspace.edit(name) as editor:
        return editor.delete(ROOT)


@router.post("/{name}/restore")
def restore_document(workspace: ThisWorkspace, name: str) -> Placed:
    with workspace.edit(name) as editor:
        return editor.restore(ROOT)


@router.post("/{name}/edits")
def edit_document(
    workspace: ThisWorkspace, name: str, body: EditBatch, attempt: Idempotent
) -> Landed:
    """Make all of these edits, in order, or none."""

    def edit(write: Write) -> Landed:
        editor = write.editor(name)
        landed = attempt.once(write, lambda: [apply(editor, each) for each in body.edits])
        return Landed(results=landed)

    asks = any(each.op == "render" for each in body.edits)
    return workspace.spend(edit, confirm=body.confirm or not asks)


@router.post("/{name}/render")
def render_document(workspace: ThisWorkspace, name: str, body: RenderAll | None = None) -> Asked:
    """Ask for what is missing or stale."""
    body = body or RenderAll()
    if body.dry_run:
        return Asked(owners=[], costs=workspace.dry_run(name, only=body.only, under=body.under))
    asked = workspace.render(
        name, only=body.only, under=body.under, urgency=body.urgency, confirm=body.confirm
    )
    return Asked(owners=[address.owner for address in asked], costs=[])
