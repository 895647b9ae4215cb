"""A whole picture as an SVG."""

import math
import random

import numpy as np

from cueline.stage.camerawork import camera_for
from cueline.stage.draw import ink
from cueline.stage.draw.backdrop import Backdrop
from cueline.stage.draw.body import draw_figure
from cueline.stage.draw.insert import draw_insert
from cueline.stage.draw.parts import GLOW, draw_part
from cueline.stage.draw.tones import Tones, tones_of
from cueline.stage.figure_view import Sighting
from cueline.stage.geometry import Camera, ahead, clamped
from cueline.stage.layout import layout
from cueline.stage.picture import Picture
from cueline.stage.skeleton import PELVIS
from cueline.stage.visible import visible

_ARROW = "#e2493b"


def svg(picture: Picture) -> str:
    tones = tones_of(picture.scenery)
    unit = min(picture.width, picture.height) / 720
    drawn = draw_insert(picture, tones) if is_insert(picture) else _scene(picture, tones, unit)
    return document(picture, drawn)


def document(picture: Picture, drawn: str) -> str:
    wide, high = picture.width, picture.height
    size = f'width="{wide}" height="{high}" viewBox="0 0 {wide} {high}"'
    style = 'stroke-linejoin="round" stroke-linecap="round"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size} {style}>{drawn}</svg>'


def is_insert(picture: Picture) -> bool:
    """A small thing fills the frame. A prop is filmed where it stands."""
    setup = picture.setup
    return bool(
        setup.thing and not setup.subjects and not layout(picture.scenery).find(setup.thing)
    )


def _scene(picture: Picture, tones: Tones, unit: float) -> str:
    camera = camera_for(picture)
    seen = visible(picture, camera)
    people = [each for each in seen if isinstance(each, Sighting)]
    # The tighter the shot, the fainter the set.
    largest = max((each.head_circle[2] for each in people), default=0) / picture.height
    soft = clamped(largest * 1.6 - 0.08, 0, 0.3)
    pen = 1.7 * unit
    drawn = [
        GLOW,
        Backdrop(layout(picture.scenery), camera, tones, pen, soft).draw(picture.scenery.variant),
    ]
    drawn += [_shadow(each, tones) for each in people]
    for each in seen:
        drawn.append(
            draw_figure(each)
            if isinstance(each, Sighting)
            else draw_part(each, camera, tones, pen, soft)
        )
    drawn.append(_weather(camera, tones, unit))
    drawn += [_arrow(each, unit) for each in people if each.figure.move]
    if label := picture.scenery.label:
        drawn.append(_place_name(label, unit, picture.width))
    return "".join(drawn)


def _shadow(seen: Sighting, tones: Tones) -> str:
    around = (
        ink.circle(16) * (0.9 if seen.figure.stance in ("lie", "fall") else 0.4, 0.3)
        + seen.figure.at
    )
    ground = np.insert(around + np.array([0.1, 0]), 1, 0, axis=1)
    return ink.fill(ink.path(seen.camera.polygon(ground)), tones.fills["black"], 0.22)


def _weather(camera: Camera, tones: Tones, unit: float) -> str:
    if not tones.falls:
        return ""
    chance = random.Random(0)
    spots = [
        (chance.uniform(0, camera.width), chance.uniform(-30, camera.height)) for _ in range(110)
    ]
    fall = f"l{-9 * unit:.0f} {38 * unit:.0f}" if tones.falls == "rain" else "h.1"
    width = (1 if tones.falls == "rain" else 5.5) * unit
    colour = tones.fills["dark"] if tones.falls == "rain" and not tones.lamps else "#eef1f7"
    return ink.line("".join(f"M{x:.0f} {y:.0f}{fall}" for x, y in spots), width, colour)


def _arrow(seen: Sighting, unit: float) -> str:
    """It follows someone in, and leads someone out or on."""
    camera, figure = seen.camera, seen.figure
    x, z = ahead(figure.at, figure.turn, 1)
    hips = seen.flat[PELVIS]
    way = camera.project([(x, seen.bones.joints[PELVIS, 1], z)])[0, 0] - hips[0]
    side = math.copysign(1, way)
    size = clamped(seen.metre * 0.75, 60 * unit, 150 * unit)
    middle = hips[0] + side * (seen.metre * 0.5 + size / 2) * (-1 if figure.move == "in" else 1)
    middle = clamped(middle, size * 0.6, camera.width - size * 0.6)
    y = min(hips[1] + seen.metre * 0.2, camera.height - size * 0.45)
    shape = [
        (-0.5, -0.05),
        (0.14, -0.1),
        (0.12, -0.25),
        (0.5, 0),
        (0.12, 0.25),
        (0.14, 0.1),
        (-0.5, 0.05),
    ]
    return ink.line(
        ink.path(np.multiply(shape, (size * side, size)) + np.array([middle, y])),
        2.2 * unit,
        "#ffffff",
        _ARROW,
    )


def _place_name(name: str, unit: float, width: int) -> str:
    text = name.upper()[:40]
    size = min(26 * unit, width * 1.3 / (len(text) + 4))
    wide, margin = size * (0.62 * len(text) + 1.4), 18 * unit
    plate = f"M{margin:.0f} {margin:.0f}h{wide:.0f}v{size * 1.7:.0f}h{-wide:.0f}Z"
    return ink.line(plate, 1.6 * unit, inside=ink.PAPER) + ink.label(
        text, margin + wide / 2, margin + size * 0.85, size
    )
