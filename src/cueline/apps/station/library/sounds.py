"""Opens sound files for the mixer, trims their silence and sets the gain that levels them."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, takewhile
from pathlib import Path

from cueline.apps.station.library.catalog import FilePart, SongFile
from cueline.apps.station.library.tags import read_song
from cueline.core.renders.takes import Take
from cueline.errors import InvalidInput
from cueline.media.loudness import Loudness, measure
from cueline.media.sound import RATE, Samples, Tape, decode_sound
from cueline.store.files import Files

# Speech has to stand clear of the music that is under it.
MUSIC_LUFS = -16.0
VOICE_LUFS = -15.0
_SHORTEST_SONG_SECONDS = 0.5
# A longer song that is wanted before it has been measured is judged by its opening.
_MEASURED_IN_HASTE_SECONDS = 600


class Unplayable(InvalidInput):
    """Its message is a reason, such as "it is silent"."""


@dataclass(frozen=True, slots=True)
class DecodedSound:
    tape: Tape
    seconds: float
    gain: float = 1


class Sounds:
    """With `eager`, a file is opened at once, so that it plays even if it is then deleted."""

    def __init__(self, files: Files, *, eager: bool = True) -> None:
        self._files = files
        self._eager = eager

    def song(self, file: SongFile, offset: float = 0) -> DecodedSound:
        if is_unchanged(file) and file.loudness:
            loudness = Loudness(**file.loudness)
        elif self._eager and file.song.seconds > _MEASURED_IN_HASTE_SECONDS:
            loudness = _by_its_opening(file)
        else:
            loudness = measure_song(file)
        return self._open(file.path, loudness, MUSIC_LUFS, offset, file.part)

    def voice(self, take: Take) -> DecodedSound:
        path = self._files.path(take.sha256)
        loudness = measure(_blocks(path))
        if loudness.audible_until <= 0:
            raise Unplayable("its audio is silent")
        # Trimmed closely, the end of a word would be lost.
        whole = Loudness(loudness.lufs, loudness.seconds, 0, loudness.seconds)
        return self._open(path, whole, VOICE_LUFS, 0)

    def _open(
        self,
        path: Path,
        loudness: Loudness,
        target: float,
        offset: float,
        part: FilePart | None = None,
    ) -> DecodedSound:
        start = loudness.audible_from + offset
        blocks = _blocks(path, part, start)
        tape = Tape(chain(list(islice(blocks, 1)), blocks) if self._eager else blocks)
        return DecodedSound(tape, max(loudness.audible_until - start, 0), loudness.gain(target))


def is_unchanged(file: SongFile) -> bool:
    """Raises if the file has gone, or now holds another song than would be announced."""
    if file.is_as_scanned():
        return True
    try:
        song = read_song(file.song.id, file.path)
    except InvalidInput as error:
        raise Unplayable(str(error)) from None
    # A cue sheet names its tracks, whatever the tags of their file say.
    if not file.part and song.identity != file.song.identity:
        raise Unplayable("its file has been replaced or retagged")
    return False


def measure_song(file: SongFile, go_on: Callable[[], bool] = lambda: True) -> Loudness:
    loudness = measure(takewhile(lambda _: go_on(), _blocks(file.path, file.part)))
    if loudness.audible_until - loudness.audible_from < _SHORTEST_SONG_SECONDS:
        raise Unplayable("it is silent")
    return loudness


def _by_its_opening(file: SongFile) -> Loudness:
    opening = measure(islice(_blocks(file.path, file.part), _MEASURED_IN_HASTE_SECONDS // 5))
    if opening.lufs is None:
        return measure_song(file)
    return Loudness(opening.lufs, file.song.seconds, opening.audible_from, file.song.seconds)


def _blocks(path: Path, part: FilePart | None = None, offset: float = 0) -> Iterator[Samples]:
    start, end = part or FilePart()
    left = sys.maxsize if end is None else round((end - start - offset) * RATE)
    try:
        for block in decode_sound(path, start=start + offset, lenient=True):
            if left <= 0:
                return
            yield block[:, :left]
            left -= block.shape[1]
    except InvalidInput as error:
        raise Unplayable(f"it is damaged ({str(error).rstrip('.')})") from None
