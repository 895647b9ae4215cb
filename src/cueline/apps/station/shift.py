"""The threads that play a station, for as long as this process holds its lease."""

import logging
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import sqlalchemy as sa

from cueline.apps.station.air.broadcast import Broadcast
from cueline.apps.station.air.playout import play_out
from cueline.apps.station.director import Director
from cueline.apps.station.kind import station_title
from cueline.apps.station.lease import RENEW_SECONDS, Lease
from cueline.apps.station.library.catalog import Catalog
from cueline.apps.station.library.librarian import Librarian
from cueline.apps.station.library.playlists import readable
from cueline.apps.station.library.sounds import Sounds
from cueline.apps.station.order.history import prune
from cueline.apps.station.settings import Settings
from cueline.core.events import event_bounds
from cueline.errors import CuelineError, StoreUnavailable
from cueline.store.schema import events

_TICK_SECONDS = 0.05
_PRUNE_SECONDS = 3600.0
_FAREWELL_SECONDS = 2.0
_NEWS = (
    sa.select(events.c.id)
    .where(events.c.id > sa.bindparam("after"), events.c.document == sa.bindparam("name"))
    .limit(1)
)

log = logging.getLogger(__name__)


class Shift:
    def __init__(self, lease: Lease, source: Path, settings: Settings) -> None:
        self.broadcast = Broadcast()
        self._lease, self._store = lease, lease.store
        self._settings = settings
        self._over = threading.Event()
        self._committed = threading.Event()
        self._director = Director(lease, Sounds(self._store.files))
        self._librarian = Librarian(lease, source, self._over)
        self._is_primed = False
        self._last_event = 0
        self._prune_at = float("-inf")
        lease.report.host = socket.gethostname()
        with lease.write() as write:
            self._director.title = station_title(write.document(lease.station).root)
            if lease.memory.source != (location := readable(str(source))):
                lease.memory.source, lease.memory.last_in_order = location, None
                catalog = Catalog(write.transaction, lease.station)
                catalog.forget(catalog.as_scanned())
        self._relay = None
        if mount := settings.mount():
            # httpx is slow to import, and most stations feed no Icecast.
            from cueline.apps.station.air.icecast import Relay

            self._relay = Relay(mount, self.broadcast, self.title, settings.bitrate, self._over)

    @property
    def title(self) -> str:
        return self._director.title

    def run(self, stop: threading.Event) -> None:
        jobs: list[Callable[[], None]] = [self._play, self._librarian.run]
        jobs += [self._relay.feed, self._relay.watch] if self._relay else []
        threads = [self._start(job) for job in jobs]
        try:
            with self._store.signals.listening(self._hear):
                self._direct(stop)
        finally:
            self._over.set()
            self._librarian.nudge.set()
            self.broadcast.close()
            for thread in threads:
                thread.join(_FAREWELL_SECONDS)
            with suppress(CuelineError):
                self._director.stop()

    def _direct(self, stop: threading.Event) -> None:
        stepped_at, was_empty = float("-inf"), True
        while not (stop.wait(_TICK_SECONDS) or self._over.is_set()) and self._lease.is_held:
            listeners = self._listeners()
            try:
                if (
                    self._has_news()
                    or self._director.is_due
                    or was_empty != (listeners == 0)
                    or time.monotonic() >= stepped_at + RENEW_SECONDS
                    or not (self._is_primed or self._lease.report.scanning)
                ):
                    self._step(listeners)
                    stepped_at, was_empty = time.monotonic(), listeners == 0
            except StoreUnavailable as error:
                log.warning("%s The station plays on for as long as its lease lasts.", error)
                stop.wait(1)

    def _step(self, listeners: int | None) -> None:
        report, has_scanned = self._lease.report, not self._lease.report.scanning
        report.relay = str(self._relay) if self._relay else None
        self._director.step(listeners)
        if self._relay:
            self._relay.name = self.title
        self._is_primed |= has_scanned or bool(self._director.timeline.clips)
        self._librarian.nudge.set()
        if time.monotonic() >= self._prune_at:
            self._prune_at = time.monotonic() + _PRUNE_SECONDS
            self._start(self._prune, vital=False)

    def _prune(self) -> None:
        with suppress(CuelineError):
            prune(self._store, self._lease.station)

    def _listeners(self) -> int | None:
        here, relayed = self.broadcast.listeners, self._relay.listeners if self._relay else 0
        return here + relayed if relayed is not None else here or None

    def _hear(self, signal: dict[str, object]) -> None:
        if signal.get("type") == "commit":
            self._committed.set()

    def _has_news(self) -> bool:
        """Most commits in a busy workspace are about other documents."""
        if not self._committed.is_set():
            return False
        self._committed.clear()
        with self._store.read() as view:
            after, self._last_event = self._last_event, event_bounds(view.transaction)[1]
            news = view.transaction.execute(_NEWS, after=after, name=self._lease.station)
            return news.first() is not None

    def _play(self) -> None:
        def is_wanted() -> bool:
            heard = self._director.on_air or self.broadcast.listeners > 0
            return heard and self._is_primed and self._lease.is_held

        play_out(self._director.timeline, self.broadcast, self._settings.bitrate, is_wanted)

    def _start(self, job: Callable[[], None], *, vital: bool = True) -> threading.Thread:
        def run() -> None:
            try:
                job()
            finally:
                # A shift that has lost a thread ends, so that the next one starts whole.
                if vital:
                    self._over.set()

        thread = threading.Thread(target=run, name=f"cueline-station-{job.__name__}", daemon=True)
        thread.start()
        return thread
