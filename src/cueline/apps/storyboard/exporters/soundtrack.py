"""A timeline's speech, effects and music, as layers to be mixed."""

from bisect import bisect_left

from cueline.apps.storyboard.shot_length import Speech
from cueline.apps.storyboard.timeline import Sound, Timeline
from cueline.media.loudness import TARGET_LUFS
from cueline.media.mixdown import Layer
from cueline.media.passages import SEAM
from cueline.media.sound import RATE, Chapter
from cueline.store.files import Files

EFFECT_LUFS = TARGET_LUFS - 2
MUSIC_LUFS = TARGET_LUFS - 4

_CUT_FADE = RATE // 10
_MUSIC_FADE_IN = RATE // 4
_MUSIC_FADE_OUT = RATE


class Soundtrack:
    def __init__(self, timeline: Timeline, files: Files) -> None:
        self._timeline = timeline
        self._files = files
        self.speeches = [(each, self._speech(each)) for each in timeline.speeches if each.take]
        self.effects = [(each, self._effect(each)) for each in timeline.effects]
        self.music = [(each, self._music(each)) for each in timeline.music]

    @property
    def layers(self) -> list[Layer]:
        return [layer for part in (self.speeches, self.effects, self.music) for _, layer in part]

    @property
    def channels(self) -> int:
        """Voices alone have no left and right."""
        return 2 if self.effects or self.music else 1

    @property
    def samples(self) -> int:
        return self._samples(self._timeline.frames)

    @property
    def chapters(self) -> list[Chapter]:
        seconds = self._timeline.screen.seconds
        return [
            (each.title, seconds(each.start), seconds(each.end)) for each in self._timeline.scenes
        ]

    def _speech(self, speech: Speech) -> Layer:
        assert speech.take
        return Layer(
            self._files.path(speech.take.sha256),
            self._samples(speech.start),
            self._samples(speech.frames),
            fade_out=_CUT_FADE if speech.cut_short else 0,
        )

    def _effect(self, effect: Sound) -> Layer:
        count = self._samples(effect.frames)
        cut_short = count + 1 < (effect.take.seconds or 0) * RATE
        path, start = self._files.path(effect.take.sha256), self._samples(effect.start)
        return Layer(path, start, count, EFFECT_LUFS, fade_out=_CUT_FADE if cut_short else 0)

    def _music(self, music: Sound) -> Layer:
        start, count = self._samples(music.start), self._samples(music.frames)
        first, last = (
            bisect_left(self.speeches, frame, key=lambda spoken: spoken[0].start)
            for frame in (music.start, music.start + music.frames)
        )
        voices = [layer for _, layer in self.speeches[first:last]]
        # It ends a moment early, so that an edit in the next scene does not encode this one again.
        count = max(count - SEAM - 1, count // 2)
        return Layer(
            self._files.path(music.take.sha256),
            start,
            count,
            MUSIC_LUFS,
            fade_in=min(_MUSIC_FADE_IN, count // 4),
            fade_out=min(_MUSIC_FADE_OUT, count // 4),
            loops=True,
            ducks_under=tuple(range(each.start - start, each.stop - start) for each in voices),
        )

    def _samples(self, frames: int) -> int:
        return round(self._timeline.screen.seconds(frames) * RATE)
