"""What lies behind every prop: a room's walls and floor, or the sky, the horizon and the ground."""

import random
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from cueline.stage.draw import ink
from cueline.stage.draw.tones import Tones
from cueline.stage.geometry import NEAR, Camera, Points
from cueline.stage.layout import WATERLINE, Layout
from cueline.stage.picture import Point

_FAR = 600
_SKY = (
    '<linearGradient id="sky" gradientUnits="userSpaceOnUse" x2="0" y1="{:.0f}" y2="{:.0f}">'
    '<stop stop-color="{}"/><stop offset="1" stop-color="{}"/></linearGradient>'
)
_WALL_LINES = {
    "bricks": [0.4 * row for row in range(1, 16)],
    "tiles": [0.45, 0.8, 1.15, 1.5, 1.85],
    "panelled": [0.9],
}
# For each horizon, its layers from far to near: an outline, its height in degrees, and a tone.
_HORIZONS: dict[str, list[tuple[str, float, str]]] = {
    "hills": [("rolling", 5, "mid"), ("rolling", 2.2, "leaf")],
    "trees": [("rolling", 5.5, "mid"), ("leafy", 3.6, "leaf")],
    "city": [("blocks", 11, "mid"), ("blocks", 6, "dark")],
    "mountains": [("peaks", 16, "mid"), ("peaks", 7, "dark")],
    "mesas": [("mesas", 5, "mid"), ("rolling", 1.5, "light")],
    "sea": [("rolling", 1.8, "dark")],
    "stars": [("peaks", 2.5, "mid")],
}


def walls_in_view(room: Point, camera: Camera) -> tuple[float, float, float, float]:
    """Left, back, right and front. A wall that the camera is beyond is moved behind it."""
    x, _, z = camera.at
    wide, deep = room[0] / 2, room[1] / 2
    return min(-wide, x - 0.3), min(-deep, z - 0.3), max(wide, x + 0.3), max(deep, z + 0.3)


class Backdrop:
    def __init__(self, laid: Layout, camera: Camera, tones: Tones, pen: float, soft: float) -> None:
        self.laid, self.camera, self.tones, self.pen, self.soft = laid, camera, tones, pen, soft

    def draw(self, variant: int) -> str:
        return (
            self._room(self.laid.room) if self.laid.room else self._outdoors(random.Random(variant))
        )

    def _tone(self, name: str, darker: float = 0, distance: float = 3) -> str:
        colour = ink.mixed(self.tones.fills[name], self.tones.fills["black"], darker)
        return self.tones.far(colour, distance, self.soft * 0.5)

    def _flat(self, corners: ArrayLike, colour: str) -> str:
        return ink.fill(ink.path(self.camera.polygon(corners)), colour)

    def _ground(
        self, left: float, back: float, right: float, front: float, colour: str, y: float = 0
    ) -> str:
        return self._flat(
            [(left, y, back), (right, y, back), (right, y, front), (left, y, front)], colour
        )

    def _lines(self, segments: Iterable[ArrayLike], colour: str, weight: float = 0.6) -> str:
        ends = self.camera.relative(np.reshape(list(segments), (-1, 2, 3)))
        ends = ends[ends[..., 2].max(axis=1) > NEAR]
        for this, other in ((0, 1), (1, 0)):
            start, end = ends[:, this], ends[:, other]
            share = np.maximum(NEAR - start[:, 2], 0) / (np.abs(end[:, 2] - start[:, 2]) + 1e-9)
            start += (end - start) * share[:, None]
        flat = self.camera.flatten(ends)[..., :2]
        size = (self.camera.width, self.camera.height)
        flat = flat[((flat.max(axis=1) > 0) & (flat.min(axis=1) < size)).all(axis=1)]
        return ink.line(
            "M%.0f %.0f %.0f %.0f" * len(flat) % tuple(flat.ravel()), self.pen * weight, colour
        )

    def _floor_lines(
        self, pattern: str, left: float, back: float, right: float, front: float
    ) -> str:
        step = 0.75 if pattern == "tiles" else 0.42
        lines = [
            [(x, 0, back), (x, 0, front)]
            for x in np.arange(np.ceil(left / step) * step, right, step)
        ]
        if pattern == "tiles":
            lines += [[(left, 0, z), (right, 0, z)] for z in np.arange(back + step, front, step)]
        return self._lines(lines, self._tone("mid", 0.05), 0.55)

    def _room(self, room: Point) -> str:
        left, back, right, front = walls_in_view(room, self.camera)
        high = max(room[2], self.camera.at[1] + 0.3)
        corners = [(left, back), (right, back), (right, front), (left, front)]
        sides = list(zip(corners, [*corners[1:], corners[0]], strict=True))
        drawn = [_whole(self.camera, self._tone("light", 0.08))]
        drawn.append(self._ground(left, back, right, front, self._tone("light", 0.17)))
        if (floor := self.laid.entry.get("floor")) in ("boards", "tiles"):
            drawn.append(self._floor_lines(floor, left, back, right, front))
        finish = self.laid.entry.get("walls")
        for index, (start, end) in enumerate(sides):
            shade = (0.02, 0.12, 0.05, 0.07)[index]
            drawn.append(self._flat(_upright(start, end, 0, high), self._tone("white", shade)))
            if finish == "panelled":
                drawn.append(
                    self._flat(_upright(start, end, 0, 0.9), self._tone("light", shade + 0.04))
                )
            drawn.append(self._flat(_upright(start, end, 0, 0.11), self._tone("mid", shade)))
        rows = [y for y in _WALL_LINES.get(finish or "", ()) if y < high]
        drawn.append(
            self._lines(
                (_upright(*side, y, y)[:2] for side in sides for y in rows), self._tone("mid")
            )
        )
        edges = [_upright(*side, y, y)[:2] for side in sides for y in (0, high)]
        edges += [[(x, 0, z), (x, high, z)] for x, z in corners]
        return "".join(drawn) + self._lines(edges, self._tone("dark"), 0.9)

    def _outdoors(self, chance: random.Random) -> str:
        camera, tones, entry = self.camera, self.tones, self.laid.entry
        horizon = float(camera.project(self._toward(np.array([camera.turn]), np.zeros(1)))[0, 1])
        drawn = [
            _SKY.format(horizon - camera.focal * 0.45, horizon, *tones.sky),
            _whole(camera, "url(#sky)"),
            self._sky(chance) if tones.sight > 50 else "",
        ]
        for index, (kind, height, tone) in enumerate(_HORIZONS.get(entry.get("horizon", ""), ())):
            turns, heights = _skyline(kind, chance)
            ahead = np.abs((turns - camera.turn + 180) % 360 - 180) < 70
            order = np.argsort((turns[ahead] - camera.turn + 180) % 360, kind="stable")
            turns, heights = turns[ahead][order], heights[ahead][order] * height
            edge = self._toward(np.r_[turns[0], turns, turns[-1]], np.r_[-1, heights, -1])
            drawn.append(self._flat(edge, self._tone(tone, distance=(150, 55)[index])))
        return "".join(drawn) + self._land(entry.get("floor", "plain"), chance)

    def _toward(self, turns: Points, heights: Points) -> Points:
        """Points on the horizon, at bearings and heights in degrees."""
        across, up = np.radians(turns), np.radians(heights)
        far = np.stack([np.sin(across), np.tan(up), np.cos(across)], axis=1) * _FAR
        return np.asarray(far + np.array([self.camera.at[0], 0, self.camera.at[2]]))

    def _sky(self, chance: random.Random) -> str:
        starry = self.tones.sky[0] < "#4"
        count = 160 if starry else 14
        turns = np.array([chance.uniform(0, 360) for _ in range(count)])
        heights = np.array([chance.uniform(7, 40 if starry else 22) for _ in range(count)])
        points = self._toward(turns, heights)
        flat = self.camera.project(points)[self.camera.relative(points)[:, 2] > _FAR / 2]
        if starry:
            return ink.line(
                "".join(f"M{x:.0f} {y:.0f}h.1" for x, y, _ in flat), self.pen * 1.5, "#dfe4f2"
            )
        size = self.camera.focal * 0.03
        puffs = [
            (-2, 0, 0.7),
            (-0.9, -0.45, 1.1),
            (0.5, -0.7, 1.3),
            (1.8, -0.1, 0.8),
            (0, 0.2, 0.6),
        ]
        cloud = ink.united(
            ink.capsule([each, (each[0] * 0.8, 0.3, 0.4)], 14) for each in np.multiply(puffs, 10)
        )
        colour, data = ink.mixed(self.tones.sky[1], "#ffffff", 0.5), ink.outline(cloud)
        place = '<g transform="translate({:.0f} {:.0f}) scale({:.2f} {:.2f})">{}</g>'
        return "".join(
            place.format(x, y, size / 8, size / 13, ink.fill(data, colour)) for x, y, _ in flat
        )

    def _land(self, floor: str, chance: random.Random) -> str:
        land = self._tone("light", 0.1, 8)
        if floor == "grass":
            land = ink.mixed(land, self.tones.fills["leaf"], 0.3)
        if self.tones.falls == "snow":
            land = self._tone("white")
        x, _, z = self.camera.at
        everywhere = (x - _FAR, z - _FAR, x + _FAR, z + _FAR)
        spots = [(chance.uniform(-14, 14), chance.uniform(-14, 7)) for _ in range(110)]
        if self.laid.has_water:
            drawn = self._ground(*everywhere, self._tone("water", distance=12))
            waves = [(a * (1 - b / 6), WATERLINE - (7.5 - b) ** 2 / 12) for a, b in spots]
            drawn += self._lines(
                ([(a, 0, b), (a + 0.5 - b / 14, 0, b)] for a, b in waves),
                self._tone("white", distance=25),
                0.8,
            )
            wide = 6 if floor == "deck" else _FAR
            drawn += self._ground(-wide, WATERLINE, wide, _FAR, land)
            drawn += self._lines(
                [[(-wide, 0, WATERLINE), (wide, 0, WATERLINE)]],
                self._tone("dark" if floor == "deck" else "white"),
                1.4,
            )
            return drawn + (
                self._floor_lines("boards", -wide, WATERLINE, wide, 12) if floor == "deck" else ""
            )
        if floor == "roof":
            drawn = self._ground(*everywhere, self._tone("dark", distance=55))
            return (
                drawn
                + self._ground(-7, -4, 7, 30, land)
                + self._floor_lines("tiles", -7, -4, 7, 10)
            )
        drawn = self._ground(*everywhere, land)
        if floor in ("road", "street"):
            back, front = (-7.5, -2.2) if floor == "road" else (1.8, 9)
            middle = (back + front) / 2
            drawn += self._ground(-_FAR, back, _FAR, front, self._tone("mid", 0.12, 6))
            drawn += self._lines(
                ([(a, 0, middle), (a + 1.6, 0, middle)] for a in range(-60, 60, 4)),
                self._tone("white"),
                2,
            )
            drawn += self._lines(
                ([(-_FAR, 0, b), (_FAR, 0, b)] for b in (back, front)), self._tone("dark"), 0.9
            )
            slabs = ([(a * 1.5, 0, -4), (a * 1.5, 0, back)] for a in range(-14, 15))
            return drawn + (self._lines(slabs, self._tone("mid")) if floor == "street" else "")
        if floor == "grass":
            blades = (
                [(a + lean / 2, 0, b), (a + lean, 0.13 - abs(lean) / 2, b)]
                for a, b in spots
                for lean in (-0.07, 0, 0.07)
            )
            return drawn + self._lines(blades, self._tone("leaf", 0.15), 0.8)
        return drawn + self._lines(
            ([(a, 0, b), (a + 0.5, 0, b)] for a, b in spots), self._tone("mid")
        )


def _whole(camera: Camera, colour: str) -> str:
    return f'<rect width="{camera.width}" height="{camera.height}" fill="{colour}"/>'


def _upright(
    start: tuple[float, float], end: tuple[float, float], low: float, top: float
) -> list[Point]:
    return [
        (start[0], low, start[1]),
        (end[0], low, end[1]),
        (end[0], top, end[1]),
        (start[0], top, start[1]),
    ]


def _skyline(kind: str, chance: random.Random) -> tuple[Points, Points]:
    """Bearings all the way round, and a height from 0 to 1 at each."""
    if kind == "blocks":
        edges = np.cumsum([chance.uniform(1.5, 4.5) for _ in range(118)])
        edges *= 359 / edges[-1]
        heights = np.repeat([chance.uniform(0.5, 1) ** 2 for _ in edges], 2)
        return np.repeat(edges, 2), np.roll(heights, 1)
    turns = np.arange(0, 360, 0.5 if kind == "leafy" else 1.5)
    waves = sum(np.sin(np.radians(turns) * n + chance.uniform(0, 7)) / n**0.5 for n in (4, 7, 13))
    rolling = np.clip(0.55 + np.asarray(waves) * 0.42, 0.05, 1)
    if kind == "leafy":
        return turns, rolling * 0.5 + 0.25 + 0.25 * np.abs(
            np.sin(turns * 0.9 + np.sin(turns * 0.37))
        )
    if kind == "peaks":
        return turns, np.interp(
            turns,
            np.linspace(0, 360, 41),
            [chance.uniform(0.3, 1) ** (1 + n % 2) for n in range(41)],
        )
    return turns, np.clip(rolling * 5 - 2.6, 0.1, 1) if kind == "mesas" else rolling
