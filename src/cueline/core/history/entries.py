"""The entries of a document's history: what they are, and how they are stored and read."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Any

import sqlalchemy as sa

from cueline.core.history.delta import Delta
from cueline.store.database import Transaction
from cueline.store.history_schema import history
from cueline.store.schema import Json
from cueline.store.statements import Prepared

# Typing in one field is one entry, until a pause of this length.
TYPING_PAUSE_SECONDS = 60
LAST_NUMBER = 2**31 - 1


class HistoryAction(StrEnum):
    START = "start"
    EDIT = "edit"
    IMPORT = "import"
    SYNC = "sync"
    UNDO = "undo"
    REDO = "redo"
    REVERT = "revert"
    VERSION = "version"
    RENAME = "rename"
    # Pruned entries, folded into one because an older version needs them.
    FOLDED = "folded"


UNDOABLE = (
    HistoryAction.EDIT,
    HistoryAction.IMPORT,
    HistoryAction.SYNC,
    HistoryAction.REDO,
    HistoryAction.REVERT,
)


@dataclass(frozen=True, slots=True)
class HistoryEntry:
    """`author` is empty unless one was given. An undo's or redo's `summary` is its subject's."""

    number: int
    at: float
    action: HistoryAction
    author: str
    summary: str
    undone: bool
    label: str | None

    @classmethod
    def from_row(cls, row: Any) -> "HistoryEntry":
        number, at, action, *rest = row
        return cls(number, at, HistoryAction(action), *rest)

    @property
    def undoable(self) -> bool:
        return self.action in UNDOABLE and not self.undone

    @property
    def sentence(self) -> str:
        lead = {HistoryAction.UNDO: "Undid: ", HistoryAction.REDO: "Redid: "}
        return lead.get(self.action, "") + self.summary


OF_DOCUMENT = history.c.document == sa.bindparam("name")
_ENTRIES = (
    sa.select(*(history.c[each.name] for each in fields(HistoryEntry)))
    .where(OF_DOCUMENT)
    .order_by(history.c.number.desc())
)
_DELTAS = (
    sa.select(*history.c["before", "after", "extras"])
    .where(OF_DOCUMENT, history.c.number.between(sa.bindparam("first"), sa.bindparam("last")))
    .order_by(history.c.number)
)
# One statement either way: more typing takes the last entry's number, and so extends it.
_APPEND = Prepared(
    sa.text("""
    INSERT INTO history (
        document, number, at, action, author, summary, undone, label, typing,
        "before", "after", extras
    ) VALUES (
        :document,
        coalesce((
            SELECT number + CASE WHEN typing = :typing AND at > :since AND NOT undone
                THEN 0 ELSE 1 END
            FROM history WHERE document = :document ORDER BY number DESC LIMIT 1
        ), 1),
        :at, :action, :author, :summary, false, :label, :typing, :before, :after, :extras
    ) ON CONFLICT (document, number) DO UPDATE
    SET at = excluded.at, summary = excluded.summary, "after" = excluded."after"
""").bindparams(*(sa.bindparam(n, type_=Json) for n in ("summary", "before", "after", "extras")))
)


def append(
    transaction: Transaction,
    document: str,
    action: HistoryAction,
    author: str,
    summary: str,
    delta: Delta,
    *,
    label: str | None = None,
    typing: str | None = None,
) -> None:
    transaction.run(
        _APPEND,
        document=document,
        at=transaction.now,
        since=transaction.now - TYPING_PAUSE_SECONDS,
        action=action.value,
        author=author,
        summary=summary,
        label=label,
        typing=typing,
        before=delta.before,
        after=delta.after,
        extras=delta.extras,
    )


def newest(
    transaction: Transaction, name: str, *conditions: sa.ColumnElement[bool], most: int | None = 1
) -> list[HistoryEntry]:
    rows = transaction.execute(_ENTRIES.where(*conditions).limit(most), name=name)
    return [HistoryEntry.from_row(row) for row in rows]


def deltas(
    transaction: Transaction, name: str, first: int, last: int = LAST_NUMBER
) -> Iterator[Delta]:
    """Those of the entries from `first` to `last`, oldest first."""
    for row in transaction.execute(_DELTAS, name=name, first=first, last=last).all():
        yield Delta(row.before, row.after, **row.extras)
