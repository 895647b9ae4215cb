"""The tray of work whose item a new draft no longer has, and placing it on another item.

The work stays on its deleted item, which is marked. So it syncs, is archived, outlasts `gc` and
is undone with its import, as any field does.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from cueline.core.documents.conflicts import forget_loss, losses
from cueline.core.documents.document import Document, Target
from cueline.core.documents.editor import Editor, Placed
from cueline.core.documents.ids import rank_between
from cueline.core.documents.items import DELETED, PLACE, UNPLACED, Item
from cueline.core.history.entries import HistoryAction
from cueline.core.history.summary import excerpt, named
from cueline.core.renders.slots import pin_field, seed_field, undone_field
from cueline.core.renders.takes import Take
from cueline.errors import InvalidInput, NotFound
from cueline.formats.drafts import SPEAKER

# Speech and text follow from an item's words, so they are work only if a person chose them.
_WORTH_KEEPING = ("image/", "video/")
_CAPTION = 60


@dataclass(frozen=True, slots=True)
class Unplaced:
    """`caption` and `within` say which item it was. `takes` has what each slot showed."""

    id: str
    kind: str
    caption: str
    within: str
    fields: dict[str, Any]
    takes: dict[str, Take]

    @property
    def summary(self) -> str:
        return ", ".join(name.replace("_", " ") for name in (*self.takes, *self.fields))


def caption(item: Item) -> str:
    """A few of its words or, if it has none, of those of the first item in it."""
    for each in item.walk():
        speaker, words = each.values.get(SPEAKER), each.values.get("text")
        if speaker and isinstance(words, str):
            return _shortened(f"{speaker}: {words}")
        if words := each.values.get("description") or excerpt(each):
            return _shortened(str(words))
    return ""


def work_on(
    item: Item, from_file: Mapping[str, Any], uploads: Mapping[str, str]
) -> dict[str, list[str]] | None:
    """The fields and slots that hold something which the file could not bring again."""
    fields = [
        name
        for name in item.spec.fields
        if item.clocks.get(name) and item.values.get(name) not in (None, "", from_file.get(name))
    ]
    slots = [slot for slot in item.spec.slots if _is_worked_on(item, slot, uploads.get(slot))]
    return {"fields": fields, "slots": slots} if fields or slots else None


def unplaced(document: Document) -> list[Unplaced]:
    """In the order that the items last had."""
    marked = [item for item in document.items_with(UNPLACED) if not item.alive]
    document.load_takes(item.id for item in marked)
    return [described(item) for item in sorted(marked, key=_reading_order)]


def described(item: Item) -> Unplaced:
    work = item.values[UNPLACED]
    fields = {name: item.values[name] for name in work["fields"] if name in item.values}
    takes = {slot: take for slot in work["slots"] if (take := _shown(item, slot))}
    top = item.document.stored(item.lineage()[-2])
    within = "" if top is item else excerpt(top)
    return Unplaced(item.id, item.kind, caption(item), within, fields, takes)


def place(editor: Editor, item_id: str, target: Target) -> Placed:
    """Put the work on another item of its kind, or bring its own item back into a new holder."""
    item, onto = _in_tray(editor.document, item_id), editor.item(target)
    summary = f"Placed the work of {named(item)} on {named(onto)}"
    if onto.kind == item.kind:
        _copy_work(editor, item, onto)
    elif onto.kind in item.spec.parents:
        last = editor.document.order(onto.id, item.spec.group)[-1:]
        rank = rank_between(last[0][0] if last else None, None, item.id)
        editor.changes.put(item, PLACE, [onto.id, rank])
        editor.restore(item)
        onto = item
    else:
        raise InvalidInput(f"The work of a {item.kind} cannot be placed on a {onto.kind}.")
    _leave_tray(editor, item, summary)
    return Placed(onto.id, onto.parent_id, onto.position, onto.version)


def dismiss(editor: Editor, item_id: str) -> None:
    """The work stays on its deleted item."""
    item = _in_tray(editor.document, item_id)
    _leave_tray(editor, item, f"Dismissed the work of {named(item)}")


def _shortened(text: str) -> str:
    words = " ".join(text.split())
    return words if len(words) <= _CAPTION else f"{words[: _CAPTION - 1]}…"


def _is_worked_on(item: Item, slot: str, from_file: str | None) -> bool:
    if not (take := _shown(item, slot)) or take.sha256 == from_file:
        return False
    chosen = pin_field(slot) in item.values or seed_field(slot) in item.values
    return chosen or not take.recipe or take.media_type.startswith(_WORTH_KEEPING)


def _shown(item: Item, slot: str) -> Take | None:
    """The pick, or else the newest. A deleted item's recipes cannot be worked out."""
    takes = _real_takes(item, slot)
    if pin := item.values.get(pin_field(slot)):
        takes = [take for take in takes if take.sha256 == pin["take"]]
    return takes[-1] if takes else None


def _real_takes(item: Item, slot: str) -> list[Take]:
    takes = (take for take in item.takes(slot) if not take.placeholder)
    return [take for take in takes if undone_field(slot, take.sha256) not in item.values]


def _copy_work(editor: Editor, item: Item, onto: Item) -> None:
    work = described(item)
    editor.change(onto, work.fields)
    for slot, shown in work.takes.items():
        # As uploads, since their recipes are another item's. The last is the one pinned.
        for take in sorted(_real_takes(item, slot), key=lambda take: take is shown):
            editor.upload(onto, slot, take)


def _leave_tray(editor: Editor, item: Item, summary: str) -> None:
    editor.changes.put(item, UNPLACED, None)
    editor.changes.recorder.describe(HistoryAction.EDIT, summary)
    # The conflict that told of the removal has nothing more to offer.
    waiting = {each for other in editor.document.items_with(UNPLACED) for each in other.lineage()}
    settled = set(item.lineage()) - waiting
    for loss in losses(editor.write, editor.document.name):
        if loss.item in settled and loss.field == DELETED and not loss.lost:
            forget_loss(editor.write, loss.id)


def _in_tray(document: Document, item_id: str) -> Item:
    item = document.lookup(item_id)
    if not item or item.alive or UNPLACED not in item.values:
        raise NotFound(f"{document.name} has no unplaced work {item_id!r}.")
    return item


def _reading_order(item: Item) -> list[str]:
    return [item.document.stored(each).rank for each in reversed(item.lineage())]
