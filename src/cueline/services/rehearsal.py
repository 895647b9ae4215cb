"""A store for dry runs: it can be written to and read back, and then forgets everything."""

import copy
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, cast

from cueline.core.store import Store
from cueline.core.write import Write
from cueline.store.database import Database, Transaction
from cueline.store.files import DiskFiles, Files, Media


class _RollBack(Exception):
    pass


@contextmanager
def rehearsal(store: Store) -> Iterator[Store]:
    """It is one long write, so other writers wait until the block ends."""
    with (
        tempfile.TemporaryDirectory(prefix="cueline-dry-run-") as folder,
        suppress(_RollBack),
        store.database.write() as transaction,
    ):
        rehearsed = copy.copy(store)
        rehearsed.state = Path(folder)
        rehearsed.database = cast(Database, _OneTransaction(store.database, transaction))
        rehearsed.files = cast(Files, _ScratchFiles(store.files, Path(folder, "media")))
        yield rehearsed
        raise _RollBack


@contextmanager
def rolled_back(store: Store) -> Iterator[Write]:
    """A single write that is undone."""
    with suppress(_RollBack), store.write() as write:
        yield write
        raise _RollBack


class _OneTransaction:
    def __init__(self, database: Database, transaction: Transaction) -> None:
        self._database, self._transaction = database, transaction

    def __getattr__(self, name: str) -> Any:
        return getattr(self._database, name)

    @contextmanager
    def read(self) -> Iterator[Transaction]:
        yield self._transaction

    @contextmanager
    def write(self) -> Iterator[Transaction]:
        with self._transaction.connection.begin_nested():
            yield self._transaction


class _ScratchFiles:
    """The workspace's media, with what is new kept in a folder of its own."""

    def __init__(self, kept: Files, folder: Path) -> None:
        self._kept, self._new = kept, DiskFiles(folder)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._kept, name)

    def put(self, data: bytes) -> str:
        return self._new.put(data)

    def has(self, sha256: str) -> bool:
        return self._new.has(sha256) or self._kept.has(sha256)

    def path(self, sha256: str) -> Path:
        return (self._new if self._new.has(sha256) else self._kept).path(sha256)

    def is_lost(self, media: Media, stored_by: float) -> bool:
        return not self._new.has(media.sha256) and self._kept.is_lost(media, stored_by)
