"""The log of what happened. Writers take turns, so ids commit in order and a reader misses none."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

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


def events_after(transaction: Transaction, after: int, most: int = 1000) -> list[Event]:
    return [Event(*row) for row in transaction.execute(_AFTER, after=after, most=most)]


def event_bounds(transaction: Transaction) -> tuple[int, int]:
    """The ids of the oldest and newest events still kept, or zeros."""
    oldest, newest = transaction.execute(_BOUNDS).one()
    return oldest or 0, newest or 0


def prune_events(transaction: Transaction, keep: int = KEPT_EVENTS) -> None:
    transaction.execute(_PRUNE, keep=max(keep, 1))
