"""The set from above, with its people and the camera. Its front is at the bottom."""

import math
from collections.abc import Collection

import numpy as np

from cueline.stage.block import Blocking
from cueline.stage.draw import ink
from cueline.stage.draw.frame import document
from cueline.stage.geometry import Camera, Points, about_y, ahead
from cueline.stage.layout import WATERLINE, Layout, layout
from cueline.stage.picture import Figure, Picture, Spot
from cueline.stage.tables import table

# Left, back, width and depth, in metres.
Area = tuple[float, float, float, float]

_WIDTH, _HEIGHT = 640, 480
_MARGIN = 0.08
_LEAST_GROUND = [(-2.5, -2), (2.5, 2)]
_OVERHEAD = 1.9
# Grey and half clear, so that it suits a light page and a dark one.
_GREY = "#8b8880"
_WATER = "#5b9bc8"
_CAMERA = "#e2602b"


def area_of(now: Blocking, camera: Camera, last: Area | None = None) -> Area:
    """What the plan shows. `last` stays while it still suits, so that the plan holds still."""
    room = layout(now.scenery).room
    ground = np.multiply([(-0.5, -0.5), (0.5, 0.5)], room[:2]) if room else _LEAST_GROUND
    spots = np.array([*ground, *(e.at for e in now.figures), camera.at[::2], camera.target[::2]])
    low, high = spots.min(axis=0), spots.max(axis=0)
    wide = float(max((high - low) * (1, _WIDTH / _HEIGHT))) / (1 - 2 * _MARGIN)
    if last and last[2] < wide * 1.5:
        shares = (np.array([low, high]) - last[:2]) / last[2:]
        if abs(shares - 0.5).max() < 0.5 - _MARGIN / 2:
            return last
    size = np.array([wide, wide * _HEIGHT / _WIDTH])
    return tuple(np.round([*(low + high - size) / 2, *size], 3).tolist())


def plan_svg(now: Blocking, camera: Camera, area: Area, shown: Collection[str]) -> str:
    """Those whom the frame leaves out are faint."""
    pen, laid = _Pen(area), layout(now.scenery)
    drawn = [pen.ground(laid), pen.props(laid), pen.view(camera)]
    for each in now.figures:
        drawn.append(f'<g opacity="{1 if each.name in shown else 0.45}">{pen.person(each)}</g>')
    drawn.append(pen.camera(camera))
    return document(Picture(now.scenery, width=_WIDTH, height=_HEIGHT), "".join(drawn))


class _Pen:
    def __init__(self, area: Area) -> None:
        self.area = area
        self.metre = _WIDTH / area[2]

    def flat(self, spots: Points | list[Spot]) -> Points:
        return np.asarray(np.subtract(spots, self.area[:2]) * self.metre)

    def ground(self, laid: Layout) -> str:
        left, back, wide, deep = self.area
        step = 5 ** math.ceil(math.log(max(wide / 30, 1), 5)) * self.metre
        xs = np.arange(-left * self.metre % step, _WIDTH, step)
        ys = np.arange(-back * self.metre % step, _HEIGHT, step)
        grid = "".join(
            [*(f"M{x:.0f} 0V{_HEIGHT}" for x in xs), *(f"M0 {y:.0f}H{_WIDTH}" for y in ys)]
        )
        drawn = f'<g opacity=".2">{ink.line(grid, 1, _GREY)}</g>'
        if laid.has_water:
            shore = max(WATERLINE - back, 0) / deep * _HEIGHT
            drawn += ink.fill(f"M0 0H{_WIDTH}V{shore:.0f}H0Z", _WATER, 0.25)
        if laid.room:
            corners = np.multiply(
                [(-0.5, 0.5), (-0.5, -0.5), (0.5, -0.5), (0.5, 0.5)], laid.room[:2]
            )
            drawn += ink.fill(ink.path(self.flat(corners)), _GREY, 0.1)
            drawn += ink.line(ink.path(self.flat(corners), close=False), 6, _GREY)
        return drawn

    def props(self, laid: Layout) -> str:
        drawn = []
        for each in laid.placements:
            parts = [e for e in each.parts if e.shape != "glow" and e.bounds[0, 1] < _OVERHEAD]
            if not parts:
                continue
            rims = [e.points[:, None, ::2] + e.radii[:, None, None] * ink.circle(8) for e in parts]
            turned = about_y(each.turn)[::2, ::2] * each.scale
            spots = np.vstack([rim.reshape(-1, 2) for rim in rims]) @ turned + each.at
            data = ink.outline(ink.hull(self.flat(spots)))
            drawn += [
                ink.fill(data, _GREY, 0.25 * bool(each.footprint)),
                ink.line(data, 1.3, _GREY),
            ]
        return "".join(drawn)

    def view(self, camera: Camera) -> str:
        half = math.degrees(math.atan(camera.width / 2 / camera.focal))
        at, far = (camera.at[0], camera.at[2]), self.area[2] * 6
        wedge = self.flat(
            [ahead(at, camera.turn - half, far), at, ahead(at, camera.turn + half, far)]
        )
        aim = ink.path(self.flat([at, (camera.target[0], camera.target[2])]), close=False)
        edges = ink.line(ink.path(wedge, close=False), 1.2, _CAMERA)
        dashes = f'<g stroke-dasharray="2 7">{ink.line(aim, 2, _CAMERA)}</g>'
        return ink.fill(ink.path(wedge), _CAMERA, 0.1) + edges + dashes

    def person(self, figure: Figure) -> str:
        """Shoulders and a head, whose nose says which way they face."""
        size = max(0.3 * self.metre, 21)
        body = (0.8, 2.6) if figure.stance in ("lie", "fall") else (1, 0.52)
        shoulders = self._shape(ink.circle(20) * body, figure.at, figure.turn, size)
        nose = self._shape(
            np.array([(-0.25, 0.3), (0, 0.86), (0.25, 0.3)]), figure.at, figure.turn, size
        )
        head = self._shape(ink.circle(16) * 0.43, figure.at, figure.turn, size)
        hair = table("looks")["hair_colours"][figure.look.hair_colour]["fill"]
        parts = ((shoulders, figure.look.colour), (nose, ink.PAPER), (head, hair))
        return "".join(ink.line(data, 1.8, inside=colour) for data, colour in parts)

    def camera(self, camera: Camera) -> str:
        half = [(0.55, -0.85), (0.55, 0.3), (0.2, 0.3), (0.55, 0.9)]
        outline = np.array([*half, *((-x, z) for x, z in reversed(half))])
        data = self._shape(outline, (camera.at[0], camera.at[2]), camera.turn, 22)
        return ink.line(data, 1.8, inside=_CAMERA)

    def _shape(self, outline: Points, at: Spot, turn: float, size: float) -> str:
        return ink.path(outline @ about_y(turn)[::2, ::2] * size + self.flat([at]))
