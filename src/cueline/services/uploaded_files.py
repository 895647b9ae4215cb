"""Lays uploaded files out in a folder of their own, for an importer to read."""

import shutil
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from cueline.errors import InvalidInput
from cueline.media.picture_types import PICTURE_SUFFIXES
from cueline.store.files import explained_disk_errors

# These importers are named for a scheme or a folder. They would go where the content points.
_NOT_FILES = {".folder", ".postgres", ".postgresql"}


def lay_out(files: Sequence[tuple[str, BinaryIO]], holder: Path) -> Path:
    """The path to import: the first file, or the folder if all of them are pictures."""
    names = [_relative(filename) for filename, _ in files]
    if names[0].suffix.lower() in _NOT_FILES:
        raise InvalidInput(f"Cannot import {names[0].name!r}.")
    folder = holder / "pictures"
    for (_, file), name in zip(files, names, strict=True):
        _save(file, folder, name)
    only_pictures = all(name.suffix.lower() in PICTURE_SUFFIXES for name in names)
    return (folder / names[0]).parent if only_pictures else folder / names[0]


def _relative(filename: str) -> PurePosixPath:
    path = PurePosixPath(filename.replace("\\", "/"))
    too_long = any(len(part.encode(errors="replace")) > 255 for part in path.parts)
    leaves = path.is_absolute() or ".." in path.parts
    if leaves or too_long or not 0 < len(path.parts) <= 8 or "\0" in filename:
        raise InvalidInput(f"{filename[:200]!r} cannot be the name of an uploaded file.")
    return path


def _save(file: BinaryIO, folder: Path, name: PurePosixPath) -> None:
    with explained_disk_errors(path := folder / name):
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as saved:
                shutil.copyfileobj(file, saved)
        except (FileExistsError, NotADirectoryError):
            raise InvalidInput(f"Two uploaded files are named {str(name)!r}.") from None
