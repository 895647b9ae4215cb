"""Pictures as they go into a printed file."""

import io
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from PIL import Image, ImageOps

from cueline.media.stills import open_still

_Given = TypeVar("_Given")
_Made = TypeVar("_Made")
# Each holds a decoded picture.
_MOST_THREADS = 8


def filling(path: Path, size: tuple[int, int]) -> Image.Image:
    """The picture at that size, trimmed about its centre if it has another shape."""
    picture = open_still(path)
    return (
        picture if picture.size == size else ImageOps.fit(picture, size, Image.Resampling.BICUBIC)
    )


def jpeg(picture: Image.Image, quality: int = 90) -> bytes:
    """A PDF takes a JPEG as it is. Colour is kept at full resolution, for the sake of line art."""
    encoded = io.BytesIO()
    picture.save(encoded, "JPEG", quality=quality, subsampling=0)
    return encoded.getvalue()


def in_parallel(
    make: Callable[[_Given], _Made], given: Sequence[_Given], progress: Callable[[float], None]
) -> Iterator[_Made]:
    """Results in order. Pillow and typst let go of the interpreter while they work."""
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))
    try:
        for done, made in enumerate(pool.map(make, given), 1):
            progress(done / len(given))
            yield made
    finally:
        pool.shutdown(cancel_futures=True)
