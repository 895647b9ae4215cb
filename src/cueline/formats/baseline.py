"""What a document's file said at its last import: the common ancestor of a three-way merge."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

import sqlalchemy as sa

from cueline.core.documents.document import Document
from cueline.core.documents.ids import ROOT
from cueline.core.documents.items import PLACE, Item
from cueline.store.database import Transaction
from cueline.store.schema import imports


class Standing(StrEnum):
    IN_FILE = "in file"
    # The other three have left the file, and are remembered in case they come back.
    REMOVED = "removed"
    WITH_ITS_PARENT = "with its parent"
    DELETED_BY_HAND = "deleted by hand"
    # A peer imported it, and it is not yet known to be in this file.
    FROM_A_PEER = "from a peer"


@dataclass(eq=False, slots=True)
class Entry:
    """One item as the file had it.

    `contents` are hashes of it with all below it, in its last few versions, newest first.
    `displaced` has each hand edit that the file overwrote, as `[the file's value before, the
    edit, its conflict's id]`: if the file goes back, as a half-saved one does, so does the edit.
    """

    id: str
    kind: str
    place: list[str] | None = None
    fields: dict[str, Any] = field(default_factory=dict)
    labels: dict[str, Any] = field(default_factory=dict)
    uploads: dict[str, str] = field(default_factory=dict)
    real_id: str | None = None
    contents: list[str] = field(default_factory=list)
    standing: str = Standing.IN_FILE
    displaced: dict[str, list[Any]] = field(default_factory=dict)

    @property
    def parent_id(self) -> str | None:
        return self.place[0] if self.place else None

    @property
    def in_file(self) -> bool:
        return self.standing == Standing.IN_FILE


Baseline = dict[str, Entry]

_OF_DOCUMENT = imports.c.document == sa.bindparam("name")


def last_source(transaction: Transaction, name: str) -> dict[str, Any]:
    """The `path` and `fingerprint` of the last import, if there was one."""
    source = transaction.execute(sa.select(imports.c.source).where(_OF_DOCUMENT), name=name)
    return source.scalar() or {}


def load_baseline(document: Document) -> Baseline:
    """A document that was never imported is merged against what no person has edited in it."""
    statement = sa.select(imports.c.baseline).where(_OF_DOCUMENT)
    if stored := document.view.transaction.execute(statement, name=document.name).scalar():
        return {entry["id"]: Entry(**entry) for entry in stored}
    return {item.id: _unedited(item) for item in document.root.walk() if item.spec.group == "items"}


def save_baseline(
    transaction: Transaction, name: str, source: dict[str, Any], baseline: Baseline
) -> None:
    transaction.execute(imports.delete().where(_OF_DOCUMENT), name=name)
    entries = list(baseline.values())
    transaction.execute(imports.insert(), document=name, source=source, baseline=entries)


def _unedited(item: Item) -> Entry:
    if item.id == ROOT:
        return Entry(ROOT, item.kind)
    fields = {
        name: value
        for name, value in item.values.items()
        if name in item.spec.fields and not item.clocks.get(name)
    }
    standing = Standing.REMOVED if item.clocks.get(PLACE) else Standing.IN_FILE
    return Entry(item.id, item.kind, item.values[PLACE], fields, standing=standing)
