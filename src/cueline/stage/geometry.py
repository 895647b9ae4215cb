"""Turning things in space, and a pinhole camera."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cueline.stage.picture import Point, Spot

Points = NDArray[np.float64]

NEAR = 0.12
# A lens's length is quoted for a picture with the diagonal of 35 mm film.
_DIAGONAL_MM = 43.3


def about_y(degrees: float) -> Points:
    """Multiply rows of points by this, to turn what faces the front toward the right."""
    sin, cos = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
    return np.array([[cos, 0, -sin], [0, 1, 0], [sin, 0, cos]])


def about_x(degrees: float) -> Points:
    """Multiply rows of points by this, to tip what is upright toward the front."""
    sin, cos = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
    return np.array([[1, 0, 0], [0, cos, sin], [0, -sin, cos]])


def bearing(start: Spot, end: Spot) -> float:
    """The turn that faces `end` from `start`."""
    return math.degrees(math.atan2(end[0] - start[0], end[1] - start[1]))


def ahead(start: Spot, turn: float, distance: float) -> Spot:
    angle = math.radians(turn)
    x, z = start[0] + math.sin(angle) * distance, start[1] + math.cos(angle) * distance
    return round(x, 2), round(z, 2)


def wrapped(degrees: float) -> float:
    return (degrees + 180) % 360 - 180


def clamped(value: float, low: float, high: float) -> float:
    return max(low, min(high, value))


def focal_pixels(lens: float, width: float, height: float) -> float:
    return lens / _DIAGONAL_MM * math.hypot(width, height)


@dataclass(frozen=True)
class Camera:
    """`roll` tips the picture, in degrees."""

    at: Point
    target: Point
    lens: float
    width: int
    height: int
    roll: float = 0

    @cached_property
    def focal(self) -> float:
        return focal_pixels(self.lens, self.width, self.height)

    @cached_property
    def turn(self) -> float:
        return bearing((self.at[0], self.at[2]), (self.target[0], self.target[2]))

    @cached_property
    def axes(self) -> Points:
        """Its columns point to the picture's right, to its top, and into it."""
        x, y, z = np.subtract(self.target, self.at)
        pitch = math.degrees(math.atan2(-y, math.hypot(x, z)))
        left, up, forward = about_x(pitch) @ about_y(self.turn)
        sin, cos = math.sin(math.radians(self.roll)), math.cos(math.radians(self.roll))
        return np.array([up * sin - left * cos, up * cos + left * sin, forward]).T

    def relative(self, points: ArrayLike) -> Points:
        return np.asarray(np.subtract(points, self.at) @ self.axes)

    def flatten(self, relative: Points) -> Points:
        """Each point's pixel and depth. What is behind the camera is held just in front of it."""
        depth = np.maximum(relative[..., 2], NEAR)
        flat = np.empty_like(relative)
        flat[..., 0] = self.width / 2 + relative[..., 0] * self.focal / depth
        flat[..., 1] = self.height / 2 - relative[..., 1] * self.focal / depth
        flat[..., 2] = depth
        return flat

    def project(self, points: ArrayLike) -> Points:
        return self.flatten(self.relative(points))

    def polygon(self, points: ArrayLike) -> Points:
        """The pixels of a flat polygon or a line, less what is behind the camera."""
        corners = self.relative(points)
        if corners[:, 2].min() < NEAR:
            kept = []
            for start, end in zip(corners, np.roll(corners, -1, axis=0), strict=True):
                if start[2] >= NEAR:
                    kept.append(start)
                if (start[2] < NEAR) != (end[2] < NEAR):
                    kept.append(start + (end - start) * (NEAR - start[2]) / (end[2] - start[2]))
            corners = np.array(kept).reshape(-1, 3)
        return self.flatten(corners)[:, :2]
