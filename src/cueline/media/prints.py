"""Pictures as they go into a printed file."""

import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image


def jpeg(picture: Image.Image, quality: int = 90) -> bytes:
    """Colour is kept at full resolution, for the sake of line art."""
    encoded = io.BytesIO()
    picture.save(encoded, "JPEG", quality=quality, subsampling=0)
    return encoded.getvalue()


@contextmanager
def printables(jpegs: Iterable[bytes]) -> Iterator[dict[str, Path]]:
    """A picture for `typesetting.pdf` from each JPEG, by name and in order."""
    with TemporaryDirectory(prefix="cueline-") as scratch:
        paths = {}
        for number, made in enumerate(jpegs):
            paths[f"{number}.pdf"] = path = Path(scratch, f"{number}.pdf")
            path.write_bytes(_as_pdf(made))
        yield paths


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
