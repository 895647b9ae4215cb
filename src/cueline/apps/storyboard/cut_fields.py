"""The fields that direct time, camera and sound. See docs/cut.md."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from cueline.core.documents.checks import Passes, between
from cueline.core.documents.items import Item
from cueline.core.documents.kinds import Field, ItemKind, Slot
from cueline.errors import suggest

EFFECTS = "effects"
SMALLEST_CROP = 0.1
_HOUR = 3600
_MIX_RANGES = {
    "trim_start": (0, _HOUR),
    "trim_end": (0, _HOUR),
    "offset": (-_HOUR, _HOUR),
    "gain": (-60, 20),
}
_CROP_RANGES = {"x": (0, 1), "y": (0, 1), "size": (SMALLEST_CROP, 1)}
# A dragged rectangle's numbers are rounded.
_CROP_SLACK = 0.001


@dataclass(frozen=True, slots=True)
class Mix:
    """How a slot's sound is played. Times are in seconds, and `gain` is in dB.

    A trim that is None is left to the timeline. With `take`, the trims are for that take alone.
    """

    trim_start: float | None = None
    trim_end: float | None = None
    offset: float = 0
    gain: float = 0
    take: str | None = None


_AS_IT_IS = Mix()


def mix_of(item: Item, slot: str) -> Mix:
    given = item.values.get(f"{slot}_mix")
    return (
        Mix(**{key: each for key, each in given.items() if each is not None})
        if given
        else _AS_IT_IS
    )


def narration_choice(shot: Item) -> bool | None:
    """What the shot or else its scene says, if either overrules the document."""
    own: bool | None = shot["narrated"]
    return shot.parent["narrated"] if own is None else own


def is_narrated(shot: Item) -> bool:
    choice = narration_choice(shot)
    return bool(shot.root["narration"]) if choice is None else choice


def _check_numbers(given: Mapping[str, Any], ranges: Mapping[str, tuple[float, float]]) -> None:
    for key, value in given.items():
        if key not in ranges:
            raise ValueError(f"it has no {key!r}. {suggest(key, ranges)}".rstrip(". "))
        least, most = ranges[key]
        if type(value) not in (int, float) or not least <= value <= most:
            raise ValueError(f"{key} must be a number from {least:g} to {most:g}")


def _check_mix(mix: Mapping[str, Any]) -> None:
    given = {key: value for key, value in mix.items() if value is not None}
    if not isinstance(given.pop("take", ""), str):
        raise ValueError("take must be a take's hash")
    _check_numbers(given, _MIX_RANGES)


def _check_crop(crop: Mapping[str, Any]) -> None:
    _check_numbers(crop, _CROP_RANGES)
    if len(crop) < len(_CROP_RANGES):
        raise ValueError("it needs x, y and size")
    if max(crop["x"], crop["y"]) + crop["size"] > 1 + _CROP_SLACK:
        raise ValueError("it must lie within the picture: x + size and y + size are at most 1")


_MIX = Field(Annotated[dict[str, Any], Passes(_check_mix)])
_CROP = Field(Annotated[dict[str, Any], Passes(_check_crop)])
_SECONDS = Field(Annotated[float, between(0, 60)])

SCENE_FIELDS = {
    "narrated": Field(bool),
    "music_mix": _MIX,
    "clip_sound": Field(bool, False),
    "clip_mix": _MIX,
}
SHOT_FIELDS = {
    "transition": Field(Literal["cut", "dissolve", "fade"], "cut"),
    "transition_seconds": _SECONDS,
    "fade_out": Field(bool, False),
    "titles": Field(list[str], []),
    "pause": _SECONDS,
    "move_start": _CROP,
    "move_end": _CROP,
    "narrated": Field(bool),
    # Speech that does not fit `seconds` goes on over the cut.
    "runs_over": Field(bool, False),
    "narration_mix": _MIX,
    "sound_mix": _MIX,
    "clip_sound": Field(bool, False),
    "clip_mix": _MIX,
}
LINE_FIELDS = {"pause": _SECONDS, "voice_mix": _MIX}

EFFECT = ItemKind(
    "effect",
    {"name": Field(str, ""), "sound_mix": _MIX},
    {"sound": Slot(required=False, holds="audio")},
    parents=["shot"],
    group=EFFECTS,
)
