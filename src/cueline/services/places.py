"""Names an item as a page shows it, such as `scene 3, shot 2`, where a command gives its id."""

import re
from urllib.parse import unquote

from cueline.core.documents.ids import ROOT
from cueline.core.documents.items import Item, ItemSource

_PART = r"[\w%.~-]*[\w~]"
_OWNER = re.compile(rf"({_PART})/({_PART})/(\w+)")
# Ids that Cueline makes. One that a program chose might be an ordinary word.
_ID = re.compile(r"\b[a-z]+-[0-9a-f]{2,}(?:\.[a-z]+-[0-9a-f]+)*\b")


def place(item: Item) -> str:
    if not item.alive:
        return f"a deleted {item.kind}"
    steps = []
    while item.id != ROOT:
        steps.append(_step(item))
        item = item.parent
    return ", ".join(reversed(steps))


def with_places(document: ItemSource, text: str) -> str:
    """`text`, with a place for each id and each `document/item/slot` in it."""

    def for_owner(found: re.Match[str]) -> str:
        name, item_id, slot = map(unquote, found.groups())
        if not (item := _find(document, name, item_id)):
            return found[0]
        where = place(item) if name == document.name else f"{place(item)} in {name}"
        return f"the {slot} of {where}"

    def for_id(found: re.Match[str]) -> str:
        return place(item) if (item := document.lookup(found[0])) else found[0]

    return _ID.sub(for_id, _OWNER.sub(for_owner, text))


def _find(beside: ItemSource, name: str, item_id: str) -> Item | None:
    document = beside.find_other(name)
    return document.lookup(item_id) if document else None


def _step(item: Item) -> str:
    if name := item.fields.get("name"):
        return str(name)
    if number := item.fields.get("number"):
        return f"{item.kind} {number}"
    # Counted among its own kind, so that a cover does not shift the pages.
    document = item.document
    ids = [each for _, each in document.order(item.parent.id, item.spec.group)][: item.position]
    if len(_kinds_beside(item)) > 1:
        document.load_items(ids)
        ids = [each for each in ids if document.stored(each).kind == item.kind]
    return f"{item.kind} {len(ids)}"


def _kinds_beside(item: Item) -> list[str]:
    return [
        kind.name
        for kind in item.document.kind.items
        if kind.group == item.spec.group and item.parent.kind in kind.parents
    ]
