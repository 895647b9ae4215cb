"""Opens a SQLite database that cannot be written, such as one on a backup disk."""

import os
from contextlib import AbstractContextManager, closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import sqlalchemy as sa

from cueline.errors import StoreRefused, StoreUnavailable
from cueline.store.database import Clock, Database, Transaction
from cueline.store.dialects import sqlite_driver
from cueline.store.files import explained_disk_errors


def is_read_only(path: Path) -> bool:
    return path.is_file() and not (os.access(path, os.W_OK) and os.access(path.parent, os.W_OK))


class ReadOnlyDatabase(Database):
    """A temporary copy, since even a reader writes beside the file, and it may need migrating."""

    read_only = True

    def __init__(self, path: Path, clock: Clock | None = None) -> None:
        self._folder = TemporaryDirectory(prefix="cueline-")
        self.scratch = Path(self._folder.name)
        _copy(path, copy := self.scratch / path.name)
        super().__init__(sa.URL.create("sqlite", database=str(copy)), clock)
        self.location = str(path)
        self.engine.dispose()
        sa.event.listen(self.engine, "connect", _forbid_writes)

    def write(self, *_: Any, **__: Any) -> AbstractContextManager[Transaction]:  # type: ignore[override]
        raise StoreRefused(
            f"{self.location} is read-only, so it can only be shown and exported. To change it, "
            "make its folder writable, or work in a copy of the workspace."
        )

    def close(self) -> None:
        super().close()
        self._folder.cleanup()


def _copy(path: Path, copy: Path) -> None:
    driver = sqlite_driver().dbapi2
    # With no log beside it the file is all there is, and SQLite must not try to start one.
    logged = any(Path(f"{path}-{each}").exists() for each in ("wal", "journal"))
    source = f"{path.absolute().as_uri()}?{'mode=ro' if logged else 'immutable=1'}"
    try:
        with (
            explained_disk_errors(copy),
            closing(driver.connect(source, uri=True)) as original,
            closing(driver.connect(str(copy))) as target,
        ):
            original.backup(target)
    except driver.Error as error:
        raise StoreUnavailable(f"Cannot read the database at {path}: {error}.") from None


def _forbid_writes(connection: Any, _record: Any) -> None:
    connection.execute("PRAGMA query_only=ON")
