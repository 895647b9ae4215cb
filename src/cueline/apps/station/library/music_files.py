"""The music files in a folder, or in a playlist."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from cueline.apps.station.library.catalog import signature_of
from cueline.apps.station.library.playlists import PLAYLIST_SUFFIXES, playlist_entries, readable
from cueline.errors import InvalidInput, NotFound

MUSIC_SUFFIXES = (".mp3", ".flac", ".ogg", ".oga", ".opus", ".m4a", ".wav")
# Hidden files, and the thumbnails and bins that storage boxes keep beside the music.
_NOT_MUSIC = (".", "@eaDir", "#recycle", "$RECYCLE.BIN")


def find_music(source: Path, notes: list[str]) -> Iterator[tuple[str, str]]:
    """Each file's path and signature. What had to be left out is added to `notes`."""
    if source.is_dir():
        return _in_folder(str(source), notes)
    if not source.exists():
        raise NotFound(f"There is no folder or playlist {readable(str(source))!r}.")
    if source.suffix.lower() not in PLAYLIST_SUFFIXES:
        raise InvalidInput(
            f"{readable(source.name)} is not a folder, or an M3U, M3U8 or PLS playlist."
        )
    return _in_playlist(source, notes)


def no_music(source: Path, notes: list[str]) -> InvalidInput:
    message = (
        f"There is no music to play in {readable(str(source))}. "
        "Cueline plays MP3, FLAC, Ogg, Opus, M4A and WAV files."
    )
    return InvalidInput("\n  ".join([message, *notes[:10]]))


def _in_folder(top: str, notes: list[str]) -> Iterator[tuple[str, str]]:
    folders, seen = [top], set[tuple[int, int]]()
    while folders:
        for entry in _entries(folders.pop(), seen, notes):
            with suppress(OSError):
                if entry.is_dir():
                    folders.append(entry.path)
                elif entry.name.lower().endswith(MUSIC_SUFFIXES) and entry.is_file():
                    yield entry.path, signature_of(entry.stat())


def _entries(folder: str, seen: set[tuple[int, int]], notes: list[str]) -> list[os.DirEntry[str]]:
    """Nothing for a folder that a link has led to before."""
    try:
        status = Path(folder).stat()
        if (identity := (status.st_dev, status.st_ino)) in seen:
            return []
        seen.add(identity)
        return [entry for entry in os.scandir(folder) if not entry.name.startswith(_NOT_MUSIC)]
    except OSError as error:
        notes.append(f"{readable(folder)}: {error.strerror}")
        return []


def _in_playlist(playlist: Path, notes: list[str]) -> Iterator[tuple[str, str]]:
    for line, path in playlist_entries(playlist):
        if path is None:
            notes.append(f"{line}: no such file")
            continue
        with suppress(OSError):
            yield str(path), signature_of(path.stat())
