"""Opens the next entries for the timeline, after checking their files and their words again."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from cueline.apps.station.air.timeline import AirTimeline, Clip, Role
from cueline.apps.station.break_words import Facts
from cueline.apps.station.kind import AirOutcome
from cueline.apps.station.library.catalog import SongFile
from cueline.apps.station.library.sounds import DecodedSound, Sounds, Unplayable
from cueline.apps.station.order.history import Ending
from cueline.apps.station.order.lineup import LineupEntry, why_unfit
from cueline.apps.station.song import Song
from cueline.errors import StoreUnavailable

NOT_IN_LIBRARY = "it is no longer in the library"


@dataclass(frozen=True, slots=True)
class RefusedEntry:
    """`file` is given if it was to blame. That is `lasting` unless it has changed or gone."""

    entry: LineupEntry
    reason: str
    file: SongFile | None = None
    lasting: bool = False

    def ending(self, now: float) -> Ending:
        outcome = AirOutcome.FAILED if self.entry.urgency else AirOutcome.SKIPPED
        return Ending(self.entry, outcome, now, self.reason)


class Cueing:
    """What it could not cue is left in `refused`."""

    def __init__(self, timeline: AirTimeline, sounds: Sounds) -> None:
        self.timeline = timeline
        self.previous: Song | None = None
        self.refused: list[RefusedEntry] = []
        self._sounds = sounds

    def boundary(
        self, entries: Iterator[LineupEntry], files: Mapping[str, SongFile], now: float | None
    ) -> list[Clip]:
        """Cue the first track that will play, and the breaks before it.

        They go together, so that no edit can come between an announcement and its track. `now`
        is the time at the timeline's position, or None if there is no telling when it is heard.
        """
        breaks: list[LineupEntry] = []
        for entry in entries:
            if entry.song is None:
                breaks.append(entry)
            elif sound := self._open(entry, files):
                return [*self._breaks(breaks, entry.song, now), self._track(entry, sound)]
        return self._breaks(breaks, None, now)

    def track_alone(
        self, entry: LineupEntry, files: Mapping[str, SongFile], offset: float
    ) -> list[Clip]:
        sound = self._open(entry, files, offset)
        return [self._track(entry, sound, offset)] if sound else []

    def voice(self, entry: LineupEntry, role: Role) -> list[Clip]:
        assert entry.audio
        try:
            return [self.timeline.add(entry, role, self._sounds.voice(entry.audio))]
        except Unplayable as error:
            self.refused.append(RefusedEntry(entry, str(error)))
        except StoreUnavailable as error:
            # A request can wait for the store to come back.
            self.refused += [] if entry.urgency else [RefusedEntry(entry, str(error))]
        return []

    def _breaks(
        self, entries: Sequence[LineupEntry], song: Song | None, now: float | None
    ) -> list[Clip]:
        clips: list[Clip] = []
        for entry in entries:
            wait = self.timeline.next_start(Role.BREAK) - self.timeline.position
            facts = Facts(self.previous, song, None if now is None else now + wait)
            if not entry.urgency and (reason := _why_dropped(entry, facts, clips)):
                self.refused.append(RefusedEntry(entry, reason))
            elif entry.audio and (facts.time or 0) <= (entry.deadline or float("inf")):
                clips += self.voice(entry, Role.BREAK)
        return clips

    def _open(
        self, entry: LineupEntry, files: Mapping[str, SongFile], offset: float = 0
    ) -> DecodedSound | None:
        file = files.get(entry.song.id) if entry.song else None
        if file is None or file.problem:
            self.refused.append(RefusedEntry(entry, (file and file.problem) or NOT_IN_LIBRARY))
            return None
        try:
            return self._sounds.song(file, offset)
        except Unplayable as error:
            self.refused.append(RefusedEntry(entry, str(error), file, file.is_as_scanned()))
            return None

    def _track(self, entry: LineupEntry, sound: DecodedSound, offset: float = 0) -> Clip:
        self.previous = entry.song
        return self.timeline.add(entry, Role.MUSIC, sound, offset)


def _why_dropped(entry: LineupEntry, facts: Facts, before: Sequence[Clip]) -> str | None:
    unfit = why_unfit(entry, facts, [clip.entry for clip in before])
    return unfit or (entry.hitch and f"it was not ready: {entry.hitch}")
