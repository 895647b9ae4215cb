"""How loud a recording is, by ITU-R BS.1770, and where its sound starts and ends."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from cueline.media.sound import RATE, Samples, Tape

# What streaming services and podcasts are mixed to.
TARGET_LUFS = -16.0
# More than this would only raise a recording's noise.
MOST_GAIN_DB = 30.0

_STEP = RATE // 10
_STEPS_PER_WINDOW = 4
_SILENT_LUFS = -70.0
_AUDIBLE_LUFS = -55.0
# The standard's two K-weighting filters at 48 kHz, as numerator and denominator.
_FILTERS = (
    (
        (1.53512485958697, -2.69169618940638, 1.19839281085285),
        (1, -1.69065929318241, 0.73248077421585),
    ),
    ((1, -2, 1), (1, -1.99004745483398, 0.99007225036621)),
)

Powers = NDArray[np.float64]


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


def from_db(decibels: float) -> float:
    return float(10 ** (decibels / 20))


def measure(blocks: Iterable[Samples], channels: int = 2) -> Loudness:
    tape, count, parts = Tape(blocks, channels), 0, [np.zeros(0)]
    while (samples := tape.read(50 * _STEP)).size:
        count += samples.shape[1]
        parts.append(_step_powers(samples))
    powers, seconds = np.concatenate(parts), count / RATE
    audible = np.flatnonzero(powers > _power(_AUDIBLE_LUFS)) * _STEP / RATE
    if not audible.size:
        return Loudness(_gated(powers), seconds, 0, 0)
    until = min(float(audible[-1]) + _STEP / RATE, seconds)
    return Loudness(_gated(powers), seconds, float(audible[0]), until)


def _step_powers(samples: Samples) -> Powers:
    """The weighted power of each tenth of a second. Weighing spectra needs no filter loop."""
    padded = np.pad(samples, ((0, 0), (0, -samples.shape[1] % _STEP)))
    spectra = np.fft.rfft(padded.reshape(len(samples), -1, _STEP), norm="forward")
    powers = np.einsum("csf,f->s", spectra.real**2 + spectra.imag**2, _weights())
    return np.asarray(powers, np.float64)


@cache
def _weights() -> Samples:
    delay = np.exp(-2j * np.pi * np.fft.rfftfreq(_STEP))
    gains = [np.polyval(b[::-1], delay) / np.polyval(a[::-1], delay) for b, a in _FILTERS]
    # Doubled, for the half of the spectrum that is left out.
    return np.asarray(2 * np.abs(np.prod(gains, axis=0)) ** 2, np.float32)


def _gated(powers: Powers) -> float | None:
    if not powers.size:
        return None
    width = min(_STEPS_PER_WINDOW, powers.size)
    windows = np.convolve(powers, np.full(width, 1 / width), "valid")
    heard = windows[windows > _power(_SILENT_LUFS)]
    if not heard.size:
        return None
    return float(10 * np.log10(heard[heard > heard.mean() / 10].mean()) - 0.691)


def _power(lufs: float) -> float:
    return float(10 ** ((lufs + 0.691) / 10))
