"""A store for dry runs: it can be written to and read back, and then forgets everything."""

import copy
import tempfile
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, cast

from cueline.core.documents.order_cache import OrderCache
from cueline.core.store import Store
from cueline.core.write import Write
from cueline.store.database import Database, Transaction
from cueline.store.files import DiskFiles, Files, Media


class _RollBack(Exception):
    pass


@contextmanager
def rehearsal(store: Store) -> Iterator[Store]:
    """It is one long write, so others who write to its documents wait until the block ends."""
    with (
        tempfile.TemporaryDirectory(prefix="cueline-dry-run-") as folder,
        suppress(_RollBack),
        ExitStack() as held,
    ):
        rehearsed = copy.copy(store)
        rehearsed.orders = OrderCache()
        rehearsed.state = Path(folder)
        rehearsed.database = cast(Database, _OneTransaction(store.database, held))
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
    """Begun at the first write, so that other writers do not wait while a file is parsed."""

    def __init__(self, database: Database, held: ExitStack) -> None:
        self._database, self._held = database, held
        self._transaction: Transaction | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._database, name)

    def read(self) -> AbstractContextManager[Transaction]:
        return nullcontext(self._transaction) if self._transaction else self._database.read()

    @contextmanager
    def write(self, names: Collection[str] = (), **_: Any) -> Iterator[Transaction]:
        self._transaction = self._transaction or self._held.enter_context(self._database.write(()))
        self._transaction.locks.take(names)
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
