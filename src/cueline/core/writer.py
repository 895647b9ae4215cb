"""Names a workspace in edit clocks, and renames it when it is copied or put back from a backup.

Two histories under one name would pass for one, and the later edit would hide the other.
"""

import hashlib
import os
import secrets
import socket
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from cueline.core.documents.document import Document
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
    """The name for one write to one document. The document and the folder each count the writes
    that needed it, so a document that has counted fewer has forgotten some."""

    def __init__(self, document: Document, peer: str, state: Path) -> None:
        self._document = document
        self._peer = peer
        self._state = state
        self._count: int | None = None
        self._stored = False

    @cached_property
    def name(self) -> str:
        name, count = self._document.writers.get(self._peer, (None, 0))
        tallied = self._tallied()
        if tallied > count:
            name = secrets.token_hex(6)
        name, self._count = name or self._peer, max(count, tallied) + 1
        self._document.writers[self._peer] = [name, self._count]
        return str(name)

    def to_store(self) -> dict[str, Any]:
        """The value of the document's `writers` column, which the caller must store."""
        self._stored = self._count is not None
        return self._document.writers

    def finish(self) -> None:
        """Call it just before the commit. If that fails, the only cost is a new name."""
        if not self._stored:
            return
        with explained_disk_errors(self._tally):
            if not self._tally.exists():
                self._tally.parent.mkdir(exist_ok=True)
            # Written in place, so that a full disk cannot leave it empty.
            descriptor = os.open(self._tally, os.O_WRONLY | os.O_CREAT, 0o666)
            try:
                os.write(descriptor, f"{self._count:020}".encode())
            finally:
                os.close(descriptor)

    @cached_property
    def _tally(self) -> Path:
        return _tally_path(self._state, self._document.identity)

    def _tallied(self) -> int:
        with suppress(FileNotFoundError, ValueError), self._tally.open("rb", buffering=0) as file:
            return int(file.read(20))
        return 0


@lru_cache(maxsize=256)
def _tally_path(state: Path, identity: str) -> Path:
    # Hashed, since an identity may come from a peer.
    return state / "edit-counts" / hashlib.sha256(identity.encode()).hexdigest()[:24]
