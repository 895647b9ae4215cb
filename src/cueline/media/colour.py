"""Brings HDR and wide-gamut pictures to the colours of an ordinary screen.

Transfers and primaries go by their numbers in ITU-T H.273, as video and HEIC files give them.
FFmpeg's scaler can do this too, but takes seconds to start and shows paper white as mid-grey.
"""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

PQ, HLG = 16, 18
Light = NDArray[np.float32]

# From linear light in BT.2020, DCI-P3 and Display P3 to linear light in sRGB.
_TO_SRGB = {
    9: ((1.6605, -0.5876, -0.0728), (-0.1246, 1.1329, -0.0083), (-0.0182, -0.1006, 1.1187)),
    11: ((1.1575, -0.1550, -0.0026), (-0.0415, 1.0456, -0.0041), (-0.0180, -0.0786, 1.0965)),
    12: ((1.2249, -0.2249, 0.0), (-0.0421, 1.0421, 0.0), (-0.0196, -0.0786, 1.0983)),
}
_LUMINANCE = np.array([0.2627, 0.6780, 0.0593], np.float32)
# Where ITU-R BT.2408 puts paper white, and the screen that it assumes for HLG.
_WHITE_NITS, _HLG_PEAK_NITS = 203, 1000
# Light below this share of white is kept as it is. All that is brighter shares the rest.
_KNEE = 0.6
_GAMMA = 2.2


def needs_converting(transfer: int, primaries: int) -> bool:
    return transfer in (PQ, HLG) or primaries in _TO_SRGB


def as_srgb(pixels: NDArray[Any], transfer: int, primaries: int) -> NDArray[np.uint8]:
    """`pixels` is rows of red, green and blue, in 8 or 16 bits."""
    light = _light_of_levels(transfer, np.iinfo(pixels.dtype).max + 1)[pixels]
    if transfer == HLG:
        light *= (light @ _LUMINANCE)[..., None] ** 0.2 * (_HLG_PEAK_NITS / _WHITE_NITS)
    if primaries in _TO_SRGB:
        light = light @ np.array(_TO_SRGB[primaries], np.float32).T
    if transfer in (PQ, HLG):
        light = _with_highlights_dimmed(light)
    return np.asarray(np.clip(light, 0, 1) ** (1 / _GAMMA) * 255 + 0.5, np.uint8)


@cache
def _light_of_levels(transfer: int, levels: int) -> Light:
    """The curves are those of ITU-R BT.2100."""
    signal = np.linspace(0, 1, levels)
    if transfer == PQ:
        power = signal ** (1 / 78.84375)
        share = np.maximum(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power)
        light = share ** (1 / 0.1593017578125) * 10_000 / _WHITE_NITS
    elif transfer == HLG:
        bright = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        light = np.where(signal <= 0.5, signal**2 / 3, bright)
    else:
        light = signal**_GAMMA
    return light.astype(np.float32)


def _with_highlights_dimmed(light: Light) -> Light:
    """A pixel's three channels are dimmed alike, which keeps its hue."""
    red, green, blue = np.moveaxis(light, -1, 0)
    peak = np.maximum(np.maximum(red, green), np.maximum(blue, _KNEE))
    over = (peak - _KNEE) / (1 - _KNEE)
    dimmed = _KNEE + (1 - _KNEE) * over / (1 + over)
    return np.asarray(light * (dimmed / peak)[..., None], np.float32)
