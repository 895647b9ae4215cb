"""Opens reads and writes, and tells every process when a write has committed."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa

from cueline.core.documents.document import Document
from cueline.core.view import Configured, Kinds, View
from cueline.core.write import Write
from cueline.core.writer import Writer, peer_name
from cueline.store.database import Database
from cueline.store.facts import get_fact, set_fact
from cueline.store.files import Files
from cueline.store.media_mark import require_unmoved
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
        self, connection: sa.Connection | None = None, *, by_worker: bool = False
    ) -> Iterator[Write]:
        """A transaction of our own, or a part of the one that `connection` is in."""
        opened = self.database.join(connection) if connection else self.database.write()
        with opened as transaction:
            writer = Writer(transaction, self.peer, self.state)
            write = Write(transaction, self.files, self._kinds, self._configured, writer)
            write.forgiving = by_worker
            # A worker checks with each heartbeat.
            if not by_worker:
                require_unmoved(transaction, self.mark)
            try:
                yield write
                write.end_entries()
                writer.finish()
            finally:
                write.closed = True
            if not (write.recorded or write.queue_changed):
                return
            signal = {
                "type": "commit",
                "work": write.queue_changed,
                "engines": write.engines_called,
            }
            self.signals.before_commit(transaction.connection, signal)
        if connection:
            # This fires just before the commit. A woken worker waits for the lock, so sees it.
            sa.event.listen(
                connection, "commit", lambda _: self.signals.after_commit(signal), once=True
            )
        else:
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
