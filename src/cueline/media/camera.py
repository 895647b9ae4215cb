"""Films a move over a still picture, in fractions of a pixel, since whole ones would wobble."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import groupby

import numpy as np
from PIL import Image

from cueline.media.moves import Crop, Move
from cueline.media.planes import Planes, plane_sizes, planes_of
from cueline.media.stills import fitted

# A small picture is first enlarged by this much with a fine filter, so that it does not shimmer.
_LEAST_ENLARGED = 1.15
# Up to this much larger than the screen, a picture can be sampled without being averaged.
_MOST_SAMPLED = 1.4
_STEPS_ACROSS = 4
_STEP_BITS_DOWN = 7


def closest(move: Move) -> float:
    """How many times the picture is magnified, at most."""
    return 1 / min(move.start.size, move.end.size)


def filmed(
    picture: Image.Image, move: Move, frames: Iterable[int], length: int, size: tuple[int, int]
) -> Iterator[Planes]:
    """These frames of a move that lasts `length`."""
    detail = max(picture.width / size[0], picture.height / size[1], _LEAST_ENLARGED)
    scale = min(closest(move), detail)
    width, height = (2 * round(side * scale / 2) for side in size)
    stage = planes_of(fitted(picture, (width, height)))
    lens = _sampler if scale <= _MOST_SAMPLED else _averager
    lenses = list(map(lens, stage, plane_sizes(size)))
    for crop, alike in groupby(move.at(frame, length) for frame in frames):
        seen = tuple(see(crop) for see in lenses)
        yield from (seen for _ in alike)


def _averager(plane: Image.Image, size: tuple[int, int]) -> Callable[[Crop], Image.Image]:
    resize = partial(plane.resize, size, Image.Resampling.BILINEAR)
    return lambda crop: resize(_box(crop, plane))


def _sampler(plane: Image.Image, size: tuple[int, int]) -> Callable[[Crop], Image.Image]:
    """Three times as quick: it picks columns from a stretched copy, and mixes rows in pairs."""
    wide = plane.resize((plane.width * _STEPS_ACROSS, plane.height), Image.Resampling.BILINEAR)
    centres = (np.arange(size[1]) + 0.5) / size[1]

    def see(crop: Crop) -> Image.Image:
        left, top, right, bottom = _box(crop, wide)
        box = (left, 0, right, wide.height)
        rows = np.asarray(wide.resize((size[0], wide.height), Image.Resampling.NEAREST, box))
        places = np.clip(top + (bottom - top) * centres - 0.5, 0, wide.height - 1)
        above = np.minimum(places.astype(np.intp), wide.height - 2)
        seen, step = rows[above], rows[above + 1].astype(np.int16)
        step -= seen
        step *= np.rint((places - above) * 2**_STEP_BITS_DOWN).astype(np.int16)[:, None]
        step += 2 ** (_STEP_BITS_DOWN - 1)
        step >>= _STEP_BITS_DOWN
        # A step down wraps round as a byte, and so does the sum.
        seen += step.astype(np.uint8)
        return Image.fromarray(seen)

    return see


def _box(crop: Crop, plane: Image.Image) -> tuple[float, float, float, float]:
    right, bottom = min(crop.x + crop.size, 1), min(crop.y + crop.size, 1)
    return crop.x * plane.width, crop.y * plane.height, right * plane.width, bottom * plane.height
