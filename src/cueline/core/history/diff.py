"""How two states of a document differ, item by item, in reading order. Pure."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from cueline.core.documents.document import Document
from cueline.core.documents.items import PLACE, Item
from cueline.core.renders.takes import Take


class Fate(StrEnum):
    ADDED = "added"
    REMOVED = "removed"
    MOVED = "moved"
    CHANGED = "changed"


@dataclass(frozen=True, slots=True)
class Difference:
    """`fields` and `takes` hold those that differ, each as `(before, after)`.

    `where` is a position such as `scene 3 shot 2`, and `was` the one that it moved from.
    """

    item: str
    kind: str
    fate: Fate
    where: str
    was: str | None = None
    fields: dict[str, tuple[Any, Any]] = field(default_factory=dict)
    takes: dict[str, tuple[Take | None, Take | None]] = field(default_factory=dict)


def compare(old: Document, new: Document) -> list[Difference]:
    before, after = dict(_positions(old.root)), dict(_positions(new.root))
    # What was removed is listed after the last survivor that stood before it.
    following: dict[str | None, list[str]] = {}
    survivor = None
    for item_id in before:
        if item_id in after:
            survivor = item_id
        else:
            following.setdefault(survivor, []).append(item_id)
    order = following.get(None, []) + [
        each for item_id in after for each in (item_id, *following.get(item_id, ()))
    ]
    found = (_difference(before.get(item_id), after.get(item_id)) for item_id in order)
    return [each for each in found if each]


def _positions(item: Item, where: str = "") -> Iterator[tuple[str, tuple[Item, str]]]:
    if item.parent_id is None and not item.alive:
        return
    yield item.id, (item, where)
    counts: dict[str, int] = {}
    for group in item.document.kind.groups_in(item.kind):
        for child in item.children(group):
            counts[child.kind] = number = counts.get(child.kind, 0) + 1
            yield from _positions(child, f"{where} {child.kind} {number}".lstrip())


def _difference(
    before: tuple[Item, str] | None, after: tuple[Item, str] | None
) -> Difference | None:
    old, old_where = before or (None, None)
    new, new_where = after or (None, None)
    if not (item := new or old):
        return None
    fields = _unequal(_fields(old, new), _fields(new, old))
    shown = {slot: (_take(old, slot), _take(new, slot)) for slot in item.spec.slots}
    takes = {slot: pair for slot, pair in shown.items() if _hash(pair[0]) != _hash(pair[1])}
    moved = bool(old and new and old.values.get(PLACE) != new.values.get(PLACE))
    if not (old and new):
        fate = Fate.ADDED if new else Fate.REMOVED
    elif moved or fields or takes:
        fate = Fate.MOVED if moved else Fate.CHANGED
    else:
        return None
    where, was = new_where or old_where or "", old_where if moved else None
    return Difference(item.id, item.kind, fate, where, was, fields, takes)


def _fields(item: Item | None, other: Item | None) -> dict[str, Any]:
    """Of an item that is on one side only, just what was set."""
    if item is None:
        return {}
    internal = {name for name, each in item.spec.fields.items() if each.internal}
    shown = {name: v for name, v in item.fields.items() if name not in internal}
    return {name: v for name, v in shown.items() if other or (name in item.values and v)}


def _unequal(old: dict[str, Any], new: dict[str, Any]) -> dict[str, tuple[Any, Any]]:
    pairs = ((name, (old.get(name), new.get(name))) for name in old | new)
    return {name: pair for name, pair in pairs if pair[0] != pair[1]}


def _take(item: Item | None, slot: str) -> Take | None:
    return item.take(slot) if item else None


def _hash(take: Take | None) -> str | None:
    return take.sha256 if take else None
