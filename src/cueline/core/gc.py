"""Removes the media, takes and render history that nothing uses."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from cueline.core.documents.document import Document
from cueline.core.history.retention import prune, takes_in_history
from cueline.core.renders.records import (
    latest_of_each_slot,
)
from cueline.core.renders.slots import pin_field
from cueline.core.store import Store
from cueline.core.write import Write
from cueline.store.keys import in_keys
from cueline.store.media_mark import is_sole_user, require_sole_user
from cueline.store.schema import conflicts, items, renders, runs, takes
from cueline.store.scratch import sweep, sweep_partials, trim_cache

# Media is stored before its take is committed, so new media may be on its way to one.
GRACE_SECONDS = 3600.0
HISTORY_SECONDS = 30 * 86400


@dataclass(frozen=True, slots=True)
class Collected:
    takes: int
    files: int
    bytes: int


def collect_garbage(
    store: Store, *, old_takes: bool = False, grace_seconds: float = GRACE_SECONDS
) -> Collected:
    """Remove caches, old history and unused media. `old_takes` first forgets the renders' takes
    that no slot, version or earlier pin points at. Uploads are always kept, and all that a deleted
    item has."""
    require_sole_user(store.database, store.files, store.mark)
    forgotten = 0
    with store.read() as view:
        names = view.names() + view.names(deleted=True)
    for name in names:
        with store.write(lock=[name]) as write:
            # It may have been renamed meanwhile.
            if not (document := write.find(name)):
                continue
            prune(write, name)
            if old_takes:
                forgotten += _forget_old_takes(write, document)
            ours = renders.c.document == name
            long_ago = renders.c.ended_at < write.now - HISTORY_SECONDS
            write.transaction.execute(
                renders.delete().where(ours, long_ago, ~latest_of_each_slot(ours))
            )
    trim_cache(store.cache, 0)
    sweep(store.state)
    sweep_partials(store.state.parent)
    store.files.tidy(untouched_seconds=grace_seconds)
    sizes = dict(store.files.listing())
    removed = discard_unused(store, sizes, grace_seconds)
    return Collected(forgotten, len(removed), sum(sizes[sha256] for sha256 in removed))


def discard_unused(
    store: Store, hashes: Iterable[str], grace_seconds: float = GRACE_SECONDS
) -> list[str]:
    unused = set(hashes)
    if not unused or not is_sole_user(store.database, store.files, store.mark):
        return []
    # One may have read a take that has been forgotten since, and be giving it to another slot.
    if not store.database.await_writers():
        return []
    with store.read() as view:
        kept = view.transaction.among(
            sa.select(takes.c.sha256).where(in_keys(takes.c.sha256)), unused
        )
        unused.difference_update(row.sha256 for row in kept)
        for spec in view.transaction.execute(sa.select(runs.c.spec)).scalars():
            unused.difference_update(spec.get("inputs", {}).values())
    return [each for each in unused if store.files.discard(each, untouched_seconds=grace_seconds)]


def purge(write: Write, document: str, item_ids: Collection[str]) -> set[str]:
    """Forget items for good, with their renders and takes. Returns their media's hashes.

    For kinds that do not sync, such as a running order. It must end the write that it is in.
    """
    editor = write.editor(document)
    with editor.derived():
        for item_id in item_ids:
            if (item := editor.document.stored(item_id)).alive:
                editor.delete(item)
    write.forget_documents()
    transaction = write.transaction
    their_takes = takes.delete().where(takes.c.document == document, in_keys(takes.c.item))
    media = {
        row.sha256 for row in transaction.among(their_takes.returning(takes.c.sha256), item_ids)
    }
    for column in (renders.c.item, conflicts.c.item, items.c.id):
        table = column.table
        transaction.among(
            table.delete().where(table.c.document == document, in_keys(column)), item_ids
        )
    return media


def _forget_old_takes(write: Write, document: Document) -> int:
    shown = {
        (item.id, slot, take.sha256)
        for item in document.everything()
        for slot in item.spec.slots
        if item.alive and (take := item.take(slot))
    }
    shown |= takes_in_history(write, document.name)
    rendered = sa.select(*takes.c["id", "item", "slot", "sha256"]).where(
        takes.c.document == document.name, takes.c.recipe.is_not(None)
    )
    old = [
        row
        for row in write.transaction.execute(rendered)
        if tuple(row[1:]) not in shown and _may_forget(document, row)
    ]
    write.transaction.among(takes.delete().where(in_keys(takes.c.id)), [row.id for row in old])
    if old:
        write.events.record("edited", document.name, items=sorted({row.item for row in old}))
    return len(old)


def _may_forget(document: Document, row: Any) -> bool:
    item = document.stored(row.item)
    pin = item.values.get(pin_field(row.slot)) or {}
    return item.alive and row.slot in item.spec.slots and pin.get("take") != row.sha256
