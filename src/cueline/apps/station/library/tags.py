"""A music file's title, artist, album and length."""

import re
from pathlib import Path

import av

from cueline.apps.station.library.playlists import readable
from cueline.apps.station.song import MAX_NAME_CHARACTERS, Song, one_line
from cueline.errors import InvalidInput
from cueline.media.probe import SAFE_DEMUXERS

_TRACK_NUMBER = re.compile(r"^(?:\d{1,3}\s*[-.]\s+|0\d[ .-]+)(?=\S)")
# Stands in until the file is measured, if its header gives no length.
_USUAL_SECONDS = 180.0


def read_song(song_id: str, path: Path) -> Song:
    """Raises `InvalidInput` if the file is not sound."""
    try:
        with av.open(
            str(path), "r", container_options=SAFE_DEMUXERS, metadata_errors="replace"
        ) as container:
            if not container.streams.audio:
                raise InvalidInput("it holds no sound")
            # Ogg keeps its tags on the stream.
            found = {**container.streams.audio[0].metadata, **container.metadata}
            seconds = max(container.duration or 0, 0) / av.time_base
    except av.FFmpegError as error:
        raise InvalidInput(f"it cannot be read: {error.strerror}") from None
    tags = {name.lower(): _name(value) for name, value in found.items()}
    named = song_from_name(song_id, path)
    artist = tags.get("artist") or tags.get("album_artist")
    return Song(
        song_id,
        tags.get("title") or named.title,
        artist or ("" if tags.get("title") else named.artist),
        tags.get("album", ""),
        seconds or _USUAL_SECONDS,
    )


def song_from_name(song_id: str, path: Path) -> Song:
    """What a name such as `03 - Artist - Title.mp3` tells."""
    stem = _name(readable(path.stem).replace("_", " "))
    artist, dash, title = _TRACK_NUMBER.sub("", stem).partition(" - ")
    return Song(song_id, title, artist) if dash else Song(song_id, artist or "Untitled")


def _name(text: str) -> str:
    return one_line(text[:MAX_NAME_CHARACTERS])
