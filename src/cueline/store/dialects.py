"""The little that differs between SQLite and PostgreSQL."""

import time
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any, Protocol

import orjson
import sqlalchemy as sa

from cueline.errors import ConfigError, InvalidInput
from cueline.store.keepalive import Keepalive

LOCK_WAIT_SECONDS = 30
# Below the lease, so that a paused process loses the write lock before others lose their claims.
IDLE_TRANSACTION_SECONDS = 5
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

    def lock(self, connection: sa.Connection) -> float:
        """Become the only writer until the transaction ends, and return the time."""

    def kept_alive(self, connection: sa.Connection) -> AbstractContextManager[None]:
        """For its length, other writers can tell that this process is busy, and not paused."""

    def instance(self, connection: sa.Connection) -> str:
        """Differs between a database and its copies."""

    def now(self, connection: sa.Connection) -> float: ...

    def insert(self, connection: sa.Connection, table: str, rows: Sequence[Row]) -> None:
        """Add rows, in order, whose values are already as the database stores them."""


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
            connect_args={"timeout": LOCK_WAIT_SECONDS, "isolation_level": None},
        )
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
            connection.exec_driver_sql(begin)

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

    def lock(self, connection: sa.Connection) -> float:
        if connection.engine.pool is not self.engine.pool:
            raise InvalidInput(
                "On SQLite, open your transaction with `workspace.sql.begin()`: two copies of "
                "SQLite in one process can corrupt the file."
            )
        return time.time()

    def kept_alive(self, connection: sa.Connection) -> AbstractContextManager[None]:
        return nullcontext()

    def instance(self, connection: sa.Connection) -> str:
        return f"{Path(self.engine.url.database or '').stat().st_ino:x}"

    def now(self, connection: sa.Connection) -> float:
        return time.time()

    def insert(self, connection: sa.Connection, table: str, rows: Sequence[Row]) -> None:
        marks = ", ".join(f":{name}" for name in rows[0])
        statement = f"INSERT INTO {table} ({_columns(rows[0])}) VALUES ({marks})"
        connection.exec_driver_sql(statement, rows)


class PostgreSQL:
    _NOW = "extract(epoch FROM clock_timestamp())::float8"
    _TRY_LOCK = (
        f"SELECT pg_try_advisory_xact_lock(hashtext('cueline')), {_NOW}, "
        "current_setting('transaction_isolation')"
    )
    _INSTANCE = """
        SELECT to_hex(system_identifier) || to_hex(oid::bigint)
        FROM pg_control_system(), pg_database WHERE datname = current_database()
    """
    # Whoever waits for the lock ends a holder that has gone silent. The server's own timeout would
    # miss one that was paused within a statement, and end one that is in nobody's way.
    _AWAIT_LOCK = f"""
        DO $$ DECLARE usual text := current_setting('lock_timeout'); BEGIN
            FOR waited IN 1..{LOCK_WAIT_SECONDS} LOOP BEGIN
                SET LOCAL lock_timeout = '1s';
                PERFORM pg_advisory_xact_lock(hashtext('cueline'));
                PERFORM set_config('lock_timeout', usual, true);
                RETURN;
            EXCEPTION WHEN lock_not_available THEN
                PERFORM pg_stat_clear_snapshot();
                PERFORM pg_terminate_backend(pid) FROM pg_locks JOIN pg_stat_activity USING (pid)
                WHERE locktype = 'advisory' AND objid = hashtext('cueline')::oid AND granted
                    AND datname = current_database() AND usename = current_user
                    AND wait_event_type = 'Client'
                    AND clock_timestamp() - state_change > '{IDLE_TRANSACTION_SECONDS}s';
            END; END LOOP;
            RAISE lock_not_available USING MESSAGE = 'lock timeout';
        END $$
    """

    def __init__(self, url: sa.URL) -> None:
        self.read_options: dict[str, Any] = {"isolation_level": "REPEATABLE READ"}
        self.engine = sa.create_engine(
            url.set(drivername="postgresql+psycopg"),
            max_overflow=20,
            pool_pre_ping=True,
            connect_args={name: CONNECTION[name] for name in CONNECTION if name not in url.query},
        )
        sa.event.listen(self.engine, "connect", self._configure, insert=True)
        self._keepalive = Keepalive()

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

    def lock(self, connection: sa.Connection) -> float:
        locked, now, isolation = connection.exec_driver_sql(self._TRY_LOCK).one()
        if isolation != "read committed":
            raise InvalidInput(
                f"Cueline cannot write in a {isolation} transaction, which would miss what the "
                "writer before it committed. Use READ COMMITTED."
            )
        if locked:
            return float(now)
        connection.exec_driver_sql(self._AWAIT_LOCK)
        return self.now(connection)

    def kept_alive(self, connection: sa.Connection) -> AbstractContextManager[None]:
        return self._keepalive.during(connection.connection.driver_connection)

    def instance(self, connection: sa.Connection) -> str:
        return str(connection.exec_driver_sql(self._INSTANCE).scalar_one())

    def now(self, connection: sa.Connection) -> float:
        return float(connection.exec_driver_sql(f"SELECT {self._NOW}").scalar_one())

    def insert(self, connection: sa.Connection, table: str, rows: Sequence[Row]) -> None:
        # One parameter for all the rows: the driver's work is per parameter.
        columns = _columns(rows[0])
        source = f"json_populate_recordset(NULL::{table}, %s)"
        statement = f"INSERT INTO {table} ({columns}) SELECT {columns} FROM {source}"
        connection.exec_driver_sql(statement, (orjson.dumps(rows).decode(),))


def _columns(row: Row) -> str:
    return ", ".join(f'"{name}"' for name in row)
