"""Looks after long writes on PostgreSQL, which ends a writer that is paused in another's way.

A write that is busy between two statements is shown to be alive. One that waits within a
statement may be waiting for a paused writer, which is then ended.
"""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

PING_SECONDS = 1.0
# libpq's status of a connection with a statement in progress.
_ACTIVE = 1


class Keepalive:
    """A write gets a thread only once it is long, since starting one costs more than a write."""

    def __init__(self, end_paused: Callable[[], None]) -> None:
        self._end_paused = end_paused
        self._lock = threading.Lock()
        self._open: set[OpenWrite] = set()
        self._running = False

    def start(self, connection: Any) -> "OpenWrite":
        """`connection` is Psycopg's, which threads may share. Stop before its transaction ends."""
        write = OpenWrite(connection)
        with self._lock:
            self._open.add(write)
            if not self._running:
                threading.Thread(target=self._run, name="cueline-keepalive", daemon=True).start()
                self._running = True
        return write

    def stop(self, write: "OpenWrite") -> None:
        with self._lock:
            self._open.remove(write)
        with write.pinging:
            write.connection = None

    def _run(self) -> None:
        while True:
            time.sleep(PING_SECONDS)
            with self._lock:
                if not self._open:
                    self._running = False
                    return
                long = [w for w in self._open if time.monotonic() - w.since >= PING_SECONDS]
            # Each on its own thread, since a ping waits for a statement that has just begun.
            calls = [write.ping for write in long if not write.is_in_a_statement]
            if len(calls) < len(long):
                calls.append(self._end_paused)
            for call in calls:
                threading.Thread(target=_quietly, args=(call,), daemon=True).start()


class OpenWrite:
    def __init__(self, connection: Any) -> None:
        self.connection = connection
        self.since = time.monotonic()
        self.pinging = threading.Lock()

    @property
    def is_in_a_statement(self) -> bool:
        with suppress(Exception):
            return bool(self.connection.info.transaction_status == _ACTIVE)
        return False

    def ping(self) -> None:
        with self.pinging:
            if self.connection:
                self.connection.execute("SELECT", prepare=False)


def _quietly(call: Callable[[], None]) -> None:
    # The write finds out for itself if the database has failed.
    with suppress(Exception):
        call()
