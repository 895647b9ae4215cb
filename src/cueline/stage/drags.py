"""Turns a drag, in the frame or on the plan, into a place on the floor or a new viewpoint."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from cueline.stage.geometry import Camera, Points, about_x, about_y, clamped
from cueline.stage.picture import Spot, Viewpoint

# A drag right across the frame, or down it, goes this many degrees round the subject.
_ORBIT = (120, 70)
_PITCHES = (-40, 85)
_LOWEST = 0.15
_NEAREST, _FARTHEST = 0.5, 200
# Near the horizon one pixel is a mile, so a drag changes someone's distance only so many times.
_MOST_GROWTH = 2.5


@dataclass(frozen=True, slots=True)
class Drag:
    """In the frame, `by` is in shares of its width and height. On the plan it is in metres.

    | `moves`  | In the frame                         | On the plan    |
    |----------|--------------------------------------|----------------|
    | `person` | Whoever has this `name`              | The same       |
    | `camera` | Round its target                     | Where it is    |
    | `target` | The picture itself, as a hand would  | Where it looks |
    | `dolly`  | Closer, for a drag upward            | The same       |
    """

    moves: Literal["person", "camera", "target", "dolly"]
    by: tuple[float, float]
    name: str = ""
    on: Literal["frame", "plan"] = "frame"


def dragged_spot(at: Spot, drag: Drag, camera: Camera) -> Spot:
    """In the frame, their feet follow the pointer over the floor."""
    if drag.on == "plan":
        return round(at[0] + drag.by[0], 2), round(at[1] + drag.by[1], 2)
    feet = camera.relative((at[0], 0, at[1]))
    depth = max(feet[2], _NEAREST)
    metres = np.multiply(drag.by, (camera.width, -camera.height)) * depth / camera.focal
    ray = camera.axes @ (feet + np.append(metres, 0))
    reach = -camera.at[1] / ray[1] if ray[1] < 0 else math.inf
    x, _, z = camera.at + ray * clamped(reach, 1 / _MOST_GROWTH, _MOST_GROWTH)
    return round(float(x), 2), round(float(z), 2)


def dragged_viewpoint(drag: Drag, camera: Camera) -> Viewpoint:
    at, target = np.array(camera.at), np.array(camera.target)
    right, down = drag.by
    distance = math.dist(camera.at, camera.target)
    if drag.moves == "dolly":
        at = target + (at - target) * 2 ** clamped(down * 2, -8, 8)
    elif drag.on == "plan":
        moved = at if drag.moves == "camera" else target
        moved += (right, 0, down)
    elif drag.moves == "camera":
        pitch = math.degrees(math.asin((at - target)[1] / distance))
        pitch = clamped(pitch + down * _ORBIT[1], *_PITCHES)
        at = target - (about_x(pitch) @ about_y(camera.turn - right * _ORBIT[0]))[2] * distance
    else:
        pixels = (-right * camera.width, down * camera.height, 0)
        step = camera.axes @ pixels * distance / camera.focal
        at, target = at + step, target + step
    return _kept_apart(at, target, camera)


def held_viewpoint(camera: Camera) -> Viewpoint:
    return _kept_apart(np.array(camera.at), np.array(camera.target), camera)


def _kept_apart(at: Points, target: Points, was: Camera) -> Viewpoint:
    """Above the floor, and neither on its target nor out of sight of it."""
    distance = float(np.linalg.norm(at - target))
    back = (at - target) / distance if distance else -was.axes[:, 2]
    x, y, z = (target + back * clamped(distance, _NEAREST, _FARTHEST)).round(3).tolist()
    return Viewpoint((x, max(y, _LOWEST), z), tuple(target.round(3).tolist()))
