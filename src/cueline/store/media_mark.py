"""Ties a database to its media store, so that no process puts takes where the others cannot look.

The database holds a mark, and the store holds the mark of each database that uses it. A copy
of a database has the same mark, so if a copy could share the store, each also leaves its own.
"""

import logging
import secrets

import sqlalchemy as sa

from cueline.errors import ConfigError, StoreRefused, StoreUnavailable
from cueline.store.database import Database, Transaction
from cueline.store.facts import get_fact, set_fact
from cueline.store.files import TEXT_TYPE, Files
from cueline.store.schema import takes, workers

MARK = "media mark"
MOVED = "moved"

_MOVED_AWAY = (
    "This workspace's store has been moved. Start again with the `database` and `media` "
    "settings that `cueline move` gave."
)
_OTHER_MEDIA = (
    "This database's media has been moved, or another machine has opened it with a different "
    "`media`. Give every machine the same, and start again."
)
_HAS_MEDIA = sa.exists().where(~sa.cast(takes.c.details, sa.Text).contains(f'"{TEXT_TYPE}"'))
_HAS_WORKERS = sa.exists().where(workers.c.seen_at > sa.bindparam("since"))

log = logging.getLogger(__name__)


def pair(
    database: Database, files: Files, *, inseparable: bool = False, self_contained: bool = False
) -> str | None:
    """Returns the mark. `inseparable` is for a store that cannot be the wrong one."""
    with database.read() as transaction:
        mark = get_fact(transaction, MARK)
    if mark == MOVED:
        raise ConfigError(_MOVED_AWAY)
    try:
        if mark not in (marks := files.marks()):
            mark = _pair_anew(database, files, inseparable)
        own = _instance_mark(database, mark)
        if not (self_contained or database.read_only or own in marks):
            files.mark(own)
    except StoreRefused:
        raise
    except StoreUnavailable as error:
        log.warning("%s", error)
    return None if mark is None else str(mark)


def require_unmoved(found: str | None, mark: str | None) -> None:
    """A process that was running through a move must not write where nobody reads."""
    if mark is not None and found != mark:
        raise StoreUnavailable(_MOVED_AWAY if found == MOVED else _OTHER_MEDIA)


def is_sole_user(database: Database, files: Files, mark: str | None) -> bool:
    """Media that one database does not know may be another's."""
    return files.marks() - {_instance_mark(database, mark)} == {mark}


def leave(database: Database, files: Files, mark: str | None, *, for_good: bool) -> None:
    """`for_good` is False if the workspace stays with this media, in another database."""
    if (own := _instance_mark(database, mark)) in (marks := files.marks()):
        files.unmark(own)
    if for_good and not any(each.startswith(f"{mark}-") for each in marks - {own}):
        files.unmark(str(mark))


def require_sole_user(database: Database, files: Files, mark: str | None) -> None:
    if others := sorted(files.marks() - {mark, _instance_mark(database, mark)}):
        raise ConfigError(
            f"Another database, or a copy of this workspace, has used the media at "
            f"{files.location}, so none is removed. If that is gone for good, delete "
            f"used-by/{others[0]} there."
        )


def _instance_mark(database: Database, mark: str | None) -> str:
    return f"{mark}-{database.instance}"


def _pair_anew(database: Database, files: Files, inseparable: bool) -> str:
    with database.write() as transaction:
        mark = get_fact(transaction, MARK)
        if mark is None or not (inseparable or mark in files.marks() or _in_use(transaction)):
            set_fact(transaction, MARK, mark := secrets.token_hex(8))
        elif not inseparable and mark not in files.marks():
            raise ConfigError(
                f"This database keeps its media somewhere else, not at {files.location}. Give "
                "every machine the same `media`, or change it with `cueline move`. If the media "
                f"really is there, create the empty file used-by/{mark} in it."
            )
        files.mark(mark)
    return str(mark)


def _in_use(transaction: Transaction) -> bool:
    either = sa.select(sa.or_(_HAS_MEDIA, _HAS_WORKERS))
    return bool(transaction.execute(either, since=transaction.now - 60).scalar())
