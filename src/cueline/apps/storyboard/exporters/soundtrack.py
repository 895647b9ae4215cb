"""A timeline's sounds, as layers to be mixed."""

from cueline.apps.storyboard.timeline import Timeline
from cueline.apps.storyboard.tracks import Sound, Track, Tracks
from cueline.media.mixdown import Layer
from cueline.media.sound import RATE, Chapter
from cueline.store.files import Files


class Soundtrack:
    def __init__(self, timeline: Timeline, tracks: Tracks, files: Files) -> None:
        self._timeline = timeline
        self._tracks = tracks
        self._files = files

    @property
    def layers(self) -> list[Layer]:
        return [self.layer(sound) for sound in self._tracks.sounds]

    @property
    def channels(self) -> int:
        """Voices alone have no left and right."""
        tracks = self._tracks
        return 2 if tracks.effects or tracks.clips or tracks.music else 1

    @property
    def samples(self) -> int:
        return self._samples(self._timeline.frames)

    @property
    def chapters(self) -> list[Chapter]:
        seconds = self._timeline.screen.seconds
        return [
            (each.title, seconds(each.start), seconds(each.end)) for each in self._timeline.scenes
        ]

    def layer(self, sound: Sound) -> Layer:
        played = sound.played
        return Layer(
            self._files.path(played.take.sha256),
            self._samples(sound.start),
            max(round(sound.seconds * RATE), 1),
            decibels=sound.decibels,
            skip=round(played.skip * RATE),
            fade_in=round(sound.fade_in * RATE),
            fade_out=round(sound.fade_out * RATE),
            loop=round(played.seconds * RATE) if sound.track is Track.MUSIC else 0,
            ducks_under=tuple(
                range(self._samples(start - sound.start), self._samples(end - sound.start))
                for start, end in sound.ducks
            ),
        )

    def _samples(self, frames: int) -> int:
        return round(self._timeline.screen.seconds(frames) * RATE)
