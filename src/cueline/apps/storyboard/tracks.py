"""Every sound of a timeline, with its place, trim, gain, fades and ducking."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import groupby

from cueline.apps.storyboard.cut_fields import EFFECTS, mix_of
from cueline.apps.storyboard.notices import Notice, NoticeCode
from cueline.apps.storyboard.recipes import manner
from cueline.apps.storyboard.shot_length import TimedSpeech
from cueline.apps.storyboard.timeline import Scene, TimedShot, Timeline, too_early
from cueline.apps.storyboard.trims import Trimmed, trimmed
from cueline.core.documents.items import Item

Span = tuple[int, int]


class Track(StrEnum):
    DIALOGUE = "dialogue"
    NARRATION = "narration"
    EFFECTS = "effects"
    CLIPS = "clips"
    MUSIC = "music"


# Against speech, once every take has been brought to one loudness.
_LEVELS_DB = {Track.EFFECTS: -2, Track.CLIPS: -2, Track.MUSIC: -4}
_MANNERS_DB = {"whisper": -7, "shout": 2}
# In seconds. The first only keeps a trim from clicking.
_TRIM_FADE = 0.005
_CUT_FADE = 0.1
_MUSIC_FADE_IN = 0.25
_MUSIC_FADE_OUT = 1
# Music ends this much early, so that an edit in the next scene does not encode this one again.
_MUSIC_GAP = 0.107


@dataclass(frozen=True, slots=True)
class Sound:
    """`start`, `frames` and `offset` are on the timeline. It sounds for `seconds` of them.

    Music loops its `played` part, and ducks under the spans of speech in `ducks`.
    """

    track: Track
    item: Item
    slot: str
    played: Trimmed
    start: int
    frames: int
    offset: int
    seconds: float
    fade_in: float
    fade_out: float
    ducks: Sequence[Span] = ()

    @property
    def decibels(self) -> float:
        effects = manner(self.item).get("effects", ()) if self.track is Track.DIALOGUE else ()
        directed = sum(_MANNERS_DB.get(each, 0) for each in effects)
        return self.played.gain + _LEVELS_DB.get(self.track, 0) + directed


class Tracks:
    """Each list is in the order that its sounds start."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self.notices: list[Notice] = []
        self.speeches = [(each, self._speech(each)) for each in timeline.speeches if each.played]
        self.effects = _in_order(self._effects())
        self.clips = _in_order(self._clips())
        self.music = _in_order(self._music())

    @property
    def sounds(self) -> list[Sound]:
        return [*(sound for _, sound in self.speeches), *self.effects, *self.clips, *self.music]

    def _speech(self, speech: TimedSpeech) -> Sound:
        assert speech.played
        track = Track.DIALOGUE if speech.slot == "voice" else Track.NARRATION
        place = speech.start, speech.frames, speech.offset
        return self._sound(track, speech.item, speech.slot, speech.played, *place)

    def _effects(self) -> Iterator[Sound | None]:
        """Each starts with its shot, and rings on over cuts until it or its scene ends."""
        for scene in self._timeline.scenes:
            for shot in scene.shots:
                for item in (shot.item, *shot.item.children(EFFECTS)):
                    if played := self._played(item, "sound"):
                        span = shot.start, scene.end
                        yield self._slid(Track.EFFECTS, item, "sound", played, span)

    def _clips(self) -> Iterator[Sound | None]:
        """A clip's own sound lasts while its picture is shown."""
        for scene in self._timeline.scenes:
            for item, run in groupby(scene.shots, _heard_clip_holder):
                if item:
                    yield self._clip(item, list(run))

    def _clip(self, item: Item, shots: Sequence[TimedShot]) -> Sound | None:
        first, timeline = shots[0], self._timeline
        assert first.clip
        if not timeline.measurements.of(first.clip.sha256):
            message = "Its clip has no sound of its own."
            self.notices.append(Notice(item, "clip_sound", NoticeCode.NOT_HEARD, message))
            return None
        whole = trimmed(item, "clip", first.clip, timeline.measurements)
        skip = timeline.screen.seconds(first.clip_from)
        shown = timeline.screen.seconds(shots[-1].end - first.start)
        seconds = min(whole.skip + whole.seconds - skip, shown)
        played = replace(whole, skip=skip, seconds=seconds)
        return self._slid(Track.CLIPS, item, "clip", played, (first.start, timeline.frames))

    def _music(self) -> Iterator[Sound | None]:
        """Neighbouring scenes with the same music share one unbroken play of it."""
        spoken = joined([(each.start, each.end) for each, _ in self.speeches])
        for _, run in groupby(self._timeline.scenes, key=_music_of):
            scenes = list(run)
            item, span = scenes[0].item, (scenes[0].start, scenes[-1].end)
            played = self._played(item, "music")
            if played and (sound := self._slid(Track.MUSIC, item, "music", played, span)):
                yield self._as_music(sound, spoken)

    def _as_music(self, sound: Sound, spoken: Sequence[Span]) -> Sound:
        first = bisect_left(spoken, sound.start + 1, key=lambda span: span[1])
        last = bisect_left(spoken, sound.start + sound.frames, key=lambda span: span[0])
        seconds = max(sound.seconds - _MUSIC_GAP, sound.seconds / 2)
        return replace(
            sound,
            seconds=seconds,
            fade_in=min(_MUSIC_FADE_IN, seconds / 4),
            fade_out=min(_MUSIC_FADE_OUT, seconds / 4),
            ducks=spoken[first:last],
        )

    def _played(self, item: Item, slot: str) -> Trimmed | None:
        if not item.document.takes_of(item.id, slot) or not (take := item.take(slot)):
            return None
        played = trimmed(item, slot, take, self._timeline.measurements)
        if played.notice:
            self.notices.append(played.notice)
        return played

    def _slid(
        self, track: Track, item: Item, slot: str, played: Trimmed, span: Span
    ) -> Sound | None:
        screen, (home, end) = self._timeline.screen, span
        start = home + round(mix_of(item, slot).offset * screen.fps)
        if start < 0:
            start = 0
            self.notices.append(too_early(item, slot))
        if start >= end:
            message = f"Its {slot} is slid past its end, and is not heard."
            self.notices.append(Notice(item, f"{slot}_mix", NoticeCode.NOT_HEARD, message))
            return None
        frames = end - start
        if track is not Track.MUSIC:
            frames = min(frames, screen.frames(played.seconds))
        return self._sound(track, item, slot, played, start, frames, start - home)

    def _sound(
        self,
        track: Track,
        item: Item,
        slot: str,
        played: Trimmed,
        start: int,
        frames: int,
        offset: int,
    ) -> Sound:
        room = self._timeline.screen.seconds(frames)
        seconds = room if track is Track.MUSIC else min(room, played.seconds)
        fade_in = _TRIM_FADE if played.skip else 0
        fade_out = _CUT_FADE if room + 1e-4 < played.seconds else _TRIM_FADE * played.ends_early
        return Sound(track, item, slot, played, start, frames, offset, seconds, fade_in, fade_out)


def joined(spans: Sequence[Span]) -> list[Span]:
    """Spans in the order that they start, with those that overlap made one."""
    found: list[Span] = []
    for start, end in spans:
        if found and start <= found[-1][1]:
            found[-1] = found[-1][0], max(found[-1][1], end)
        else:
            found.append((start, end))
    return found


def _in_order(sounds: Iterator[Sound | None]) -> list[Sound]:
    return sorted(filter(None, sounds), key=lambda sound: sound.start)


def _heard_clip_holder(shot: TimedShot) -> Item | None:
    if not shot.clip:
        return None
    holder = shot.item if shot.item.take("clip") else shot.item.parent
    return holder if holder["clip_sound"] else None


def _music_of(scene: Scene) -> str | None:
    return take.sha256 if (take := scene.item.take("music")) else None
