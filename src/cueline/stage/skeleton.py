"""Where a figure's joints are, from its look and its pose."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from cueline.stage.geometry import Points, about_x, about_y, bearing, clamped, wrapped
from cueline.stage.picture import Figure, Look
from cueline.stage.tables import table

PELVIS, NECK, HEAD = 0, 1, 2
# Each limb is three joints from the body outward, then the tip of its hand or foot.
ARMS = (slice(3, 7), slice(7, 11))
LEGS = (slice(11, 15), slice(15, 19))

_HEIGHT_BY_AGE = ([0, 2, 6, 12, 17], [0.3, 0.46, 0.64, 0.85, 1])
_MOST_NECK_TURN = 60


@dataclass(frozen=True, slots=True)
class Skeleton:
    """`axes` are the torso's left, up and front. `head` is half a head's height.

    `scale` is the body's length and `girth` its thickness, against an average man's.
    """

    joints: Points
    axes: Points
    head_axes: Points
    head: float
    scale: float
    girth: float


@lru_cache(maxsize=512)
def skeleton(figure: Figure, leads_left: bool = False) -> Skeleton:
    poses = table("poses")
    stance, gesture = poses["stances"][figure.stance], poses["gestures"].get(figure.gesture, {})
    scale, girth, head = _proportions(figure.look)
    stoop = 6 if figure.look.age >= 70 else 0
    back = about_x(stance.get("lean", 0) + stoop)
    woman = figure.look.gender == "woman"

    neck = np.array([0, 0.52 * scale, 0]) @ back
    joints = [np.zeros(3), neck, neck + np.array([0, 1.2 * head, 0.16 * head]) @ back]
    sides = (1, -1) if leads_left else (-1, 1)
    arms = [*gesture.get("arms", ()), *stance["arms"][len(gesture.get("arms", ())) :]]
    for side, angles in zip(sides, arms, strict=True):
        shoulder = np.array([side * (0.152 if woman else 0.18) * girth, 0.412 * scale, 0]) @ back
        joints += _limb(shoulder, side, angles, 0.265 * scale, 0.245 * scale)
        joints.append(joints[-1] + (joints[-1] - joints[-2]) * 0.62)
    for side, angles in zip(sides, stance["legs"], strict=True):
        joints += _limb(np.array([side * 0.082 * girth, 0, 0]), side, angles, *[0.41 * scale] * 2)
        toes = np.array([side * 0.04, -0.035, 0.16]) @ about_x(max(-angles[2] - 10, 0))
        joints.append(joints[-1] + toes * scale)

    whole = about_x(stance.get("tilt", 0)) @ about_y(figure.turn)
    placed = np.array(joints) @ whole
    rise = stance.get("seat", (0.02 if "tilt" in stance else 0.04) - placed[:, 1].min())
    rise *= scale if figure.stance == "run" else 1
    placed += (figure.at[0], rise + figure.lift, figure.at[1])
    looks = wrapped(bearing(figure.at, figure.gaze) - figure.turn) if figure.gaze else 0
    nod = about_x(stance.get("lean", 0) * (1.6 if "tilt" in stance else 0.3))
    head_axes = about_y(clamped(looks, -_MOST_NECK_TURN, _MOST_NECK_TURN)) @ nod @ whole
    return Skeleton(placed, back @ whole, head_axes, head, scale, girth)


def _proportions(look: Look) -> tuple[float, float, float]:
    build = table("looks")["builds"][look.build]
    grown = float(np.interp(look.age, *_HEIGHT_BY_AGE))
    scale = grown * build["height"] * (0.945 if look.gender == "woman" else 1)
    girth = grown**0.8 * build["girth"] * build["height"] * (0.93 if look.gender == "woman" else 1)
    return scale, girth, 0.132 * scale**0.35


def _limb(
    start: Points, side: int, angles: Sequence[float], upper: float, lower: float
) -> list[Points]:
    middle = start + _direction(side, angles[0], angles[1]) * upper
    return [start, middle, middle + _direction(side, angles[2], angles[3]) * lower]


def _direction(side: int, forward: float, out: float) -> Points:
    swing, spread = math.radians(forward), math.radians(out)
    flat = math.cos(spread)
    return np.array([side * math.sin(spread), -math.cos(swing) * flat, math.sin(swing) * flat])
