"""The little that differs between SQLite and PostgreSQL."""

import select
import threading
import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import lru_cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any, Protocol

import orjson
import sqlalchemy as sa

from cueline.errors import ConfigError, InvalidInput, StoreUnavailable
from cueline.store import locks
from cueline.store.keepalive import Keepalive
from cueline.store.locks import LOCK_WAIT_SECONDS, LOCKED, NOW, AdvisoryLocks, Locks
from cueline.store.statements import Driver

# PostgreSQL's options, unless the URL has them. A host that vanishes closes no connection, and
# the system would wait two hours for it.
CONNECTION: Mapping[str, Any] = {
    "client_encoding": "utf8",
    "connect_timeout": 5,
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "keepalives_count": 5,
    "tcp_user_timeout": 15_000,
}

Row = Mapping[str, Any]


class Dialect(Protocol):
    engine: sa.Engine
    read_options: dict[str, Any]

    def prepare(self) -> None:
        """Set up a database whose format has been accepted."""

    def begin(self) -> AbstractContextManager[sa.Connection]:
        """A write transaction of our own."""

    def locked(
        self, connection: sa.Connection, names: Collection[str] | None, by_worker: bool = False
    ) -> AbstractContextManager[Locks]:
        """Take a write's first locks, or with None the whole database, until its transaction ends.

        For its length, other writers can tell that this process is busy, and not paused.
        """

    def await_writers(self) -> bool:
        """Whether the writes that are open now have ended in time."""

    def instance(self, connection: sa.Connection) -> str:
        """Differs between a database and its copies."""

    def now(self, connection: sa.Connection) -> float: ...

    def insert(self, driver: Driver, table: str, rows: Sequence[Row]) -> None:
        """Add rows, in order, whose values are already as the database stores them."""

    def upsert(self, driver: Driver, table: str, rows: Sequence[Row], key: str, to: str) -> None:
        """As `insert`, but a row whose `key` is there is locked, and updated with SET `to`."""

    def publish(self, driver: Driver, events: Sequence[Row], signal: str) -> None:
        """Add events so that their ids commit in order, and have `signal` sent with the commit."""

    def close(self) -> None: ...


def dialect_for(url: str | sa.URL) -> Dialect:
    try:
        parsed = sa.make_url(url)
    except (sa.exc.ArgumentError, ValueError):
        raise ConfigError(
            "The database setting is not a URL. Write it as postgresql://user@host/name."
        ) from None
    # The rest of the password would be taken for the host, and so be looked up and shown.
    if parsed.password and "@" in f"{parsed.host}{parsed.database}{list(parsed.query)}":
        raise ConfigError("In the database's URL, write an @ in the password as %40.")
    match parsed.get_backend_name():
        case "sqlite" if parsed.database in (None, "", ":memory:"):
            raise ConfigError("SQLite in memory cannot be shared. Use a temporary folder instead.")
        case "sqlite":
            return SQLite(parsed)
        case "postgresql" | "postgres":
            return PostgreSQL(parsed)
        case other:
            raise ConfigError(f"The database must be PostgreSQL or SQLite, not {other!r}.")


def wal_is_safe(version: tuple[int, ...]) -> bool:
    """Earlier SQLite can lose committed writes when two connections checkpoint at once."""
    backported = (3, 50, 7) <= version < (3, 51) or (3, 44, 6) <= version < (3, 45)
    return version >= (3, 51, 3) or backported


def sqlite_driver() -> ModuleType:
    # pysqlite3 brings a current SQLite, but has no wheel for some platforms.
    return import_module("pysqlite3" if find_spec("pysqlite3") else "sqlite3")


class SQLite:
    def __init__(self, url: sa.URL) -> None:
        self._driver = sqlite_driver()
        self.read_options: dict[str, Any] = {"cueline_begin": "BEGIN"}
        self.engine = sa.create_engine(
            url,
            module=self._driver.dbapi2,
            max_overflow=-1,
            connect_args={
                "timeout": LOCK_WAIT_SECONDS,
                "isolation_level": None,
                "cached_statements": 512,
            },
        )
        # Threads queue here, since SQLite's own wait is a sleep that grows to 100 ms.
        self._turn = threading.Lock()
        # One connection does all the writing, so that its page cache stays valid.
        self._writer: sa.Connection | None = None
        sa.event.listen(self.engine, "connect", self._configure)
        sa.event.listen(self.engine, "begin", self._begin)

    @staticmethod
    def _configure(connection: Any, _record: Any) -> None:
        connection.execute("PRAGMA synchronous=FULL")
        connection.execute("PRAGMA fullfsync=ON")
        # Indexes of hashes are written all over, so a longer log copies each page back less often.
        connection.execute("PRAGMA wal_autocheckpoint=4000")

    @staticmethod
    def _begin(connection: sa.Connection) -> None:
        # Upgrading a read to a write ignores the busy timeout, so writes lock from the start.
        if begin := connection.get_execution_options().get("cueline_begin", "BEGIN IMMEDIATE"):
            Driver(connection).run(begin)

    def prepare(self) -> None:
        mode = "WAL" if wal_is_safe(self._driver.sqlite_version_info) else "DELETE"
        give_up = time.monotonic() + LOCK_WAIT_SECONDS
        with self.engine.connect().execution_options(cueline_begin=None) as connection:
            while True:
                try:
                    connection.exec_driver_sql(f"PRAGMA journal_mode={mode}")
                    return
                except sa.exc.OperationalError as error:
                    # Changing the mode beside a writer fails at once, without waiting.
                    if "locked" not in str(error.orig) or time.monotonic() > give_up:
                        raise
                    time.sleep(0.01)

    @contextmanager
    def begin(self) -> Iterator[sa.Connection]:
        if not self._turn.acquire(timeout=LOCK_WAIT_SECONDS):
            raise StoreUnavailable(LOCKED)
        try:
            self._writer = connection = self._writer or self.engine.connect()
            with connection.begin():
                yield connection
        except BaseException:
            # The pool rolls back whatever a failed commit has left.
            self._release_writer()
            raise
        finally:
            self._turn.release()

    @contextmanager
    def locked(
        self, connection: sa.Connection, names: Collection[str] | None, by_worker: bool = False
    ) -> Iterator[Locks]:
        if connection.engine.pool is not self.engine.pool:
            raise InvalidInput(
                "On SQLite, open your transaction with `workspace.sql.begin()`: two copies of "
                "SQLite in one process can corrupt the file."
            )
        yield Locks()

    def await_writers(self) -> bool:
        with self.begin():
            return True

    def instance(self, connection: sa.Connection) -> str:
        return f"{Path(self.engine.url.database or '').stat().st_ino:x}"

    def now(self, connection: sa.Connection) -> float:
        return time.time()

    def insert(self, driver: Driver, table: str, rows: Sequence[Row]) -> None:
        driver.run(_insert_values(table, *rows[0]), rows, many=True)

    def upsert(self, driver: Driver, table: str, rows: Sequence[Row], key: str, to: str) -> None:
        statement = f"{_insert_values(table, *rows[0])} ON CONFLICT ({key}) DO UPDATE SET {to}"
        driver.run(statement, rows, many=True)

    def publish(self, driver: Driver, events: Sequence[Row], signal: str) -> None:
        if events:
            self.insert(driver, "events", events)

    def close(self) -> None:
        # A write that is open on another thread keeps its connection.
        if self._turn.acquire(blocking=False):
            self._release_writer()
            self._turn.release()
        self.engine.dispose()

    def _release_writer(self) -> None:
        writer, self._writer = self._writer, None
        if writer:
            writer.close()


class PostgreSQL:
    _INSTANCE = """
        SELECT to_hex(system_identifier) || to_hex(oid::bigint)
        FROM pg_control_system(), pg_database WHERE datname = current_database()
    """
    # A trigger moves its rows to `events` during the commit. See migration 0007.
    _PUBLISH = "INSERT INTO cueline_outbox VALUES (%s::json, %s)"

    def __init__(self, url: sa.URL) -> None:
        self.read_options: dict[str, Any] = {"isolation_level": "REPEATABLE READ"}
        url = url.set(drivername="postgresql+psycopg")
        options = {name: CONNECTION[name] for name in CONNECTION if name not in url.query}
        self.engine = sa.create_engine(url, max_overflow=20, connect_args=options)
        sa.event.listen(self.engine, "connect", self._configure, insert=True)
        sa.event.listen(self.engine, "checkout", self._require_connected)
        # Waiting writers may hold all of the pool.
        self._unpooled = sa.create_engine(url, poolclass=sa.NullPool, connect_args=options)
        self._keepalive = Keepalive(self._end_paused_writers)

    @staticmethod
    def _require_connected(connection: Any, _record: Any, _proxy: Any) -> None:
        """An idle connection has something to read only if it was ended. A ping costs more."""
        poll = select.poll()
        if not connection.closed:
            poll.register(connection.fileno(), select.POLLIN)
        if connection.closed or poll.poll(0):
            raise sa.exc.DisconnectionError

    @staticmethod
    def _configure(connection: Any, _record: Any) -> None:
        encoding = connection.info.parameter_status("server_encoding")
        if encoding not in ("UTF8", "SQL_ASCII"):
            connection.close()
            raise ConfigError(f"The database's encoding is {encoding}. Create it with UTF8.")
        (pid,) = connection.execute("SELECT pg_backend_pid()").fetchone()
        if pid != connection.info.backend_pid:
            # A pool answers, and may give each transaction another server connection.
            connection.prepare_threshold = None
            connection.add_notify_handler(lambda _meant_for_a_listener: None)
        connection.execute(f"SET lock_timeout = '{LOCK_WAIT_SECONDS}s'; SET jit = off")
        connection.commit()

    def prepare(self) -> None:
        pass

    def begin(self) -> AbstractContextManager[sa.Connection]:
        return self.engine.begin()

    @contextmanager
    def locked(
        self, connection: sa.Connection, names: Collection[str] | None, by_worker: bool = False
    ) -> Iterator[Locks]:
        held = AdvisoryLocks(Driver(connection))
        watched = self._keepalive.start(connection.connection.driver_connection)
        try:
            if names is None:
                held.begin_alone()
            else:
                held.begin(names, by_worker=by_worker)
            yield held
        finally:
            self._keepalive.stop(watched)

    def await_writers(self) -> bool:
        with self.engine.begin() as connection:
            return locks.await_writers(Driver(connection))

    def instance(self, connection: sa.Connection) -> str:
        return str(connection.exec_driver_sql(self._INSTANCE).scalar_one())

    def now(self, connection: sa.Connection) -> float:
        return float(Driver(connection).rows(f"SELECT {NOW}")[0][0])

    def insert(self, driver: Driver, table: str, rows: Sequence[Row]) -> None:
        # One parameter for all the rows: the driver's work is per parameter.
        columns = _columns(*rows[0])
        source = f"json_populate_recordset(NULL::{table}, %s)"
        statement = f"INSERT INTO {table} ({columns}) SELECT {columns} FROM {source}"
        driver.run(statement, (orjson.dumps(rows).decode(),))

    def upsert(self, driver: Driver, table: str, rows: Sequence[Row], key: str, to: str) -> None:
        # Ids are given in the rows' order, and locks are taken in the key's, which all share.
        columns = _columns(*rows[0])
        source = f"json_populate_recordset(NULL::{table}, %s)"
        numbered = f"SELECT nextval('{table}_id_seq'), {columns} FROM {source}"
        statement = (
            f"INSERT INTO {table} (id, {columns}) SELECT * FROM ({numbered}) numbered "
            f"ORDER BY {key} ON CONFLICT ({key}) DO UPDATE SET {to}"
        )
        parameters = (orjson.dumps(rows).decode(),)
        if len(rows) == 1:
            driver.run(statement, parameters)
            return
        # A worker locks the runs that it settles before those that follow from them.
        driver.run("SAVEPOINT cueline_upsert")
        try:
            driver.run(statement, parameters)
        except sa.exc.OperationalError as error:
            if not locks.is_deadlock(error):
                raise
            driver.run("ROLLBACK TO cueline_upsert")
            driver.run(statement, parameters)
        driver.run("RELEASE cueline_upsert")

    def publish(self, driver: Driver, events: Sequence[Row], signal: str) -> None:
        driver.run(self._PUBLISH, (orjson.dumps(events).decode(), signal))

    def close(self) -> None:
        self.engine.dispose()

    def _end_paused_writers(self) -> None:
        with self._unpooled.begin() as connection:
            locks.end_paused_writers(Driver(connection))


@lru_cache(maxsize=256)
def _columns(*names: str) -> str:
    return ", ".join(f'"{name}"' for name in names)


@lru_cache(maxsize=256)
def _insert_values(table: str, *names: str) -> str:
    marks = ", ".join(f":{name}" for name in names)
    return f"INSERT INTO {table} ({_columns(*names)}) VALUES ({marks})"
