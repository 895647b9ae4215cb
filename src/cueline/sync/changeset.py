"""Reads what has changed in a document since some position. The cost follows the change."""

from collections.abc import Iterable, Iterator
from dataclasses import fields

import sqlalchemy as sa

from cueline.core.documents.document import Document
from cueline.core.documents.items import Item
from cueline.core.renders.slots import pin_field
from cueline.core.renders.takes import Take
from cueline.store.schema import conflicts, items, takes
from cueline.sync.last_import import read_last_import
from cueline.sync.records import START, Bundle, ConflictRecord, ItemRecord, Position, TakeRecord

_NAME: sa.BindParameter[str] = sa.bindparam("name")
_AFTER: sa.BindParameter[int] = sa.bindparam("after")
_ITEMS = sa.select(items.c.id).where(items.c.document == _NAME, items.c.revision > _AFTER)
_TAKES = takes.select().where(takes.c.document == _NAME, takes.c.id > _AFTER).order_by(takes.c.id)
_CONFLICTS = (
    sa.select(*(conflicts.c[each.name] for each in fields(ConflictRecord)))
    .where(conflicts.c.document == _NAME, conflicts.c.id > _AFTER)
    .order_by(conflicts.c.id)
)
_LAST_IDS = sa.select(
    *(
        sa.select(sa.func.max(table.c.id)).where(table.c.document == _NAME).scalar_subquery()
        for table in (takes, conflicts)
    )
)


def position_of(document: Document) -> Position:
    take, conflict = document.view.transaction.execute(_LAST_IDS, name=document.name).one()
    return Position(document.revision, take or 0, conflict or 0)


def gather(
    document: Document,
    since: Position = START,
    *,
    received: Bundle | None = None,
    with_last_import: bool = False,
) -> Bundle:
    """What was just `received` from a peer is not sent back to it."""
    changed = _changed_items(document, since, received.items if received else [])
    return Bundle(
        document.name,
        document.kind.name,
        document.identity,
        document.edited_at,
        [item_record(item) for item in changed],
        _new_takes(document, since, changed, received.takes if received else []),
        _new_conflicts(document, since, received.conflicts if received else []),
        read_last_import(document) if with_last_import else None,
    )


def item_record(item: Item) -> ItemRecord:
    clocks = {name: dict(clock) for name, clock in item.clocks.items() if clock}
    return ItemRecord(item.id, item.kind, item.version, item.values, clocks, not item.alive)


def _changed_items(document: Document, since: Position, known: list[ItemRecord]) -> list[Item]:
    rows = document.view.transaction.execute(_ITEMS, name=document.name, after=since.revision)
    ids = rows.scalars().all()
    document.load_items(ids)
    theirs = {record.id: record for record in known}
    changed = [
        item
        for item in map(document.stored, ids)
        if item.id not in theirs or item_record(item) != theirs[item.id]
    ]
    # All that a deletion hides goes with it, so the peer can tell which of its edits were seen.
    sent = {
        below.id: below for item in changed for below in ([item] if item.alive else item.walk())
    }
    return sorted(sent.values(), key=lambda item: (len(item.lineage()), item.id))


def _new_takes(
    document: Document, since: Position, changed: list[Item], known: list[TakeRecord]
) -> list[TakeRecord]:
    rows = document.view.transaction.execute(_TAKES, name=document.name, after=since.take)
    found = [TakeRecord.of(row.item, row.slot, Take.from_row(row)) for row in rows]
    theirs = {(record.key, record.created_at) for record in known}
    # A pin brings its take, however old: the peer may have cleared that one away.
    unique = {record.key: record for record in [*found, *_pinned(document, changed)]}
    return [each for each in unique.values() if (each.key, each.created_at) not in theirs]


def _pinned(document: Document, changed: Iterable[Item]) -> Iterator[TakeRecord]:
    pins = [
        (item, slot, pin["take"])
        for item in changed
        for slot in item.spec.slots
        if (pin := item.values.get(pin_field(slot)))
    ]
    document.load_takes([item.id for item, _, _ in pins])
    for item, slot, sha256 in pins:
        for take in item.takes(slot):
            if take.sha256 == sha256:
                yield TakeRecord.of(item.id, slot, take)


def _new_conflicts(
    document: Document, since: Position, known: list[ConflictRecord]
) -> list[ConflictRecord]:
    rows = document.view.transaction.execute(_CONFLICTS, name=document.name, after=since.conflict)
    theirs = {(record.mark, record.decided) for record in known}
    return [ConflictRecord(*row) for row in rows if (row.mark, row.decided) not in theirs]
