"""What a recording sounds like, worked out once and kept: its level, its silent ends, its peaks."""

import base64
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import orjson

from cueline.errors import InvalidInput
from cueline.store.files import Files, make_folder, replacing

if TYPE_CHECKING:
    from cueline.media.sound import Samples

PEAKS_A_SECOND = 50
CACHE_FOLDER = "sounds"

_VERSION = 1
# Sound this far below the loudest moment is the room, and so is sound barely above the quietest.
_BELOW_LOUDEST_DB = 40
_ABOVE_ROOM_DB = 8
_LEAST_BELOW_LOUDEST_DB = 22
# In seconds. Breaths and soft consonants are quieter than what is taken for speech.
_LEAD_IN = 0.1
_TAIL = 0.16


@dataclass(frozen=True, slots=True)
class Measurement:
    """`levelling` is the factor that brings it to the target, with mono on both speakers.

    `lead` and `tail` are the seconds of silence that can go from its ends. `peaks` is base64,
    with a byte for each step.
    """

    levelling: float
    lead: float
    tail: float
    peaks: str


class Measurements:
    """By a take's hash. With no `cache`, they last as long as this object."""

    def __init__(self, files: Files, cache: Path | None = None) -> None:
        self._files = files
        self._folder = cache and cache / CACHE_FOLDER
        self._known: dict[str, Measurement | None] = {}

    def is_known(self, sha256: str) -> bool:
        if sha256 not in self._known and self._folder:
            with suppress(OSError, ValueError), open(self._name(sha256), "rb") as file:  # noqa: PTH123
                kept = orjson.loads(file.read())
                self._known[sha256] = kept and Measurement(**kept)
        return sha256 in self._known

    def of(self, sha256: str) -> Measurement | None:
        """None if the file holds no sound, or cannot be read now."""
        if not self.is_known(sha256):
            self._known[sha256] = None
            with suppress(InvalidInput, OSError):
                self._known[sha256] = _measured(self._files.path(sha256))
                self._keep(sha256)
        return self._known[sha256]

    def _keep(self, sha256: str) -> None:
        if self._folder:
            make_folder(self._folder)
            with replacing(Path(self._name(sha256))) as partial:
                partial.write_bytes(orjson.dumps(self._known[sha256]))

    def _name(self, sha256: str) -> str:
        # Not a `Path`, which is slow to make: a timeline looks up every take.
        return f"{self._folder}/{sha256}-{_VERSION}"


def silent_ends(levels: list[float]) -> tuple[float, float]:
    """The seconds that can go from each end, given each step's level in dB."""
    loudest, room = max(levels), sorted(levels)[len(levels) // 10]
    least = max(loudest - _BELOW_LOUDEST_DB, room + _ABOVE_ROOM_DB)
    least = min(least, loudest - _LEAST_BELOW_LOUDEST_DB)
    heard = [step for step, level in enumerate(levels) if level >= least]
    lead, tail = heard[0] / PEAKS_A_SECOND, (len(levels) - 1 - heard[-1]) / PEAKS_A_SECOND
    return round(max(lead - _LEAD_IN, 0), 3), round(max(tail - _TAIL, 0), 3)


def _measured(path: Path) -> Measurement | None:
    # The codecs are slow to import, and most timelines find all that they need in the cache.
    import numpy as np

    from cueline.media.decode import open_media
    from cueline.media.loudness import MEASURED_SECONDS, measure, target_for
    from cueline.media.sound import RATE, Tape, decode_sound

    with open_media(path) as container:
        if not container.streams.audio:
            return None
        channels = min(container.streams.audio[0].channels, 2)
    step, peaks, levels = RATE // PEAKS_A_SECOND, bytearray(), list[float]()

    def noted(blocks: Iterable["Samples"]) -> Iterator["Samples"]:
        tape = Tape(blocks, channels)
        while (samples := tape.read(RATE)).size:
            padded = np.pad(samples, ((0, 0), (0, -samples.shape[1] % step)), "edge")
            steps = padded.reshape(channels, -1, step)
            peaks.extend(np.ceil(np.abs(steps).max(axis=(0, 2)).clip(0, 1) * 255).astype(np.uint8))
            levels.extend((10 * np.log10(steps.var(axis=2).sum(axis=0) + 1e-12)).tolist())
            yield samples

    blocks = noted(decode_sound(path, channels))
    loudness = measure(islice(blocks, MEASURED_SECONDS), channels)
    deque(blocks, maxlen=0)
    if not levels:
        return None
    levelling = round(loudness.gain(target_for(channels)), 4)
    return Measurement(levelling, *silent_ends(levels), base64.b64encode(peaks).decode())
