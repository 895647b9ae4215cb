"""Small copies of pictures for the pages, in the colours that an export gives them."""

from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from cueline.media.picture_types import open_picture
from cueline.media.stills import is_plain, open_still
from cueline.store.files import make_folder, replacing

# A picture is decoded whole, at four bytes a pixel. So large ones take turns, which bounds
# memory however many are asked for, and they hold up no small one.
_LARGE_PIXELS = 10_000_000
_LARGE = ThreadPoolExecutor(1, "large-thumbnails")
_SMALL = ThreadPoolExecutor(2, "thumbnails")


def thumbnail(source: Path, pixels: int, width: int, folder: Path) -> Future[Path]:
    """A WebP in `folder` that is at most that wide, or `source` if it can be shown as it is."""
    path = folder / f"{source.name}-{width}-srgb.webp"
    if path.exists():
        made: Future[Path] = Future()
        made.set_result(path)
        return made
    return (_LARGE if pixels > _LARGE_PIXELS else _SMALL).submit(_write, source, path, width)


def _write(source: Path, path: Path, width: int) -> Path:
    if path.exists():
        return path
    size = width, 4 * width
    with open_picture(source) as opened:
        if max(opened.size) <= width and opened.format != "HEIF" and is_plain(opened):
            return source
    picture = open_still(source, size)
    picture.thumbnail(size)
    make_folder(path.parent)
    with replacing(path) as partial:
        picture.save(partial, "WEBP", quality=85, method=2)
    return path
