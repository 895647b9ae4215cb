"""Keeps the stage's drawings up to date. They cost nothing, so nobody has to ask for them."""

from collections.abc import Iterable, Sequence

from cueline.cast.appearance import actor
from cueline.cast.characters import CHARACTER
from cueline.core.documents.document import Document
from cueline.core.documents.items import Item
from cueline.core.renders.recipes import Recipe
from cueline.core.renders.records import Address
from cueline.core.renders.slots import contents
from cueline.core.store import Store
from cueline.errors import InvalidInput
from cueline.stage.offer import drawn_slots
from cueline.stage.picture import Look

_ITEMS_A_WRITE = 100


def ask_drawings(store: Store, name: str, items: Sequence[str] | None) -> list[Address]:
    """Ask for those that are missing or stale: soon for some `items`, or else all at leisure."""
    with store.read() as view:
        # Planning a whole script takes a while, and need not hold up anybody's edit.
        wanted = _undrawn(_items(view.document(name), items))
        ids = [item.id for item, slot in wanted if items or not _is_coming(item, slot)]
    asked = []
    for start in range(0, len(ids), _ITEMS_A_WRITE):
        with store.write() as write:
            editor = write.editor(name)
            # Looked at again, since asking would lift a pin that has come since.
            for item, slot in _undrawn(_items(editor.document, ids[start:][:_ITEMS_A_WRITE])):
                asked.append(editor.render(item, slot, urgency="soon" if items else "background"))
    return asked


def drawing_of(item: Item, slot: str) -> tuple[bool, bool]:
    """Whether the stage fills this slot, and whether a new drawing is due.

    None is due once its render has failed or been called off.
    """
    if slot not in drawn_slots(item) or item.document.view.serves("image"):
        return False, False
    held, last = contents(item, slot), item.document.render_of(item.id, slot)
    if not (isinstance(held.plan, Recipe) and held.plan.placeholder) or held.pinned:
        return False, False
    given_up = last and last.recipe == held.plan.hash and (last.ended_badly or last.withdrawn)
    return True, not (held.fresh or given_up)


def look_of_character(store: Store, name: str, item: str) -> Look:
    """What the rules give, with what a person has set."""
    with store.read() as view:
        character = view.document(name).item(item)
        if character.kind != CHARACTER.name:
            raise InvalidInput(f"Only a character has a look, and this is a {character.kind}.")
        return actor(character).look


def _is_coming(item: Item, slot: str) -> bool:
    return bool((last := item.document.render_of(item.id, slot)) and last.unfinished)


def _items(document: Document, ids: Sequence[str] | None) -> Iterable[Item]:
    if ids is None:
        return document.load_all().root.walk()
    for load in (document.load_items, document.load_takes, document.load_renders):
        load(ids)
    return filter(None, map(document.root.find, ids))


def _undrawn(items: Iterable[Item]) -> list[tuple[Item, str]]:
    return [
        (item, slot) for item in items for slot in item.wanted_slots() if drawing_of(item, slot)[1]
    ]
