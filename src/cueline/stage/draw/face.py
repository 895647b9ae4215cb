"""Eyes, brows, nose and mouth, laid on the front of a head that may be turned.

A place on a face is across and up from its middle, in half heads.
"""

import numpy as np
import shapely
from numpy.typing import ArrayLike

from cueline.stage.draw import ink
from cueline.stage.draw.ink import INK, PAPER, Shape
from cueline.stage.geometry import Points
from cueline.stage.picture import Look
from cueline.stage.tables import table

# A head is drawn this large, and scaled to its place.
UNIT = 100
_EYE_ACROSS, _EYE_UP, _MOUTH_UP = 0.34, -0.06, -0.66
_CREASE = "#a8988c"


class Face:
    """`view` turns the head's own axes into the camera's. `pen` is the outline's width."""

    def __init__(self, look: Look, view: Points, pen: float) -> None:
        self.look, self.view, self.pen = look, view, pen
        # Above 0 when it is turned to the picture's right.
        self.turned = float(view[2, 0])

    def flat(self, points: ArrayLike) -> Points:
        return np.asarray((np.asarray(points, float) @ self.view)[..., :2] * (UNIT, -UNIT))

    def on(self, places: ArrayLike, out: float = 0) -> Points:
        across, up = np.asarray(places, float).T
        depth = np.sqrt(np.maximum(1 - (across / 0.88) ** 2, 0)) * (0.78 - 0.06 * up**2) + out
        return self.flat(np.stack([across, up, depth], axis=-1))

    def features(self, expression: str, speaks: bool, glance: float) -> str:
        face = table("faces")[expression]
        drawn = [self._age(), self._beard()]
        for side in (-1, 1):
            drawn.append(self._eye(side, face.get("eyes", 1), face["smile"], glance))
            raised = face.get("raised", 0) * (side > 0) + 0.02 * speaks
            drawn.append(self._brow(side, *np.add(face.get("brows", (0, 0)), raised)))
            if face.get("tears"):
                tear = ink.curve([(side * 0.42, -0.18), (side * 0.44, -0.32), (side * 0.42, -0.5)])
                drawn.append(ink.brush(self.on(tear), 8, "#8fbfe0"))
        opening = max(face.get("mouth", 0), (0.85 if expression == "angry" else 0.5) * speaks)
        drawn += [self._mouth(face["smile"], opening), self._moustache(), self._nose()]
        return "".join(drawn) + self._glasses()

    def _stroke(self, places: ArrayLike, weight: float, colour: str = INK) -> str:
        return ink.brush(self.on(ink.curve(places)), self.pen * weight, colour)

    def _eye(self, side: int, opening: float, smile: float, glance: float) -> str:
        x, y, half = side * _EYE_ACROSS, _EYE_UP, 0.16
        inner, outer = (x - side * half, y - 0.015), (x + side * half, y)
        if not opening:
            return self._stroke([inner, (x, y + (0.06 if smile > 0 else -0.06)), outer], 1.3)
        lid = ink.curve([inner, (x - side * 0.01, y + 0.115 * opening - 0.015), outer])
        under = ink.curve([outer, (x, y - 0.045 - 0.04 * opening), inner])
        white = shapely.polygons(self.on(np.vstack([lid, under[1:-1]])))
        middle = self.on([(x + glance * 0.045, y + 0.008)], out=0.01)[0]
        size = 6.2 if opening > 1.2 else 9.6 if self.look.age < 13 else 8.6
        iris = shapely.polygons(middle + ink.circle(14) * (size * 0.92, size * 1.12))
        drawn = ink.fill(ink.outline(white), "#ffffff")
        drawn += ink.fill(ink.outline(shapely.intersection(iris, shapely.make_valid(white))), INK)
        drawn += ink.fill(ink.path(middle + (-2.4, -2) + ink.circle(8) * 1.8), "#ffffff")
        drawn += ink.brush(self.on(under[1:-1]), self.pen * 0.45, _CREASE)
        if self.look.gender == "woman":
            lid = np.vstack([lid, [(outer[0] + side * 0.055, y + 0.035)]])
        return drawn + ink.brush(
            self.on(lid), self.pen * (1.5 if self.look.gender == "woman" else 1.2)
        )

    def _brow(self, side: int, inner: float, outer: float) -> str:
        places = [(0.15, 0.17 + inner), (0.35, 0.22 + (inner + outer) * 0.42), (0.55, 0.15 + outer)]
        colour = ink.mixed(self._hair, INK, 0.55)
        heavy = self.look.gender != "woman" and self.look.age > 14
        points = self.on(ink.curve(np.multiply(places, (side, 1))), out=0.02)
        return ink.brush(points, max(8.5 if heavy else 5.5, self.pen), colour)

    def _nose(self) -> str:
        long = 0.72 if self.look.age < 13 else 0.86 if self.look.gender == "woman" else 1
        side = 1 if self.turned >= 0 else -1
        bridge = (side * 0.04, -0.1, 0.8)
        tip = (side * 0.09 * (1 - abs(self.turned)), -0.39, 0.8 + 0.22 * long)
        base = (-side * 0.07, -0.46, 0.8)
        top, point, bottom = self.flat([bridge, tip, base])
        slope = ink.curve([top, (top + point) / 2 - (side * 1.5, 0), point], 5)
        under = ink.curve([point, point * 0.72 + bottom * 0.28 + (0, 4), bottom], 5)
        edge = np.vstack([slope, under[1:]])
        return ink.fill(ink.path(edge), PAPER) + ink.brush(edge[1:], self.pen * 0.95)

    def _mouth(self, smile: float, opening: float) -> str:
        half = 0.19 + 0.05 * abs(smile) - 0.04 * opening * (abs(smile) < 0.5)
        y = _MOUTH_UP + 0.03 * opening
        left, right = (-half, y + 0.05 * smile), (half, y + 0.05 * smile)
        lip = "#c9807a" if self.look.gender == "woman" and self.look.age > 15 else _CREASE
        low = y - 0.035 * smile - 0.2 * opening
        drawn = self._stroke([(-0.08, low - 0.065), (0, low - 0.08), (0.08, low - 0.065)], 1, lip)
        if not opening:
            return drawn + self._stroke([left, (0, low), right], 1.1)
        top = ink.curve([left, (0, y + 0.025), right])
        bottom = ink.curve([right, (0, min(low, y - 0.09)), left])
        inside = ink.polygon(self.on(np.vstack([top, bottom[1:-1]])))
        teeth = shapely.difference(inside, ink.moved(inside, 0, 4.5))
        drawn += ink.fill(ink.outline(inside), "#5a3038") + ink.fill(ink.outline(teeth), "#ffffff")
        return drawn + ink.line(ink.outline(inside), self.pen * 0.6)

    def _age(self) -> str:
        creases = []
        if self.look.age >= 48:
            creases += [[(0.19, -0.42), (0.29, -0.54), (0.33, -0.7)]]
        if self.look.age >= 60:
            creases += [[(0.24, -0.2), (0.36, -0.24), (0.48, -0.19)]]
            creases += [[(0.0, 0.42), (0.2, 0.42), (0.4, 0.38)]]
        both = (np.multiply(crease, (side, 1)) for crease in creases for side in (-1, 1))
        return "".join(self._stroke(crease, 0.6, _CREASE) for crease in both)

    def _beard(self) -> str:
        if self.look.beard not in ("full", "stubble"):
            return ""
        full = self.look.beard == "full"
        cheeks = [(-0.87, -0.15), (-0.62, -0.42), (-0.3, -0.5), (0, -0.47)]
        edge = self.on([*cheeks, *[(-x, y) for x, y in cheeks[-2::-1]]])
        left, right = (
            edge[:, 0].min() - 30 * (self.turned < 0),
            edge[:, 0].max() + 30 * (self.turned > 0),
        )
        region = ink.polygon(
            [(left, edge[0, 1]), *edge, (right, edge[-1, 1]), (right, 200), (left, 200)]
        )
        beard = shapely.intersection(region, self.skull(0.1 * full))
        if not full:
            return ink.fill(ink.outline(beard), self._hair, 0.22)
        lips = ink.path(self.on(ink.circle(14) * (0.25, 0.13) + (0, _MOUTH_UP - 0.04)))
        return ink.solid(beard, self._hair, self.pen * 0.8) + ink.fill(lips, PAPER)

    def _moustache(self) -> str:
        if self.look.beard not in ("full", "moustache"):
            return ""
        top = ink.curve([(-0.32, -0.67), (0, -0.47), (0.32, -0.67)])
        bottom = ink.curve([(0.32, -0.67), (0, -0.6), (-0.32, -0.67)])
        data = ink.path(self.on(np.vstack([top, bottom]), out=0.04))
        return ink.line(data, self.pen * 0.5, inside=self._hair)

    def _glasses(self) -> str:
        if not self.look.glasses:
            return ""
        rim = np.sign(ink.circle(20)) * np.abs(ink.circle(20)) ** 0.7 * (0.25, 0.19)
        lenses = [self.on(rim + np.array([side * 0.35, _EYE_UP]), out=0.1) for side in (-1, 1)]
        near = -1 if self.turned >= 0 else 1
        bars = ink.path(self.on([(-0.1, 0), (0.1, 0)], out=0.1), close=False)
        hinge, ear = self.on([(near * 0.6, 0)], out=0.1), self.flat([(near * 0.8, 0, 0)])
        bars += ink.path(np.vstack([hinge, ear]), close=False)
        glass = "#35333d" if self.look.glasses == "dark" else "none"
        frames = ink.line("".join(map(ink.path, lenses)), self.pen * 0.8, inside=glass)
        return frames + ink.line(bars, self.pen * 0.8)

    def skull(self, beard: float = 0) -> Shape:
        soft = self.look.gender == "woman" or self.look.age < 14
        jaw = (0.34 if soft else 0.43) + 0.12 * (self.look.build == "heavy")
        chin = -0.76 if self.look.age < 14 else -0.83 if soft else -0.86
        balls = [(0.0, 0.18, -0.08, 0.81), (0.0, 0.2, 0.1, 0.74)]
        for side in (-1, 1):
            balls.append((side * 0.33, -0.28, 0.3, 0.42))
            balls.append((side * jaw, -0.56, 0.16, 0.24 + beard))
            balls.append((side * (0.03 if soft else 0.1), chin - beard, 0.48, 0.22 + beard))
        return self.round(balls)

    def round(self, balls: ArrayLike) -> Shape:
        """The outline round some balls, each given as x, y, z and a radius."""
        given = np.asarray(balls, float)
        return ink.capsule(np.hstack([self.flat(given[:, :3]), given[:, 3:] * UNIT]), 32)

    @property
    def _hair(self) -> str:
        return str(table("looks")["hair_colours"][self.look.hair_colour]["fill"])
