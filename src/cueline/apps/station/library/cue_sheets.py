"""Cue sheets, which divide one recording of an album into its tracks."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from cueline.errors import InvalidInput

_LINE = re.compile(r"\s*(\w+)\s+(.*?)\s*")
_START = re.compile(r"0*1\s+(\d{1,4}):(\d{1,2}):(\d{1,2})")
_FRAMES_PER_SECOND = 75


@dataclass(frozen=True, slots=True)
class CueTrack:
    """The times are seconds into `file`. Its last track has no `end`."""

    number: int
    file: str = ""
    start: float = 0
    end: float | None = None
    title: str = ""
    artist: str = ""
    album: str = ""


def cue_tracks(text: str) -> dict[str, list[CueTrack]]:
    """The tracks of each file that the sheet names. Together they cover all of that file."""
    album: dict[str, str] = {}
    entries: list[dict[str, str]] = []
    file = ""
    for found in filter(None, map(_LINE.fullmatch, text.lstrip("\ufeff").splitlines())):
        command, value = found[1].upper(), found[2]
        entry = entries[-1] if entries else album
        if command == "FILE":
            file = _unquoted(value if value.endswith('"') else value.rsplit(maxsplit=1)[0])
        elif command == "TRACK":
            entries.append({"type": value.rpartition(" ")[2].upper()})
        elif command in ("TITLE", "PERFORMER"):
            entry[command] = _unquoted(value)
        elif command == "INDEX" and _START.fullmatch(value):
            # A track's gap may lie in the file before the one that it starts in.
            entry |= {"start": value, "file": file}
    by_file: dict[str, list[CueTrack]] = {}
    for number, entry in enumerate(entries, 1):
        if not entry["type"].startswith("MODE"):
            track = _track(number, entry, album)
            by_file.setdefault(track.file, []).append(track)
    if not by_file:
        raise InvalidInput("it lists no tracks")
    return {file: _end_to_end(tracks) for file, tracks in by_file.items()}


def _track(number: int, entry: dict[str, str], album: dict[str, str]) -> CueTrack:
    if not (entry.get("file") and (start := _START.fullmatch(entry["start"]))):
        raise InvalidInput(f"it does not say where track {number} starts")
    minutes, seconds, frames = map(int, start.groups())
    return CueTrack(
        number,
        entry["file"],
        minutes * 60 + seconds + frames / _FRAMES_PER_SECOND,
        title=entry.get("TITLE", ""),
        artist=entry.get("PERFORMER") or album.get("PERFORMER", ""),
        album=album.get("TITLE", ""),
    )


def _end_to_end(tracks: list[CueTrack]) -> list[CueTrack]:
    ended = []
    for track, following in pairwise(tracks):
        if following.start <= track.start:
            raise InvalidInput(f"track {following.number} does not start after the one before it")
        ended.append(replace(track, end=following.start))
    first, *rest = [*ended, tracks[-1]]
    return [replace(first, start=0), *rest]


def _unquoted(value: str) -> str:
    return value.removeprefix('"').removesuffix('"')
