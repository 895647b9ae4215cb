"""Pictures as video holds them: brightness, and two planes of colour at half the size.

Moves, dissolves and titles are worked on these, which is half the pixels of RGB and saves
converting each frame.
"""

from typing import NamedTuple

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace
from PIL import Image

Planes = tuple[Image.Image, ...]

_BLACK = (16, 128, 128)


class Sticker(NamedTuple):
    """Something partly clear, ready to be laid on many frames."""

    planes: Planes
    masks: Planes
    corner: tuple[int, int]

    @classmethod
    def of(cls, picture: Image.Image, corner: tuple[int, int] = (0, 0)) -> "Sticker":
        width, height = (side + side % 2 for side in picture.size)
        even = picture.crop((0, 0, width, height))
        mask = even.getchannel("A")
        return cls(planes_of(even.convert("RGB")), (mask, *[mask.reduce(2)] * 2), corner)


def planes_of(picture: Image.Image) -> Planes:
    """Of an RGB picture with even sides."""
    frame = av.VideoFrame.from_ndarray(np.asarray(picture), "rgb24").reformat(
        format="yuv420p",
        dst_colorspace=Colorspace.ITU709,
        dst_color_range=ColorRange.MPEG,
        interpolation="AREA",
        threads=1,
    )
    return tuple(
        Image.frombytes("L", (plane.width, plane.height), bytes(plane), "raw", "L", plane.line_size)
        for plane in frame.planes
    )


def as_video(planes: Planes) -> av.VideoFrame:
    packed = np.frombuffer(b"".join(plane.tobytes() for plane in planes), np.uint8)
    return av.VideoFrame.from_numpy_buffer(packed.reshape(-1, planes[0].width), "yuv420p")


def plane_sizes(size: tuple[int, int]) -> list[tuple[int, int]]:
    return [size, *[(size[0] // 2, size[1] // 2)] * 2]


def black(size: tuple[int, int]) -> Planes:
    return tuple(Image.new("L", *each) for each in zip(plane_sizes(size), _BLACK, strict=True))


def blended(first: Planes, second: Planes, share: float) -> Planes:
    return tuple(Image.blend(*pair, share) for pair in zip(first, second, strict=True))


def stuck(planes: Planes, stickers: list[Sticker]) -> Planes:
    """A copy with these laid over it."""
    if not stickers:
        return planes
    copies = tuple(plane.copy() for plane in planes)
    for own, masks, (left, top) in stickers:
        for copy, plane, mask, shrink in zip(copies, own, masks, (1, 2, 2), strict=True):
            copy.paste(plane, (left // shrink, top // shrink), mask)
    return copies
