"""A figure from head to foot, in its clothes."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import shapely

from cueline.stage.draw import ink
from cueline.stage.draw.face import UNIT
from cueline.stage.draw.head import head
from cueline.stage.draw.ink import INK, PAPER, Shape
from cueline.stage.draw.things import thing
from cueline.stage.figure_view import Sighting
from cueline.stage.geometry import Points, about_y, clamped
from cueline.stage.picture import Figure
from cueline.stage.skeleton import ARMS, HEAD, LEGS, NECK, PELVIS
from cueline.stage.tables import table

# Slices of the torso from the hips up: height, half width and half depth.
_TORSOS = {
    "man": [(-0.03, 0.16, 0.11), (0.16, 0.16, 0.115), (0.36, 0.178, 0.125), (0.46, 0.185, 0.095)],
    "woman": [
        (-0.03, 0.178, 0.12),
        (0.18, 0.128, 0.095),
        (0.34, 0.156, 0.128),
        (0.46, 0.16, 0.082),
    ],
}
_BLANKET = "#dcdfe4"
_TROUSERS, _SHOES, _SHIRT = "#55545e", "#33303a", "#f7f5f0"
# Below this many pixels to the metre, shadows and fingers would be specks.
_DETAILED = 110


def draw_figure(seen: Sighting) -> str:
    return _stand_in(seen) if seen.figure.look.creature else _Body(seen).draw()


@dataclass
class _Body:
    seen: Sighting

    def __post_init__(self) -> None:
        self.figure: Figure = self.seen.figure
        self.bones, self.flat = self.seen.bones, self.seen.flat
        self.clothes = table("looks")["clothes"][self.figure.look.clothes]
        self.colour = self.figure.look.colour
        self.metre = self.seen.metre
        self.pen = _pen(self.seen)
        self.shade = 0.035 * self.metre * (self.metre > _DETAILED)

    def draw(self) -> str:
        behind, front = self._head()
        legs = sorted(LEGS, key=lambda limb: -self.flat[limb][:2, 2].sum())
        torso = self._torso()
        middle = self.flat[[PELVIS, NECK], 2].mean()
        arms = sorted(ARMS, key=lambda limb: -self.flat[limb][0, 2])
        far = [arm for arm in arms if self.flat[arm][0, 2] > self.flat[NECK, 2] + 0.075]
        near = [arm for arm in arms if arm not in far]
        reaching = [arm for arm in arms if self.flat[arm][2, 2] < middle - 0.12]
        trailing = [arm for arm in near if self.flat[arm][2, 2] > middle + 0.2]

        drawn = [behind, *(self._arm(arm) for arm in (*far, *trailing))]
        lap = self.flat[LEGS[0]][1, 2] < self.flat[PELVIS, 2] - 0.2
        lower = "" if self.figure.lift else "".join(map(self._leg, legs)) + self._skirt()
        upper = ink.solid(torso, self.colour, self.pen, self.shade * 1.5) + self._neck(torso)
        drawn += [upper, lower] if lap and self.figure.stance == "sit" else [lower, upper]
        drawn.append(self._blanket())
        drawn += [self._arm(arm, upper=False) for arm in far if arm in reaching]
        sleeves = [self._arm(arm, torso, forearm=arm not in trailing) for arm in near]
        raised = any(
            self.bones.joints[arm][2, 1] > self.bones.joints[NECK, 1] - 0.05 for arm in near
        )
        drawn += [front, *sleeves] if raised else [*sleeves, front]
        drawn.append(self._held())
        return "".join(drawn)

    def _ball(self, point: Points, radius: float) -> tuple[float, float, float]:
        return point[0], point[1], radius * self.seen.camera.focal / point[2]

    def _in_frame(self, points: Points) -> bool:
        return bool(points[:, 1].min() < self.seen.camera.height + 0.12 * self.metre)

    def _on_torso(self, places: Points) -> Points:
        scaled = places * (self.bones.girth, self.bones.scale, self.bones.girth)
        return self.seen.camera.project(scaled @ self.bones.axes + self.bones.joints[PELVIS])[
            ..., :2
        ]

    def _ring(self, up: float, wide: float, deep: float) -> Points:
        around = ink.circle(16)
        return np.stack([around[:, 0] * wide, np.full(16, up), around[:, 1] * deep], axis=1)

    def _torso(self) -> Shape:
        look = self.figure.look
        slices = _TORSOS["woman" if look.gender == "woman" and look.age > 13 else "man"]
        slices = [*slices, (0.54, 0.052, 0.048)]
        if look.build == "heavy":
            slices[1] = (0.14, 0.175, 0.14)
        if (hem := self.clothes.get("hem")) and self.figure.stance != "sit":
            slices[0] = (-min(hem, 0.13) * 0.8, slices[0][1] + 0.012, slices[0][2] + 0.01)
        rings = self._on_torso(np.array([self._ring(*each) for each in slices]))
        return ink.united(ink.hull(pair) for pair in pairwise(rings))

    def _neck(self, torso: Shape) -> str:
        girth = min(self.bones.girth, 1.15) * (0.86 if self.figure.look.gender == "woman" else 1)
        base, top = self.flat[NECK], self.flat[HEAD] * 0.7 + self.flat[NECK] * 0.3
        neck = ink.capsule([self._ball(base, 0.052 * girth), self._ball(top, 0.054 * girth)])
        skin = ink.line(ink.outline(neck), self.pen, inside="#ebdccb")
        if self.seen.body_facing < -0.15:
            return ink.line(
                ink.outline(shapely.difference(neck, torso)), self.pen, inside="#ebdccb"
            )

        def patch(places: list[tuple[float, float]], colour: str, both: bool = False) -> str:
            across, up = np.array(places).T
            depth = np.interp(up, [0, 0.36, 0.47, 0.54], [0.112, 0.12, 0.085, 0.01])
            drawn = ""
            for side in (1, -1)[: 1 + both]:
                flat = self._on_torso(np.stack([across * side, up, depth], axis=1))
                shape = shapely.intersection(ink.polygon(flat), within)
                drawn += ink.line(ink.outline(shape), self.pen * 0.7, inside=colour)
            return drawn

        within = shapely.union(torso, neck)
        front, lapel = self.clothes["front"], ink.mixed(self.colour, "#ffffff", 0.16)
        if front in ("open", "tie"):
            drawn = patch([(-0.062, 0.545), (0, 0.2), (0.062, 0.545), (0, 0.5)], _SHIRT)
            drawn += patch([(0, 0.2), (0.002, -0.1), (-0.002, -0.1)], INK) + skin
            if front == "tie":
                knot = [(-0.02, 0.48), (-0.01, 0.45), (-0.026, 0.3), (0, 0.24)]
                drawn += patch([*knot, *((-x, y) for x, y in knot[-2::-1])], _SHOES)
                drawn += patch(
                    [(0, 0.485), (0.05, 0.548), (0.064, 0.52), (0.035, 0.455)], _SHIRT, True
                )
            edge = [(0.058, 0.55), (0.112, 0.47), (0.08, 0.44), (0.098, 0.41), (0, 0.2)]
            return drawn + patch(edge, lapel, both=True)
        if front == "collar":
            drawn = patch([(0, 0.46), (0.001, -0.03), (-0.001, -0.03)], INK) + skin
            flap = [(0, 0.465), (0.052, 0.555), (0.085, 0.51), (0.05, 0.435)]
            return drawn + patch(flap, lapel, both=True)
        wide, deep = (0.09, 0.115) if front == "scoop" else (0.072, 0.075)
        scoop = ink.curve([(-wide, 0.53), (0, 0.53 - deep), (wide, 0.53)]).tolist()
        if front == "round":
            return patch(scoop, lapel) + skin
        bare = ink.outline(shapely.difference(shapely.boundary(neck), torso))
        return (
            patch(scoop, "#ebdccb")
            + ink.fill(ink.outline(neck), "#ebdccb")
            + ink.line(bare, self.pen)
        )

    def _limb(self, points: Points, radii: list[float]) -> Shape:
        balls = [
            self._ball(point, radius * self.bones.girth)
            for point, radius in zip(points, radii, strict=True)
        ]
        return ink.united(map(ink.capsule, pairwise(balls)))

    def _leg(self, limb: slice) -> str:
        leg = self.flat[limb]
        if not self._in_frame(leg):
            return ""
        heel = leg[2] * 0.85 + leg[3] * 0.15
        shoe = ink.solid(self._limb(np.array([heel, leg[3]]), [0.05, 0.036]), _SHOES, self.pen)
        if self.clothes.get("legs") == "bare":
            return ink.solid(self._limb(leg[:3], [0.06, 0.052, 0.032]), PAPER, self.pen) + shoe
        colour = ink.shaded(self.colour, 0.12) if self.clothes.get("matching") else _TROUSERS
        cuff = np.array([leg[0], leg[1], leg[2] * 0.93 + leg[1] * 0.07])
        return shoe + ink.solid(
            self._limb(cuff, [0.085, 0.064, 0.048]), colour, self.pen, self.shade
        )

    def _blanket(self) -> str:
        if not self.figure.lift:
            return ""
        # Slices across the bed, from the chest to beyond the feet: along it, half width and height.
        slices = [(-0.24, 0.2, 0.3), (0.85, 0.18, 0.24), (-0.2, 0.58, 0), (1.08, 0.58, 0)]
        slices += [(-0.2, 0.58, -0.25), (1.08, 0.58, -0.25)]
        corners = [(side * wide, up, along) for along, wide, up in slices for side in (-1, 1)]
        x, z = self.figure.at
        placed = np.array(corners) @ about_y(self.figure.turn) + (x, self.figure.lift, z)
        cover = ink.hull(self.seen.camera.project(placed)[:, :2])
        return ink.solid(cover, _BLANKET, self.pen, self.shade * 3)

    def _skirt(self) -> str:
        if (hem := self.clothes.get("hem", 0)) < 0.3:
            return ""
        waist = self._on_torso(self._ring(0.04, 0.168, 0.115))
        knees = [self.flat[limb][1] for limb in LEGS]
        ends = [
            knee + (self.flat[limb][2] - knee) * (hem - 0.5) * 1.8
            for knee, limb in zip(knees, LEGS, strict=True)
        ]
        wide = (0.075 if self.figure.stance == "sit" else 0.125) * self.bones.girth
        flat = 1 if self.figure.stance in ("sit", "lie") else 0.25
        balls = [self._ball(end, wide) for end in (*knees, *ends)]
        edge = [(x, y) + ink.circle(12) * (radius, radius * flat) for x, y, radius in balls]
        return ink.solid(
            ink.hull(np.vstack([waist, *edge])), self.colour, self.pen, self.shade * 1.5
        )

    def _arm(
        self, limb: slice, torso: Shape | None = None, upper: bool = True, forearm: bool = True
    ) -> str:
        shoulder, elbow, wrist, _ = arm = self.flat[limb]
        points = np.array([shoulder, elbow, wrist * 0.9 + elbow * 0.1])
        reach = slice(0 if upper else 1, 3 if forearm else 2)
        skin = self._hand(limb) if forearm and self._in_frame(arm[2:]) else ""
        if self.clothes.get("sleeves") == "short":
            bare = self._limb(arm[reach], [0.044, 0.038, 0.027][reach])
            skin = ink.solid(bare, PAPER, self.pen) + skin
            if not upper:
                return skin
            sleeve = self._limb(np.array([shoulder, (shoulder + elbow) / 2]), [0.056, 0.052])
        else:
            sleeve = self._limb(points[reach], [0.054, 0.047, 0.037][reach])
        edge = shapely.boundary(sleeve)
        if torso is not None:
            # A sleeve grows out of the shoulder, so no line parts them there.
            seam = shapely.intersection(ink.capsule([self._ball(shoulder, 0.075)]), torso)
            edge = shapely.difference(edge, seam)
        cloth = ink.solid(sleeve, self.colour, self.pen, self.shade * 0.8, edge)
        return (
            cloth + skin
            if wrist[2] < elbow[2] - 0.1 and "sleeves" not in self.clothes
            else skin + cloth
        )

    def _hand(self, limb: slice) -> str:
        wrist, tip = self.flat[limb][2:]
        size = 0.15 * self.bones.scale**0.7 * self.seen.camera.focal / wrist[2]
        along = (tip - wrist)[:2]
        along = along / (math.hypot(*along) + 1e-9) * clamped(math.hypot(*along), size * 0.75, size)
        across = np.array([-along[1], along[0]]) / math.hypot(*along) * size
        # The thumb is on top of a raised hand, and toward the front of a hanging one.
        across *= math.copysign(1, across @ (math.copysign(0.4, self.seen.yaw), -1))
        gesture = table("poses")["gestures"].get(self.figure.gesture, {})
        acts = ARMS.index(limb) < len(gesture.get("arms", ()))
        shape = gesture.get("hand", "open") if acts else "loose"

        def digit(*joints: tuple[float, float, float]) -> Shape:
            return ink.capsule(
                [(*(wrist[:2] + along * a + across * b), size * r) for a, b, r in joints], 10
            )

        palm = digit((0.1, 0, 0.17), (0.46, 0.07, 0.2), (0.46, -0.07, 0.2))
        thumb = digit((0.2, 0.1, 0.11), (0.55, 0.42 if shape == "open" else 0.28, 0.072))
        length = {"open": 1.0, "loose": 0.9}.get(shape, 0.7)
        if self.metre < _DETAILED:
            return ink.solid(
                ink.united([palm, thumb, digit((0.5, 0, 0.22), (length - 0.1, 0, 0.15))]),
                PAPER,
                self.pen * 0.8,
            )
        fingers = []
        for index, side in enumerate((0.2, 0.07, -0.07, -0.2)):
            end = 1.15 if shape == "point" and not index else length - abs(side - 0.04) * 0.5
            fingers.append(
                digit((0.5, side, 0.078), (end, side * (1.35 if shape == "open" else 0.9), 0.066))
            )
        gaps = "".join(
            ink.path(
                wrist[:2] + np.outer((0.66, length - 0.04), along) + across * side, close=False
            )
            for side in (0.13, 0, -0.13)
        )
        return ink.solid(ink.united([palm, thumb, *fingers]), PAPER, self.pen * 0.8) + ink.line(
            gaps, self.pen * 0.5
        )

    def _held(self) -> str:
        if self.figure.gesture == "phone":
            wrist, tip = self.flat[ARMS[0]][2:]
            ends = np.array([wrist * 0.4 + tip * 0.6, tip * 1.25 - wrist * 0.25])
            return ink.solid(self._limb(ends, [0.026, 0.026]), _SHOES, self.pen)
        if not self.figure.holds or self.seen.body_facing < -0.3:
            return ""
        both = self.figure.gesture in ("hold", "carry")
        x, y, _ = np.vstack([self.flat[limb][2:] for limb in ARMS[: 1 + both]]).mean(axis=0)
        size = table("things").get(self.figure.holds, {}).get("metres", 0.28) * self.metre
        return thing(self.figure.holds, x, y - size * 0.3, size, self.pen)

    def _head(self) -> tuple[str, str]:
        seen, figure = self.seen, self.figure
        x, y, radius = seen.head_circle
        pen = round(clamped(self.pen * UNIT / radius, 2.5, 9) * 2) / 2
        layers = head(
            figure.look,
            seen.drawn_yaw,
            seen.drawn_pitch,
            pen,
            figure.expression,
            figure.speaks,
            seen.glance,
        )
        place = f"translate({x:.1f} {y:.1f}) rotate({seen.roll:.0f}) scale({radius / UNIT:.3f})"
        behind, front = (f'<g transform="{place}">{layer}</g>' * bool(layer) for layer in layers)
        return behind, front


def _pen(seen: Sighting) -> float:
    """Lines thicken toward the camera, though less than the figure grows."""
    unit = min(seen.camera.width, seen.camera.height) / 720
    return clamped(0.15 * math.sqrt(seen.metre / unit), 1.1, 4.6) * unit


def _stand_in(seen: Sighting) -> str:
    """A creature that the stage cannot draw is a cut-out in its colour, with its name."""
    x, y, radius = seen.head_circle
    feet = max(seen.flat[:, 1].max(), y + radius)
    base = seen.flat[PELVIS, 0]
    body = [(x, y + radius * 2.6, radius * 1.7), (base, feet - radius * 2, radius * 2)]
    shape = ink.united([ink.capsule([(x, y, radius * 1.25)], 32), ink.capsule(body, 32)])
    drawn = ink.solid(shape, seen.figure.look.colour, _pen(seen), radius * 0.3)
    name = seen.figure.name[:18]
    tag = ink.label(name, x, y + radius * 2.2, min(radius * 0.8, radius * 5 / max(len(name), 1)))
    return drawn + thing(seen.figure.look.creature, x, y, radius * 1.6, _pen(seen), "?") + tag
