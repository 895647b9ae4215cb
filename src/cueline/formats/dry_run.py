"""A store on which any importer can run, and change nothing."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from copy import copy
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast

from cueline.core.store import Store
from cueline.core.write import Write
from cueline.store.files import DiskFiles, Files


class _RollBack(Exception):
    pass


class _ScratchFiles:
    """Reads what is stored, and puts anything new in a folder of its own."""

    def __init__(self, stored: Files, folder: Path) -> None:
        self._stored, self._scratch = stored, DiskFiles(folder)
        self._new: set[str] = set()

    def put(self, data: bytes) -> str:
        self._new.add(sha256 := self._scratch.put(data))
        return sha256

    def has(self, sha256: str) -> bool:
        return sha256 in self._new or self._stored.has(sha256)

    def path(self, sha256: str) -> Path:
        return (self._scratch if sha256 in self._new else self._stored).path(sha256)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stored, name)


@contextmanager
def rolled_back(store: Store) -> Iterator[Store]:
    """All of its writes are one transaction, which later reads see, and which never commits."""
    with TemporaryDirectory(prefix="dry-run-") as folder, suppress(_RollBack), ExitStack() as stack:
        inner = copy(store)
        inner.files = cast(Files, _ScratchFiles(store.files, Path(folder)))

        # Begun at the first write, so that other writers do not wait while a file is parsed.
        @cache
        def transaction() -> Write:
            return stack.enter_context(inner.write())

        @contextmanager
        def write(*_: Any) -> Iterator[Write]:
            yield transaction()
            transaction().flush()

        def read() -> Any:
            return nullcontext(transaction()) if transaction.cache_info().currsize else inner.read()

        outer = copy(inner)
        vars(outer).update(write=write, read=read)
        yield outer
        raise _RollBack
