"""Gains that change over time. Positions are counted in samples."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from cueline.media.levels import (
    CEILING_DB,
    DUCK_ATTACK_SECONDS,
    DUCK_RELEASE_SECONDS,
    DUCKED_DB,
    from_db,
)
from cueline.media.sound import RATE, Samples

DUCK_ATTACK = round(DUCK_ATTACK_SECONDS * RATE)
DUCK_RELEASE = round(DUCK_RELEASE_SECONDS * RATE)
CEILING = from_db(CEILING_DB)

_LIMITER_ATTACK = 1 / (0.005 * RATE)
_LIMITER_RELEASE = 1 / (0.2 * RATE)


def ramp(block: range, zero_at: int, one_at: int) -> Samples:
    """A gain for each position of a block, on a straight line that is flat outside those two."""
    offsets = np.arange(len(block), dtype=np.float32) + np.float32(block.start - zero_at)
    return np.asarray(np.clip(offsets / (one_at - zero_at or 1), 0, 1), np.float32)


def ducking(block: range, speeches: Iterable[range], depth_db: float = DUCKED_DB) -> Samples:
    """The gain of music at each position: down before a speech starts, and back after it ends."""
    down = np.zeros(len(block), np.float32)
    for speech in speeches:
        first, last = speech.start - DUCK_ATTACK, speech.stop + DUCK_RELEASE
        if first < block.stop and block.start < last:
            under = np.minimum(ramp(block, first, speech.start), ramp(block, last, speech.stop))
            np.maximum(down, under, out=down)
    return np.asarray(1 - down * (1 - from_db(depth_db)), np.float32)


class Limiter:
    """Keeps consecutive blocks under `CEILING`, with no delay: it looks ahead within a block."""

    def __init__(self) -> None:
        self._gain = 1.0

    def limit(self, samples: Samples) -> Samples:
        peaks = np.abs(samples).max(axis=0)
        if not peaks.size or (self._gain >= 1 and peaks.max() <= CEILING):
            return samples
        gains = CEILING / np.maximum(peaks, CEILING, dtype=np.float64)
        gains[0] = min(gains[0], self._gain)
        gains = _slowed(_slowed(gains[::-1], _LIMITER_ATTACK)[::-1], _LIMITER_RELEASE)
        self._gain = float(gains[-1]) + _LIMITER_RELEASE
        return samples * gains.astype(np.float32)


def _slowed(gains: NDArray[np.float64], rise: float) -> NDArray[np.float64]:
    """The highest curve under `gains` that never climbs by more than `rise` in a step."""
    slope = np.arange(len(gains)) * rise
    return np.asarray(np.minimum.accumulate(gains - slope) + slope, np.float64)
