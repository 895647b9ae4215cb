"""Reads a folder of pictures: a shot for each, and a scene for each folder in it."""

import re
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from cueline.errors import InvalidInput, TooLarge
from cueline.formats.drafts import Draft
from cueline.formats.importing import DraftImporter
from cueline.formats.source import Source

PICTURE_SUFFIXES = {".png", ".jpg", ".jpeg", ".webp", ".gif"}
MAX_PICTURES = 20_000

_OTHER_PICTURES = {".avif", ".bmp", ".exr", ".heic", ".psd", ".svg", ".tga", ".tif", ".tiff"}
_DECODERS = 2
_Given = TypeVar("_Given")
_Made = TypeVar("_Made")


def read(source: Source) -> Draft:
    top = _listing(source.folder)
    folders = {"": top} | {
        path.name: _listing(path) for path in top if path.is_dir() and not path.is_symlink()
    }
    scenes = {name: _pictures(source, paths) for name, paths in folders.items()}
    pictures = [path for paths in scenes.values() for path in paths]
    if not pictures:
        raise InvalidInput(
            f"{source.folder.name} has no PNG, JPEG, WebP or GIF pictures, and is not a "
            "Storyboarder project or a PortOS data folder."
        )
    if len(pictures) > MAX_PICTURES:
        raise TooLarge(f"A folder is limited to {MAX_PICTURES:,} pictures.")
    shots = dict(
        zip(pictures, in_parallel(lambda path: _shot(source, path), pictures), strict=True)
    )
    return Draft(
        children=[
            Draft("scene", {"heading": _legible(name) or None}, [shots[path] for path in paths])
            for name, paths in scenes.items()
            if paths
        ]
    )


IMPORTER = DraftImporter("storyboard", read)


def in_parallel(make: Callable[[_Given], _Made], given: Iterable[_Given]) -> list[_Made]:
    """For decoding, which releases the interpreter's lock. An error stops what has not begun."""
    with ThreadPoolExecutor(_DECODERS) as pool:
        return list(pool.map(make, given))


def natural_order(path: Path) -> tuple[list[str | int], str]:
    """`2.png` comes before `10.png`, and `2.png` before `2-b.png`."""
    name = path.stem if path.suffix[1:].isalpha() else path.name
    parts = re.split(r"(\d+)", name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], path.name


def _listing(folder: Path) -> list[Path]:
    try:
        paths = [path for path in folder.iterdir() if not path.name.startswith((".", "__MACOSX"))]
    except OSError as error:
        raise InvalidInput(f"Cannot read {folder.name}: {error.strerror}.") from None
    return sorted(paths, key=natural_order)


def _pictures(source: Source, paths: list[Path]) -> list[Path]:
    for path in paths:
        name = _legible(str(path.relative_to(source.folder)))
        if path.suffix.lower() in _OTHER_PICTURES:
            source.notes.append(f"{name} was skipped. Save it as PNG, JPEG, WebP or GIF.")
        elif path.is_dir() and (path.is_symlink() or path.parent != source.folder):
            source.notes.append(f"{name} was skipped. Links and deeper folders are not read.")
    return [path for path in paths if path.suffix.lower() in PICTURE_SUFFIXES and not path.is_dir()]


def _shot(source: Source, path: Path) -> Draft:
    frame = source.keep(str(path.relative_to(source.folder)), "image")
    return Draft("shot", labels={"number": _legible(path.stem)}, uploads={"frame": frame})


def _legible(name: str) -> str:
    """A file's name need not be Unicode."""
    return name.encode(errors="replace").decode()
