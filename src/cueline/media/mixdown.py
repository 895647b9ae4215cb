"""Lays recordings on a soundtrack, each at its own loudness. Positions are counted in samples."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from pathlib import Path

from cueline.media.dynamics import Limiter, ducking, ramp
from cueline.media.loudness import TARGET_LUFS, Loudness, measure
from cueline.media.sound import RATE, Samples, Tape, decode_sound, silence

# A song is levelled whole, so that a quiet opening stays quiet. Hours that never play are not read.
_LEAST_MEASURED_SECONDS = 300


@dataclass(frozen=True, slots=True)
class Layer:
    """A file that never changes, played for `count` samples. `ducks_under` counts from `start`."""

    path: Path
    start: int
    count: int
    lufs: float = TARGET_LUFS
    fade_in: int = 0
    fade_out: int = 0
    loops: bool = False
    ducks_under: tuple[range, ...] = ()

    @property
    def stop(self) -> int:
        return self.start + self.count

    def moved(self, offset: int) -> "Layer":
        return replace(self, start=self.start + offset)


def mix(layers: Iterable[Layer], count: int, channels: int) -> Iterator[Samples]:
    """A soundtrack of `count` samples, a second at a time. Only what is playing is open."""
    waiting = deque(sorted(layers, key=lambda layer: layer.start))
    playing: list[tuple[Layer, Tape]] = []
    limiter = Limiter()
    for start in range(0, count, RATE):
        stop = min(start + RATE, count)
        while waiting and waiting[0].start < stop:
            layer = waiting.popleft()
            playing.append((layer, Tape(_played(layer, channels), channels)))
        block = silence(stop - start, channels)
        for layer, tape in playing:
            offset = max(layer.start - start, 0)
            samples = tape.read(stop - start - offset)
            block[:, offset : offset + samples.shape[1]] += samples
        playing = [(layer, tape) for layer, tape in playing if layer.stop > stop]
        yield limiter.limit(block)


def _played(layer: Layer, channels: int) -> Iterator[Samples]:
    # One channel is heard from both speakers, which doubles its power.
    target = layer.lufs - 10 * math.log10(2 / channels)
    gain = _loudness(layer, channels).gain(target)
    tape = Tape(_repeated(layer, channels), channels)
    for start in range(0, layer.count, RATE):
        samples = tape.read(min(RATE, layer.count - start)) * gain
        block = range(start, start + samples.shape[1])
        if block.start < layer.fade_in:
            samples *= ramp(block, 0, layer.fade_in)
        if block.stop > layer.count - layer.fade_out:
            samples *= ramp(block, layer.count, layer.count - layer.fade_out)
        if layer.ducks_under:
            samples *= ducking(block, layer.ducks_under)
        yield samples


def _loudness(layer: Layer, channels: int) -> Loudness:
    return _measured(layer.path, channels, max(-(-layer.count // RATE), _LEAST_MEASURED_SECONDS))


@lru_cache(maxsize=256)
def _measured(path: Path, channels: int, seconds: int) -> Loudness:
    return measure(islice(decode_sound(path, channels), seconds), channels)


def _repeated(layer: Layer, channels: int) -> Iterator[Samples]:
    yield from decode_sound(layer.path, channels)
    while layer.loops:
        # At most one turn a second, or a file of a few samples would be opened without end.
        yield silence(max(round((1 - _loudness(layer, channels).seconds) * RATE), 0), channels)
        yield from decode_sound(layer.path, channels)
