"""What a shot shows, conformed to a film's size and frame rate."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import repeat
from pathlib import Path

import av
from PIL import Image

from cueline.media.camera import closest, filmed
from cueline.media.colour import as_srgb, needs_converting
from cueline.media.decode import open_media
from cueline.media.moves import Move
from cueline.media.overlays import Overlay
from cueline.media.planes import Planes, Sticker, planes_of, stuck
from cueline.media.screen import Screen
from cueline.media.stills import fitted, marked, on_white, open_still
from cueline.media.video import encode_pictures

# Containers round their times, so a frame that is due may claim to be a little later.
_TIME_SLACK = 0.002
_NO_PICTURE = "#202124"
# WebM keeps transparency beside the picture, where FFmpeg's own decoders do not look.
_ALPHA_DECODERS = {"vp8": "libvpx", "vp9": "libvpx-vp9"}


@dataclass(frozen=True, slots=True)
class Still:
    """One picture, or a blank. Its length is no part of it, so retiming encodes nothing."""

    path: Path | None
    screen: Screen
    mark: str = ""
    overlays: tuple[Overlay, ...] = ()

    def shifted(self, frames: int) -> "Still":
        return self

    def picture(self) -> Image.Image:
        size = self.screen.size
        picture = open_still(self.path, size) if self.path else Image.new("RGB", size, _NO_PICTURE)
        picture = fitted(picture, size)
        for plate, corner in _plates(self):
            picture.paste(plate, corner, plate)
        return picture

    def pictures(self, frames: int) -> Iterator[Planes]:
        yield planes_of(self.picture())

    def encode(self) -> Iterator[bytes]:
        return encode_pictures(self.pictures(1), self.screen)


@dataclass(frozen=True, slots=True)
class Moving:
    """A still under a move that lasts `length`, from the move's frame `first`."""

    still: Still
    move: Move
    length: int
    first: int = 0

    @property
    def screen(self) -> Screen:
        return self.still.screen

    def shifted(self, frames: int) -> "Moving":
        return replace(self, first=self.first + frames)

    def pictures(self, frames: int) -> Iterator[Planes]:
        assert self.still.path
        size, stickers = self.screen.size, [Sticker.of(*each) for each in _plates(self.still)]
        width, height = (round(side * closest(self.move)) for side in size)
        picture = open_still(self.still.path, (width, height))
        moving = range(self.first, min(self.first + frames, max(self.length, self.first + 1)))
        for seen in filmed(picture, self.move, moving, self.length, size):
            yield stuck(seen, stickers)


@dataclass(frozen=True, slots=True)
class Excerpt:
    """A clip, from its frame `first` as the film counts them. Its first and last pictures hold."""

    path: Path
    screen: Screen
    first: int
    mark: str = ""
    overlays: tuple[Overlay, ...] = ()

    def shifted(self, frames: int) -> "Excerpt":
        return replace(self, first=self.first + frames)

    def pictures(self, frames: int) -> Iterator[Planes]:
        stickers = [Sticker.of(*each) for each in _plates(self)]
        for picture, count in self._pictures(frames):
            yield from repeat(stuck(planes_of(picture), stickers), count)

    def _pictures(self, wanted: int) -> Iterator[tuple[Image.Image, int]]:
        """The clip's pictures, each with how many of the film's frames it fills."""
        with open_media(self.path) as container:
            stream = container.streams.best("video")
            assert isinstance(stream, av.VideoStream)
            frames = _decoded(container, stream)
            current = next(frames)
            origin, filled = current.time + self.screen.seconds(self.first), 0
            if self.first > 0:
                container.seek(int(origin * av.time_base))
                frames = _decoded(container, stream)
            for frame in frames:
                due = math.ceil((frame.time - origin - _TIME_SLACK) * self.screen.fps)
                if (due := min(due, wanted)) > filled:
                    yield _upright(current, stream, self.screen), due - filled
                    filled = due
                if filled == wanted:
                    return
                current = frame
            yield _upright(current, stream, self.screen), 1


# `pictures` gives at most that many frames, and stops early once nothing more changes.
Footage = Still | Moving | Excerpt


def padded(pictures: Iterable[Planes], frames: int) -> Iterator[Planes]:
    """That many, with the last one held."""
    for picture in pictures:
        frames -= 1
        yield picture
    yield from repeat(picture, frames)


def _plates(shown: Still | Excerpt) -> list[tuple[Image.Image, tuple[int, int]]]:
    plates = [overlay.plate(shown.screen) for overlay in shown.overlays]
    if shown.mark:
        plates.append((marked(Image.new("RGBA", shown.screen.size), shown.mark), (0, 0)))
    return plates


def _decoded(
    container: av.container.InputContainer, stream: av.VideoStream
) -> Iterator[av.VideoFrame]:
    tags = {name.lower(): value for name, value in stream.metadata.items()}
    if tags.get("alpha_mode") != "1" or stream.name not in _ALPHA_DECODERS:
        yield from container.decode(stream)
        return
    decoder = av.CodecContext.create(_ALPHA_DECODERS[stream.name], "r")
    assert isinstance(decoder, av.VideoCodecContext)
    for packet in container.demux(stream):
        yield from decoder.decode(packet)


def _upright(frame: av.VideoFrame, stream: av.VideoStream, screen: Screen) -> Image.Image:
    """Phones store video on its side, and some cameras with pixels that are not square."""
    width = round(frame.width * (stream.sample_aspect_ratio or 1))
    if needs_converting(frame.color_trc, frame.color_primaries):
        # Converting is slow, so a 4K frame is first brought near the film's size.
        scale = min(max(screen.size) / max(width, frame.height), 1)
        across, down = (max(round(side * scale), 1) for side in (width, frame.height))
        deep = frame.to_ndarray(width=across, height=down, format="rgb48le", threads=1)
        picture = Image.fromarray(as_srgb(deep, frame.color_trc, frame.color_primaries))
    else:
        picture = Image.fromarray(frame.to_ndarray(width=width, format="rgb24", threads=1))
    if frame.format.has_palette or any(part.is_alpha for part in frame.format.components):
        rgba = frame.to_ndarray(
            width=picture.width, height=picture.height, format="rgba", threads=1
        )
        picture = on_white(picture, Image.fromarray(rgba[..., 3]))
    return fitted(picture.rotate(frame.rotation, expand=True), screen.size)
