"""What an importer reads: one file or folder, and nothing outside the folder that it is in."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TypeVar, cast

from cueline.errors import InvalidInput, NotFound, TooLarge
from cueline.formats.options import Options
from cueline.media.intake import keep_file
from cueline.store.files import Files, Media

T = TypeVar("T")

MAX_FILE_BYTES = 16 * 1024**2
MAX_LINES = 500_000
# No Western word has five accented letters in a row, where another alphabet, misread, has little
# else. The rest is how damaged UTF-8 reads.
_MISREAD = re.compile(r"[À-ÿ]{5}|â€|Ã[¡-¿]")


@dataclass
class Source:
    """`location` is a path or a URL. `named` says that a person chose the document's name.

    `origin` tells this file from another with the same name; an upload has none. An importer
    adds to `notes` whatever it had to skip. `replace` allows a file with little in common.
    """

    location: str
    name: str
    files: Files
    named: bool = False
    origin: str | None = None
    options: Options = field(default_factory=Options)
    notes: list[str] = field(default_factory=list)
    replace: bool = False
    _parsed: dict[object, object] = field(default_factory=dict, init=False, repr=False)

    @property
    def path(self) -> Path:
        return Path(self.location)

    @property
    def folder(self) -> Path:
        return (self.path if self.path.is_dir() else self.path.parent).resolve()

    @cached_property
    def data(self) -> bytes:
        return read_limited(self.path)

    @cached_property
    def text(self) -> str:
        if not (text := decoded(self.data, self.path.name)).strip():
            raise InvalidInput(f"{self.path.name} is empty.")
        return text

    def read_once(self, parse: Callable[["Source"], T]) -> T:
        """For costly work that one importer does to recognise a file, and another to read it."""
        if parse not in self._parsed:
            self._parsed[parse] = parse(self)
        return cast(T, self._parsed[parse])

    def check_options(self) -> None:
        """Call it once the file is read, and before anything is written."""
        if not self.options.export_follows:
            self.options.refuse_unasked()

    def beside(self, relative: str) -> Path:
        """A file that this one names."""
        try:
            path = (self.folder / relative.replace("\\", "/")).resolve()
            inside, found = path.is_relative_to(self.folder), path.is_file()
        except (OSError, ValueError, RuntimeError):
            inside, found = True, False
        if not inside:
            raise InvalidInput(f"{relative!r} is outside the folder of {self.path.name}.")
        if not found:
            raise NotFound(f"There is no file {relative!r} beside {self.path.name}.")
        return path

    def keep(self, relative: str, expect: str | None = None) -> Media:
        """Decode and store a picture or sound that this file names."""
        return keep_file(self.files, self.beside(relative), expect)


def read_limited(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InvalidInput(f"Cannot read {path.name}: {error.strerror}.") from None
    if len(data) > limit:
        raise TooLarge(f"{path.name} is over the limit of {limit // 1024**2} MB.")
    return data


def decoded(data: bytes, name: str) -> str:
    """Text in composed Unicode with plain newlines, however it was saved."""
    from bs4.dammit import UnicodeDammit

    if not data:
        return ""
    read = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text, encoding = read.unicode_markup or "", read.original_encoding or "utf-8"
    is_western = encoding == "windows-1252" and not _MISREAD.search(text)
    if not (encoding.startswith("utf-") or is_western):
        raise _unreadable(name)
    if "\0" in text or read.contains_replacement_characters:
        raise _unreadable(name)
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if text.count("\n") > MAX_LINES:
        raise TooLarge(f"{name} is over the limit of {MAX_LINES:,} lines.")
    return unicodedata.normalize("NFC", text)


def _unreadable(name: str) -> InvalidInput:
    return InvalidInput(
        f"{name} is not a text file, or is in an older encoding. Save it as plain text, in UTF-8."
    )
