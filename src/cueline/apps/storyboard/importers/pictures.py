"""Reads a folder of pictures: a shot for each, and a scene for each folder in it."""

import re
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TypeVar

from cueline.errors import InvalidInput, TooLarge
from cueline.formats.drafts import Draft
from cueline.formats.importing import DraftImporter
from cueline.formats.source import Source
from cueline.media.picture_types import PICTURE_FORMATS, PICTURE_SUFFIXES

MAX_PICTURES = 20_000

# What file managers and Cueline itself keep in a folder. No person put it there.
_LITTER = re.compile(r"\._.*|\.DS_Store|__MACOSX|Thumbs\.db|desktop\.ini|\.cueline")
_DECODERS = 2
_Given = TypeVar("_Given")
_Made = TypeVar("_Made")


def read(source: Source) -> Draft:
    top = _listing(source.folder)
    folders = {"": top} | {path.name: _listing(path) for path in top if _is_scene(source, path)}
    scenes = {name: _pictures(source, paths) for name, paths in folders.items()}
    pictures = [path for paths in scenes.values() for path in paths]
    if not pictures:
        raise InvalidInput(
            f"{source.folder.name} has no {PICTURE_FORMATS} pictures, and is not a "
            "Storyboarder project or a PortOS data folder."
        )
    if len(pictures) > MAX_PICTURES:
        raise TooLarge(f"A folder is limited to {MAX_PICTURES:,} pictures.")
    shots = _shots(source, pictures)
    return Draft(
        children=[
            Draft("scene", {"heading": _legible(name) or None}, held)
            for name, paths in scenes.items()
            if (held := [shots[path] for path in paths if path in shots])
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
        paths = [path for path in folder.iterdir() if not _LITTER.fullmatch(path.name)]
    except OSError as error:
        raise InvalidInput(f"Cannot read {folder.name}: {error.strerror}.") from None
    return sorted(paths, key=natural_order)


def _is_scene(source: Source, path: Path) -> bool:
    is_hidden = path.name.startswith(".")
    return path.parent == source.folder and path.is_dir() and not (path.is_symlink() or is_hidden)


def _pictures(source: Source, paths: list[Path]) -> list[Path]:
    reasons = {path: _why_skipped(path) for path in paths if not _is_scene(source, path)}
    for path, reason in reasons.items():
        if reason:
            _skip(source, path, reason)
    return [path for path, reason in reasons.items() if not reason]


def _why_skipped(path: Path) -> str | None:
    if path.name.startswith("."):
        return "It is hidden, since its name starts with a dot."
    if path.is_dir():
        return "Links and deeper folders are not read."
    if path.suffix.lower() not in PICTURE_SUFFIXES:
        return f"Only {PICTURE_FORMATS} pictures are read."
    return None


def _shots(source: Source, pictures: list[Path]) -> dict[Path, Draft]:
    """A picture that cannot be read stops no other."""
    made = dict(zip(pictures, in_parallel(partial(_shot, source), pictures), strict=True))
    errors = {path: each for path, each in made.items() if isinstance(each, InvalidInput)}
    if len(errors) == len(pictures):
        raise errors[pictures[0]]
    for path, error in errors.items():
        _skip(source, path, str(error).removeprefix(f"{path.name}: "))
    return {path: each for path, each in made.items() if isinstance(each, Draft)}


def _shot(source: Source, path: Path) -> Draft | InvalidInput:
    try:
        frame = source.keep(str(path.relative_to(source.folder)), "image")
    except InvalidInput as error:
        return error
    return Draft("shot", labels={"number": _legible(path.stem)}, uploads={"frame": frame})


def _skip(source: Source, path: Path, reason: str) -> None:
    source.notes.append(_legible(f"{path.relative_to(source.folder)} was skipped. {reason}"))


def _legible(name: str) -> str:
    """A file's name need not be Unicode."""
    return name.encode(errors="replace").decode()
