"""A film's picture as stretches that are encoded apart, so that an edit encodes few of them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count, repeat

from cueline.media.footage import Footage, Still, padded
from cueline.media.overlays import Overlay, Timecode
from cueline.media.pieces import Pieces
from cueline.media.planes import Planes, Sticker, black, blended, stuck
from cueline.media.screen import Screen
from cueline.media.video import encode_pictures, held


@dataclass(frozen=True, slots=True)
class Blend:
    """A dissolve that lasts `length`, from its frame `first`. With one side None, it is a fade."""

    earlier: Footage | None
    later: Footage | None
    screen: Screen
    length: int
    first: int = 0

    def shifted(self, frames: int) -> "Blend":
        earlier, later = (side and side.shifted(frames) for side in (self.earlier, self.later))
        return replace(self, earlier=earlier, later=later, first=self.first + frames)

    def pictures(self, frames: int) -> Iterator[Planes]:
        earlier, later = (
            padded(side.pictures(frames), frames) if side else repeat(black(self.screen.size))
            for side in (self.earlier, self.later)
        )
        # A fade reaches black on its last frame, or leaves it after its first.
        phase = 0.5 if self.earlier and self.later else 1 if self.earlier else 0
        for frame in range(self.first, self.first + frames):
            yield blended(next(earlier), next(later), (frame + phase) / self.length)


@dataclass(frozen=True, slots=True)
class Stretch:
    """Consecutive frames, with what is burnt into them. `timecode` is the first one's number."""

    source: Footage | Blend
    frames: int
    burnt: tuple[Overlay, ...] = ()
    timecode: int | None = None

    @property
    def piece(self) -> "Stretch | Still":
        """What is encoded for it. For a still that is one picture, however long it is held."""
        if not isinstance(self.source, Still) or self.timecode is not None:
            return self
        return replace(self.source, overlays=self.source.overlays + self.burnt)

    def part(self, first: int, frames: int) -> "Stretch":
        return replace(self, source=self.source.shifted(first), frames=frames)

    def packets(self, pieces: Pieces) -> Iterator[bytes]:
        if (piece := self.piece) is self:
            return pieces.packets(self)
        (keyframe,) = pieces.packets(piece)
        return held(keyframe, self.frames, self.source.screen)

    def encode(self) -> Iterator[bytes]:
        screen, last, left = self.source.screen, list[Planes](), self.frames

        def remembered() -> Iterator[Planes]:
            for picture in self._pictures():
                last[:] = [picture]
                yield picture

        for packet in encode_pictures(remembered(), screen):
            left -= 1
            yield packet
        if left:
            yield from held(next(encode_pictures(last, screen)), left, screen)

    def _pictures(self) -> Iterator[Planes]:
        screen, pictures = self.source.screen, self.source.pictures(self.frames)
        stickers = [Sticker.of(*overlay.plate(screen)) for overlay in self.burnt]
        if self.timecode is None:
            return (stuck(picture, stickers) for picture in pictures)
        clock = map(Timecode(screen).plate, count(self.timecode))
        return (
            stuck(picture, [*stickers, Sticker.of(*plate)])
            for picture, plate in zip(padded(pictures, self.frames), clock, strict=False)
        )
