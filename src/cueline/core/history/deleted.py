"""Finds what has been deleted from a document, and brings it back."""

from dataclasses import dataclass

import sqlalchemy as sa

from cueline.core.documents.clocks import stamp
from cueline.core.documents.document import Document
from cueline.core.documents.items import DELETED, UNDONE, Item
from cueline.core.history.summary import excerpt
from cueline.store.schema import items

_DELETED = sa.select(items.c.id).where(items.c.document == sa.bindparam("name"), items.c.deleted)


@dataclass(frozen=True, slots=True)
class Deleted:
    """`holds` counts the items that would come back with it. `at` is when it was deleted."""

    item: str
    kind: str
    excerpt: str
    holds: int
    at: float


def deleted_items(document: Document) -> list[Deleted]:
    """What a person or an import deleted and `Editor.restore` can bring back, latest first."""
    ids = document.view.transaction.execute(_DELETED, name=document.name).scalars().all()
    document.load_items(ids)
    found = [_listed(item) for item in map(document.stored, ids) if _is_restorable(item)]
    return sorted(found, key=lambda each: (-each.at, each.item))


def _is_restorable(item: Item) -> bool:
    by_hand = bool(item.clocks.get(DELETED)) and item.values[DELETED] != UNDONE
    return by_hand and item.parent.alive


def _listed(item: Item) -> Deleted:
    held = list(item.walk())
    words = next(filter(None, map(excerpt, held)), "")
    return Deleted(item.id, item.kind, words, len(held) - 1, stamp(item.clocks[DELETED])[0] / 1000)
