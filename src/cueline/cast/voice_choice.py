"""Chooses voices so that nobody sounds like anyone they meet, and the largest parts differ most.

Each voice is a point: who speaks, their sex, and their pitch, timbre and pace. Parts choose in
order of size, each taking the least crowded point that suits them.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np
from numpy.typing import NDArray

from cueline.engines import kokoro_voices
from cueline.engines.voice_names import PACES, PITCHES, TIMBRES, blend_of, parts_of
from cueline.speech.catalogue import BUILT_IN, Sex, describe

CHILD, YOUTH, ELDER = 13, 20, 65

# One unit of distance is about two semitones.
_SPEAKER, _SEX, _OCTAVE, _TIMBRE, _PACE = 2.0, 1.5, 6.0, 0.7, 5.0
# Nearer than this, two who share a scene are mistaken for each other.
ALIKE = 1.1
_IN_ONE_SCENE = 3
# A part with a tenth of the largest one's words has about this weight, and its voice to itself.
_LEADING = 0.3
# The cost of each unit away from the natural voice, and the units for each place down the list.
_STRAYING, _RANK = 0.05, 0.08
_MOST_BLENDED = 6


@dataclass(frozen=True, slots=True)
class SpeakingPart:
    """`size` counts its letters. It keeps its `voice`, or else takes one of its `choices`."""

    size: int
    scenes: frozenset[str]
    voice: str | None = None
    choices: Sequence[str] = ()
    gender: Sex | None = None
    age: int | None = None


def variations(voices: Sequence[str], model: str | None) -> list[str]:
    """All that a model can make of these voices."""
    # Piper's `high` models take several times as long, so they stand in only for a missing sex.
    slow = {voice for voice in voices if parts_of(voice).model.endswith("-high")}
    quick = {describe(voice).sex for voice in voices if voice not in slow}
    voices = [voice for voice in voices if voice not in slow or describe(voice).sex not in quick]
    if model not in BUILT_IN:
        return voices
    bases = list(dict.fromkeys(parts_of(voice).base for voice in voices))
    if model == kokoro_voices.MODEL:
        bases += _blends(bases)
    treatments = [["", *(f":{word}" for word in table)] for table in (PITCHES, TIMBRES, PACES)]
    # With many speakers, pitch is enough.
    ways = product(*treatments[: 1 if len(bases) > 12 else 3])
    return [base + way for way in map("".join, ways) for base in bases]


def _blends(voices: Sequence[str]) -> list[str]:
    plain = [voice for voice in voices if voice in kokoro_voices.VOICES]
    groups = ([v for v in plain if v[1] == sex][:_MOST_BLENDED] for sex in "fm")
    return ["+".join(pair) for group in groups for pair in combinations(group, 2)]


def choose_voices(parts: Mapping[str, SpeakingPart]) -> dict[str, str | None]:
    """For each part that has none. Equal parts choose in the order given."""
    named = (each for part in parts.values() for each in (*part.choices, part.voice) if each)
    index = {voice: at for at, voice in enumerate(dict.fromkeys(named))}
    apart, largest = distances(list(index)), max([1, *(part.size for part in parts.values())])
    crowding = 1 / (apart**2 + 0.05)
    weights, heard_in = np.zeros(len(index)), dict[str, set[int]]()

    def take(part: SpeakingPart, voice: str | None) -> None:
        if voice and part.size:
            weights[index[voice]] += math.sqrt(part.size / largest)
            for scene in part.scenes:
                heard_in.setdefault(scene, set()).add(index[voice])

    for part in parts.values():
        take(part, part.voice)
    chosen: dict[str, str | None] = {}
    for key in sorted(parts, key=lambda key: -parts[key].size):
        if (part := parts[key]).voice:
            continue
        suiting = _suiting(part)
        rows = [index[voice] for voice in suiting]
        met = sorted({at for scene in part.scenes for at in heard_in.get(scene, ())})
        felt = weights.copy()
        felt[met] *= _IN_ONE_SCENE
        cost = crowding[rows] @ felt / (1 + felt.sum()) * _IN_ONE_SCENE + _oddness(suiting, part)
        near = apart[np.ix_(rows, met)]
        # From the least to the most important to avoid.
        taken, leading = weights[rows] > 0, weights[rows] > _LEADING
        likeness = ((ALIKE - near).clip(0) ** 2).sum(1).round(3)
        order = np.lexsort([cost, taken, likeness, leading, (near == 0).sum(1)])
        chosen[key] = suiting[order[0]] if suiting else None
        take(part, chosen[key])
    return chosen


def distances(voices: Sequence[str]) -> NDArray[np.float64]:
    points = [_point(voice) for voice in voices]
    axes = list(dict.fromkeys(axis for point in points for axis in point))
    table = np.array([[point.get(axis, 0.0) for axis in axes] for point in points], ndmin=2)
    squares = (table**2).sum(1)
    apart: NDArray[np.float64] = np.sqrt(
        np.abs(squares[:, None] + squares - 2 * table @ table.T).round(6)
    )
    return apart[: len(voices), : len(voices)]


def _point(voice: str) -> dict[str, float]:
    name = parts_of(voice)
    speakers = blend_of(name.base) or {name.base: 1}
    return {f"speaker {each}": share * _SPEAKER for each, share in speakers.items()} | {
        "sex": _SEX * {"woman": 1, "man": -1, None: 0}[describe(voice).sex],
        "pitch": _OCTAVE * math.log2(name.pitch),
        "timbre": _TIMBRE * name.timbre,
        "pace": _PACE * math.log(name.pace),
    }


def _suiting(part: SpeakingPart) -> Sequence[str]:
    """Each wish narrows the choice, unless that would leave none."""
    age = YOUTH if part.age is None else part.age
    # A boy's voice has not broken, and a woman's raised is nearer to it than a man's.
    raised = age < CHILD and any(parts_of(voice).pitch > 1 for voice in part.choices)
    sex = "woman" if raised else part.gender
    wishes = [
        lambda voice: not sex or describe(voice).sex in (sex, None),
        lambda voice: age >= CHILD or parts_of(voice).pitch > 1,
        lambda voice: age >= YOUTH or parts_of(voice).pitch >= 1,
        lambda voice: age < ELDER or (parts_of(voice).pitch <= 1 and ":quick" not in voice),
    ]
    voices = part.choices
    for wish in wishes:
        voices = list(filter(wish, voices)) or voices
    return voices


def _oddness(voices: Sequence[str], part: SpeakingPart) -> NDArray[np.float64]:
    elder = part.age is not None and part.age >= ELDER
    pitch, pace = (PITCHES["low"], PACES["slow"]) if elder else (1, 1)
    names = [parts_of(voice) for voice in voices]
    ranks = {base: at for at, base in enumerate(dict.fromkeys(name.base for name in names))}
    strays = (
        _RANK * ranks[name.base]
        + abs(_OCTAVE * math.log2(name.pitch / pitch))
        + abs(_TIMBRE * name.timbre)
        + abs(_PACE * math.log(name.pace / pace))
        for name in names
    )
    return np.fromiter((_STRAYING * each for each in strays), np.float64)
