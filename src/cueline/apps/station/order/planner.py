"""Keeps an hour of tracks planned, with automatic breaks among them."""

from collections.abc import Collection, Iterator, Sequence
from random import Random

from cueline.apps.station.break_placement import Rule, before_track, clock_marks
from cueline.apps.station.break_words import Facts
from cueline.apps.station.kind import BREAK, TRACK, AirOutcome, zone_of
from cueline.apps.station.library.catalog import Catalog
from cueline.apps.station.memory import Memory
from cueline.apps.station.order.history import Ending, last_heard, retire
from cueline.apps.station.order.lineup import LineupEntry, boundaries, overlap, song_of
from cueline.apps.station.order.requests import add_song
from cueline.apps.station.order.rotation import SONG_GAP, rotate
from cueline.apps.station.song import Song
from cueline.core.documents.editor import Editor
from cueline.core.documents.items import PLACE, Item
from cueline.core.renders.recipes import digest

HORIZON_SECONDS = 3600.0
MOST_TRACKS = 1000
# A break by the clock is planted this long ahead, and airs no later than this after its time.
CLOCK_SECONDS = 900.0

_FEWEST_TRACKS = 2
_CANDIDATES = 200
# The planted breaks are made afresh when one of these changes.
_SHAPING = ("breaks", "templates", "title", "timezone", "persona")


class OrderPlanner:
    """For one write. The items in `cued` are with the mixer, and are left alone."""

    def __init__(
        self, editor: Editor, memory: Memory, cued: Collection[str], random: Random
    ) -> None:
        self._editor = editor
        self._memory = memory
        self._cued = cued
        self._random = random
        self._root = editor.document.root
        self._rules = [Rule(**rule) for rule in self._root["breaks"]]
        self._catalog = Catalog(editor.write.transaction, editor.document.name)

    def upcoming(self) -> list[Item]:
        return [item for item in self._root.children() if item.id not in self._cued]

    def follow_settings(self) -> None:
        if self._root["shuffle"] != self._memory.shuffled:
            self._start_over()
        shape = digest([self._root[name] for name in _SHAPING])
        if shape == self._memory.shape:
            return
        self._memory.shape, self._memory.tally = shape, {}
        for item in self.upcoming():
            if item.kind == TRACK.name:
                self._plant_before(item)
            elif not (item.clocks or item["urgency"]):
                self._editor.delete(item)

    def top_up(self, *, scanning: bool) -> None:
        crossfade = self._root["crossfade_seconds"]
        planned = [song_of(item) for item in self.upcoming() if item.kind == TRACK.name]
        seconds = sum(song.seconds - overlap(song.seconds, crossfade) for song in planned)

        def is_enough(horizon: float = HORIZON_SECONDS) -> bool:
            long_enough = seconds >= horizon and len(planned) >= _FEWEST_TRACKS
            return long_enough or len(planned) >= MOST_TRACKS

        def plan(song: Song) -> None:
            nonlocal seconds
            self._plant_before(self._editor.item(add_song(self._editor, song).id))
            planned.append(song)
            seconds += song.seconds - overlap(song.seconds, crossfade)

        if is_enough():
            return
        if not self._root["shuffle"]:
            for song, position in self._in_order(scanning=scanning):
                if is_enough():
                    break
                plan(song)
                self._memory.last_in_order = (song.id, position)
            return
        name, transaction = self._editor.document.name, self._editor.write.transaction
        playing = [each for each in self._root.children() if each.id in self._cued]
        heard = last_heard(transaction, name, SONG_GAP)
        heard += [song_of(item) for item in playing if item.kind == TRACK.name]
        while candidates := self._catalog.next_up(_CANDIDATES):
            # An hour of the few songs that a scan has reached would be an hour of repeats.
            horizon = 0 if scanning and len(candidates) < _CANDIDATES else HORIZON_SECONDS
            before = len(planned)
            for song in rotate(candidates, heard + planned):
                if is_enough(horizon):
                    break
                plan(song)
            self._catalog.take_turns([song.id for song in planned[before:]], self._random)
            if is_enough(horizon):
                return

    def plant_by_clock(self, schedule: Sequence[tuple[LineupEntry, Facts]]) -> bool:
        """Keep each at the first boundary after its time. Returns whether the order changed."""
        editor, now = self._editor, self._editor.write.now
        gaps = list(boundaries(schedule))
        marks = {
            item.id: (item["mark"], item["type"])
            for item in self.upcoming()
            if item.values.get("mark") and PLACE not in item.clocks
        }
        for mark, kind in clock_marks(self._rules, now, now + CLOCK_SECONDS, zone_of(self._root)):
            # The id remembers that a person has removed it.
            if not editor.document.lookup(item_id := f"{kind}-{mark:.0f}-{self._memory.shape[:6]}"):
                marks[item_id] = (mark, kind)
        return any(self._put_at_mark(item_id, *due, gaps) for item_id, due in marks.items())

    def _start_over(self) -> None:
        """Take out what the station has planned. What a person has added or touched stays."""
        memory = self._memory
        memory.shuffled, memory.last_in_order, memory.tally = self._root["shuffle"], None, {}
        for item in self.upcoming():
            if not (item.clocks or item.values.get("urgency") or item.values.get("mark")):
                self._editor.delete(item)

    def _in_order(self, *, scanning: bool) -> Iterator[tuple[Song, int]]:
        """The songs after the last one planned, round and round, each with its position."""
        last, position = self._memory.last_in_order or ("", -1)
        if file := self._catalog.files([last]).get(last):
            # The playlist may have been edited since.
            position = position if file.position is None else file.position
        elif last:
            position -= 1
        has_any = True
        while True:
            files = self._catalog.after(position, _CANDIDATES)
            for file in files:
                # What comes between may not have been read yet.
                if file.position is None or (scanning and file.position != position + 1):
                    return
                position = file.position
                if not file.problem:
                    has_any = True
                    yield file.song, position
            if not files:
                if scanning or not has_any:
                    return
                position, has_any = -1, False

    def _put_at_mark(
        self, item_id: str, mark: float, kind: str, gaps: Sequence[tuple[float, list[LineupEntry]]]
    ) -> bool:
        editor = self._editor
        opens_at, gap = next((each for each in gaps if each[0] >= mark), (0, []))
        planted = next((e for _, entries in gaps for e in entries if e.id == item_id), None)
        if planted and opens_at > mark + CLOCK_SECONDS:
            late = "no boundary came near its time"
            retire(editor, Ending(planted, AirOutcome.SKIPPED, editor.write.now, late))
        elif not gap or opens_at > mark + CLOCK_SECONDS or any(e.type == kind for e in gap):
            return False
        elif editor.document.lookup(item_id):
            editor.move(item_id, before=gap[0].id)
        else:
            fields = {"type": kind, "mark": mark, "at": editor.write.now}
            editor.add(BREAK.name, fields, before=gap[0].id, id=item_id)
        return True

    def _plant_before(self, track: Item) -> None:
        kind, self._memory.tally = before_track(self._rules, self._memory.tally, track["seconds"])
        if kind:
            self._editor.add(BREAK.name, {"type": kind, "at": self._editor.write.now}, before=track)
