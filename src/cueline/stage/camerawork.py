"""Points the camera: on the front side of the line of action, with every subject's head in view."""

import math
from collections.abc import Sequence

import numpy as np

from cueline.stage.figure_view import Box, Sighting
from cueline.stage.geometry import (
    Camera,
    Points,
    about_x,
    about_y,
    bearing,
    clamped,
    focal_pixels,
    wrapped,
)
from cueline.stage.layout import Layout, layout
from cueline.stage.picture import Figure, Picture, Spot
from cueline.stage.skeleton import HEAD, skeleton
from cueline.stage.tables import table

# Bearings here are those from the subject to the camera, so 0 is a camera at the front.
_OFF_THE_LINE = 36
_OTHER_BEARINGS = (0, 12, -12, 24, -24, 36, -36, 50, -50)
_MARGIN = 0.025
_LOWEST = 0.25
_ABOVE_THE_EYES = 0.17


def camera_for(picture: Picture) -> Camera:
    setup = picture.setup
    if placed := setup.viewpoint:
        lens = setup.lens or table("camera")["sizes"][setup.size]["lens"]
        roll = table("camera")["angles"][setup.angle].get("roll", 0)
        return Camera(placed.at, placed.target, lens, picture.width, picture.height, roll)
    named = {figure.name: figure for figure in picture.figures}
    if not (subjects := [named[name] for name in setup.subjects if name in named]):
        return _on_the_set(picture, layout(picture.scenery))
    if over := named.get(setup.over):
        return _over_the_shoulder(picture, subjects[0], over)

    first = _bearing(picture, subjects) + setup.swing
    best: tuple[float, Camera] | None = None
    for offset in _OTHER_BEARINGS:
        camera = _on_people(picture, subjects, first + offset)
        fault = _hiding(camera, picture.figures)
        if not best or fault < best[0]:
            best = fault, camera
        if not fault:
            break
    assert best
    return best[1]


def front_side(start: Spot, end: Spot) -> int:
    """1 or -1: the way to turn from the line between two spots, to stay on its front side."""
    return -1 if wrapped(bearing(start, end)) > 0 else 1


def overlap(first: Box, second: Box) -> float:
    """The share of the first box that the second covers."""
    wide = min(first[2], second[2]) - max(first[0], second[0])
    high = min(first[3], second[3]) - max(first[1], second[1])
    return max(wide, 0) * max(high, 0) / ((first[2] - first[0]) * (first[3] - first[1]) + 1e-9)


def _bearing(picture: Picture, subjects: Sequence[Figure]) -> float:
    first, line = subjects[0], picture.setup.line
    if len(subjects) > 1:
        left, *_, right = sorted(figure.at for figure in subjects)
        square = wrapped(bearing(left, right) - 90)
        return clamped(square * 0.7, -50, 50) + (9 if _is_loose(picture) else 0)
    if first.stance == "lie":
        return 22 if first.turn < 180 else -22
    if line is None:
        turn = wrapped(first.turn)
        return clamped(
            turn - math.copysign(35 if first.stance in ("stand", "sit") else 58, turn), -50, 50
        )
    toward = bearing(first.at, line)
    if picture.setup.angle == "point of view":
        return toward + front_side(first.at, line) * 4
    # Someone who sits beside their listener can turn their head only so far.
    unturned = max(abs(wrapped(toward - first.turn)) - 60, 0)
    return toward + front_side(first.at, line) * min(_OFF_THE_LINE + unturned, 80)


def _is_loose(picture: Picture) -> bool:
    return bool(table("camera")["sizes"][picture.setup.size]["span"] > 2)


def _aimed(
    picture: Picture,
    anchor: Points,
    place: Spot,
    facing: tuple[float, float],
    span: float,
    lens: float,
) -> Camera:
    """The camera that shows `anchor` at `place` in the frame, whose height there is `span`."""
    turn, pitch = facing
    left, up, forward = about_x(pitch) @ about_y(turn + 180)
    distance = span * focal_pixels(lens, picture.width, picture.height) / picture.height
    target = anchor + left * (place[0] - 0.5) * span * picture.width / picture.height
    target = target + up * (place[1] - 0.5) * span
    x, y, z = (target - forward * distance).tolist()
    roll = table("camera")["angles"][picture.setup.angle].get("roll", 0)
    return Camera(
        (x, max(y, _LOWEST), z), tuple(target.tolist()), lens, picture.width, picture.height, roll
    )


def _on_people(picture: Picture, subjects: Sequence[Figure], turn: float) -> Camera:
    setup, sizes = picture.setup, table("camera")["sizes"]
    size = sizes[setup.size]
    pitch = table("camera")["angles"][setup.angle]["pitch"]
    bones = [skeleton(figure) for figure in subjects]
    heads = np.array([each.joints[HEAD] for each in bones])
    across = about_y(turn)[0]
    lying = [
        each.joints
        for each, figure in zip(bones, subjects, strict=True)
        if figure.stance in ("lie", "fall")
    ]
    shown = np.vstack([heads, *lying]) if size["span"] > 1.2 else heads
    sideways = shown @ across
    anchor = shown.mean(axis=0) + across * ((sideways.min() + sideways.max()) / 2 - sideways.mean())
    anchor[1] = heads[:, 1].max()
    if setup.angle == "eye level":
        pitch += 20 * (len(lying) == len(subjects)) + 4 * _is_loose(picture)

    span = size["span"] * max(each.scale for each in bones) ** 0.6
    eyes = size["eyes"]
    if _is_loose(picture):
        # Whoever sits or lies is lower in a frame that still shows the floor.
        eyes += max(1.55 * max(each.scale for each in bones) - anchor[1], 0) / span * 0.6
    eyes, span = _lowered(picture, eyes, span)
    lowest = 0.55 + picture.headroom / 2
    x = 0.5
    if len(subjects) == 1:
        looks = float(bones[0].head_axes[2] @ across)
        room = 0.13 * min(picture.width / picture.height / 1.6, 1) ** 2
        x -= math.copysign(room, looks) * (abs(looks) > 0.2)
    room_size = layout(picture.scenery).room
    for _ in range(40):
        lens = setup.lens or size["lens"]
        if room_size and not setup.lens and _is_loose(picture):
            # A small room gets a wider lens, not a camera far beyond its walls.
            reach = room_size[1] / 2 + 2.5
            lens = clamped(
                lens
                * reach
                / (span * focal_pixels(lens, picture.width, picture.height) / picture.height),
                20,
                lens,
            )
        camera = _aimed(picture, anchor, (x, eyes), (turn, pitch), span, lens)
        top, others = _spill(
            picture, camera, subjects, np.vstack(lying) if lying and size["span"] > 1.2 else None
        )
        if not top and not others:
            break
        eyes = min(eyes + top, lowest)
        span *= 1 + (clamped(others * 2, 0.04, 0.5) if others or eyes == lowest else 0)
    return camera


def _over_the_shoulder(picture: Picture, subject: Figure, over: Figure) -> Camera:
    setup = picture.setup
    far, near = skeleton(subject).joints[HEAD], skeleton(over).joints[HEAD]
    apart = max(math.dist(subject.at, over.at), 0.4)
    side, wide = front_side(subject.at, over.at), min(picture.width / picture.height / 1.78, 1.15)
    span = clamped(table("camera")["sizes"][setup.size]["span"] * 1.2, 0.85, 1.7)
    off = math.degrees(math.asin(min(max(0.58 * wide * span, 0.42) / apart, 0.6)))
    turn = bearing(subject.at, over.at) + side * off + setup.swing
    pitch = math.degrees(math.atan2(near[1] - far[1], apart)) * 0.75
    pitch += table("camera")["angles"][setup.angle]["pitch"] * 0.6
    eyes, span = _lowered(picture, 0.36, span)
    lowest = 0.5 + picture.headroom / 2
    for _ in range(40):
        lens = (
            (apart + 1.7) / span * picture.height / focal_pixels(1, picture.width, picture.height)
        )
        lens = max(setup.lens or 0, lens * 0.7) if setup.lens else lens
        camera = _aimed(picture, far, (0.5 + side * 0.15, eyes), (turn, pitch), span, lens)
        top, others = _spill(picture, camera, [subject, over])
        if not top and not others:
            break
        eyes = min(eyes + top * 0.6 + 0.005, lowest)
        span *= 1.06 if others or eyes == lowest else 1
    return camera


def _on_the_set(picture: Picture, laid: Layout) -> Camera:
    setup = picture.setup
    pitch = table("camera")["angles"][setup.angle]["pitch"]
    aspect = picture.width / picture.height
    turn = (20 if picture.scenery.variant % 2 else -20) + setup.swing
    if prop := laid.find(setup.thing):
        bounds = np.vstack(
            [part.placed(*prop.at, prop.turn, prop.scale).bounds for part in prop.parts]
        )
        low, high = bounds.min(axis=0), bounds.max(axis=0)
        span = max((high - low)[1], min(np.hypot(*(high - low)[::2]), 30) / aspect) * (
            2 if _is_loose(picture) else 1.35
        )
        turn = clamped(wrapped(prop.turn), -60, 60) + turn * 0.8
        return _aimed(
            picture, (low + high) / 2, (0.5, 0.52), (turn, pitch + 3), span, setup.lens or 35
        )
    width = laid.entry.get("view") or (laid.room[0] * 1.05 if laid.room else 15)
    span = width / max(aspect, 1.1) * (1.6 if setup.size == "extreme wide" and not laid.room else 1)
    span *= 1 if _is_loose(picture) else 0.7
    anchor = np.array(
        [0, min(laid.room[2] * 0.42, 1.7), -laid.room[1] * 0.12] if laid.room else [0, 1.6, -3]
    )
    place = (0.5, 0.5 if laid.room else 0.66)
    return _aimed(
        picture,
        anchor,
        place,
        (turn * (0.5 if laid.room and width < 4.5 else 1), pitch + (3 if laid.room else -6)),
        span,
        setup.lens or 24,
    )


def _lowered(picture: Picture, eyes: float, span: float) -> tuple[float, float]:
    """The same framing, in the part of the picture that is below its headroom."""
    if not picture.headroom:
        return eyes, span
    share = 1 - max(picture.headroom + _ABOVE_THE_EYES / span - eyes, 0) * 0.85
    return 1 - (1 - eyes) * share, span / share


def _spill(
    picture: Picture, camera: Camera, figures: Sequence[Figure], more: Points | None = None
) -> tuple[float, float]:
    """How far any head is beyond the frame's top, and beyond its other edges, as shares of it."""
    boxes = np.array([Sighting(figure, camera).head_box for figure in figures])
    if more is not None:
        boxes = np.vstack([boxes, np.tile(camera.project(more)[:, :2], 2)])
    boxes /= (camera.width, camera.height) * 2
    left, top = boxes.min(axis=0)[:2]
    right, bottom = boxes.max(axis=0)[2:]
    beyond = max(_MARGIN - left, right - 1 + _MARGIN, bottom - 1 + _MARGIN, 0)
    top -= picture.headroom
    return (_MARGIN * 1.2 - top) * (top < _MARGIN), beyond


def _hiding(camera: Camera, figures: Sequence[Figure]) -> float:
    """How much of the heads is behind other people. A speaker's counts most."""
    seen = sorted((Sighting(figure, camera) for figure in figures), key=lambda each: each.depth)
    fault = 0.0
    for index, each in enumerate(seen):
        for nearer in seen[:index]:
            left, top, right, bottom = nearer.head_box
            body = nearer.flat[:, 0].min(), bottom, nearer.flat[:, 0].max(), nearer.flat[:, 1].max()
            covered = overlap(each.head_box, (left, top, right, bottom)) + overlap(
                each.head_box, body
            )
            fault += covered * (10 if each.figure.speaks else 1) * (covered > 0.08)
        fault += 0.5 * (each.figure.speaks and each.facing == "away")
    return fault
