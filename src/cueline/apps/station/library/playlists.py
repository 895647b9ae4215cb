"""M3U, M3U8 and PLS playlists, as players on any system save them."""

import os
import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from urllib.parse import unquote_to_bytes

from cueline.formats.source import decoded, read_limited

PLAYLIST_SUFFIXES = (".m3u", ".m3u8", ".pls")

_PLS_ENTRY = re.compile(r"file\d+\s*=\s*(.*)", re.IGNORECASE)
_FILE_URL = re.compile(r"file:(?://[^/]*)?", re.IGNORECASE)
# How many of a foreign path's last parts are tried beside the playlist.
_MOST_PARTS = 8


def playlist_entries(playlist: Path) -> Iterator[tuple[str, Path | None]]:
    """Each line that names a track, and the file that it means, if there is one."""
    finder = FileFinder(playlist.parent)
    for line in decoded(read_limited(playlist), playlist.name).split("\n"):
        entry = line.strip(" \t\ufeff")
        if playlist.suffix.lower() == ".pls":
            entry = found[1] if (found := _PLS_ENTRY.fullmatch(entry)) else ""
        if entry and not entry.startswith("#"):
            yield entry, finder.find(entry)


class FileFinder:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._listing = cache(_listing)

    def find(self, entry: str) -> Path | None:
        local = _FILE_URL.sub("", entry.strip('"'), count=1).replace("\\", "/")
        if "://" in local:
            return None
        found = (self._follow(*way) for each in _spellings(local) for way in self._ways(each))
        return next(filter(None, found), None)

    def _ways(self, spelling: str) -> Iterator[tuple[Path, list[str]]]:
        """As it is written; then, if it is another machine's path, by how it ends."""
        parts = [part for part in spelling.split("/") if part not in ("", ".")]
        yield Path("/") if spelling.startswith("/") else self._folder, parts
        if spelling.startswith("/") or spelling[1:2] == ":":
            for count in range(min(len(parts), _MOST_PARTS), 0, -1):
                yield self._folder, parts[-count:]

    def _follow(self, path: Path, parts: list[str]) -> Path | None:
        for part in parts:
            if not os.path.lexists(path / part):
                if (actual := self._listing(path).get(_comparable(part))) is None:
                    return None
                part = actual
            path /= part
        return Path(os.path.normpath(path)) if path.is_file() else None


def _spellings(entry: str) -> list[str]:
    return list(dict.fromkeys([entry, text_of(unquote_to_bytes(entry))]))


def _listing(folder: Path) -> dict[str, str]:
    try:
        return {_comparable(readable(child.name)): child.name for child in folder.iterdir()}
    except OSError:
        return {}


def _comparable(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def readable(name: str) -> str:
    """A file's name as text, even if an old Windows share wrote it."""
    return text_of(os.fsencode(name))


def text_of(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")
