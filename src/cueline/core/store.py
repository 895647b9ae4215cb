"""Opens reads and writes, and tells every process when a write has committed."""

import secrets
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa

from cueline.core.documents.document import Document
from cueline.core.documents.order_cache import OrderCache
from cueline.core.environment import Configured, Kinds
from cueline.core.view import View
from cueline.core.write import Write
from cueline.core.writer import Writer, peer_name
from cueline.store.database import Database
from cueline.store.facts import get_fact, set_fact
from cueline.store.files import Files
from cueline.store.signals import Signals


class Store:
    """All that the layers below a workspace need of it. `cache` holds what can be made again."""

    def __init__(
        self,
        database: Database,
        files: Files,
        mark: str | None,
        cache: Path,
        signals: Signals,
        kinds: Kinds,
        configured: Configured,
    ) -> None:
        self.database = database
        self.files = files
        self.mark = mark
        self.cache = cache
        self.signals = signals
        self._kinds = kinds
        self._configured = configured
        self.state = cache.parent
        self.orders = OrderCache()
        self.peer = peer_name(_peer_id(database), self.state)

    @contextmanager
    def read(self) -> Iterator[View]:
        with self.database.read() as transaction:
            yield View(transaction, self.files, self._kinds, self._configured)

    def snapshot(self, name: str) -> Document:
        """A whole document as it stands now, to read at leisure."""
        with self.read() as view:
            return view.document(name).load_all().detached()

    @contextmanager
    def write(
        self,
        connection: sa.Connection | None = None,
        *,
        lock: Collection[str] = (),
        by_worker: bool = False,
    ) -> Iterator[Write]:
        """A transaction of our own, or a part of the one that `connection` is in.

        `lock` names what to lock first. A worker goes on without those that are taken.
        """
        database = self.database
        with (
            database.join(connection, lock)
            if connection
            else database.write(lock, by_worker=by_worker)
        ) as transaction:
            write = Write(
                transaction,
                self.files,
                self._kinds,
                self._configured,
                # A worker checks it with each heartbeat.
                mark=None if by_worker else self.mark,
                orders=self.orders,
                writer_for=lambda document: Writer(document, self.peer, self.state),
            )
            write.planner.forgiving = by_worker
            try:
                yield write
                write.finish()
            finally:
                write.planner.closed = True
            if signal := write.events.signal:
                payload = self.signals.payload(signal, echo=connection is not None)
                transaction.publish(write.events.rows, payload)
        if connection is None:
            self.orders.keep(write.opened.values())
        if signal and connection:
            # This fires just before the commit. On SQLite, a woken worker waits for the lock.
            sa.event.listen(
                connection, "commit", lambda _: self.signals.after_commit(signal), once=True
            )
        elif signal:
            self.signals.after_commit(signal)


def _peer_id(database: Database) -> str:
    """With the mark of the folder, this makes the workspace's name in edit clocks."""
    with database.read() as transaction:
        peer = get_fact(transaction, "peer")
    if peer is None:
        with database.write() as transaction:
            peer = get_fact(transaction, "peer") or secrets.token_hex(6)
            set_fact(transaction, "peer", peer)
    return str(peer)
