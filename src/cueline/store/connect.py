"""Turns a workspace's `database` and `media` settings into its store."""

from pathlib import Path

import sqlalchemy as sa

from cueline.config import STATE_FOLDER
from cueline.store.database import Clock, Database
from cueline.store.files import DiskFiles, Files, make_folder
from cueline.store.read_only import ReadOnlyDatabase, is_read_only
from cueline.store.signals import Signals


def open_database(folder: Path, url: str | None, clock: Clock | None = None) -> Database:
    make_folder(folder / STATE_FOLDER)
    if not url and is_read_only(path := folder / STATE_FOLDER / "cueline.db"):
        return ReadOnlyDatabase(path, clock)
    return Database(url or sa.URL.create("sqlite", database=str(path)), clock)


def is_self_contained(folder: Path, database: str | None, media: str | None) -> bool:
    """Whether a copy of the folder would have a database and media of its own."""
    location = Path(media or f"{STATE_FOLDER}/media")
    elsewhere = database or "://" in (media or "") or location.expanduser().is_absolute()
    return not elsewhere and (folder / location).resolve().is_relative_to(folder.resolve())


def open_files(folder: Path, location: str | None) -> Files:
    if location and "://" in location:
        # The S3 client is slow to import.
        from cueline.store.bucket import BucketFiles

        return BucketFiles(location, folder / STATE_FOLDER / "copies")
    return DiskFiles(folder / Path(location or f"{STATE_FOLDER}/media").expanduser())


def open_signals(folder: Path, database: Database) -> Signals:
    if database.engine.dialect.name == "sqlite":
        return Signals(folder)
    # Psycopg is slow to import.
    from cueline.store.notifications import NotifySignals

    return NotifySignals(folder, database.engine)
