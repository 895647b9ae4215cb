"""Says who is where in a frame, for programs, for lettering and for the page's handles."""

from typing import Any

from cueline.stage.camerawork import camera_for
from cueline.stage.draw.frame import is_insert
from cueline.stage.figure_view import Sighting
from cueline.stage.picture import Picture


def report(picture: Picture) -> dict[str, Any]:
    """A `head` is left, top, width and height, as shares of the frame."""
    camera = camera_for(picture)
    seen = [] if is_insert(picture) else [Sighting(each, camera) for each in picture.figures]
    return {
        "size": picture.setup.size,
        "angle": picture.setup.angle,
        "set": picture.scenery.name,
        "hour": picture.scenery.hour,
        "camera": {
            "at": _rounded(camera.at),
            "target": _rounded(camera.target),
            "lens": round(camera.lens),
        },
        "figures": [_figure(each) for each in seen if each.in_frame],
    }


def _figure(seen: Sighting) -> dict[str, Any]:
    figure, (left, top, right, bottom) = seen.figure, seen.head_box
    width, height = seen.camera.width, seen.camera.height
    return {
        "character": figure.name,
        "head": _rounded(
            (left / width, top / height, (right - left) / width, (bottom - top) / height)
        ),
        "facing": seen.facing,
        "pose": figure.stance
        if figure.gesture in ("", "talk") or figure.stance != "stand"
        else figure.gesture,
        "stance": figure.stance,
        "gesture": figure.gesture,
        "expression": figure.expression,
        "speaks": figure.speaks,
    }


def _rounded(numbers: tuple[float, ...]) -> list[float]:
    return [round(each, 3) for each in numbers]
