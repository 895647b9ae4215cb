"""What a shot shows, conformed to a film's size and frame rate."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import av
from PIL import Image

from cueline.media.colour import as_srgb, needs_converting
from cueline.media.decode import open_media
from cueline.media.pieces import Pieces
from cueline.media.screen import Screen
from cueline.media.stills import fitted, marked, on_white, open_still
from cueline.media.video import encode_pictures, held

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

    def picture(self) -> Image.Image:
        size = self.screen.size
        picture = open_still(self.path, size) if self.path else Image.new("RGB", size, _NO_PICTURE)
        return marked(fitted(picture, size), self.mark)

    def encode(self) -> Iterator[bytes]:
        return encode_pictures([self.picture()], self.screen)


@dataclass(frozen=True, slots=True)
class Excerpt:
    """Part of a clip, from its frame `first` as the film counts them. Its last picture holds."""

    path: Path
    screen: Screen
    first: int
    frames: int
    mark: str = ""

    def encode(self) -> Iterator[bytes]:
        last: list[Image.Image] = []

        def moving() -> Iterator[Image.Image]:
            for picture, count in self._pictures():
                last[:] = [marked(picture, self.mark)]
                yield from last * count

        left = self.frames
        for packet in encode_pictures(moving(), self.screen):
            left -= 1
            yield packet
        if left:
            yield from held(next(encode_pictures(last, self.screen)), left, self.screen)

    def _pictures(self) -> Iterator[tuple[Image.Image, int]]:
        """The clip's pictures, each with how many of the film's frames it fills."""
        with open_media(self.path) as container:
            stream = container.streams.best("video")
            assert isinstance(stream, av.VideoStream)
            frames = _decoded(container, stream)
            current = next(frames)
            origin, filled = current.time + self.screen.seconds(self.first), 0
            if self.first:
                container.seek(int(origin * av.time_base))
                frames = _decoded(container, stream)
            for frame in frames:
                due = math.ceil((frame.time - origin - _TIME_SLACK) * self.screen.fps)
                if (due := min(due, self.frames)) > filled:
                    yield _upright(current, stream, self.screen), due - filled
                    filled = due
                if filled == self.frames:
                    return
                current = frame
            yield _upright(current, stream, self.screen), 1


Footage = Still | Excerpt


def shot_packets(footage: Footage, frames: int, pieces: Pieces) -> Iterator[bytes]:
    if isinstance(footage, Excerpt):
        return pieces.packets(footage)
    (keyframe,) = pieces.packets(footage)
    return held(keyframe, frames, footage.screen)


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
