"""Pictures as they go into a printed file."""

import io
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from PIL import Image

_Given = TypeVar("_Given")
_Made = TypeVar("_Made")
# Each holds a decoded picture.
_MOST_THREADS = 8


def jpeg(picture: Image.Image, quality: int = 90) -> bytes:
    """Colour is kept at full resolution, for the sake of line art."""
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


@contextmanager
def printables(
    make_jpeg: Callable[[_Given], bytes], given: Sequence[_Given], progress: Callable[[float], None]
) -> Iterator[dict[str, Path]]:
    """A picture for `typesetting.pdf` from each of `given`, by name and in order."""
    with TemporaryDirectory(prefix="cueline-") as scratch:
        paths = [Path(scratch, f"{number}.pdf") for number in range(len(given))]
        for path, made in zip(paths, in_parallel(make_jpeg, given, progress), strict=True):
            path.write_bytes(_as_pdf(made))
        yield {path.name: path for path in paths}


def _as_pdf(jpeg: bytes) -> bytes:
    """typst holds every picture decoded until it has finished, but copies a PDF as it is."""
    width, height = Image.open(io.BytesIO(jpeg)).size
    drawing = b"%d 0 0 %d 0 0 cm /Art Do" % (width, height)
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 %d %d]/Contents 4 0 R"
        b"/Resources<</XObject<</Art 5 0 R>>>>>>" % (width, height),
        b"<</Length %d>>stream\n%b\nendstream" % (len(drawing), drawing),
        b"<</Type/XObject/Subtype/Image/Width %d/Height %d/ColorSpace/DeviceRGB/BitsPerComponent 8"
        b"/Filter/DCTDecode/Length %d>>stream\n%b\nendstream" % (width, height, len(jpeg), jpeg),
    ]
    file, index = b"%PDF-1.4\n", b"xref\n0 6\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        index += b"%010d 00000 n \n" % len(file)
        file += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    return file + index + b"trailer<</Size 6/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n" % len(file)
