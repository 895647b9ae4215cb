"""Reads a prop's lines into parts, each with the box in space that it fills."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from cueline.errors import InvalidInput
from cueline.stage.geometry import Points, about_y

TONES = {"white", "light", "mid", "dark", "black", "leaf", "water", "extra", "hollow"}
TONES |= {"sky", "glass", "lit", "lamp"}
_MOST_PARTS = 400
_LARGEST = 1e6
_SQUARE = np.array([(-1, 1), (1, 1), (1, -1), (-1, -1)]) / 2
_ROUND = np.linspace(0, 2 * np.pi, 20, endpoint=False)


@dataclass(frozen=True, slots=True, eq=False)
class PropPart:
    """`points` are a box's or a drum's lower corners and then its upper ones, a disc's rim, or
    the middles of balls that have `radii`. `panes` lie on a box's front, as tones and corners.
    """

    shape: str
    tone: str
    points: Points
    radii: Points
    panes: tuple[tuple[str, Points], ...] = ()

    @property
    def bounds(self) -> Points:
        reach = self.radii[:, None] * (self.shape != "glow")
        return np.array([(self.points - reach).min(axis=0), (self.points + reach).max(axis=0)])

    def placed(self, x: float, z: float, turn: float, scale: float) -> "PropPart":
        turned = about_y(turn) * scale
        panes = tuple((tone, corners @ turned + (x, 0, z)) for tone, corners in self.panes)
        return PropPart(
            self.shape, self.tone, self.points @ turned + (x, 0, z), self.radii * scale, panes
        )


@lru_cache(maxsize=512)
def read_parts(text: str) -> tuple[PropPart, ...]:
    parts: list[PropPart] = []
    last = 0
    for line in filter(str.strip, text.splitlines()):
        try:
            shape, tone, *words = line.split()
            if tone not in TONES:
                raise ValueError(tone)
            if shape == "panes":
                numbers = read_numbers(words)
                parts[last:] = [_with_panes(box, tone, *numbers) for box in parts[last:]]
            else:
                last = len(parts)
                parts += _repeated(shape, tone, words)
        except (ValueError, TypeError, IndexError, KeyError):
            raise InvalidInput(f"This line of a prop cannot be read: {line.strip()!r}.") from None
        if len(parts) > _MOST_PARTS:
            raise InvalidInput(f"A prop is limited to {_MOST_PARTS} parts.")
    if not parts:
        raise InvalidInput("A prop needs at least one line of `parts`.")
    return tuple(parts)


def read_numbers(words: list[str]) -> list[float]:
    numbers = [float(word) for word in words]
    if not all(abs(each) <= _LARGEST for each in numbers):
        raise ValueError(words)
    return numbers


def _repeated(shape: str, tone: str, words: list[str]) -> list[PropPart]:
    plain, _, repeat = " ".join(word for word in words if word not in ("mx", "mz")).partition("*")
    points, radii = _SHAPES[shape](*read_numbers(plain.split()))
    copies = [points]
    if repeat:
        count, *step = read_numbers(repeat.split())
        copies = [
            points + np.multiply(step, index) for index in range(min(int(count), _MOST_PARTS))
        ]
    for word, flip in (("mx", (-1, 1, 1)), ("mz", (1, 1, -1))):
        if word in words:
            # A box is moved, not mirrored, so that its corners keep their order.
            middles = [each.mean(axis=0) for each in copies]
            copies += [
                each + middle * flip - middle if shape == "box" else each * flip
                for each, middle in zip(copies, middles, strict=True)
            ]
    return [PropPart(shape, tone, each, radii) for each in copies]


def _level(outline: Points, x: float, y: float, z: float) -> Points:
    return np.stack([outline[:, 0] + x, np.full(len(outline), y), outline[:, 1] + z], axis=1)


def _box(
    x: float, y: float, z: float, wide: float, high: float, deep: float, *top: float
) -> tuple[Points, Points]:
    lower, upper = _SQUARE * (wide, deep), _SQUARE * (top or (wide, deep))
    return np.vstack([_level(lower, x, y, z), _level(upper, x, y + high, z)]), np.zeros(8)


def _drum(
    x: float, y: float, z: float, radius: float, high: float, *top: float
) -> tuple[Points, Points]:
    rim = np.stack([np.sin(_ROUND), np.cos(_ROUND)], axis=1)
    upper = rim * (top[0] if top else radius)
    return np.vstack([_level(rim * radius, x, y, z), _level(upper, x, y + high, z)]), np.zeros(40)


def _disc(x: float, y: float, z: float, radius: float) -> tuple[Points, Points]:
    rim = np.stack([np.cos(_ROUND), np.sin(_ROUND), _ROUND * 0], axis=1)
    return rim * radius + (x, y, z), np.zeros(20)


def _balls(*numbers: float) -> tuple[Points, Points]:
    balls = np.reshape(numbers, (max(len(numbers) // 4, 1), 4))
    if balls[:, 3].min() < 0 or not balls[:, 3].any():
        raise ValueError(numbers)
    return balls[:, :3], balls[:, 3]


def _with_panes(
    box: PropPart,
    tone: str,
    x: float,
    y: float,
    wide: float,
    high: float,
    columns: float = 1,
    rows: float = 1,
) -> PropPart:
    if box.shape != "box" or not (columns >= 1 <= rows and columns * rows <= _MOST_PARTS):
        raise ValueError(box.shape)
    cell = np.array([wide / columns, high / rows])
    gap = min(cell) * 0.12 * (columns * rows > 1)
    left, z = box.points[:2, 0].mean() + x - wide / 2, box.points[0, 2]
    middles = [
        (column + 0.5, row + 0.5) for column in range(int(columns)) for row in range(int(rows))
    ]
    flat = (np.array(middles) * cell + (left, y))[:, None] + _SQUARE * (cell - gap)
    corners = np.concatenate([flat, np.full((len(middles), 4, 1), z)], axis=2)
    return replace(box, panes=(*box.panes, (tone, corners)))


_SHAPES: dict[str, Callable[..., tuple[Points, Points]]] = {
    "box": _box,
    "drum": _drum,
    "disc": _disc,
    "limb": _balls,
    "puff": _balls,
    "glow": _balls,
}
