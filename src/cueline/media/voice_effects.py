"""Changes how speech sounds: its pitch and timbre, a whisper or a shout, a telephone or a P.A.

Each takes mono samples and their rate, and is a few transforms, so it costs far less than speaking.
"""

import io
import wave
from collections.abc import Callable, Iterable, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]
# Decibels at each frequency. Between two, it is a straight line in octaves.
Curve = Sequence[tuple[float, float]]

PEAK = 0.9

_TIMBRES: dict[int, Curve] = {
    -1: [(250, 0), (1000, -4), (3500, -9)],
    1: [(150, -8), (700, -4), (2500, 0), (8000, -1)],
}
_TELEPHONE: Curve = [(120, -40), (300, -2), (1800, 2), (3400, 0), (4600, -40)]
_RADIO: Curve = [(150, -40), (450, -3), (2200, 4), (4200, 0), (6000, -40)]
_HORN: Curve = [(100, -30), (350, -2), (1500, 3), (5000, -3), (8000, -20)]
_RAISED: Curve = [(150, -6), (700, 0), (2500, 5), (7000, 1)]
_BREATH: Curve = [(100, -24), (500, -6), (1500, 2), (8000, 3)]
# Seconds late, and how loud.
_ECHOES = [(0.045, 0.12), (0.11, 0.1), (0.19, 0.06), (0.29, 0.03)]
_TREATED_RATE = 22050
_SHOUT_PITCH = 1.06
_WHISPER_PEAK = 0.35
# A stage whisper: with no voice in it at all, words are lost.
_VOICE_IN_WHISPER = 0.6
_WINDOW_SECONDS, _SMOOTHING_HERTZ = 0.016, 250
# Lengths with small factors keep the transforms quick.
_BLOCK = 10240


def coloured(samples: Samples, rate: int, pitch: float = 1, timbre: int = 0) -> Samples:
    """Played `pitch` times as fast, and darker or brighter."""
    return _filtered(samples, rate, _TIMBRES.get(timbre, ()), pitch)


def with_effects(samples: Samples, rate: int, names: Iterable[str]) -> Samples:
    """The effects leave a whisper quiet, whatever it is then heard through."""
    names = list(names)
    for name in names:
        samples = EFFECTS[name](at_peak(samples), rate)
    return at_peak(samples, _WHISPER_PEAK if "whisper" in names else PEAK)


def treated(sound: bytes, names: Iterable[str]) -> bytes:
    """Any engine's speech with effects, as WAV. What does not decode is left to be refused."""
    import av

    from cueline.media.probe import SAFE_DEMUXERS

    to_mono = av.AudioResampler("flt", "mono", _TREATED_RATE)
    try:
        with av.open(io.BytesIO(sound), "r", container_options=SAFE_DEMUXERS) as container:
            frames = chain(container.decode(audio=0), [None])
            blocks = [part.to_ndarray()[0] for frame in frames for part in to_mono.resample(frame)]
        samples = np.nan_to_num(np.concatenate(blocks))
    except (av.FFmpegError, IndexError, ValueError):
        return sound
    return wav([pcm(with_effects(samples, _TREATED_RATE, names))], _TREATED_RATE)


def at_peak(samples: Samples, peak: float = PEAK) -> Samples:
    return samples * np.float32(peak / max(float(np.abs(samples).max()), 1e-4))


def pcm(samples: Samples) -> bytes:
    return (samples * 32767).astype("<i2").tobytes()


def wav(sound: Iterable[bytes], rate: int) -> bytes:
    output = io.BytesIO()
    with wave.open(output, "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(b"".join(sound))
    return output.getvalue()


def _filtered(samples: Samples, rate: int, curve: Curve, pitch: float = 1) -> Samples:
    if not curve and pitch == 1:
        return samples
    padded = -(-len(samples) // _BLOCK) * _BLOCK
    spectrum = np.fft.rfft(samples, padded)
    if curve:
        hertz, decibels = zip(*curve, strict=True)
        octaves = np.log2(np.fft.rfftfreq(padded, 1 / rate) * pitch + 1)
        spectrum *= 10 ** (np.interp(octaves, np.log2(hertz), decibels) / 20)
    played = np.fft.irfft(spectrum, round(padded / pitch))
    return played[: round(len(samples) / pitch)].astype(np.float32)


def _driven(samples: Samples, drive: float) -> Samples:
    return np.tanh(at_peak(samples, drive))


def _whisper(samples: Samples, rate: int) -> Samples:
    """Noise is given the shape of each moment's spectrum, less its harmonics."""
    hop = 2 ** round(np.log2(rate * _WINDOW_SECONDS)) // 2
    padded = np.pad(samples, (hop, 2 * hop - len(samples) % hop))
    noise = np.random.default_rng(0).standard_normal(len(padded), np.float32)
    window = np.sqrt(np.hanning(2 * hop + 1)[:-1]).astype(np.float32)
    voice, breath = (
        np.fft.rfft(np.lib.stride_tricks.sliding_window_view(each, 2 * hop)[::hop] * window)
        for each in (padded, noise)
    )
    power, reach = np.abs(voice) ** 2, max(round(_SMOOTHING_HERTZ * hop / rate), 1)
    shape = np.sqrt(np.sum([np.roll(power, by, 1) for by in range(-reach, reach + 1)], axis=0))
    frames = np.fft.irfft(shape * breath / (np.abs(breath) + 1e-9)) * window
    hiss = (frames[1:, :hop] + frames[:-1, hop:]).ravel()[: len(samples)]
    mixed = hiss / (hiss.std() + 1e-9) + _VOICE_IN_WHISPER * samples / (samples.std() + 1e-9)
    return _filtered(mixed, rate, _BREATH)


def _shout(samples: Samples, rate: int) -> Samples:
    return _driven(_filtered(samples, rate, _RAISED, _SHOUT_PITCH), 2.5)


def _telephone(samples: Samples, rate: int) -> Samples:
    return _filtered(_driven(samples, 1), rate, _TELEPHONE)


def _radio(samples: Samples, rate: int) -> Samples:
    return _filtered(_driven(_filtered(samples, rate, _HORN), 2.5), rate, _RADIO)


def _public_address(samples: Samples, rate: int) -> Samples:
    direct = _filtered(samples, rate, _HORN)
    hall = np.pad(direct, (0, round(_ECHOES[-1][0] * rate)))
    for seconds, gain in _ECHOES:
        hall[round(seconds * rate) :][: len(direct)] += gain * direct
    return hall


EFFECTS: dict[str, Callable[[Samples, int], Samples]] = {
    "whisper": _whisper,
    "shout": _shout,
    "telephone": _telephone,
    "radio": _radio,
    "pa": _public_address,
}
