"""Transactions. A write locks what it changes, and so sees all that was done to that before."""

import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import orjson
import sqlalchemy as sa

from cueline.errors import DiskFull, InvalidInput, StoreRefused, StoreUnavailable
from cueline.store.dialects import Dialect, Row, dialect_for
from cueline.store.locks import LOCKED, Locks, is_deadlock
from cueline.store.migrate import migrate
from cueline.store.schema import events, json_columns
from cueline.store.statements import Driver, Prepared

Clock = Callable[[], float]

_KEYS_PER_STATEMENT = 5000
_ROWS_PER_STATEMENT = 500

_DEADLOCKED = "This write and another waited for each other, so it saved nothing. Try it again."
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
    def __init__(
        self, connection: sa.Connection, dialect: Dialect, clock: Clock | None, locks: Locks
    ) -> None:
        self.connection = connection
        self.locks = locks
        self._driver = Driver(connection)
        self._dialect = dialect
        self._clock = clock

    @cached_property
    def now(self) -> float:
        if self._clock:
            return self._clock()
        return self.locks.taken_at or self._dialect.now(self.connection)

    def execute(self, statement: sa.Executable, **values: Any) -> sa.CursorResult[*tuple[Any, ...]]:
        return self.connection.execute(statement, values)

    def run(self, statement: Prepared, **values: Any) -> list[Any]:
        """Its rows, as named tuples, if it has any."""
        return statement.rows(self._driver, values)

    def each(self, statement: Prepared | sa.Executable, rows: Sequence[Row]) -> None:
        """Run a statement once for each row, as one batch."""
        if rows and isinstance(statement, Prepared):
            statement.each(self._driver, rows)
        elif rows:
            self.connection.execute(statement, rows)  # type: ignore[arg-type]

    def insert(self, table: sa.Table, rows: Sequence[Row]) -> None:
        """Add rows that all have the same columns, in order."""
        for start in range(0, len(rows), _ROWS_PER_STATEMENT):
            batch = _encoded(table, rows[start : start + _ROWS_PER_STATEMENT])
            self._dialect.insert(self._driver, table.name, batch)

    def upsert(self, table: sa.Table, rows: Sequence[Row], key: str, assignments: str) -> None:
        """As `insert`, but a row whose `key` is there is locked, and given `assignments`."""
        if rows:
            self._dialect.upsert(self._driver, table.name, _encoded(table, rows), key, assignments)

    def publish(self, rows: Sequence[Row], signal: str) -> None:
        """Add events. Their ids commit in order, so a reader that goes by id misses none."""
        self._dialect.publish(self._driver, _encoded(events, rows), signal)

    def among(
        self, statement: Prepared | sa.Executable, keys: Iterable[Any], **values: Any
    ) -> list[Any]:
        """Run a statement that uses `in_keys`, and return its rows if it has any."""
        listed = list(keys)
        if len(listed) == 1 and isinstance(statement, Prepared):
            return statement.rows(self._driver, {**values, "keys": listed[0]}, one_key=True)
        found: list[Any] = []
        for start in range(0, len(listed), _KEYS_PER_STATEMENT):
            values["keys"] = listed[start : start + _KEYS_PER_STATEMENT]
            if isinstance(statement, Prepared):
                found += statement.rows(self._driver, values)
            elif (result := self.execute(statement, **values)).returns_rows:
                found += result.all()
        return found


def _encoded(table: sa.Table, rows: Sequence[Row]) -> list[dict[str, Any]]:
    copies = [dict(row) for row in rows]
    for name in json_columns(table):
        for row in copies:
            row[name] = orjson.dumps(row[name]).decode()
    return copies


class Database:
    read_only = False
    # Where caches go, if not in the workspace.
    scratch: Path | None = None

    def __init__(self, url: str | sa.URL, clock: Clock | None = None) -> None:
        self._dialect = dialect_for(url)
        self.clock = clock
        self.engine = self._dialect.engine
        self.location = _without_secrets(self.engine.url)
        self._writing: set[int] = set()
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
            # It commits, since Psycopg forgets its prepared statements at a rollback.
            with connection.begin():
                yield Transaction(connection, self._dialect, self.clock, Locks())

    @contextmanager
    def write(
        self, names: Collection[str] | None = None, *, by_worker: bool = False
    ) -> Iterator[Transaction]:
        """Lock `names` to begin with, or else the whole database. A worker only tries to."""
        if (thread := threading.get_ident()) in self._writing:
            raise InvalidInput(
                "This thread is already inside a write. Use the editor that it gave you, or "
                "leave its `with` block first."
            )
        self._writing.add(thread)
        try:
            with (
                self._explained(),
                self._dialect.begin() as connection,
                self._dialect.locked(connection, names, by_worker) as locks,
            ):
                yield Transaction(connection, self._dialect, self.clock, locks)
        finally:
            self._writing.discard(thread)

    @contextmanager
    def join(self, connection: sa.Connection, names: Collection[str]) -> Iterator[Transaction]:
        """Write inside the caller's transaction. An error undoes only what was written here."""
        with (
            self._explained(),
            connection.begin_nested(),
            self._dialect.locked(connection, names) as locks,
        ):
            yield Transaction(connection, self._dialect, self.clock, locks)

    def await_writers(self) -> bool:
        """Whether the writes that are open now have ended in time."""
        with self._explained():
            return self._dialect.await_writers()

    @cached_property
    def instance(self) -> str:
        """Differs between this database and its copies."""
        with self.read() as transaction:
            return self._dialect.instance(transaction.connection)

    def close(self) -> None:
        self._dialect.close()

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
        return StoreUnavailable(LOCKED)
    if is_deadlock(error):
        return StoreUnavailable(_DEADLOCKED)
    message = f"Cannot use the database at {where}: {cause.rstrip('.')}."
    for sign, advice in _REFUSALS.items():
        if sign in cause:
            return StoreRefused(message + advice)
    return StoreUnavailable(message)
