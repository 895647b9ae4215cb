"""One item at a time. `item` is an id, or a position such as `scene 3 shot 2`."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel

from cueline.core.documents.editor import Placed
from cueline.core.documents.ids import ROOT
from cueline.core.renders.status import item_json
from cueline.services.events import newest_event
from cueline.web.context import ThisWorkspace
from cueline.web.edits import NewFields, NewItem, NewPlace
from cueline.web.idempotency import Idempotent
from cueline.web.nodes import Nodes, read_nodes
from cueline.web.shapes import Fields, ItemTree, as_json

router = APIRouter(prefix="/api/documents/{name}", tags=["items"])


class OutlineItem(BaseModel):
    id: str
    kind: str
    fields: Fields


@router.get("/outline", response_model=list[OutlineItem])
def read_outline(workspace: ThisWorkspace, name: str) -> Response:
    """The top-level items, without their slots or what they hold."""
    with workspace.read() as view:
        tops = view.document(name).children()
        return as_json([{"id": top.id, "kind": top.kind, "fields": top.fields} for top in tops])


@router.get("/items", response_model=Nodes)
def read_items(
    workspace: ThisWorkspace,
    name: str,
    ids: Annotated[list[str] | None, Query(alias="id", max_length=500)] = None,
    below: Annotated[int, Query(ge=0, le=2000, description="Descendants to include.")] = 0,
) -> Response:
    """Items by id, deleted ones too, as a flat list. The empty id is the document's own."""
    with workspace.read() as view:
        nodes = read_nodes(view.document(name, deleted=True), ids or [ROOT], below)
        return as_json({"event": newest_event(view), "items": nodes})


@router.post("/items", status_code=201, response_model=Placed)
def add_item(workspace: ThisWorkspace, name: str, body: NewItem, attempt: Idempotent) -> Any:
    with workspace.edit(name) as editor:
        return attempt.once(editor.write, lambda: body.add(editor))


@router.get("/items/{item}", response_model=ItemTree)
def read_item(workspace: ThisWorkspace, name: str, item: str) -> Response:
    with workspace.read() as view:
        return as_json(item_json(view.document(name).item(item)))


@router.patch("/items/{item}")
def change_item(workspace: ThisWorkspace, name: str, item: str, body: NewFields) -> Placed:
    with workspace.edit(name) as editor:
        return body.change(editor, item)


@router.delete("/items/{item}")
def delete_item(workspace: ThisWorkspace, name: str, item: str) -> Placed:
    with workspace.edit(name) as editor:
        return editor.delete(item)


@router.post("/items/{item}/restore")
def restore_item(workspace: ThisWorkspace, name: str, item: str) -> Placed:
    with workspace.edit(name) as editor:
        return editor.restore(item)


@router.post("/items/{item}/move")
def move_item(workspace: ThisWorkspace, name: str, item: str, body: NewPlace) -> Placed:
    with workspace.edit(name) as editor:
        return body.move(editor, item)
