"""Lays recordings on a soundtrack, each at its own loudness. Positions are counted in samples."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from pathlib import Path

from cueline.media.dynamics import Limiter, ducking, ramp
from cueline.media.levels import from_db
from cueline.media.loudness import MEASURED_SECONDS, Loudness, measure, target_for
from cueline.media.sound import RATE, Samples, Tape, decode_sound, silence


@dataclass(frozen=True, slots=True)
class Layer:
    """A file that never changes, levelled and played for `count` samples, from its sample `skip`.

    With `loop`, that many samples go round. `ducks_under` counts from `start`.
    """

    path: Path
    start: int
    count: int
    decibels: float = 0
    skip: int = 0
    fade_in: int = 0
    fade_out: int = 0
    loop: int = 0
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
    gain = _loudness(layer.path, channels).gain(target_for(channels)) * from_db(layer.decibels)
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


@lru_cache(maxsize=256)
def _loudness(path: Path, channels: int) -> Loudness:
    return measure(islice(decode_sound(path, channels), MEASURED_SECONDS), channels)


def _repeated(layer: Layer, channels: int) -> Iterator[Samples]:
    # At most one turn a second, or a file of a few samples would be opened without end.
    turn = max(layer.loop, RATE)
    while True:
        tape = Tape(decode_sound(layer.path, channels), channels)
        tape.skip(layer.skip)
        left = played = layer.loop or layer.count
        while left and (samples := tape.read(min(left, RATE))).size:
            left -= samples.shape[1]
            yield samples
        if not layer.loop:
            return
        yield silence(turn - played + left, channels)
