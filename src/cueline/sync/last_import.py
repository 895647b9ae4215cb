"""Sends a document's last import along with it, when the other workspace lacks the document.

An import remembers its conflicts by id, and ids are local, so they travel as marks.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import sqlalchemy as sa

from cueline.core.documents.document import Document
from cueline.formats.baseline import Entry, last_source, load_baseline, save_baseline
from cueline.store.schema import conflicts
from cueline.sync.records import LastImport

_MARKS = sa.select(conflicts.c.id, conflicts.c.mark).where(
    conflicts.c.document == sa.bindparam("name"), ~conflicts.c.decided
)
_DECIDED = 0


def read_last_import(document: Document) -> LastImport | None:
    if not (source := last_source(document.view.transaction, document.name)):
        return None
    marks = _marks(document)
    entries = [_renumbered(entry, marks) for entry in load_baseline(document).values()]
    # Where the file lay is this machine's own business.
    return LastImport({**source, "path": None}, entries)


def adopt_last_import(document: Document, last: LastImport) -> None:
    ids = {mark: loss_id for loss_id, mark in _marks(document).items()}
    baseline = {entry.id: _renumbered(entry, ids) for entry in last.entries}
    source = {**last.source, "path": None}
    save_baseline(document.view.transaction, document.name, source, baseline)


def _marks(document: Document) -> dict[int, str]:
    return {
        row.id: row.mark for row in document.view.transaction.execute(_MARKS, name=document.name)
    }


def _renumbered(entry: Entry, names: Mapping[Any, Any]) -> Entry:
    if not entry.displaced:
        return entry
    displaced = {
        field: [was, edit, names.get(conflict, _DECIDED)]
        for field, (was, edit, conflict) in entry.displaced.items()
    }
    return replace(entry, displaced=displaced)
