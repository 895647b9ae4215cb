"""Camera moves over a still picture."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from PIL import Image

from cueline.media.stills import fitted

_CLOSE = 1.15


@dataclass(frozen=True, slots=True)
class Framing:
    """`x` and `y` place the view within the picture, from 0 (left, top) to 1."""

    zoom: float = _CLOSE
    x: float = 0.5
    y: float = 0.5


Move = tuple[Framing, Framing]

_WIDE = Framing(zoom=1)
PUSH_IN = (_WIDE, Framing())
_MOVES: dict[str, Move] = {
    r"static|locked|still|fixed|none": (_WIDE, _WIDE),
    r"out|back|pull\w*|widen\w*": (Framing(), _WIDE),
    r"left": (Framing(x=1), Framing(x=0)),
    r"right": (Framing(x=0), Framing(x=1)),
    r"up|ris\w+": (Framing(y=1), Framing(y=0)),
    r"down": (Framing(y=0), Framing(y=1)),
    r"in|push\w*": PUSH_IN,
    r"pan\w*|track\w*|truck\w*": (Framing(x=0), Framing(x=1)),
    r"tilt\w*|crane\w*": (Framing(y=1), Framing(y=0)),
}
# Words that name where a move starts, or a shot's size, and not where it goes.
_NOT_DIRECTIONS = re.compile(r"\b(from( the)? \w+|(left|right)(?=[ -]to\b)|close[ -]up)\b")


def move_for(camera: str) -> Move:
    """The move that a note such as "slow pan left" asks for. Any other note is a push in."""
    note = _NOT_DIRECTIONS.sub("", camera.lower())
    found = (move for words, move in _MOVES.items() if re.search(rf"\b({words})\b", note))
    return next(found, PUSH_IN)


def filmed(
    picture: Image.Image, move: Move, frames: int, size: tuple[int, int]
) -> Iterator[Image.Image]:
    width, height = round(size[0] * _CLOSE), round(size[1] * _CLOSE)
    stage = fitted(picture, (width, height))
    start, end = move
    for index in range(frames):
        done = index / max(frames - 1, 1)
        eased = done * done * (3 - 2 * done)
        seen = 1 / (start.zoom + (end.zoom - start.zoom) * eased)
        left = (start.x + (end.x - start.x) * eased) * (1 - seen)
        top = (start.y + (end.y - start.y) * eased) * (1 - seen)
        # A box in fractions of a pixel, since whole pixels would make the move wobble.
        box = (left * width, top * height, min(left + seen, 1) * width, min(top + seen, 1) * height)
        yield stage.resize(size, Image.Resampling.BILINEAR, box)
