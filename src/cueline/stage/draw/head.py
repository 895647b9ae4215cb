"""A head from any side, with its hair and hat."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import shapely

from cueline.stage.draw import ink
from cueline.stage.draw.face import UNIT, Face
from cueline.stage.draw.ink import PAPER, Shape
from cueline.stage.figure_view import AWAY
from cueline.stage.geometry import Points, about_x, about_y
from cueline.stage.picture import Look
from cueline.stage.tables import table

_SCALP = np.array([0, 0.18, -0.04])
_SCALP_RADIUS = 0.83
_SKIN_SHADE = "#e6d5c3"
_NOTHING = shapely.Polygon()


class HeadLayers(NamedTuple):
    """Long hair hangs `behind` the shoulders."""

    behind: str
    front: str


@lru_cache(maxsize=512)
def head(
    look: Look, yaw: int, pitch: int, pen: float, expression: str, speaks: bool, glance: float
) -> HeadLayers:
    """Centred on 0, 0, at `UNIT` pixels to half a head. `glance` turns the eyes, from -1 to 1."""
    face = Face(look, about_y(yaw) @ about_x(pitch), pen)
    style = table("looks")["hair"][look.hair]
    colour = table("looks")["hair_colours"][look.hair_colour]["fill"]
    skull = face.skull()
    whole, near = _hair(face, style) if "bulk" in style else (_NOTHING, _NOTHING)
    hat, under_hat = _hat(face, table("looks")["hats"][look.hat]) if look.hat else ("", None)
    if under_hat:
        whole, near = shapely.intersection([whole, near], under_hat)

    ears = sorted((-1, 1), key=lambda side: side * face.view[0, 2])
    shown = [] if "fall" in style else [side for side in ears if side * face.view[0, 2] > -0.5]
    lit = shapely.intersection(skull, ink.moved(skull, -13, -5))
    lit = shapely.difference(lit, ink.moved(near, 0, 7))
    front = "".join(_ear(face, side) for side in shown if side * face.view[0, 2] <= 0.25)
    front += ink.fill(ink.outline(skull), _SKIN_SHADE) + ink.fill(ink.outline(lit), PAPER)
    front += ink.line(ink.outline(skull), pen)
    if abs(yaw) <= AWAY:
        front += face.features(expression, speaks, glance)
    behind = ink.solid(whole, ink.shaded(colour, 0.25), pen)
    front += ink.solid(near, colour, pen, shade=16) + _strands(face, style, near, colour)
    front += "".join(_ear(face, side) for side in shown if side * face.view[0, 2] > 0.25)
    return HeadLayers(behind, front + hat)


def _hair(face: Face, style: Mapping[str, Any]) -> tuple[Shape, Shape]:
    """All of it, and the part that is on the camera's side of the head."""
    radius = _SCALP_RADIUS + style["bulk"]
    shell = [face.round([(*_SCALP, radius)])]
    if curl := style.get("curls"):
        turns = ink.circle(round(radius * 3.9 / curl)) * (radius - curl * 0.55) * UNIT
        shell += [ink.capsule([(*at, curl * UNIT)]) for at in turns + face.flat(_SCALP)]
    if style.get("spikes"):
        tips = ink.circle(26) * np.resize([1.13, 0.94, 1.08, 0.96], 26)[:, None] * radius * UNIT
        shell.append(ink.polygon(tips @ [[0.99, 0.1], [-0.1, 0.99]] + face.flat(_SCALP)))
    line = _hairline(style)
    scalp = shapely.intersection(ink.united(shell), _above(face, line))
    if not style.get("crown", True):
        top = np.interp(np.abs(line[:, 0]), [0, 60, 75, 180], [-0.9, -0.9, 0.45, 0.4])
        scalp = shapely.difference(scalp, _above(face, np.stack([line[:, 0], top], axis=1)))

    if style["bulk"] > 0.12:
        # Thick hair curves back to the skull, where a hairline would cut it off in a point.
        scalp = shapely.buffer(shapely.buffer(scalp, -6, quad_segs=2), 6, quad_segs=3)
        scalp = ink.united([scalp, shapely.intersection(face.skull(), _above(face, line))])

    masses = [[tuft] for tuft in style.get("tufts", ())]
    masses += [[*pair] for pair in pairwise(style.get("tail", ()))]
    if fall := style.get("fall"):
        for index, turn in enumerate(np.linspace(102, 258, 8)):
            out = np.array([0, 0, 1]) @ about_y(turn)
            root, end = out * (radius - 0.3) + _SCALP, out * (radius - 0.2 + style.get("flare", 0))
            masses.append([(*root, 0.3), (end[0], fall + 0.08 * (index % 2), end[2] - 0.08, 0.25)])
    shapes = [(face.round(mass), (np.array(mass[0][:3]) @ face.view)[2]) for mass in masses]
    near = ink.united([scalp, *(shape for shape, depth in shapes if depth > -0.12)])
    whole = ink.united(
        [near, *(shape for shape, _ in shapes), *(_round_the_ears(shell) if curl else ())]
    )
    if fall and face.view[2, 2] < -0.4:
        return _NOTHING, ink.united([whole, *shell])
    beyond = shapely.difference(whole, face.skull())
    crown = shapely.intersection(beyond, shapely.box(-300, -300, 300, 0 if fall else 300))
    return whole if fall else _NOTHING, shapely.buffer(ink.united([near, crown]), 0.6, quad_segs=1)


def _round_the_ears(shell: list[Shape]) -> list[Shape]:
    return [each for each in shell[1:] if shapely.centroid(each).y < 12]


def _hairline(style: Mapping[str, Any]) -> Points:
    """Its height at each turn round the head."""
    front = style.get("line", [0.4, 0.4])
    side = [(74, 0.12), (80, -0.22), (92, -0.1), (108, -0.15), (128, -0.52), (180, -0.62)]
    across = np.stack([np.linspace(-58, 58, len(front)), front], axis=1)
    known = np.vstack([np.multiply(side[::-1], (-1, 1)), across, side])
    turns = np.union1d(np.arange(-180.0, 180, 6), known[:-1, 0])
    return np.stack([turns, np.interp(turns, known[:, 0], known[:, 1])], axis=1)


def _on_scalp(line: Points) -> Points:
    up = np.clip((line[:, 1] - _SCALP[1]) / _SCALP_RADIUS, -0.98, 0.98)
    turns, flat = np.radians(line[:, 0]), np.sqrt(1 - up**2)
    return np.stack([np.sin(turns) * flat, up, np.cos(turns) * flat], axis=1)


def _above(face: Face, line: Points) -> Shape:
    """What the camera sees of the scalp above a line that runs round it."""
    seen = np.vstack([_on_scalp(line), (0, 1, 0.01)]) @ face.view
    # The far side is unrolled outward, so that the line stays one loop that never crosses itself.
    flat = np.hypot(seen[:, 0], seen[:, 1]) + 1e-9
    reach = np.where(seen[:, 2] < 0, 1 - seen[:, 2] * 4, flat) / flat
    points = seen[:, :2] * reach[:, None] * (1, -1) * _SCALP_RADIUS * UNIT + face.flat(_SCALP)
    loop = ink.polygon(points[:-1])
    if shapely.contains_xy(loop, *points[-1]):
        return loop
    return shapely.difference(shapely.box(-600, -600, 600, 600), loop)


def _strands(face: Face, style: Mapping[str, Any], near: Shape, colour: str) -> str:
    if near.is_empty or style.get("curls") or not style.get("crown", True):
        return ""
    drawn = []
    inside = shapely.buffer(near, -5, quad_segs=1)
    for turn in range(-170, 180, 27):
        heights = np.linspace(0.96, 0.5 - turn % 5 * 0.1 - 0.3 * (abs(turn) > 70), 7)
        strand = _on_scalp(np.stack([turn + np.linspace(-14, 6, 7), heights], axis=1))
        points = face.flat(strand * (_SCALP_RADIUS + style["bulk"] * 0.8) + _SCALP)
        shown = ((strand @ face.view)[:, 2] > 0.1) & shapely.contains_xy(inside, *points.T)
        if shown.sum() > 2:
            drawn.append(ink.brush(points[shown], 3.4, ink.mixed(colour, "#8d8690", 0.5)))
    return "".join(drawn)


def _ear(face: Face, side: int) -> str:
    middle = face.flat((side * 0.8, -0.2, -0.06))
    wide = 11 + 4 * abs(face.view[0, 2])
    fold = middle + ink.curve([(0, -10), (-face.turned * 7 + side * 2, -2), (0, 9)])
    ear = ink.line(ink.path(middle + ink.circle(16) * (wide, 20)), face.pen * 0.85, inside=PAPER)
    return ear + ink.brush(fold, face.pen * 0.6, "#a8988c")


def _hat(face: Face, hat: Mapping[str, Any]) -> tuple[str, Shape]:
    """The hat, and the region below its band, where hair shows."""

    def ring(up: float, radius: float, forward: float = 0) -> Points:
        around = ink.circle(32) * radius
        points = np.stack([around[:, 0], np.zeros(32), around[:, 1] * 1.04 + forward], axis=1)
        return np.asarray(points @ about_x(-9) + (0, up, -0.04))

    def seen_half(points: Points) -> Points:
        depths = (points @ face.view)[:, 2]
        start = int(np.argmax(depths)) - 8
        return face.flat(np.take(points, range(start, start + 17), axis=0, mode="wrap"))

    rings = [ring(*each) for each in hat["rings"]]
    band = seen_half(rings[0])
    band = band[np.argsort(band[:, 0])]
    below = ink.polygon([(-400, band[0, 1]), *band, (400, band[-1, 1]), (400, 400), (-400, 400)])
    crown = shapely.difference(ink.hull(face.flat(rings)), below)
    colour = hat.get("fill") or ink.shaded(face.look.colour, 0.35)
    drawn = ink.solid(crown, colour, face.pen, shade=18)
    drawn += ink.line(
        ink.path(
            seen_half(ring(rings[0][:, 1].mean() + 0.2, hat["rings"][0][1] * 0.98))[2:-2], False
        ),
        face.pen * 0.6,
    )
    if brim := hat.get("brim"):
        top = ink.hull(face.flat(ring(hat["rings"][0][0], *brim)))
        edge = ink.hull(
            np.vstack([shapely.get_coordinates(top) + np.array([0, down]) for down in (-3, 5)])
        )
        hidden = shapely.difference(ink.united([crown, face.skull()]), ink.moved(below, 0, -1))
        drawn += ink.solid(shapely.difference(edge, hidden), ink.shaded(colour), face.pen)
    return drawn, below
