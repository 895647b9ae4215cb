"""Logs what became of each item, and prunes the item itself after a day."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, fields

import sqlalchemy as sa

from cueline.apps.station.kind import BREAK, SHELF, TRACK, TRAY, AirOutcome
from cueline.apps.station.order.lineup import LineupEntry
from cueline.apps.station.song import Song, one_line
from cueline.apps.station.tables import cooldowns, log
from cueline.core import gc
from cueline.core.documents.clocks import stamp
from cueline.core.documents.editor import Editor
from cueline.core.documents.ids import ROOT
from cueline.core.documents.items import DELETED, Item
from cueline.core.history.retention import prune_before
from cueline.core.store import Store
from cueline.store.database import Transaction

SHELF_SECONDS = 86400.0
_PAGE = 5000


@dataclass(frozen=True, slots=True)
class Ending:
    """`seconds` is how much of it was heard."""

    entry: LineupEntry
    outcome: AirOutcome
    at: float
    reason: str = ""
    seconds: float = 0


@dataclass(frozen=True, slots=True)
class Logged:
    item: str
    at: float
    type: str
    outcome: str
    seconds: float
    title: str
    artist: str
    album: str
    words: str
    reason: str


_LINES = sa.select(*(log.c[each.name] for each in fields(Logged))).where(
    log.c.station == sa.bindparam("of")
)
_LATEST = _LINES.order_by(log.c.at.desc(), log.c.id.desc()).limit(sa.bindparam("most"))
_LATEST_HEARD = _LATEST.where(log.c.type == TRACK.name, log.c.seconds > 0)


def provide_holders(editor: Editor) -> None:
    for holder in (TRAY, SHELF):
        if (found := editor.document.lookup(holder)) is None:
            editor.add(holder, id=holder)
        elif not found.alive:
            editor.restore(found)


def retire(editor: Editor, ending: Ending) -> None:
    """Log an item and take it out of the order, cancelling any renders that it still has."""
    entry, transaction = ending.entry, editor.write.transaction
    song = entry.song or Song("", "")
    texts = map(one_line, (song.title, song.artist, song.album, entry.words, ending.reason))
    heard = round(ending.seconds, 1)
    line = Logged(entry.id, ending.at, entry.type, ending.outcome.value, heard, *texts)
    transaction.execute(log.insert(), station=editor.document.name, **asdict(line))
    if (item := editor.document.lookup(entry.id)) and item.alive:
        fate = {"outcome": ending.outcome, "reason": ending.reason or None, "at": ending.at}
        editor.change(item, {**fate, "skip": None})
        editor.move(item, parent=SHELF)
        if item.kind == BREAK.name and item["key"] and item["cooldown"] and ending.seconds:
            _cool(transaction, editor.document.name, item["key"], ending.at + item["cooldown"])


def cooling_until(transaction: Transaction, station: str, key: str) -> float:
    until = sa.select(cooldowns.c.until).where(_cooldown(station, key))
    return transaction.execute(until).scalar() or 0.0


def latest(transaction: Transaction, station: str, most: int) -> list[Logged]:
    """Newest first."""
    return [Logged(*row) for row in transaction.execute(_LATEST, of=station, most=most)]


def last_heard(transaction: Transaction, station: str, most: int) -> list[Song]:
    """Oldest first."""
    rows = transaction.execute(_LATEST_HEARD, of=station, most=most).all()
    return [Song("", row.title, row.artist) for row in reversed(rows)]


def whole_log(transaction: Transaction, station: str) -> Iterator[Logged]:
    ordered = _LINES.order_by(log.c.at, log.c.id).execution_options(yield_per=_PAGE)
    return (Logged(*row) for row in transaction.execute(ordered, of=station))


def prune(store: Store, station: str, grace_seconds: float = gc.GRACE_SECONDS) -> None:
    """Prune items that aired or were deleted over a day ago, with its renders, takes and media."""
    with store.write(lock=[station]) as write:
        lapsed = cooldowns.delete().where(cooldowns.c.until < write.now)
        write.transaction.execute(lapsed)
        items = write.document(station).everything()
        old = [each.id for each in items if _left_at(each) < write.now - SHELF_SECONDS]
        # Those entries could no longer be undone, since their items are going.
        prune_before(write, station, write.now - SHELF_SECONDS)
        media = gc.purge(write, station, old)
    gc.discard_unused(store, media, grace_seconds)


def _left_at(item: Item) -> float:
    if item.id in (ROOT, TRAY, SHELF) or not (item.parent_id == SHELF or DELETED in item.values):
        return float("inf")
    deleted_at = stamp(item.clocks.get(DELETED, {}))[0] / 1000
    return max(float(item.values.get("at", 0)), deleted_at)


def _cool(transaction: Transaction, station: str, key: str, until: float) -> None:
    transaction.execute(cooldowns.delete().where(_cooldown(station, key)))
    transaction.execute(cooldowns.insert(), station=station, key=one_line(key), until=until)


def _cooldown(station: str, key: str) -> sa.ColumnElement[bool]:
    return sa.and_(cooldowns.c.station == station, cooldowns.c.key == one_line(key))
