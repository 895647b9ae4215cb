"""One part of a prop, shaded by the way that each of its sides faces."""

from collections.abc import Iterator

import numpy as np

from cueline.stage.draw import ink
from cueline.stage.draw.tones import Tones
from cueline.stage.geometry import NEAR, Camera, Points
from cueline.stage.visible import SeenPart

GLOW = (
    '<radialGradient id="glow"><stop stop-color="#ffe9a8" stop-opacity=".55"/>'
    '<stop offset="1" stop-color="#ffe9a8" stop-opacity="0"/></radialGradient>'
)
# A box's front, right, back, left, top and underside, each anticlockwise from outside.
_SIDES = np.array(
    [(0, 1, 5, 4), (1, 2, 6, 5), (2, 3, 7, 6), (3, 0, 4, 7), (4, 5, 6, 7), (3, 2, 1, 0)]
)
_SHADES = (0.06, 0.2, 0.1, 0.14, -0.1, 0.3)


def draw_part(seen: SeenPart, camera: Camera, tones: Tones, pen: float, soft: float) -> str:
    part, flat = seen.part, seen.flat

    def paint(tone: str, shade: float = 0) -> str:
        if tone in ("lamp", "lit") and tones.lamps:
            return tones.fills[tone]
        colour = ink.mixed(
            tones.fills[tone], tones.fills["black" if shade > 0 else "white"], abs(shade)
        )
        return colour if tone == "sky" else tones.far(colour, seen.depth, soft)

    edge = tones.far(ink.shaded(tones.fills["black"], 0.1), seen.depth * 1.5, soft * 1.2)
    pen *= 1 if seen.depth < 9 else 0.58
    if part.shape == "glow":
        x, y, radius = *flat[0, :2], part.radii[0] * camera.focal / flat[0, 2]
        return (
            f'<circle cx="{x:.0f}" cy="{y:.0f}" r="{radius:.0f}" fill="url(#glow)"/>' * tones.lamps
        )
    if part.tone == "hollow":
        return ink.line(
            ink.outline(silhouette(seen, camera)), 0.035 * camera.focal / flat[0, 2], paint("dark")
        )
    if part.shape == "box":
        drawn = ""
        for side, corners in box_sides(seen, camera):
            drawn += ink.line(ink.path(corners), pen, edge, paint(part.tone, _SHADES[side]))
            if side == 0 and flat[:, 2].min() > NEAR:
                for tone, panes in part.panes:
                    numbers = camera.project(panes)[..., :2].ravel().tolist()
                    data = ("M" + "%.1f " * 8 + "Z") * len(panes) % tuple(numbers)
                    drawn += ink.line(data, pen * 0.58, edge, paint(tone, 0.1))
        return drawn

    shape = silhouette(seen, camera)
    drawn = ink.line(ink.outline(shape), pen, edge, paint(part.tone, 0.1))
    if part.shape == "drum" and camera.at[1] > part.points[-1, 1]:
        drawn += ink.line(
            ink.path(flat[len(flat) // 2 :]), pen * 0.58, edge, paint(part.tone, -0.1)
        )
    if part.shape == "puff":
        step = part.radii.max() * camera.focal / flat[0, 2] * 0.3
        drawn += ink.fill(
            ink.outline(shape & ink.moved(shape, -step, -step)), paint(part.tone, -0.14)
        )
    return drawn


def box_sides(seen: SeenPart, camera: Camera) -> Iterator[tuple[int, Points]]:
    """The sides that face the camera, by their place in `_SIDES`."""
    if seen.flat[:, 2].min() > NEAR:
        sides = seen.flat[_SIDES]
        first, second = sides[:, 2] - sides[:, 0], sides[:, 3] - sides[:, 1]
        facing = first[:, 0] * second[:, 1] < first[:, 1] * second[:, 0] - 0.5
        return ((side, sides[side]) for side in np.flatnonzero(facing).tolist())
    sides = seen.part.points[_SIDES]
    normals = np.cross(sides[:, 2] - sides[:, 0], sides[:, 3] - sides[:, 1])
    facing = (normals * (camera.at - sides[:, 0])).sum(axis=1) > 0
    return ((side, camera.polygon(sides[side])) for side in np.flatnonzero(facing).tolist())


def silhouette(seen: SeenPart, camera: Camera) -> ink.Shape:
    if not seen.part.radii.any():
        return ink.hull(seen.flat[:, :2])
    balls = np.column_stack([seen.flat[:, :2], seen.part.radii * camera.focal / seen.flat[:, 2]])
    if seen.part.shape == "puff":
        return ink.united(ink.capsule([ball], 48 if len(balls) == 1 else 18) for ball in balls)
    return ink.capsule(balls, 14)
