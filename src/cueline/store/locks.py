"""What a write holds until it ends. A lock's name is usually a document's.

SQLite has one writer, which so holds every name. On PostgreSQL each name is an advisory lock, and
every write also shares a lock on the whole database, which a migration or a move takes alone.
"""

import hashlib
import time
from collections.abc import Collection, Iterable
from functools import lru_cache

import sqlalchemy as sa

from cueline.errors import InvalidInput, StoreUnavailable
from cueline.store.statements import Driver

LOCK_WAIT_SECONDS = 30
# Long enough for an ordinary edit to end.
BRIEF_WAIT_SECONDS = 0.05
# Below the lease, so that a paused process loses its locks before others lose their claims.
IDLE_TRANSACTION_SECONDS = 5
LOCKED = "Another writer holds the database's lock. It may be paused; resume it or end it."

# Every worker's transaction shares this one. No document has a slash in its name.
_WORKERS = "/workers"
NOW = "extract(epoch FROM clock_timestamp())::float8"
_LOCK_DATABASE = f"SELECT pg_advisory_xact_lock(hashtext('cueline')), {NOW}"
_LOCK = f"""
    SELECT cueline_lock(hashtext('cueline'), true, {LOCK_WAIT_SECONDS * 1000}),
        ARRAY(SELECT cueline_lock(key, false, %s) FROM unnest(%s::bigint[]) key),
        {NOW}, current_setting('transaction_isolation')
"""
_WRITERS = """
    SELECT pid, virtualtransaction FROM pg_locks
    WHERE locktype = 'advisory' AND objid = hashtext('cueline')::oid
        AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
"""
# The server's own timeout would miss a writer that was paused within a statement, and end one
# that is in nobody's way.
_END_PAUSED = f"""
    WITH writers AS ({_WRITERS})
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity JOIN writers USING (pid)
    WHERE usename = current_user AND wait_event_type = 'Client'
        AND clock_timestamp() - state_change > '{IDLE_TRANSACTION_SECONDS}s'
        AND (%s OR pid IN (SELECT unnest(pg_blocking_pids(pid)) FROM writers) OR pid IN (
            SELECT pid FROM pg_locks
            WHERE locktype = 'advisory' AND classid::bigint << 32 | objid::bigint = %s
        ))
"""


class Locks:
    """Those of a transaction that nobody can interfere with: a read, or a write on SQLite."""

    # Whether other writes may commit while this one is open.
    concurrent = False

    def __init__(self) -> None:
        self.held: set[str] = set()
        # Names that `try_take` does not wait for, and those that it has failed to take.
        self.busy: set[str] = set()
        self.refused: set[str] = set()
        # The database's time when the last one was granted, if that is known.
        self.taken_at: float | None = None

    def take(self, names: Iterable[str]) -> None:
        self.held.update(names)

    def try_take(self, names: Collection[str]) -> set[str]:
        """Take those that are free, or are so in a moment. Returns the rest."""
        self.held.update(names)
        return set()

    def end_paused_workers(self) -> None:
        """A paused worker's transaction would keep the runs that it was claiming from the rest."""


class AdvisoryLocks(Locks):
    concurrent = True

    def __init__(self, driver: Driver) -> None:
        super().__init__()
        self._driver = driver

    def begin_alone(self) -> None:
        ((_, self.taken_at),) = self._driver.rows(_LOCK_DATABASE)

    def begin(self, names: Collection[str], *, by_worker: bool) -> None:
        """A worker goes on without the names that it cannot have."""
        if by_worker:
            self._lock(names, BRIEF_WAIT_SECONDS, _LOCK_AS_WORKER)
        elif self._lock(names, LOCK_WAIT_SECONDS):
            raise StoreUnavailable(LOCKED)

    def take(self, names: Iterable[str]) -> None:
        if (wanted := set(names) - self.held) and self._lock(wanted, LOCK_WAIT_SECONDS):
            raise StoreUnavailable(LOCKED)

    def try_take(self, names: Collection[str]) -> set[str]:
        wanted, busy = set(names) - self.held, self.busy | self.refused
        for some, seconds in ((wanted & busy, 0), (wanted - busy, BRIEF_WAIT_SECONDS)):
            if some:
                self._lock(some, seconds)
        return wanted - self.held

    def end_paused_workers(self) -> None:
        end_paused_writers(self._driver)

    def _lock(self, names: Collection[str], seconds: float, statement: str = _LOCK) -> set[str]:
        # In one order, so that two writes which want the same names cannot deadlock.
        ordered = sorted(names)
        keys = f"{{{','.join(map(_key, ordered))}}}"
        ((shared, granted, self.taken_at, isolation, *_),) = self._driver.rows(
            statement, (int(seconds * 1000), keys)
        )
        if isolation != "read committed":
            raise InvalidInput(
                f"Cueline cannot write in a {isolation} transaction, which would miss what the "
                "writer before it committed. Use READ COMMITTED."
            )
        if not shared:
            raise StoreUnavailable(LOCKED)
        refused = {name for name, got in zip(ordered, granted, strict=True) if not got}
        self.held.update(set(ordered) - refused)
        self.refused = (self.refused | refused) - self.held
        return refused


def is_deadlock(error: sa.exc.DBAPIError) -> bool:
    return getattr(error.orig, "sqlstate", None) == "40P01"


def end_paused_writers(driver: Driver, *, every: bool = False) -> None:
    """End the silent transactions that are a worker's, or that another writer waits for."""
    driver.run(_END_PAUSED, (every, int(_key(_WORKERS))))


def await_writers(driver: Driver) -> bool:
    """Whether the writes that are open now have ended in time. Later ones are not held up."""
    give_up = time.monotonic() + LOCK_WAIT_SECONDS
    open_writes = set(driver.rows(_WRITERS))
    while open_writes and time.monotonic() < give_up:
        time.sleep(BRIEF_WAIT_SECONDS)
        driver.run("SELECT pg_stat_clear_snapshot()")
        end_paused_writers(driver, every=True)
        open_writes &= set(driver.rows(_WRITERS))
    return not open_writes


@lru_cache(maxsize=1024)
def _key(name: str) -> str:
    digest = hashlib.sha256(name.encode(errors="surrogatepass")).digest()
    return str(int.from_bytes(digest[:8]) >> 1)


_LOCK_AS_WORKER = f"{_LOCK}, pg_advisory_xact_lock_shared({_key(_WORKERS)})"
