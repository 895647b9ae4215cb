"""The log of what happened. Ids commit in order, so a reader that goes by id misses none."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from cueline.core.renders.records import Address
from cueline.store.database import Transaction
from cueline.store.schema import events

KEPT_EVENTS = 50_000

_AFTER = (
    events.select()
    .where(events.c.id > sa.bindparam("after"))
    .order_by(events.c.id)
    .limit(sa.bindparam("most"))
)
_NEWEST = sa.select(sa.func.max(events.c.id)).correlate(None).scalar_subquery()
_BOUNDS = sa.select(sa.select(sa.func.min(events.c.id)).scalar_subquery(), _NEWEST)
_PRUNE = events.delete().where(events.c.id <= _NEWEST - sa.bindparam("keep"))


@dataclass(frozen=True, slots=True)
class Event:
    """An event of a document names what it touched in `data["items"]`.

    The types are `edited`, `asked`, `started`, `returned`, `done`, `failed`, `expired`,
    `cancelled` and `engines`. A kind or a plugin may record its own.
    """

    id: int
    at: float
    type: str
    document: str | None
    data: Mapping[str, Any]


class EventBuffer:
    """A write's events, which are stored as it ends, and what it has to tell the workers."""

    def __init__(self, transaction: Transaction) -> None:
        self._transaction = transaction
        self.rows: list[dict[str, Any]] = []
        self.queue_changed = False
        self.engines_called = False

    def record(self, event: str, document: str | None = None, /, **data: Any) -> None:
        at = self._transaction.now
        self.rows.append({"at": at, "type": event, "document": document, "data": data})

    def record_each(self, event: str, addresses: Iterable[Address]) -> None:
        """One event for each document among the slots."""
        by_document = defaultdict[str, dict[str, None]](dict)
        for address in addresses:
            by_document[address.document][address.item] = None
        for document, item_ids in by_document.items():
            self.record(event, document, items=list(item_ids))

    def call_engines(self) -> None:
        """Have every worker read again what is asked of its engines."""
        self.queue_changed = self.engines_called = True

    @property
    def signal(self) -> dict[str, Any] | None:
        if not (self.rows or self.queue_changed):
            return None
        return {"type": "commit", "work": self.queue_changed, "engines": self.engines_called}


def events_after(transaction: Transaction, after: int, most: int = 1000) -> list[Event]:
    return [Event(*row) for row in transaction.execute(_AFTER, after=after, most=most)]


def event_bounds(transaction: Transaction) -> tuple[int, int]:
    """The ids of the oldest and newest events still kept, or zeros."""
    oldest, newest = transaction.execute(_BOUNDS).one()
    return oldest or 0, newest or 0


def prune_events(transaction: Transaction, keep: int = KEPT_EVENTS) -> None:
    transaction.execute(_PRUNE, keep=max(keep, 1))
