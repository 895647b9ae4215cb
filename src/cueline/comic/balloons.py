"""Places a panel's balloons in reading order. Pure, in points from the panel's top left."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from cueline.comic.layout import Box

Point = tuple[float, float]

TYPE_SIZES = (9.5, 8.5, 7.5, 6.5, 6.0)
# Where a speaker who is not seen stands.
OFF_PANEL = (0.0, 1.0)
# Type size, and the share of the panel's height that may be covered, best first.
_ATTEMPTS = ((9.5, 0.5), (8.5, 0.55), *((size, 1.0) for size in TYPE_SIZES[1:]))
# Width over height, roundest first.
_PROPORTIONS = (1.8, 3.0, 5.0, 9.0, 40.0)
# What goes round the words: a factor, and then so many ems.
_SURROUNDS = {"caption": (1.0, 1.3), "sfx": (1.04, 1.2), "shout": (1.2, 2.8), "thought": (1.2, 2.4)}
_PLAIN_SURROUND = (1.17, 1.5)
_TAILLESS = ("caption", "sfx")
_GAP = 4.0
_TAIL_EMS = (1.5, 3.5)
_HEADS_DOWN = 0.62


class Setting(NamedTuple):
    """In ems: the size that a text comes to when its lines may be `limit` long."""

    limit: float
    width: float
    height: float


@dataclass(frozen=True, slots=True)
class Words:
    """Points here are fractions of the panel. `speaker` is how far across, in reading direction.

    `centre` and `tail` are where a person dragged them.
    """

    type: str
    settings: Sequence[Setting]
    speaker: float | None = None
    centre: Point | None = None
    tail: Point | None = None


@dataclass(frozen=True, slots=True)
class Balloon:
    box: Box
    size: float
    limit: float
    tail: Point | None

    def shifted(self, across: float, down: float) -> "Balloon":
        box = self.box._replace(x=self.box.x + across, y=self.box.y + down)
        return replace(
            self, box=box, tail=self.tail and (self.tail[0] + across, self.tail[1] + down)
        )


class Placement(NamedTuple):
    balloons: list[Balloon]
    fits: bool


def line_limit(kind: str, panel_width: float, size: float) -> float:
    """The longest line, in ems, that such a balloon can have in the panel."""
    factor, ems = _SURROUNDS.get(kind, _PLAIN_SURROUND)
    return max(1.0, ((panel_width - 2 * _GAP) / size - ems) / factor - 0.01)


def place(
    said: Sequence[Words], width: float, height: float, *, right_to_left: bool = False
) -> Placement:
    """Each is placed as if none had been dragged, so that dragging one moves no other."""
    size, settings, boxes, fits = _best_flow(said, width, height)
    balloons = []
    for words, setting, flowed in zip(said, settings, boxes, strict=True):
        box = flowed.mirrored(width) if right_to_left else flowed
        if words.centre:
            box = _centred(box, words.centre, width, height)
        tail = _tail(words, box, size, width, height, right_to_left)
        balloons.append(Balloon(box, size, setting.limit, tail))
    return Placement(balloons, fits)


def _best_flow(
    said: Sequence[Words], width: float, height: float
) -> tuple[float, list[Setting], list[Box], bool]:
    for size, share in _ATTEMPTS:
        for proportion in _PROPORTIONS:
            settings = [_nearest(words, proportion, width, size) for words in said]
            boxes = _flow(said, settings, size, width, height)
            lowest = (height * (1 if words.type == "sfx" else share) - _GAP for words in said)
            if all(
                box.bottom <= low and box.right <= width
                for box, low in zip(boxes, lowest, strict=True)
            ):
                return size, settings, boxes, True
    return size, settings, boxes, False


def _nearest(words: Words, proportion: float, width: float, size: float) -> Setting:
    def unlikeness(setting: Setting) -> tuple[float, float]:
        wide, tall = _extent(words.type, setting, size)
        wanted = proportion * (2.5 if words.type in _TAILLESS else 1)
        return max(0, wide - (width - 2 * _GAP)), abs(math.log(wide / tall / wanted))

    return min(words.settings, key=unlikeness)


def _extent(kind: str, setting: Setting, size: float) -> Point:
    factor, ems = _SURROUNDS.get(kind, _PLAIN_SURROUND)
    return (setting.width * factor + ems) * size, (setting.height * factor + ems) * size


def _flow(
    said: Sequence[Words], settings: Sequence[Setting], size: float, width: float, height: float
) -> list[Box]:
    """Sound effects belong to the picture, and take the room that is left."""
    boxes: dict[int, Box] = {}
    for index in sorted(range(len(said)), key=lambda index: said[index].type == "sfx"):
        words = said[index]
        wide, tall = _extent(words.type, settings[index], size)
        across = {"caption": 0, "sfx": 0.7}.get(words.type, words.speaker)
        home = _clamped((0.5 if across is None else across) * width - wide / 2, _GAP, width - wide)
        box = _next_box(Box(home, _GAP, wide, tall), list(boxes.values()), width)
        if words.type == "sfx":
            box = box._replace(y=max(box.y, height * 0.4 - tall / 2))
        boxes[index] = box
    return [boxes[index] for index in range(len(said))]


def _next_box(home: Box, placed: Sequence[Box], width: float) -> Box:
    """Beside the last one and a little lower, or else below it, and as near home as may be."""
    if not placed:
        return home
    last = placed[-1]

    def settled(x: float) -> Box:
        floor = last.y + _GAP if x >= last.right else last.bottom - _GAP
        above = (box for box in placed if box.x < x + home.width and x < box.right)
        return home._replace(x=x, y=max([floor, *(box.bottom + _GAP for box in above)]))

    beside = last.right + _GAP
    choices = [home.x, beside] if beside + home.width <= width - _GAP else [home.x]
    return min(map(settled, choices), key=lambda box: box.y + 0.4 * abs(box.x - home.x))


def _centred(box: Box, centre: Point, width: float, height: float) -> Box:
    x, y = centre[0] * width - box.width / 2, centre[1] * height - box.height / 2
    return box._replace(
        x=_clamped(x, _GAP, width - box.width), y=_clamped(y, _GAP, height - box.height)
    )


def _tail(
    words: Words, box: Box, size: float, width: float, height: float, right_to_left: bool
) -> Point | None:
    if words.type in _TAILLESS:
        return None
    if words.tail:
        return words.tail[0] * width, words.tail[1] * height
    if words.speaker is None:
        return None
    x, y = box.x + box.width / 2, box.y + box.height / 2
    across = (1 - words.speaker if right_to_left else words.speaker) * width - x
    if words.speaker in OFF_PANEL:
        return x + across, min(box.bottom + size, height)
    down = _HEADS_DOWN * height - y
    if abs(down) < box.height and abs(across) < box.width:
        down = box.height
    # How much of the way to the speaker is inside the balloon.
    inside = math.hypot(2 * across / box.width, 2 * down / box.height) ** -1
    shortest, longest = (ems * size / math.hypot(across, down) for ems in _TAIL_EMS)
    reach = inside + min(max((1 - inside) / 3, shortest), longest)
    return min(max(x + across * reach, 0), width), min(max(y + down * reach, 0), height)


def _clamped(value: float, low: float, end: float) -> float:
    return max(low, min(value, end - _GAP))
