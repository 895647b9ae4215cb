"""One slot: asking for it, and its takes."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request

from cueline.core.documents.editor import Editor
from cueline.core.documents.items import Item
from cueline.core.renders.records import Address
from cueline.core.renders.takes import Take
from cueline.core.write import Write
from cueline.web.context import ThisWorkspace
from cueline.web.edits import Ask
from cueline.web.guard import MEGABYTE, accepts
from cueline.web.idempotency import Idempotent
from cueline.web.nodes import NodeSlot, node_slot
from cueline.web.shapes import Body, Confirmable, TakeInfo

router = APIRouter(prefix="/api/documents/{name}/items/{item}/slots/{slot}", tags=["slots"])

MAX_UPLOAD_BYTES = 256 * MEGABYTE
_RAW_FILE = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


class ListedTake(TakeInfo):
    uploaded: bool
    created_at: float
    words: str | None
    voice: str | None


class SlotDetail(NodeSlot):
    item: str
    owner: str
    all_takes: list[ListedTake]


class AskSlot(Ask, Confirmable):
    pass


class ChosenTake(Body):
    sha256: str


async def _content(request: Request) -> bytes:
    return await request.body()


@router.get("")
def read_slot(workspace: ThisWorkspace, name: str, item: str, slot: str) -> SlotDetail:
    with workspace.read() as view:
        return _detail(view.document(name).item(item), slot)


@router.post("/render", status_code=202)
def render_slot(
    workspace: ThisWorkspace,
    name: str,
    item: str,
    slot: str,
    attempt: Idempotent,
    body: AskSlot | None = None,
) -> SlotDetail:
    """Ask for the slot and its inputs. This lifts a pin."""
    wanted = body or AskSlot()

    def ask(editor: Editor) -> str:
        item_id = editor.item(item).id
        wanted.render(editor, item_id, slot)
        return item_id

    def ask_once(write: Write) -> SlotDetail:
        editor = write.editor(name)
        return _after_saving(editor, attempt.once(write, lambda: ask(editor)), slot)

    return workspace.spend(ask_once, confirm=wanted.confirm)


@router.put("/pin")
def pick_take(
    workspace: ThisWorkspace, name: str, item: str, slot: str, body: ChosenTake
) -> SlotDetail:
    with workspace.edit(name) as editor:
        editor.pick(item, slot, body.sha256)
        return _after_saving(editor, item, slot)


@router.delete("/pin")
def unpin_slot(workspace: ThisWorkspace, name: str, item: str, slot: str) -> SlotDetail:
    with workspace.edit(name) as editor:
        editor.unpin(item, slot)
        return _after_saving(editor, item, slot)


@router.post("/takes", status_code=201, openapi_extra={"requestBody": {"content": _RAW_FILE}})
@accepts(MAX_UPLOAD_BYTES)
def upload_take(
    workspace: ThisWorkspace,
    name: str,
    item: str,
    slot: str,
    content: Annotated[bytes, Depends(_content)],
) -> SlotDetail:
    """Decode the body, keep it as a take, and pin it. The same bytes make the same take."""
    address = workspace.upload(name, item, slot, content)
    return read_slot(workspace, *address)


def _after_saving(editor: Editor, item: str, slot: str) -> SlotDetail:
    editor.write.flush()
    return _detail(editor.item(item), slot)


def _detail(item: Item, slot: str) -> SlotDetail:
    distinct = {take.sha256: _listed(take) for take in item.takes(slot)}
    return SlotDetail(
        **node_slot(item, slot),
        item=item.id,
        owner=Address(item.document.name, item.id, slot).owner,
        all_takes=list(distinct.values()),
    )


def _listed(take: Take) -> ListedTake:
    return ListedTake(
        **take.to_json(),
        uploaded=take.recipe is None,
        created_at=take.created_at,
        words=take.words,
        voice=take.voice,
    )
