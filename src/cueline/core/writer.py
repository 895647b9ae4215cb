"""Names a workspace in edit clocks, and renames it when it is copied or put back from a backup.

Two histories under one name would pass for one, and the later edit would hide the other.
"""

import hashlib
import os
import secrets
import socket
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from cueline.store.database import Transaction
from cueline.store.facts import get_fact, set_fact
from cueline.store.files import explained_disk_errors


def peer_name(database_id: str, state: Path) -> str:
    """Differs in a folder that was copied or restored: no tool preserves a file's change time."""
    marker = state / "folder-mark"
    with suppress(OSError):
        marker.touch(exist_ok=False)
    status = (marker if marker.exists() else state).stat()
    parts = (database_id, socket.gethostname(), status.st_ino, status.st_ctime_ns)
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


class Writer:
    """The name for one write. The database and the folder each count the writes that needed it,
    so a database that has counted fewer has forgotten some."""

    def __init__(self, transaction: Transaction, peer: str, state: Path) -> None:
        self._transaction = transaction
        self._peer = peer
        self._tally = state / "edit-count"
        self._count: int | None = None

    @cached_property
    def name(self) -> str:
        key = f"writer/{self._peer}"
        name, count = get_fact(self._transaction, key) or (None, 0)
        tallied = self._tallied()
        if tallied > count:
            name = secrets.token_hex(6)
        name, self._count = name or self._peer, max(count, tallied) + 1
        set_fact(self._transaction, key, [name, self._count])
        return str(name)

    def finish(self) -> None:
        """Call it just before the commit. If that fails, the only cost is a new name."""
        if self._count is not None:
            # Written in place, so that a full disk cannot leave it empty.
            with explained_disk_errors(self._tally):
                descriptor = os.open(self._tally, os.O_WRONLY | os.O_CREAT, 0o666)
                with os.fdopen(descriptor, "w") as file:
                    file.write(f"{self._count:020}")

    def _tallied(self) -> int:
        with suppress(FileNotFoundError, ValueError):
            return int(self._tally.read_bytes())
        return 0
