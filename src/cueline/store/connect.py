"""Turns a workspace's `database` and `media` settings into its store."""

from pathlib import Path

import sqlalchemy as sa

from cueline.config import STATE_FOLDER
from cueline.store.database import Clock, Database
from cueline.store.files import DiskFiles, Files, make_folder
from cueline.store.signals import Signals


def open_database(folder: Path, url: str | None, clock: Clock | None = None) -> Database:
    make_folder(folder / STATE_FOLDER)
    default = sa.URL.create("sqlite", database=str(folder / STATE_FOLDER / "cueline.db"))
    return Database(url or default, clock)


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
