"""Carries the news of a commit to other hosts, through PostgreSQL's LISTEN and NOTIFY."""

import secrets
import threading
from contextlib import suppress
from pathlib import Path

import orjson
import psycopg
import sqlalchemy as sa

from cueline.store.dialects import CONNECTION
from cueline.store.signals import Signal, Signals

_RECONNECT_SECONDS = 0.5


class NotifySignals(Signals):
    """Commits go through the database. Progress stays on this host: NOTIFY takes a global lock."""

    def __init__(self, workspace: Path, engine: sa.Engine) -> None:
        super().__init__(workspace)
        self._engine = engine
        self._sender_id = secrets.token_hex(8)
        self._closed = threading.Event()

    def payload(self, signal: Signal, *, echo: bool = False) -> str:
        return orjson.dumps([None if echo else self._sender_id, signal]).decode()

    def after_commit(self, signal: Signal) -> None:
        self.deliver(signal)

    def close(self) -> None:
        self._closed.set()
        super().close()

    def _start(self) -> None:
        super()._start()
        threading.Thread(target=self._listen, name="cueline-listen", daemon=True).start()

    def _listen(self) -> None:
        while not self._closed.is_set():
            with suppress(psycopg.Error):
                self._listen_until_dropped()
            self._closed.wait(_RECONNECT_SECONDS)

    def _listen_until_dropped(self) -> None:
        # Not from the pool, which would log a traceback when it is dropped.
        _, options = self._engine.dialect.create_connect_args(self._engine.url)
        with psycopg.connect(autocommit=True, **{**CONNECTION, **options}) as connection:
            connection.execute("LISTEN cueline")
            # Anything may have been committed while nobody listened.
            self.deliver({"type": "commit", "work": True})
            while not self._closed.is_set():
                for notification in connection.notifies(timeout=1):
                    sender, signal = orjson.loads(notification.payload)
                    if sender != self._sender_id:
                        self.deliver(signal)
