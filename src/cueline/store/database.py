"""Transactions. Writes take one lock in turn, so each sees all that came before it."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import orjson
import sqlalchemy as sa

from cueline.errors import DiskFull, InvalidInput, StoreRefused, StoreUnavailable
from cueline.store.dialects import LOCK_WAIT_SECONDS, Dialect, Row, dialect_for
from cueline.store.migrate import migrate
from cueline.store.schema import json_columns

Clock = Callable[[], float]

_KEYS_PER_STATEMENT = 5000
_ROWS_PER_STATEMENT = 500

_LOCKED = "Another writer holds the database's lock. It may be paused; resume it or end it."
_FAULTS = (sa.exc.OperationalError, sa.exc.InterfaceError, sa.exc.InternalError)
# What waiting will not mend, and what will.
_REFUSALS = {
    "authentication failed": "",
    "no password": " Set PGPASSWORD.",
    "pg_hba.conf": "",
    "does not exist": "",
    "invalid connection option": " Check the URL's options.",
    "connection is bad: invalid": " Check the URL's options.",
    "permission denied": " Make this user the database's owner.",
    "already exists": " Cueline needs that name: give it a database of its own.",
}


class Transaction:
    def __init__(self, connection: sa.Connection, dialect: Dialect, clock: Clock) -> None:
        self.connection = connection
        self._dialect = dialect
        self._clock = clock

    @cached_property
    def now(self) -> float:
        return self._clock()

    def execute(self, statement: sa.Executable, **values: Any) -> sa.CursorResult[*tuple[Any, ...]]:
        return self.connection.execute(statement, values)

    def each(self, statement: sa.Executable, rows: Sequence[Row]) -> None:
        """Run a statement once for each row, as one batch."""
        if rows:
            self.connection.execute(statement, rows)

    def insert(self, table: sa.Table, rows: Sequence[Row]) -> None:
        """Add rows that all have the same columns, in order."""
        for start in range(0, len(rows), _ROWS_PER_STATEMENT):
            batch = [dict(row) for row in rows[start : start + _ROWS_PER_STATEMENT]]
            for name in json_columns(table):
                for row in batch:
                    row[name] = orjson.dumps(row[name]).decode()
            self._dialect.insert(self.connection, table.name, batch)

    def among(self, statement: sa.Executable, keys: Iterable[Any], **values: Any) -> list[Any]:
        """Run a statement that uses `in_keys`, and return its rows if it has any."""
        listed = list(keys)
        found: list[Any] = []
        for start in range(0, len(listed), _KEYS_PER_STATEMENT):
            result = self.execute(
                statement, keys=listed[start : start + _KEYS_PER_STATEMENT], **values
            )
            if result.returns_rows:
                found += result.all()
        return found


class Database:
    read_only = False
    # Where caches go, if not in the workspace.
    scratch: Path | None = None

    def __init__(self, url: str | sa.URL, clock: Clock | None = None) -> None:
        self._dialect = dialect_for(url)
        self.clock = clock
        self.engine = self._dialect.engine
        self.location = _without_secrets(self.engine.url)
        # Threads queue here, since SQLite's own wait is a sleep that grows to 100 ms.
        self._turn = threading.Lock()
        self._writer: int | None = None
        try:
            with self._explained(opening=True):
                migrate(self._dialect)
        except BaseException:
            self.close()
            raise

    @contextmanager
    def read(self) -> Iterator[Transaction]:
        """A consistent view that blocks no writer."""
        with self._explained(), self.engine.connect() as connection:
            connection.execution_options(**self._dialect.read_options)
            clock = self.clock or (lambda: self._dialect.now(connection))
            yield Transaction(connection, self._dialect, clock)

    @contextmanager
    def write(self) -> Iterator[Transaction]:
        with self._explained(), self._own_turn(), self.engine.begin() as connection:
            transaction = self._locked(connection)
            with self._dialect.kept_alive(connection):
                yield transaction

    @contextmanager
    def join(self, connection: sa.Connection) -> Iterator[Transaction]:
        """Write inside the caller's transaction. An error undoes only what was written here."""
        with self._explained(), connection.begin_nested():
            transaction = self._locked(connection)
            with self._dialect.kept_alive(connection):
                yield transaction

    @cached_property
    def instance(self) -> str:
        """Differs between this database and its copies."""
        with self.read() as transaction:
            return self._dialect.instance(transaction.connection)

    def close(self) -> None:
        self.engine.dispose()

    def _locked(self, connection: sa.Connection) -> Transaction:
        locked_at = self._dialect.lock(connection)
        return Transaction(connection, self._dialect, self.clock or (lambda: locked_at))

    @contextmanager
    def _own_turn(self) -> Iterator[None]:
        if self._writer == threading.get_ident():
            raise InvalidInput(
                "This thread is already inside a write. Use the editor that it gave you, or "
                "leave its `with` block first."
            )
        if not self._turn.acquire(timeout=LOCK_WAIT_SECONDS):
            raise StoreUnavailable(_LOCKED)
        self._writer = threading.get_ident()
        try:
            yield
        finally:
            self._writer = None
            self._turn.release()

    @contextmanager
    def _explained(self, *, opening: bool = False) -> Iterator[None]:
        try:
            yield
        except sa.exc.TimeoutError:
            raise StoreUnavailable("Every connection to the database is in use.") from None
        except sa.exc.DBAPIError as error:
            if _is_about_a_value(error):
                cause = str(error.orig).partition("\n")[0]
                raise InvalidInput(f"The database cannot hold this: {cause}.") from None
            if opening or isinstance(error, _FAULTS) or type(error) is sa.exc.DatabaseError:
                raise _explanation(error, self.location) from None
            raise


def _is_about_a_value(error: sa.exc.DBAPIError) -> bool:
    """Drivers class a value that is past a limit (SQLSTATE 54) with outages."""
    past_a_limit = str(getattr(error.orig, "sqlstate", "")).startswith("54")
    return past_a_limit or isinstance(error, sa.exc.DataError)


def _without_secrets(url: sa.URL) -> str:
    if url.get_backend_name() == "sqlite":
        return str(url.database)
    return url.set("postgresql", query={}).render_as_string(hide_password=True)


def _explanation(error: sa.exc.DBAPIError, where: str) -> StoreUnavailable:
    cause = str(error.orig).partition("\n")[0]
    if "disk is full" in cause or "No space left" in cause:
        return DiskFull(
            f"The disk that holds {where} is full. Free some space and run this again; "
            "nothing that was saved is lost."
        )
    if "is locked" in cause or "lock timeout" in cause:
        return StoreUnavailable(_LOCKED)
    message = f"Cannot use the database at {where}: {cause.rstrip('.')}."
    for sign, advice in _REFUSALS.items():
        if sign in cause:
            return StoreRefused(message + advice)
    return StoreUnavailable(message)
