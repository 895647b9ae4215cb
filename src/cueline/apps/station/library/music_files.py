"""The music in a folder or a playlist, in order. Each file is found, or left out with a reason."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

from cueline.apps.station.library.catalog import signature_of
from cueline.apps.station.library.cue_sheets import CueTrack, cue_tracks
from cueline.apps.station.library.playlists import (
    PLAYLIST_SUFFIXES,
    FileFinder,
    playlist_entries,
    readable,
)
from cueline.errors import CuelineError, InvalidInput, NotFound
from cueline.formats.source import decoded, read_limited

MUSIC_SUFFIXES = (
    *(".flac", ".wav", ".ape", ".wv", ".tta", ".aiff", ".aif", ".aifc", ".caf", ".w64", ".dsf"),
    *(".m4a", ".mp3", ".ogg", ".oga", ".opus", ".aac", ".wma", ".m4b", ".mka", ".mp2", ".mpc"),
    ".ac3",
)
# What is kept beside music, and that nobody takes for it. These are counted, not listed.
_COMPANIONS = {
    "picture": ("*.jpg", "*.jpeg", "*.png", "*.gif", "*.webp", "*.bmp", "*.tif", "*.tiff"),
    "playlist": tuple(f"*{suffix}" for suffix in PLAYLIST_SUFFIXES),
    "text file": ("*.txt", "*.log", "*.nfo", "*.lrc", "*.pdf", "*.md5", "*.sfv", "*.toml"),
    "system file": (".ds_store", "thumbs.db", "desktop.ini", "@eadir", ".appledouble"),
}
_SKIPPED_FOLDERS = {
    "it holds deleted files": ("#recycle", "@recycle", "$recycle.bin", ".trash", ".trash[-e]*"),
    "it holds old copies": ("#snapshot", ".snapshot", ".snapshots", ".stversions", ".zfs", ".git"),
    "it is Cueline's own": (".cueline",),
}
_NUMBER = re.compile(r"(\d+)")


@dataclass(frozen=True, slots=True)
class MusicFile:
    """`signature` changes when the file does. `track` is its part, if a cue sheet divides it."""

    path: str
    signature: str
    track: CueTrack | None = None


@dataclass
class LeftOut:
    """`notes` each name a file and give a reason. `companions` counts covers and the like."""

    notes: list[str] = field(default_factory=list)
    companions: Counter[str] = field(default_factory=Counter)


def find_music(source: Path, left_out: LeftOut) -> Iterator[MusicFile]:
    if source.is_dir():
        return _Search(source, left_out).in_folders()
    if not source.exists():
        raise NotFound(f"There is no folder or playlist {readable(str(source))!r}.")
    if source.suffix.lower() == ".cue":
        return _Search(source.parent, left_out).in_cue_sheet(source)
    if source.suffix.lower() not in PLAYLIST_SUFFIXES:
        raise InvalidInput(
            f"{readable(source.name)} is not a folder, a cue sheet, or an M3U, M3U8 or PLS "
            "playlist."
        )
    return _Search(source.parent, left_out).in_playlist(source)


def no_music(source: Path, left_out: LeftOut) -> InvalidInput:
    message = (
        f"There is no music to play in {readable(str(source))}. "
        "Cueline plays MP3, FLAC, Ogg, Opus, M4A, AAC, WMA, WAV and AIFF files, among others."
    )
    return InvalidInput("\n  ".join([message, *left_out.notes[:10]]))


class _Search:
    def __init__(self, top: Path, left_out: LeftOut) -> None:
        self._top = top
        self._left_out = left_out
        self._visited: set[tuple[int, int]] = set()
        self._divided: set[str] = set()

    def in_folders(self) -> Iterator[MusicFile]:
        folders = [str(self._top)]
        while folders:
            inner = []
            for entry in self._entries(folders.pop()):
                try:
                    if not entry.is_dir():
                        yield from self._in_file(entry)
                    elif reason := _matching(entry.name, _SKIPPED_FOLDERS):
                        self._note(entry.path, reason)
                    elif not self._is_companion(entry.name):
                        inner.append(entry.path)
                except OSError as error:
                    self._note(entry.path, error.strerror)
            folders += reversed(inner)

    def in_playlist(self, playlist: Path) -> Iterator[MusicFile]:
        for line, path in playlist_entries(playlist):
            if path is None:
                is_address = "://" in line and not line.lower().startswith("file:")
                reason = "web addresses are not played" if is_address else "no such file"
                self._left_out.notes.append(f"{line}: {reason}")
            elif path.suffix.lower() == ".cue":
                self._divided.clear()
                yield from self.in_cue_sheet(path)
            else:
                yield from self._whole(path)

    def in_cue_sheet(self, sheet: Path) -> Iterator[MusicFile]:
        try:
            by_file = cue_tracks(decoded(read_limited(sheet), readable(sheet.name)))
        except CuelineError as error:
            self._note(sheet, str(error))
            return
        finder = FileFinder(sheet.parent)
        for name, tracks in by_file.items():
            # A sheet often still names the WAV that its recording was compressed from.
            names = [name, *(name.rpartition(".")[0] + suffix for suffix in MUSIC_SUFFIXES)]
            if (path := next(filter(None, map(finder.find, names)), None)) is None:
                self._note(sheet, f"there is no file {name!r}")
            elif str(path) not in self._divided:
                self._divided.add(str(path))
                for whole in self._whole(path):
                    yield from (MusicFile(whole.path, whole.signature, track) for track in tracks)

    def _in_file(self, entry: os.DirEntry[str]) -> Iterator[MusicFile]:
        name = entry.name.lower()
        if entry.path in self._divided:
            return
        if name.startswith("._") and _is_resource_fork(entry):
            self._left_out.companions["system file"] += 1
        elif not entry.is_file():
            reason = "its link is broken" if entry.is_symlink() else "it is not an ordinary file"
            self._note(entry.path, reason)
        elif name.endswith(MUSIC_SUFFIXES):
            yield MusicFile(entry.path, signature_of(entry.stat()))
        elif name.endswith(".cue"):
            yield from self.in_cue_sheet(Path(entry.path))
        elif not self._is_companion(name):
            self._note(entry.path, "its name does not end in a music format that Cueline plays")

    def _whole(self, path: Path) -> Iterator[MusicFile]:
        try:
            yield MusicFile(str(path), signature_of(path.stat()))
        except OSError as error:
            self._note(path, error.strerror)

    def _entries(self, folder: str) -> list[os.DirEntry[str]]:
        """Nothing for a folder that a link has led to before."""
        try:
            status = Path(folder).stat()
            if (identity := (status.st_dev, status.st_ino)) in self._visited:
                return []
            self._visited.add(identity)
            return sorted(os.scandir(folder), key=lambda entry: _listing_order(entry.name))
        except OSError as error:
            self._note(folder, error.strerror)
            return []

    def _is_companion(self, name: str) -> bool:
        if kind := _matching(name, _COMPANIONS):
            self._left_out.companions[kind] += 1
        return bool(kind)

    def _note(self, path: str | Path, reason: str | None) -> None:
        self._left_out.notes.append(f"{readable(os.path.relpath(path, self._top))}: {reason}")


def _matching(name: str, table: dict[str, tuple[str, ...]]) -> str | None:
    name = name.lower()
    found = (key for key, patterns in table.items() for p in patterns if fnmatchcase(name, p))
    return next(found, None)


def _is_resource_fork(entry: os.DirEntry[str]) -> bool:
    """macOS writes one beside each file on a foreign disk. No song is so small."""
    return entry.stat().st_size < 64 * 1024 or Path(entry.path).with_name(entry.name[2:]).exists()


def _listing_order(name: str) -> tuple[bool, list[str | int]]:
    """2 comes before 10, and cue sheets come before the files that they divide."""
    parts = _NUMBER.split(name := name.lower())
    return not name.endswith(".cue"), [int(p) if i % 2 else p for i, p in enumerate(parts)]
