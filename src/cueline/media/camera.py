"""Films a move over a still picture."""

from collections.abc import Iterable, Iterator
from itertools import groupby, repeat

from PIL import Image

from cueline.media.moves import Crop, Move
from cueline.media.planes import Planes, plane_sizes, planes_of
from cueline.media.stills import fitted

# A small picture is first enlarged by this much with a fine filter, so that it does not shimmer.
_LEAST_ENLARGED = 1.15


def closest(move: Move) -> float:
    """How many times the picture is magnified, at most."""
    return 1 / min(move.start.size, move.end.size)


def filmed(
    picture: Image.Image, move: Move, frames: Iterable[int], length: int, size: tuple[int, int]
) -> Iterator[Planes]:
    """These frames of a move that lasts `length`."""
    detail = max(picture.width / size[0], picture.height / size[1], _LEAST_ENLARGED)
    width, height = (2 * round(side * min(closest(move), detail) / 2) for side in size)
    stage = planes_of(fitted(picture, (width, height)))
    for crop, alike in groupby(move.at(frame, length) for frame in frames):
        seen = tuple(map(_cropped, stage, repeat(crop), plane_sizes(size)))
        yield from (seen for _ in alike)


def _cropped(plane: Image.Image, crop: Crop, size: tuple[int, int]) -> Image.Image:
    # A box in fractions of a pixel, since whole pixels would make the move wobble.
    right, bottom = min(crop.x + crop.size, 1), min(crop.y + crop.size, 1)
    width, height = plane.size
    box = (crop.x * width, crop.y * height, right * width, bottom * height)
    return plane.resize(size, Image.Resampling.BILINEAR, box)
