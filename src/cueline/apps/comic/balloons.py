"""Places a panel's balloons in reading order. Pure, in points from the panel's top left."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from cueline.apps.comic.layout import Box

Point = tuple[float, float]

TYPE_SIZES = (9.5, 8.5, 7.5, 6.5, 6.0)
# Where a speaker who is not seen stands.
OFF_PANEL = (0.0, 1.0)
# Best first: type size, the share of the panel's height that is covered, and ems left for tails.
_ATTEMPTS = (
    *((9.5, 0.5, 1.3), (8.5, 0.55, 1.3), (8.5, 1.0, 1.3), (7.5, 1.0, 1.3)),
    *((7.5, 1.0, 0.0), (6.5, 1.0, 0.0), (6.0, 1.0, 0.0)),
)
_SQUARENESSES = (2.7, 3.0, 3.4, 3.9, 4.5)
# Width over height, roundest first.
_PROPORTIONS = (1.8, 3.0, 5.0, 9.0, 40.0)
# What goes round the words: a factor, and then so many ems.
_SURROUNDS = {"caption": (1.0, 1.3), "sfx": (1.04, 1.2), "shout": (1.2, 2.8), "thought": (1.2, 2.4)}
_PLAIN_SURROUND = (1.17, 1.5)
_TAILLESS = ("caption", "sfx")
_GAP = 4.0
_TAIL_EMS = (1.3, 3.5)
_HEADS_DOWN = 0.62


class TextSize(NamedTuple):
    """In ems: the size that a text comes to when its lines may be `limit` long."""

    limit: float
    width: float
    height: float


@dataclass(frozen=True, slots=True)
class Words:
    """Points here are fractions of the panel. `speaker` is how far across, in reading direction.

    `centre` and `tail` are where a person dragged them. `head` is the speaker's, if it is known,
    in points.
    """

    type: str
    settings: Sequence[TextSize]
    speaker: float | None = None
    centre: Point | None = None
    tail: Point | None = None
    head: Box | None = None


@dataclass(frozen=True)
class Balloon:
    """Its outline is a superellipse, and `squareness` the exponent."""

    box: Box
    size: float
    limit: float
    squareness: float
    tail: Point | None = None

    def shifted(self, across: float, down: float) -> "Balloon":
        box = self.box._replace(x=self.box.x + across, y=self.box.y + down)
        tail = self.tail and (self.tail[0] + across, self.tail[1] + down)
        return replace(self, box=box, tail=tail)


class BalloonPlacement(NamedTuple):
    balloons: list[Balloon]
    fits: bool


def line_limit(kind: str, panel_width: float, size: float) -> float:
    """The longest line, in ems, that such a balloon can have in the panel."""
    factor, ems = _SURROUNDS.get(kind, _PLAIN_SURROUND)
    return max(1.0, ((panel_width - 2 * _GAP) / size - ems) / factor - 0.02)


def place(
    said: Sequence[Words],
    width: float,
    height: float,
    *,
    right_to_left: bool = False,
    faces: Sequence[Box] = (),
) -> BalloonPlacement:
    """Each is placed as if none had been dragged, so that dragging one moves no other.

    They keep off the `faces`, unless the words fit in no other way.
    """
    panel = Box(0, 0, width, height)
    clear = [face.mirrored(width) if right_to_left else face for face in faces]
    flowed, fits = _best_flow(said, panel, clear)
    if faces and not fits:
        flowed, fits = _best_flow(said, panel, [])
    boxes = [each.box.mirrored(width) if right_to_left else each.box for each in flowed]
    boxes = [_dragged(box, words.centre, panel) for box, words in zip(boxes, said, strict=True)]
    balloons = []
    for words, balloon, box in zip(said, flowed, boxes, strict=True):
        speaker = words.speaker
        if right_to_left and speaker is not None:
            speaker = 1 - speaker
        tail = _tail(replace(words, speaker=speaker), box, balloon.size, boxes, panel)
        balloons.append(replace(balloon, box=box, tail=tail))
    return BalloonPlacement(balloons, fits)


def _best_flow(said: Sequence[Words], panel: Box, faces: Sequence[Box]) -> BalloonPlacement:
    """Smaller type above the faces is better than larger type under a chin."""
    eyes = max((face.y + face.height / 2 for face in faces), default=0)
    above = [(size, 1.0, tail_ems, eyes) for size, _, tail_ems in _ATTEMPTS[:5] if faces]
    for size, share, tail_ems, start in (*above, *((*each, math.inf) for each in _ATTEMPTS)):
        for proportion in _PROPORTIONS:
            sized = [_sized(words, proportion, size, panel) for words in said]
            balloons = _flow(said, sized, tail_ems * size, panel, faces)
            if all(
                each.box.right <= panel.width
                and each.box.bottom <= panel.height * (1 if words.type == "sfx" else share) - _GAP
                and (each.box.y < start or words.type == "sfx")
                for words, each in zip(said, balloons, strict=True)
            ):
                return BalloonPlacement(balloons, fits=True)
    return BalloonPlacement(balloons, fits=False)


def _sized(words: Words, proportion: float, size: float, panel: Box) -> Balloon:
    """In the setting that is nearest to that proportion, and is not too wide."""
    factor, ems = _SURROUNDS.get(words.type, _PLAIN_SURROUND)
    room = panel.width - 2 * _GAP
    wanted = proportion * (2.5 if words.type in _TAILLESS else 1)

    def extent(setting: TextSize) -> Point:
        return setting.width * factor + ems, setting.height * factor + ems

    def unlikeness(setting: TextSize) -> tuple[float, float]:
        wide, tall = extent(setting)
        return max(0, wide * size - room), abs(math.log(wide / tall / wanted))

    setting = min(words.settings, key=unlikeness)
    wide, tall = extent(setting)
    if words.type == "sfx":
        # It is set several times larger than speech, so it can shrink by itself.
        size = max(min(size, room / wide), size / 2.5)
    box = Box(0, 0, wide * size, tall * size)
    return Balloon(box, size, setting.limit, _squareness(setting, factor))


def _squareness(setting: TextSize, factor: float) -> float:
    """The roundest outline that leaves the corners of the words inside it."""
    shares = [(side + 0.3) / (side * factor + 1.5) for side in (setting.width, setting.height)]
    enough = (power for power in _SQUARENESSES if sum(each**power for each in shares) <= 1)
    return next(enough, _SQUARENESSES[-1])


def _flow(
    said: Sequence[Words],
    sized: Sequence[Balloon],
    tail_room: float,
    panel: Box,
    faces: Sequence[Box],
) -> list[Balloon]:
    """Sound effects belong to the picture, and take the room that is left."""
    balloons, taken = list(sized), list[Box]()
    for index in sorted(range(len(said)), key=lambda index: said[index].type == "sfx"):
        words, box = said[index], sized[index].box
        across = {"caption": 0, "sfx": 0.7}.get(words.type, words.speaker)
        x = (0.5 if across is None else across) * panel.width - box.width / 2
        y = max(_GAP, panel.height * 0.4 - box.height / 2) if words.type == "sfx" else _GAP
        room = tail_room * 0.7 * (words.type not in _TAILLESS)
        clear = [_grown(face, room) for face in faces]
        box = _next_box(
            box._replace(x=_inside(x, box.width, panel.width), y=y), taken, clear, panel
        )
        balloons[index] = replace(sized[index], box=box)
        taken.append(box._replace(height=box.height + tail_room * (words.type not in _TAILLESS)))
    return balloons


def _next_box(home: Box, taken: Sequence[Box], faces: Sequence[Box], panel: Box) -> Box:
    """Beside the last one and a little lower, or else below it, and as near home as may be."""

    def settled(x: float) -> Box:
        floors = [box.bottom + _GAP for box in taken if box.x < x + home.width and x < box.right]
        floors += [box.y + _GAP if x >= box.right else box.bottom - _GAP for box in taken[-1:]]
        box = home._replace(x=x, y=max([home.y, *floors]))
        for face in sorted(faces, key=lambda face: face.y):
            box = box._replace(y=face.bottom + _GAP) if box.overlaps(face) else box
        return box

    beside = [box.right + _GAP for box in (*taken[-1:], *faces)]
    beside += [face.x - _GAP - home.width for face in faces]
    choices = [home.x, *(x for x in beside if _GAP <= x <= panel.width - _GAP - home.width)]
    return min(map(settled, choices), key=lambda box: box.y + 0.4 * abs(box.x - home.x))


def _grown(face: Box, room: float) -> Box:
    return Box(face.x - room, face.y - room, face.width + 2 * room, face.height + room)


def _dragged(box: Box, centre: Point | None, panel: Box) -> Box:
    if centre is None:
        return box
    x, y = centre[0] * panel.width - box.width / 2, centre[1] * panel.height - box.height / 2
    return box._replace(
        x=_inside(x, box.width, panel.width), y=_inside(y, box.height, panel.height)
    )


def _tail(words: Words, box: Box, size: float, boxes: Sequence[Box], panel: Box) -> Point | None:
    """It reaches part of the way to the speaker's head, and stops short of other balloons."""
    if words.type in _TAILLESS:
        return None
    if words.tail or words.speaker is None:
        return words.tail and (words.tail[0] * panel.width, words.tail[1] * panel.height)
    if words.speaker in OFF_PANEL:
        return words.speaker * panel.width, min(box.bottom + size, panel.height)
    x, y = box.x + box.width / 2, box.y + box.height / 2
    across, down = words.speaker * panel.width - x, _HEADS_DOWN * panel.height - y
    if head := words.head:
        across, down = head.x + head.width / 2 - x, head.y + head.height / 2 - y or 1
    elif abs(down) < box.height and abs(across) < box.width:
        down = box.height
    distance = math.hypot(across, down)
    edge = distance / math.hypot(2 * across / box.width, 2 * down / box.height)

    def tip(length: float) -> Point:
        share = (edge + length) / distance
        return min(max(x + across * share, 0), panel.width), min(
            max(y + down * share, 0), panel.height
        )

    shortest, longest = (ems * size for ems in _TAIL_EMS)
    length = min(max((distance - edge) / 3, shortest), longest)
    if head:
        within = distance / math.hypot(2 * across / head.width, 2 * down / head.height)
        length = min(max(distance - edge - within - size / 3, size * 0.7), longest * 1.4)
        shortest = min(shortest, length)
    tips = [tip(length * share) for share in (0.5, 1, 1.3)]
    is_clear = not any(other.holds(point) for other in boxes if other != box for point in tips)
    return tip(length if is_clear else shortest)


def _inside(start: float, length: float, room: float) -> float:
    return max(_GAP, min(start, room - length - _GAP))
