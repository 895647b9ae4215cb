"""Opens reads and writes, and tells every process when a write has committed."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy as sa

from cueline.core.view import Configured, Kinds, View
from cueline.core.write import Write
from cueline.store.database import Database
from cueline.store.facts import get_fact, set_fact
from cueline.store.signals import Signals


class Ledger:
    def __init__(
        self, database: Database, signals: Signals, kinds: Kinds, configured: Configured
    ) -> None:
        self.database = database
        self.signals = signals
        self._kinds = kinds
        self._configured = configured
        self.peer = _peer_id(database)

    @contextmanager
    def read(self) -> Iterator[View]:
        with self.database.read() as transaction:
            yield View(transaction, self._kinds, self._configured)

    @contextmanager
    def write(self, connection: sa.Connection | None = None) -> Iterator[Write]:
        """A transaction of our own, or a part of the one that `connection` is in."""
        opened = self.database.join(connection) if connection else self.database.write()
        with opened as transaction:
            write = Write(transaction, self._kinds, self._configured, self.peer)
            yield write
            write.flush()
            if not (write.recorded or write.queue_changed):
                return
            signal = {"type": "commit", "work": write.queue_changed}
            self.signals.before_commit(transaction.connection, signal)
        if connection:
            # This fires just before the commit. A woken worker waits for the lock, so sees it.
            sa.event.listen(
                connection, "commit", lambda _: self.signals.after_commit(signal), once=True
            )
        else:
            self.signals.after_commit(signal)


def _peer_id(database: Database) -> str:
    """This workspace's name in edit clocks."""
    with database.read() as transaction:
        peer = get_fact(transaction, "peer")
    if peer is None:
        with database.write() as transaction:
            peer = get_fact(transaction, "peer") or secrets.token_hex(6)
            set_fact(transaction, "peer", peer)
    return str(peer)
