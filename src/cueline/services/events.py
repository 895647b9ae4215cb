"""Following what happens in a workspace: its stored events, and signals as they are sent."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass

import sqlalchemy as sa

from cueline.core.events import Event, event_bounds, events_after
from cueline.core.store import Store
from cueline.core.view import View
from cueline.store.schema import events
from cueline.store.signals import Signal as Signal


@dataclass(frozen=True)
class EventLog:
    _store: Store

    def newest(self) -> int:
        with self._store.read() as view:
            return newest_event(view)

    def after(self, event_id: int, most: int = 1000) -> list[Event] | None:
        """The next events in order, or None if some of them are no longer kept."""
        with self._store.read() as view:
            oldest, newest = event_bounds(view.transaction)
            if not oldest - 1 <= event_id <= newest:
                return None
            return events_after(view.transaction, event_id, most)

    def latest_change(self, name: str | None = None) -> int | None:
        """The id of the newest event of a document, or of any document."""
        about = events.c.document == name if name else events.c.document.is_not(None)
        newest = sa.select(events.c.id).where(about).order_by(events.c.id.desc()).limit(1)
        with self._store.read() as view:
            return view.transaction.execute(newest).scalar()

    def listening(self, hear: Callable[[Signal], None]) -> AbstractContextManager[object]:
        """`hear` gets commits and engines' progress, on another thread. Some may be lost."""
        return self._store.signals.listening(hear)


def newest_event(view: View) -> int:
    return event_bounds(view.transaction)[1]
