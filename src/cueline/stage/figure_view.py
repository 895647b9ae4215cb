"""A figure as one camera sees it: where its head is in the picture, and which way it faces."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cueline.stage.geometry import Camera, Points, clamped
from cueline.stage.picture import Figure
from cueline.stage.skeleton import HEAD, Skeleton, skeleton
from cueline.stage.tables import table

Box = tuple[float, float, float, float]

# Turned further than this, in degrees, a head shows no face.
AWAY = 110
# As in any storyboard, a profile is cheated round until both eyes show.
_MOST_YAW = 54
_STEP = 6


@dataclass(frozen=True)
class Sighting:
    figure: Figure
    camera: Camera

    @cached_property
    def bones(self) -> Skeleton:
        """The far arm leads, so that a gesture does not cross the body or hide the face."""
        turn = math.radians(self.figure.turn - self.camera.turn)
        return skeleton(self.figure, (math.sin(turn) < 0) != (self.figure.gesture == "phone"))

    @cached_property
    def flat(self) -> Points:
        return self.camera.project(self.bones.joints)

    @property
    def depth(self) -> float:
        return float(self.flat[HEAD, 2])

    @property
    def metre(self) -> float:
        """In pixels, at the head."""
        return self.camera.focal / self.depth

    @property
    def head_circle(self) -> tuple[float, float, float]:
        return float(self.flat[HEAD, 0]), float(self.flat[HEAD, 1]), self.bones.head * self.metre

    @property
    def head_box(self) -> Box:
        """Left, top, right and bottom in pixels, with the hair and any hat."""
        x, y, radius = self.head_circle
        wide, high = head_reach(self.figure)
        if abs(self.roll) > 40:
            wide = high = max(wide, high)
        return x - wide * radius, y - high * radius, x + wide * radius, y + 1.1 * radius

    @property
    def in_frame(self) -> bool:
        left, top, right, bottom = self.head_box
        ahead = self.camera.relative(self.bones.joints[HEAD])[2] > 0.3
        return bool(
            ahead and right > 0 < bottom and left < self.camera.width and top < self.camera.height
        )

    @cached_property
    def _view(self) -> Points:
        """Columns that point right, up and at the camera, along the ray to this head."""
        back = np.subtract(self.camera.at, self.bones.joints[HEAD])
        back /= np.linalg.norm(back) + 1e-9
        right = self.camera.axes[:, 0] - back * (self.camera.axes[:, 0] @ back)
        right /= np.linalg.norm(right) + 1e-9
        up = back[[1, 2, 0]] * right[[2, 0, 1]] - back[[2, 0, 1]] * right[[1, 2, 0]]
        return np.array([right, up, back]).T

    @cached_property
    def _head(self) -> Points:
        return self.bones.head_axes @ self._view

    @property
    def yaw(self) -> float:
        """0 faces the camera, and 90 the picture's right."""
        return math.degrees(math.atan2(-self._head[0, 2], self._head[2, 2]))

    @property
    def roll(self) -> float:
        return math.degrees(math.atan2(self._head[1, 0], self._head[1, 1]))

    @property
    def drawn_yaw(self) -> int:
        yaw = abs(self.yaw)
        yaw = clamped(yaw, 132, 180) if yaw > AWAY else min(yaw, _MOST_YAW)
        return int(math.copysign(round(yaw / _STEP) * _STEP, self.yaw))

    @property
    def drawn_pitch(self) -> int:
        pitch = math.degrees(math.asin(clamped(self._head[1, 2], -1, 1)))
        return round(clamped(pitch * 0.8 + 3, -18, 36) / _STEP) * _STEP

    @property
    def glance(self) -> float:
        return round(clamped(self.yaw / 40, -1, 1) * 2) / 2 if abs(self.yaw) <= AWAY else 0

    @property
    def body_facing(self) -> float:
        """1 when the chest is toward the camera, and -1 when the back is."""
        return float(self.bones.axes[2] @ self._view[:, 2])

    @property
    def facing(self) -> str:
        if abs(self.yaw) > AWAY:
            return "away"
        return "camera" if abs(self.yaw) < 12 else "right" if self.yaw > 0 else "left"


def head_reach(figure: Figure) -> tuple[float, float]:
    """How far the hair or a hat reaches to the side and upward, in half heads."""
    looks = table("looks")
    hair, hat = looks["hair"][figure.look.hair], looks["hats"].get(figure.look.hat)
    wide = 0.92 + hair.get("bulk", 0)
    high = max([wide + 0.16, *(y + radius for _, y, _, radius in hair.get("tufts", ()))])
    if hat:
        return max(wide, hat.get("brim", [0])[0]), max(high, hat["rings"][-1][0] + 0.1)
    return wide, high
