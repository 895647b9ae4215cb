"""Refuses speech that is silent, cut off, or far too long for its text."""

import io
import struct
from itertools import groupby

from cueline.core.renders.recipes import Recipe
from cueline.engines.faults import Failed
from cueline.errors import InvalidInput

# About twice the pace of a brisk voice.
_MOST_LETTERS_A_SECOND = 28
_SHORTEST_SECONDS = 0.05
_SPARE_SECONDS = 10
# A digit or a Chinese character is a whole word.
_SECONDS_A_LETTER, _SECONDS_A_SIGN = 0.4, 1.5
_SILENT_PEAK = 0.001
# A streamed WAV's header holds some huge length, since the real one was not yet known.
_PLACEHOLDER_BYTES = 2**29


def check_speech(sound: bytes, text: str, recipe: Recipe) -> None:
    """Raise `Failed` unless this could be the text, spoken."""
    # The codecs are slow to import.
    from cueline.media.probe import decode

    try:
        decoded = decode(sound)
    except InvalidInput:
        # It is refused when it is stored, as any such output is.
        return
    if not decoded.media_type.startswith("audio/") or not any(map(str.isalnum, text)):
        return
    if _is_cut_off(sound):
        raise Failed("its speech was cut off")
    if problem := length_problem(decoded.seconds or 0, text, _speed(recipe)):
        raise Failed(problem)
    if _is_silent(sound):
        raise Failed("its speech is silent")


def length_problem(seconds: float, text: str, speed: float = 1) -> str | None:
    spoken = [each for each in text if each.isalnum()]
    letters = sum(each.isascii() and each.isalpha() for each in spoken)
    longest = letters * _SECONDS_A_LETTER + (len(spoken) - letters) * _SECONDS_A_SIGN
    # "Nooooooo" is no longer to say than "No".
    shortest = max(len(list(groupby(spoken))) / _MOST_LETTERS_A_SECOND, _SHORTEST_SECONDS)
    # A server may ignore the speed, so it only ever widens the bounds.
    if seconds * max(speed, 1) < shortest:
        return f"its speech is far too short for its words ({seconds:.2f} s)"
    if seconds * min(speed, 1) > longest + _SPARE_SECONDS:
        return f"its speech is far too long for its words ({seconds:.0f} s)"
    return None


def _speed(recipe: Recipe) -> float:
    asked = {**recipe.params, **recipe.options}
    return float(asked.get("speed_factor") or asked.get("speed") or 1)


def _is_cut_off(sound: bytes) -> bool:
    if not sound.startswith(b"RIFF"):
        return False
    # Some writers count the first eight bytes too, and are let off.
    (declared,) = struct.unpack_from("<I", sound, 4)
    return bool(len(sound) < declared < _PLACEHOLDER_BYTES)


def _is_silent(sound: bytes) -> bool:
    import av
    import numpy as np

    from cueline.media.probe import SAFE_DEMUXERS

    to_floats = av.AudioResampler("flt")
    with av.open(
        io.BytesIO(sound), "r", container_options=SAFE_DEMUXERS, metadata_errors="replace"
    ) as container:
        frames = (part for frame in container.decode(audio=0) for part in to_floats.resample(frame))
        return not any(np.abs(frame.to_ndarray()).max() > _SILENT_PEAK for frame in frames)
