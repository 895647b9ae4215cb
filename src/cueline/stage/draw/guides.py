"""The pictures that guide an image engine: a frame's lines, its people's poses, and its depth."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from cueline.stage.camerawork import camera_for
from cueline.stage.draw import ink
from cueline.stage.draw.backdrop import walls_in_view
from cueline.stage.draw.body import draw_figure
from cueline.stage.draw.frame import document, is_insert, svg
from cueline.stage.draw.parts import box_sides, silhouette
from cueline.stage.figure_view import AWAY, Sighting
from cueline.stage.geometry import Camera, Points
from cueline.stage.layout import layout
from cueline.stage.picture import Picture
from cueline.stage.skeleton import ARMS, HEAD, LEGS
from cueline.stage.visible import visible

# OpenPose's colours and limbs. Its points are the nose, the neck, the right and left arms, the
# right and left legs, then the right and left eye and ear.
_POSE_COLOURS = ["ff0000", "ff5500", "ffaa00", "ffff00", "aaff00", "55ff00", "00ff00", "00ff55"]
_POSE_COLOURS += ["00ffaa", "00ffff", "00aaff", "0055ff", "0000ff", "5500ff", "aa00ff", "ff00ff"]
_POSE_COLOURS += ["ff00aa", "ff0055"]
_POSE_LIMBS = [(1, 2), (1, 5), (2, 3), (3, 4), (5, 6), (6, 7), (1, 8), (8, 9), (9, 10), (1, 11)]
_POSE_LIMBS += [(11, 12), (12, 13), (1, 0), (0, 14), (14, 16), (0, 15), (15, 17)]
_FACE = np.array(
    [(0, -0.38, 1), (-0.34, -0.06, 0.72), (0.34, -0.06, 0.72), (-0.8, -0.2, 0), (0.8, -0.2, 0)]
)
_FILL = re.compile(r'fill="(?!none)[^"]+"')
_STROKE = re.compile(r'stroke="[^"]+"')
_UNLINED = re.compile(r"<(?:text|circle cx)\b.*?(?:</text>|/>)")


def sketch(picture: Picture) -> str:
    """Black lines on white, without arrows or labels."""
    figures = tuple(replace(each, move="") for each in picture.figures)
    drawn = svg(
        replace(
            picture,
            figures=figures,
            scenery=replace(picture.scenery, label="", hour="day", weather=""),
        )
    )
    drawn = _FILL.sub(
        lambda found: found[0] if ink.INK in found[0] else 'fill="#fff"', _UNLINED.sub("", drawn)
    )
    return _STROKE.sub('stroke="#000"', drawn)


def pose(picture: Picture) -> str:
    camera = camera_for(picture)
    people = (
        []
        if is_insert(picture)
        else [each for each in visible(picture, camera) if isinstance(each, Sighting)]
    )
    width = max(min(picture.width, picture.height) / 64, 4)
    drawn = [_whole(picture, "#000")]
    for seen in (each for each in people if not each.figure.look.creature):
        points = pose_points(seen)
        for colour, limb in zip(_POSE_COLOURS, _POSE_LIMBS, strict=False):
            if not np.isnan(ends := points[list(limb)]).any():
                drawn.append(
                    ink.line(
                        ink.path(ends, close=False), width, ink.mixed(f"#{colour}", "#000000", 0.4)
                    )
                )
        for colour, point in zip(_POSE_COLOURS, points, strict=True):
            if not np.isnan(point).any():
                drawn.append(ink.fill(ink.path(point + ink.circle(12) * width / 2), f"#{colour}"))
    return document(picture, "".join(drawn))


def pose_points(seen: Sighting) -> Points:
    """In pixels. Those on the far side of the head are not numbers."""
    bones = seen.bones
    leads_left = (bones.joints[ARMS[0]][0] - bones.joints[ARMS[1]][0]) @ bones.axes[0] > 0
    arms, legs = (
        [bones.joints[limb][:3] for limb in limbs[:: -1 if leads_left else 1]]
        for limbs in (ARMS, LEGS)
    )
    face = _FACE * bones.head @ bones.head_axes + bones.joints[HEAD]
    neck = (arms[0][0] + arms[1][0]) / 2
    points = seen.camera.project(np.vstack([face[0], neck, *arms, *legs, face[1:]]))[:, :2]
    if abs(seen.yaw) > AWAY:
        points[[0, 14, 15]] = np.nan
    elif abs(seen.yaw) > 35:
        points[17 if seen.yaw > 0 else 16] = np.nan
    return points


def depth(picture: Picture) -> str:
    """Near is white."""
    if is_insert(picture):
        return document(picture, _whole(picture, "#888"))
    camera = camera_for(picture)
    seen = visible(picture, camera)
    distances = _distances(picture, camera)
    nearest = max(min([float(distances.min()), *(each.depth for each in seen)]), 0.6)

    def grey(distance: float) -> str:
        return ink.mixed("#000000", "#ffffff", round(min(nearest / max(distance, 0.01), 1), 2))

    drawn = [_shell(picture, distances, grey)]
    for each in seen:
        colour = grey(each.depth)
        if isinstance(each, Sighting):
            flat = _FILL.sub(f'fill="{colour}"', _UNLINED.sub("", draw_figure(each)))
            drawn.append(_STROKE.sub(f'stroke="{colour}"', flat))
        elif each.part.shape == "box":
            drawn += [
                ink.line(ink.path(corners), 1, colour, colour)
                for _, corners in box_sides(each, camera)
            ]
        elif each.part.shape != "glow" and each.part.tone != "hollow":
            drawn.append(ink.fill(ink.outline(silhouette(each, camera)), colour))
    return document(picture, "".join(drawn))


def _distances(picture: Picture, camera: Camera) -> Points:
    """The floor, and any walls and ceiling, as a coarse grid of distances."""
    columns, rows = 64, max(round(64 * camera.height / camera.width), 1)
    wide, high = camera.width / columns, camera.height / rows
    x, y = np.meshgrid((np.arange(columns) + 0.5) * wide, (np.arange(rows) + 0.5) * high)
    rays = np.stack(
        [x - camera.width / 2, camera.height / 2 - y, np.full_like(x, camera.focal)], axis=-1
    )
    rays = rays / camera.focal @ camera.axes.T + 1e-9
    low, top = np.array([-1e4, 0, -1e4]), np.full(3, 1e4)
    if room := layout(picture.scenery).room:
        left, back, right, front = walls_in_view(room, camera)
        low, top = (
            np.array([left, 0, back]),
            np.array([right, max(room[2], camera.at[1] + 0.3), front]),
        )
    return np.asarray((np.where(rays > 0, top - camera.at, low - camera.at) / rays).min(axis=-1))


def _shell(picture: Picture, distances: Points, grey: Callable[[float], str]) -> str:
    """Blurred, or a model would draw the grid's steps. It runs past the edges, which would fade."""
    high, wide = np.divide((picture.height, picture.width), distances.shape)
    cells = (
        ink.line(
            f"M{(column - 2) * wide:.1f} {(row - 2) * high:.1f}h{wide:.1f}v{high:.1f}h{-wide:.1f}Z",
            1,
            colour,
            colour,
        )
        for (row, column), distance in np.ndenumerate(np.pad(distances, 2, "edge"))
        if (colour := grey(float(distance))) != "#000000"
    )
    blur = f'<filter id="soft"><feGaussianBlur stdDeviation="{wide * 0.7:.1f}"/></filter>'
    return f'{_whole(picture, "#000")}{blur}<g filter="url(#soft)">{"".join(cells)}</g>'


def _whole(picture: Picture, colour: str) -> str:
    return f'<rect width="{picture.width}" height="{picture.height}" fill="{colour}"/>'


GUIDES = {"sketch": sketch, "pose": pose, "depth": depth}
