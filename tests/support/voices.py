"""Real voices for tests, and what can be measured of them."""

import io
import subprocess
import tarfile
import tempfile
import wave
from pathlib import Path

import numpy as np

_KOKORO_VOICES = Path(__file__).parents[2] / "build" / "kokoro-js-1.2.1"


def kokoro_folder():
    """Kokoro's voice files, from its makers' npm package."""
    if not _KOKORO_VOICES.is_dir():
        _KOKORO_VOICES.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=_KOKORO_VOICES.parent) as scratch:
            subprocess.run(["npm", "pack", "--silent", "kokoro-js@1.2.1"], cwd=scratch, check=True)
            with tarfile.open(next(Path(scratch).glob("*.tgz"))) as package:
                package.extractall(scratch, filter="data")
            # Another test process may have been quicker.
            if not _KOKORO_VOICES.is_dir():
                Path(scratch, "package").rename(_KOKORO_VOICES)
    return _KOKORO_VOICES


def samples_of(sound):
    with wave.open(io.BytesIO(sound)) as file:
        return np.frombuffer(file.readframes(-1), "<i2") / 32768, file.getframerate()


def periodicity(samples, rate):
    """For each loud stretch: its frequency, and how surely it has one, by autocorrelation."""
    windows = samples[: len(samples) // 1024 * 1024].reshape(-1, 1024)
    loud = windows[windows.std(axis=1) > samples.std()]
    echoes = np.fft.irfft(np.abs(np.fft.rfft(loud, 2048)) ** 2)
    lags = echoes[:, rate // 400 : rate // 60] / echoes[:, :1]
    return rate / (rate // 400 + lags.argmax(axis=1)), lags.max(axis=1)


def pitch(samples, rate):
    hertz, sureness = periodicity(samples, rate)
    return float(np.median(hertz[sureness > 0.4]))


def share_of(samples, rate, low, high):
    """Of the energy, in decibels."""
    power, hertz = np.abs(np.fft.rfft(samples)) ** 2, np.fft.rfftfreq(len(samples), 1 / rate)
    return 10 * np.log10(power[(hertz >= low) & (hertz < high)].sum() / power.sum())
