"""Keeps the stage's drawings up to date. They cost nothing, so nobody has to ask for them."""

from collections.abc import Iterable, Sequence

from cueline.core.documents.document import Document
from cueline.core.documents.items import Item
from cueline.core.renders.recipes import Recipe
from cueline.core.renders.records import Address
from cueline.core.renders.slots import contents
from cueline.core.store import Store
from cueline.stage.offer import drawn_slots


def ask_drawings(store: Store, name: str, items: Sequence[str] | None) -> list[Address]:
    """Ask for those that are missing or stale: soon for some `items`, or else all at leisure."""
    with store.read() as view:
        # Planning a whole script takes a while, and need not hold up anybody's edit.
        wanted = _undrawn(_items(view.document(name), items))
        ids = [item.id for item, _ in wanted]
    if not ids:
        return []
    with store.write() as write:
        editor = write.editor(name)
        return [
            editor.render(item, slot, urgency="background" if items is None else "soon")
            for item, slot in _undrawn(_items(editor.document, ids))
        ]


def awaits_drawing(item: Item, slot: str) -> bool:
    """The stage would fill this slot, and no render of that has failed or been called off."""
    if slot not in drawn_slots(item) or item.document.view.serves("image"):
        return False
    held, last = contents(item, slot), item.document.render_of(item.id, slot)
    if not (isinstance(held.plan, Recipe) and held.plan.placeholder) or held.fresh or held.pinned:
        return False
    return not (last and last.recipe == held.plan.hash and (last.ended_badly or last.withdrawn))


def _items(document: Document, ids: Sequence[str] | None) -> Iterable[Item]:
    if ids is None:
        return document.load_all().root.walk()
    for load in (document.load_items, document.load_takes, document.load_renders):
        load(ids)
    return filter(None, map(document.root.find, ids))


def _undrawn(items: Iterable[Item]) -> list[tuple[Item, str]]:
    return [
        (item, slot)
        for item in items
        for slot in item.wanted_slots()
        if awaits_drawing(item, slot)
    ]
