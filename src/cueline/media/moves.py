"""Camera moves as rectangles within a picture, and the notes that ask for them."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple


class Crop(NamedTuple):
    """Part of a picture, of the same shape. All three are shares of its width or height."""

    x: float = 0
    y: float = 0
    size: float = 1


@dataclass(frozen=True, slots=True)
class Move:
    start: Crop
    end: Crop

    def at(self, frame: int, frames: int) -> Crop:
        """What is seen on a frame of the shot. It eases in and out, and rests beyond the ends."""
        done = min(max(frame / max(frames - 1, 1), 0), 1)
        eased = done * done * (3 - 2 * done)
        return Crop(*(a + (b - a) * eased for a, b in zip(self.start, self.end, strict=True)))


WHOLE = Crop()
_CLOSE = 0.87


def _close(x: float = 0.5, y: float = 0.5) -> Crop:
    return Crop(round(x * (1 - _CLOSE), 4), round(y * (1 - _CLOSE), 4), _CLOSE)


AT_REST = Move(WHOLE, WHOLE)
PUSH_IN = Move(WHOLE, _close())
_RIGHT = Move(_close(x=0), _close(x=1))
_UP = Move(_close(y=1), _close(y=0))
_MOVES = {
    r"static|locked|still|fixed|none": AT_REST,
    r"out|back|pull\w*|widen\w*": Move(_close(), WHOLE),
    r"left": Move(_RIGHT.end, _RIGHT.start),
    r"right": _RIGHT,
    r"up|ris\w+": _UP,
    r"down": Move(_UP.end, _UP.start),
    r"in|push\w*|zoom\w*|doll(y|ies)\w*": PUSH_IN,
    r"pan|pans|panning|track\w*|truck\w*": _RIGHT,
    r"tilt(s|ing)?|crane\w*": _UP,
}
# Words that name where a move starts, a shot's size or its focus, and not where the camera goes.
_NOT_DIRECTIONS = re.compile(
    r"\b(from( the)? \w+|(left|right)(?=[ -]to[ -](the )?(left|right)\b)|close[ -]up"
    r"|pull\w* focus|focus pull|dutch tilt)\b"
)
# What follows a direction tells of the scene: "push in on her left hand".
_AFTER_A_DIRECTION = re.compile(
    r"\b(in|out|back|left|right|up|down) "
    r"(?:on|onto|as|while|(?:to|towards?)(?! (?:the )?(?:left|right)\b))\b"
    r"(?:(?!\b(?:then|and)\b)[^,;.])*"
)
_MOVING = re.compile(
    r"\b(pan|pans|panning|tilt(s|ing)?|mov(e|es|ing)|ris(e|es|ing)|boom|jib|pedestal|ped|whip|"
    r"(track|truck|dolly|dollie|zoom|push|pull|crane|widen|drift|creep|slide)\w*)\b"
    r"|^\W*(\w+ly |slow |fast )?(to )?(left|right|up|down|in|out|back)\W*$"
)


@lru_cache(maxsize=1024)
def move_for(camera: str) -> Move:
    """The move of a clip that is asked for. A note that names none, or no note, is a push in."""
    note = _AFTER_A_DIRECTION.sub(r"\1 ", _NOT_DIRECTIONS.sub("", camera.lower()))
    found = (move for words, move in _MOVES.items() if re.search(rf"\b({words})\b", note))
    return next(found, PUSH_IN)


@lru_cache(maxsize=1024)
def move_named(camera: str) -> Move:
    """The move that "slow pan left" asks for. "Handheld" and "looking down" ask for none."""
    return move_for(camera) if _MOVING.search(_NOT_DIRECTIONS.sub("", camera.lower())) else AT_REST
