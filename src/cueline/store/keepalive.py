"""Shows PostgreSQL that a process which is busy between two statements has not been paused."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

PING_SECONDS = 1.0


class Keepalive:
    """One thread serves all of a database's writes, since starting one costs more than a write."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._open: dict[object, tuple[Any, float]] = {}
        self._running = False

    @contextmanager
    def during(self, connection: Any) -> Iterator[None]:
        """`connection` is Psycopg's, which threads may share. Leave before its transaction ends."""
        key = object()
        with self._lock:
            self._open[key] = connection, time.monotonic()
            if not self._running:
                threading.Thread(target=self._run, name="cueline-keepalive", daemon=True).start()
                self._running = True
        try:
            yield
        finally:
            with self._lock:
                del self._open[key]

    def _run(self) -> None:
        while True:
            time.sleep(PING_SECONDS)
            with self._lock:
                if not self._open:
                    self._running = False
                    return
                for connection, since in self._open.values():
                    if time.monotonic() - since >= PING_SECONDS:
                        # The write finds out for itself if its connection has failed.
                        with suppress(Exception):
                            connection.execute("SELECT", prepare=False)
