"""A song's title, artist, album and length."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

import av
from tinytag import TinyTag, TinyTagException

from cueline.apps.station.library.cue_sheets import CueTrack
from cueline.apps.station.library.playlists import readable, text_of
from cueline.apps.station.song import MAX_NAME_CHARACTERS, Song, one_line
from cueline.errors import InvalidInput
from cueline.media.decode import open_media

_TRACK_NUMBER = re.compile(r"^(?:\d{1,3}\s*[-.]\s+|0\d[ .-]+)(?=\S)")
# Stands in until the file is measured, if its header gives no length.
_USUAL_SECONDS = 180.0
_PACKETS_TRIED = 16

_Tags = Mapping[str, Sequence[str]]


def read_song(song_id: str, path: Path) -> Song:
    """Raises `InvalidInput` if the file is not sound."""
    seconds, tags = _opened(path)
    # The decoder's reading stands for formats that the tag library does not know.
    with suppress(TinyTagException, OSError):
        read = TinyTag.get(path, duration=False, encoding="latin-1").as_dict()
        tags = {**tags, **{name: each for name, each in read.items() if isinstance(each, list)}}
    title, album = (next(iter(_names(tags, name)), "") for name in ("title", "album"))
    artists = _names(tags, "artist") or _names(tags, "albumartist") or _names(tags, "album_artist")
    named = song_from_name(song_id, path)
    artist = _joined(artists) or ("" if title else named.artist)
    return Song(song_id, title or named.title, artist, album, seconds or _USUAL_SECONDS)


def song_of_track(whole: Song, track: CueTrack) -> Song:
    """A part of a recording, by the names in its cue sheet. Raises if it lies past the end."""
    if track.start >= whole.seconds:
        raise InvalidInput(f"its cue sheet starts track {track.number} after its end")
    is_all = not track.start and track.end is None
    return Song(
        whole.id,
        _name(track.title) or (whole.title if is_all else f"Track {track.number}"),
        _name(track.artist) or whole.artist,
        _name(track.album) or whole.album,
        min(track.end or whole.seconds, whole.seconds) - track.start,
    )


def song_from_name(song_id: str, path: Path) -> Song:
    """What a name such as `03 - Artist - Title.mp3` tells."""
    stem = _name(readable(path.stem).replace("_", " "))
    artist, dash, title = _TRACK_NUMBER.sub("", stem).partition(" - ")
    return Song(song_id, title, artist) if dash else Song(song_id, artist or "Untitled")


def _opened(path: Path) -> tuple[float, _Tags]:
    """The length and the tags, as the decoder sees them."""
    try:
        with open_media(path) as container:
            is_sound = bool(container.streams.audio) and _decodes(container)
            # Ogg keeps its tags on the stream.
            found = {**container.streams.audio[0].metadata} if is_sound else {}
            found |= container.metadata
            seconds = max(container.duration or 0, 0) / av.time_base
    except InvalidInput as error:
        cause = error.__cause__
        why = cause.strerror if isinstance(cause, OSError) else "it is damaged, or is not music"
        raise InvalidInput(f"it cannot be read: {why}") from None
    if not is_sound:
        raise InvalidInput("it holds no sound, or is too damaged to play")
    return seconds, {name.lower(): [value] for name, value in found.items()}


def _decodes(container: av.container.InputContainer) -> bool:
    """Whether most of its first packets decode. Random bytes hold a few that pass for MP3."""
    tried = damaged = frames = 0
    for packet in islice(container.demux(container.streams.audio[0]), _PACKETS_TRIED):
        tried += 1
        try:
            frames += len(packet.decode())
        except av.InvalidDataError:
            damaged += 1
    return frames > 0 and damaged * 4 <= tried


def _names(tags: _Tags, name: str) -> list[str]:
    """A tag's values, without those that were garbled before they were read."""
    values = (_name(_as_meant(value)) for value in tags.get(name, ()))
    return [value for value in values if value and "\ufffd" not in value]


def _as_meant(value: str) -> str:
    """Tags that declare no encoding are read as Latin-1, and often hold UTF-8."""
    return text_of(value.encode("latin-1")) if max(value, default="") <= "\xff" else value


def _joined(artists: Sequence[str]) -> str:
    """Taggers that take one value put semicolons between artists. A slash may be AC/DC's."""
    names = (name.strip() for artist in artists for name in artist.split(";"))
    *others, last = list(dict.fromkeys(filter(None, names))) or [""]
    return _name(f"{', '.join(others)} & {last}" if others else last)


def _name(text: str) -> str:
    return one_line(text[:MAX_NAME_CHARACTERS])
