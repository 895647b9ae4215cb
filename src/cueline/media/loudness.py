"""How loud a recording is, by ITU-R BS.1770, and where its sound starts and ends."""

import math
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

import av
import numpy as np
from av.filter import Graph

from cueline.media.levels import TARGET_LUFS, from_db
from cueline.media.sound import LAYOUTS, RATE, Samples, Tape, as_frame, release

__all__ = ["MEASURED_SECONDS", "TARGET_LUFS", "Loudness", "from_db", "measure", "target_for"]

# A song is levelled whole, so that a quiet opening stays quiet. Hours that never play are not read.
MEASURED_SECONDS = 300
# More than this would only raise a recording's noise.
MOST_GAIN_DB = 30.0

_STEP = RATE // 10
# The standard measures in windows of this length, and leaves out those that are this quiet.
_WINDOW = 4 * _STEP
_SILENT_LUFS = -70.0
_AUDIBLE_DB = -55.0


@dataclass(frozen=True, slots=True)
class Loudness:
    """`lufs` is None for silence. The times are in seconds; the audible ones, to a tenth."""

    lufs: float | None
    seconds: float
    audible_from: float
    audible_until: float

    def gain(self, target_lufs: float = TARGET_LUFS) -> float:
        """The factor that brings it to the target."""
        return 1.0 if self.lufs is None else from_db(min(target_lufs - self.lufs, MOST_GAIN_DB))


def target_for(channels: int) -> float:
    """One channel is heard from both speakers, which doubles its power."""
    return TARGET_LUFS - 10 * math.log10(2 / channels)


def measure(blocks: Iterable[Samples], channels: int = 2) -> Loudness:
    tape, count, lufs, steps = Tape(blocks, channels), 0, _SILENT_LUFS, list[bool]()
    meter = _meter(channels)
    try:
        while length := (samples := tape.read(50 * _STEP)).shape[1]:
            steps += _audible_steps(samples)
            # A sound that is shorter than a window is measured as if it went on.
            turns = 1 if count else -(-_WINDOW // length)
            meter.push(as_frame(np.tile(samples, turns)))
            count += length
            with suppress(av.BlockingIOError):
                while True:
                    lufs = float(meter.pull().metadata.get("lavfi.r128.I", lufs))
    finally:
        release(meter)
    seconds, audible = count / RATE, np.flatnonzero(steps) * _STEP / RATE
    start, end = (float(audible[0]), float(audible[-1]) + _STEP / RATE) if audible.size else (0, 0)
    return Loudness(lufs if lufs > _SILENT_LUFS else None, seconds, start, min(end, seconds))


def _meter(channels: int) -> Graph:
    """It gives back each tenth of a second, marked with the loudness of all up to there."""
    graph = Graph()
    graph.threads = 1
    source = graph.add_abuffer(sample_rate=RATE, format="fltp", layout=LAYOUTS[channels])
    graph.link_nodes(source, graph.add("ebur128", "metadata=1"), graph.add("abuffersink"))
    graph.configure()
    return graph


def _audible_steps(samples: Samples) -> list[bool]:
    """For each tenth of a second. It goes by variance, since a steady offset is not heard."""
    padded = np.pad(samples, ((0, 0), (0, -samples.shape[1] % _STEP)), "edge")
    powers = padded.reshape(len(samples), -1, _STEP).var(axis=2).sum(axis=0)
    return list(powers > from_db(_AUDIBLE_DB) ** 2)
