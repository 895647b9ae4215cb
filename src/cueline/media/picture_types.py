"""The kinds of picture file that are read."""

from pathlib import Path
from typing import IO, TYPE_CHECKING

if TYPE_CHECKING:
    from PIL.ImageFile import ImageFile

PICTURE_FORMATS = "PNG, JPEG, WebP, GIF or HEIC"
PICTURE_SUFFIXES = frozenset(
    {".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".webp", ".gif", ".heic", ".heif", ".hif"}
)
# By Pillow's name for each. An MPO is a JPEG with more pictures after the first.
MEDIA_TYPES = {
    "PNG": "image/png",
    "JPEG": "image/jpeg",
    "MPO": "image/jpeg",
    "WEBP": "image/webp",
    "GIF": "image/gif",
    "HEIF": "image/heic",
}


def open_picture(file: Path | IO[bytes]) -> "ImageFile":
    """Read a picture's header. No other decoder than those of these kinds sees the file."""
    from PIL import Image
    from pillow_heif import register_heif_opener

    register_heif_opener()
    return Image.open(file, formats=[name for name in MEDIA_TYPES if name != "MPO"])
