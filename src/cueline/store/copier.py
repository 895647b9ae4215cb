"""Copies a store's rows and media into another, and reads the copy back to verify it."""

import hashlib
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from typing import Any

import orjson
import sqlalchemy as sa

from cueline.errors import StoreUnavailable
from cueline.store.database import Transaction
from cueline.store.files import Files
from cueline.store.schema import metadata
from cueline.store.tables import all_tables

_ROWS_AT_ONCE = 2000
_FILES_AT_ONCE = 4
_LAST_ID = {
    "sqlite": "SELECT seq FROM sqlite_sequence WHERE name = :table",
    "postgresql": "SELECT pg_sequence_last_value(pg_get_serial_sequence(:table, :column))",
}
_SET_LAST_ID = {
    "sqlite": [
        "DELETE FROM sqlite_sequence WHERE name = :table",
        "INSERT INTO sqlite_sequence VALUES (:table, :last)",
    ],
    "postgresql": ["SELECT setval(pg_get_serial_sequence(:table, :column), :last)"],
}


def copy_media(source: Files, target: Files, hashes: Collection[str]) -> Iterator[None]:
    """Yields as each one is done."""

    def copy(sha256: str) -> None:
        if target.is_whole(sha256):
            return
        if not source.has(sha256) or target.put(source.path(sha256).read_bytes()) != sha256:
            raise StoreUnavailable(f"The media {sha256} is lost or damaged in {source.location}.")
        if not target.is_whole(sha256):
            raise StoreUnavailable(f"{target.location} did not keep the media {sha256} whole.")

    with ThreadPoolExecutor(_FILES_AT_ONCE) as pool:
        yield from pool.map(copy, hashes)


def copy_rows(source: Transaction, target: Transaction) -> int:
    """Replace every row of `target`. Returns how many there are."""
    count, tables = 0, all_tables()
    for table in reversed(tables):
        target.execute(table.delete())
    for table in tables:
        # Plain text: a column's own name is of a subclass, which orjson refuses as a key.
        names = [str(column.name) for column in table.c]
        for batch in _batches(source, table):
            rows = [dict(zip(names, row, strict=True)) for row in batch]
            # The quick way converts only the column types that the core uses.
            if table.metadata is metadata:
                target.insert(table, rows)
            else:
                target.each(table.insert(), rows)
            count += len(batch)
        if _digest(source, table) != _digest(target, table):
            raise StoreUnavailable(f"The copy of the table {table.name} differs from it.")
        if table.autoincrement_column is not None:
            _continue_ids(source, target, table.name, table.autoincrement_column)
    return count


def _batches(transaction: Transaction, table: sa.Table) -> Iterator[Sequence[sa.Row[Any]]]:
    rows = table.select().execution_options(yield_per=_ROWS_AT_ONCE)
    yield from transaction.execute(rows).partitions()


def _digest(transaction: Transaction, table: sa.Table) -> int:
    """A sum, since the databases return rows in different orders."""
    rows = (row for batch in _batches(transaction, table) for row in batch)
    return sum(int.from_bytes(hashlib.sha256(_encoded(row)).digest()) for row in rows)


def _encoded(row: sa.Row[Any]) -> bytes:
    def plain(value: Any) -> str:
        # SQLite keeps no time zone.
        return str(value.replace(tzinfo=None) if isinstance(value, datetime) else value)

    return orjson.dumps(tuple(row), plain, orjson.OPT_PASSTHROUGH_DATETIME)


def _continue_ids(
    source: Transaction, target: Transaction, table: str, column: sa.Column[int]
) -> None:
    """A deleted row's id is not given out again, since peers read on from the last they saw."""
    named = {"table": table, "column": column.name}
    last = source.execute(sa.text(_LAST_ID[source.connection.dialect.name]), **named).scalar()
    # SQLite counts only for a table that asks it to.
    last = last or source.execute(sa.select(sa.func.max(column))).scalar()
    for statement in _SET_LAST_ID[target.connection.dialect.name] if last else ():
        target.execute(sa.text(statement), **named, last=last)
