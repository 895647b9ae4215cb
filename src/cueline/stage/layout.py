"""Where everything in a set stands: its props, its seats, and the floor that is free."""

import json
import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from cueline.errors import InvalidInput, suggest
from cueline.stage.geometry import about_y, ahead
from cueline.stage.picture import Point, Scenery, Spot
from cueline.stage.props import PropPart, read_numbers, read_parts
from cueline.stage.tables import table

CROWD = "crowd"
# Where the land ends, in the sets that have water behind it.
WATERLINE = -3.0
_WALLS = {"back": 0, "left": 90, "right": 270}
_MOST_PROPS = 200

Footprint = tuple[float, float, float, float]


class Placement(NamedTuple):
    name: str
    parts: tuple[PropPart, ...]
    at: Spot
    turn: float
    scale: float
    footprint: Footprint | None
    wall: str = ""


class Seat(NamedTuple):
    at: Spot
    turn: float
    lift: float = 0


@dataclass(eq=False)
class Layout:
    entry: Mapping[str, Any]
    known: Mapping[str, Any]
    placements: list[Placement] = field(default_factory=list)
    seats: list[Seat] = field(default_factory=list)
    beds: list[Seat] = field(default_factory=list)

    @property
    def room(self) -> Point | None:
        return self.entry.get("room")

    @property
    def has_water(self) -> bool:
        return self.entry.get("horizon") == "sea"

    def find(self, name: str) -> Placement | None:
        return next((each for each in self.placements if each.name == name), None)

    def is_free(self, spot: Spot, radius: float = 0.3) -> bool:
        x, z = spot
        if self.room and (abs(x) > self.room[0] / 2 - radius or abs(z) > self.room[1] / 2 - radius):
            return False
        if self.has_water and z < WATERLINE + radius:
            return False
        return not any(
            box[0] - radius < x < box[2] + radius and box[1] - radius < z < box[3] + radius
            for each in self.placements
            if (box := each.footprint)
        )

    def put(self, name: str, at: Spot, turn: float = 0, scale: float = 1, wall: str = "") -> None:
        if name not in self.known:
            raise InvalidInput(f"There is no prop {name!r}. {suggest(name, self.known)}")
        if len(self.placements) == _MOST_PROPS:
            raise InvalidInput(f"A set is limited to {_MOST_PROPS} props.")
        prop = self.known[name]
        left, back, right, front, bottom = _extent(prop["parts"], turn)
        covers = (
            at[0] + left * scale,
            at[1] + back * scale,
            at[0] + right * scale,
            at[1] + front * scale,
        )
        blocks = bottom < 1.2 and not prop.get("flat")
        parts = read_parts(prop["parts"])
        self.placements.append(
            Placement(name, parts, at, turn, scale, covers if blocks else None, wall)
        )
        for seats, given in ((self.seats, prop.get("seats", ())), (self.beds, [prop.get("bed")])):
            for x, z, facing, *lift in filter(None, given):
                spot = ahead(ahead(at, turn + 90, x), turn, z)
                seats.append(Seat(spot, (turn + facing) % 360, *lift))


@lru_cache(maxsize=256)
def _layout(name: str, variant: int, added: tuple[str, ...], own_json: str) -> Layout:
    own = json.loads(own_json or "{}")
    entry = (table("sets") | own.get("sets", {}))[name]
    laid = Layout(entry, table("props") | own.get("props", {}))
    chance = random.Random(variant)
    for line in filter(str.strip, entry.get("props", "").splitlines()):
        try:
            _put_line(laid, line.split(), chance)
        except (ValueError, TypeError):
            raise InvalidInput(f"This line of a set cannot be read: {line.strip()!r}.") from None
    for prop in added:
        _add(laid, prop, chance)
    return laid


def layout(scenery: Scenery) -> Layout:
    return _layout(scenery.name, scenery.variant, scenery.added, scenery.own)


def _put_line(laid: Layout, words: list[str], chance: random.Random) -> None:
    name, how, *rest = words
    numbers = read_numbers(rest)
    if how == "scatter":
        _scatter(laid, name, chance, *numbers)
    elif how in _WALLS:
        [offset] = numbers
        laid.put(name, _on_wall(laid, how, offset), _WALLS[how], wall=how)
    else:
        z, turn, *_ = *numbers, 0
        laid.put(name, (read_numbers([how])[0], z), turn)


def _on_wall(laid: Layout, wall: str, offset: float) -> Spot:
    if not laid.room:
        raise ValueError(wall)
    wide, deep, _ = laid.room
    return {"back": (offset, -deep / 2), "left": (-wide / 2, offset), "right": (wide / 2, offset)}[
        wall
    ]


def _scatter(
    laid: Layout, name: str, chance: random.Random, count: float, near: float, far: float
) -> None:
    for index in range(min(int(count), _MOST_PROPS)):
        # Evenly round the back and the sides, so that every angle has some.
        turn = 95 + 170 * (index + chance.random()) / count
        spots = (ahead((0, 0), turn, chance.uniform(near, far)) for _ in range(4))
        if spot := next(filter(laid.is_free, spots), None):
            spread = 0.06 if name == "bystander" else 0.2
            laid.put(name, spot, scale=round(chance.uniform(1 - spread, 1 + spread), 2))


def _add(laid: Layout, name: str, chance: random.Random) -> None:
    """A prop that the action names goes where there is room, or is left out."""
    if not (spare := _MOST_PROPS - len(laid.placements)):
        return None
    if name == CROWD:
        far = max(laid.room[:2]) / 2 if laid.room else 7
        return _scatter(laid, "bystander", chance, min(22, spare), min(2.6, far - 0.6), far)
    prop = laid.known[name]
    if laid.find(name) or (prop.get("large") and laid.room):
        return None
    if prop.get("afloat") or prop.get("far"):
        if laid.has_water:
            laid.put(name, (-8, -45) if prop.get("far") else (2.5, -8))
        return None
    left, back, right, front, _ = _extent(prop["parts"], 0)
    for x, z in _spare_spots(laid, max(right - left, front - back) / 2):
        corners = [(x + dx, z + dz) for dx in (left, 0, right) for dz in (back, front)]
        if all(laid.is_free(corner, 0.05) for corner in corners):
            return laid.put(name, (x, z))
    return None


def _spare_spots(laid: Layout, radius: float) -> Iterator[Spot]:
    for distance in (1.7, 2.3, 3, 4.5):
        for turn in (130, 230, 155, 205, 105, 255, 180):
            yield ahead((0, 0), turn, distance + radius * (1 if laid.room else 1.6))


@lru_cache(maxsize=1024)
def _extent(text: str, turn: float) -> tuple[float, float, float, float, float]:
    """Left, back, right and front of what is below head height, and the lowest point."""
    parts = read_parts(text)
    bounds = np.array([part.bounds for part in [e for e in parts if e.shape != "glow"] or parts])
    lowest = float(bounds[:, 0, 1].min())
    corners = bounds[bounds[:, 0, 1] < max(1.5, lowest + 0.01)].reshape(-1, 3) @ about_y(turn)
    (left, _, back), (right, _, front) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
    return left, back, right, front, lowest
