"""Exactly one process plays a station: the one that holds its lease in the database."""

import secrets
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from typing import Any

import sqlalchemy as sa

from cueline.apps.station.memory import Memory, Report
from cueline.apps.station.tables import stations
from cueline.core.store import Store
from cueline.core.write import Write
from cueline.errors import Conflict, CuelineError
from cueline.store.database import Transaction

LEASE_SECONDS = 12.0
RENEW_SECONDS = 2.0
# The holder falls silent this long before another may start.
_MARGIN_SECONDS = 1.0

_THIS = stations.c.name == sa.bindparam("station")
_ROW = stations.select().where(_THIS)
_RENEW = stations.update().where(_THIS, stations.c.holder == sa.bindparam("holding"))


class LeaseLost(Conflict):
    code = "lease_lost"


class Lease:
    """`memory` and `report` are saved with every renewal."""

    def __init__(self, store: Store, station: str) -> None:
        self.holder = secrets.token_hex(6)
        self.predecessor: str | None = None
        self.store = store
        self.station = station
        self.clock = store.database.clock or time.monotonic
        self.memory = Memory()
        self.report = Report()
        self.renewed_at = float("-inf")

    @property
    def is_held(self) -> bool:
        """Decided without the database, so that a holder that is cut off from it stops."""
        return self.clock() < self.renewed_at + LEASE_SECONDS - _MARGIN_SECONDS

    def is_free(self, dead: Collection[str] = ()) -> bool:
        """Whether it was released, has lapsed, or is held by one of the `dead`."""
        with self.store.read() as view:
            row = view.transaction.execute(_ROW, station=self.station).first()
            return _is_free(row, view.now, dead)

    def take(self, dead: Collection[str] = ()) -> bool:
        asked_at = self.clock()
        with self.store.write(lock=[self.station]) as write:
            transaction = write.transaction
            row = transaction.execute(_ROW, station=self.station).first()
            if not _is_free(row, write.now, dead):
                return False
            if row:
                self.memory, self.predecessor = Memory(**row.memory), row.holder
            transaction.execute(stations.delete().where(_THIS), station=self.station)
            values = self._values(write.now + LEASE_SECONDS)
            transaction.execute(stations.insert(), name=self.station, rescans=0, **values)
        self.renewed_at = asked_at
        return True

    @contextmanager
    def write(self, *, release: bool = False) -> Iterator[Write]:
        """A write that renews the lease, and commits only if it was still ours.

        If it fails, the memory goes back with it.
        """
        asked_at, before = self.clock(), replace(self.memory)
        try:
            with self._renewal(release) as write:
                yield write
        except BaseException:
            self.memory = before
            raise
        self.renewed_at = float("-inf") if release else asked_at

    @contextmanager
    def _renewal(self, release: bool) -> Iterator[Write]:
        with self.store.write(lock=[self.station]) as write:
            yield write
            values = self._values(0 if release else write.now + LEASE_SECONDS)
            ours = {"station": self.station, "holding": self.holder}
            if not write.transaction.execute(_RENEW, **ours, **values).rowcount:
                self.renewed_at = float("-inf")
                raise LeaseLost(f"Another process has taken over the station {self.station!r}.")

    def release(self) -> None:
        """Release the lease, even after an error, so that the next process need not wait."""
        if self.is_held:
            with suppress(CuelineError), self.write(release=True):
                pass

    def _values(self, until: float) -> dict[str, object]:
        state = {"memory": asdict(self.memory), "report": asdict(self.report)}
        return {"holder": self.holder, "lease_until": until, **state}


def _is_free(row: Any, now: float, dead: Collection[str]) -> bool:
    return row is None or row.lease_until <= now or row.holder in dead


def live_report(transaction: Transaction, station: str) -> Report | None:
    """None if no process is playing it."""
    row = transaction.execute(_ROW, station=station).first()
    return Report(**row.report) if row and row.lease_until > transaction.now else None


def station_names(transaction: Transaction) -> list[str]:
    """Those that are being played come first."""
    newest = sa.select(stations.c.name).order_by(stations.c.lease_until.desc(), stations.c.name)
    return list(transaction.execute(newest).scalars())


def ask_rescan(transaction: Transaction, station: str) -> None:
    more = stations.update().where(_THIS).values(rescans=stations.c.rescans + 1)
    transaction.execute(more, station=station)


def rescans_asked(transaction: Transaction, station: str) -> int:
    row = transaction.execute(_ROW, station=station).first()
    return row.rescans if row else 0
