"""Scans the music and measures tracks' loudness in the background, before they are needed."""

import logging
import threading
import time
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from pathlib import Path

from cueline.apps.station.kind import TRACK
from cueline.apps.station.lease import Lease, rescans_asked
from cueline.apps.station.library.catalog import Catalog, SongFile
from cueline.apps.station.library.scanner import Scan
from cueline.apps.station.library.sounds import Unplayable, is_unchanged, measure_song
from cueline.apps.station.song import one_line
from cueline.errors import CuelineError

RESCAN_SECONDS = 600.0
_RESCAN_IN_TROUBLE_SECONDS = 5.0
_MEASURED_AHEAD = 30
_WATCHED_AHEAD = 3
_NOTES_KEPT = 200

log = logging.getLogger(__name__)


class Librarian:
    """It looks for work whenever `nudge` is set, and writes its state to the lease's report."""

    def __init__(self, lease: Lease, source: Path, stop: threading.Event) -> None:
        self.nudge = threading.Event()
        self._store, self._station, self._report = lease.store, lease.station, lease.report
        self._source = source
        self._stop = stop
        self._scan: Iterator[None] | None = None
        self._scan_at = float("-inf")
        self._rescans = 0
        self._told: set[str] = set()
        self._report.scanning = True

    def run(self) -> None:
        while not self._stop.is_set():
            self.nudge.clear()
            if not self.step():
                self.nudge.wait(_RESCAN_IN_TROUBLE_SECONDS)

    def step(self) -> bool:
        """Do a little. Returns whether there is more."""
        try:
            return self._scan_a_little() | self._prepare_one()
        except CuelineError as error:
            self._report.library_trouble = str(error).partition("\n")[0]
            self._end_scan(_RESCAN_IN_TROUBLE_SECONDS)
            return False

    def _scan_a_little(self) -> bool:
        if self._scan is None:
            with self._store.read() as view:
                rescans = rescans_asked(view.transaction, self._station)
            if rescans == self._rescans and time.monotonic() < self._scan_at:
                return False
            self._rescans, self._scan = rescans, self._scanning()
        if next(self._scan, True):
            self._end_scan(RESCAN_SECONDS)
        return self._scan is not None

    def _scanning(self) -> Iterator[None]:
        with self._store.read() as view:
            shuffle = view.document(self._station, deleted=True).root["shuffle"]
        scan, report = Scan(self._store, self._station, self._source, shuffle=shuffle), self._report
        for _ in scan.steps():
            report.scanning, report.files, report.library_trouble = True, scan.found, None
            yield
        notes = scan.left_out.notes
        report.files, report.library_trouble = scan.found, None
        report.notes, report.more_notes = notes[:_NOTES_KEPT], len(notes[_NOTES_KEPT:])
        report.companions = dict(scan.left_out.companions)
        with self._store.read() as view:
            changes = {"added": scan.added, "changed": scan.read - scan.added}
            report.last_scan = {"at": view.now, **changes, "removed": scan.removed}
            problems = Catalog(view.transaction, self._station).problems()
        self._tell([*notes, *(file.note for file in problems)])

    def _tell(self, notes: Iterable[str]) -> None:
        """Each is reported once, however many scans find it."""
        for note in notes:
            if note not in self._told:
                self._told.add(note)
                log.warning("Left out %s", one_line(note))

    def _end_scan(self, rest_seconds: float) -> None:
        self._scan, self._scan_at = None, time.monotonic() + rest_seconds
        self._report.scanning = False

    def _prepare_one(self) -> bool:
        for index, file in enumerate(self._upcoming()):
            try:
                if index < _WATCHED_AHEAD or not file.loudness:
                    is_unchanged(file)
                if not file.loudness:
                    self._measure(file)
                    return True
            except Unplayable as error:
                self._blame(file, str(error))
                return True
        return False

    def _upcoming(self) -> list[SongFile]:
        with self._store.read() as view:
            items = view.document(self._station, deleted=True).children()[:_MEASURED_AHEAD]
            ids = [item["song"] for item in items if item.kind == TRACK.name]
            files = Catalog(view.transaction, self._station).files(ids)
        return [file for each in ids if (file := files.get(each)) and not file.problem]

    def _measure(self, file: SongFile) -> None:
        loudness = measure_song(file, go_on=lambda: not self._stop.is_set())
        if not self._stop.is_set():
            seconds = loudness.audible_until - loudness.audible_from
            with self._store.write(lock=[self._station]) as write:
                Catalog(write.transaction, self._station).measured(file, asdict(loudness), seconds)

    def _blame(self, file: SongFile, problem: str) -> None:
        if not self._stop.is_set():
            lasting = file.is_as_scanned()
            with self._store.write(lock=[self._station]) as write:
                Catalog(write.transaction, self._station).blame(file, problem, lasting=lasting)
                write.events.record("library", self._station)
            self._tell([replace(file, problem=problem).note])
