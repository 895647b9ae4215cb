"""One person alone, to show a look, a face or a pose."""

import numpy as np

from cueline.stage.draw import ink
from cueline.stage.draw.body import draw_figure
from cueline.stage.draw.frame import document
from cueline.stage.figure_view import Sighting
from cueline.stage.geometry import Camera, focal_pixels
from cueline.stage.picture import Figure, Look, Picture, Scenery
from cueline.stage.skeleton import HEAD, skeleton
from cueline.stage.tables import table

_SIDE = 320
_LENS = 85


def portrait_svg(look: Look, size: str, stance: str, gesture: str, expression: str) -> str:
    """A face is seen nearly from the front, and a pose more from the side."""
    span = table("camera")["sizes"][size]["span"]
    turn = 80 if stance == "lie" else 18 if span < 1 else 48
    figure = Figure("", look, (0, 0), turn, stance, gesture, expression)
    joints = skeleton(figure).joints
    if span > 2:
        low, high = joints.min(axis=0), joints.max(axis=0) + np.array([0, 0.22, 0])
        middle, span = (low + high) / 2, max(*(high - low)[:2] + 0.25, 1.6)
    else:
        # The wider it is, the more room it leaves below the head and before the hands.
        middle = joints[HEAD] + np.array([0.12 * (span > 1), 0.25 - span * 0.45, 0])
    x, y, z = middle.tolist()
    distance = span * focal_pixels(_LENS, _SIDE, _SIDE) / _SIDE
    camera = Camera((x, y + distance * 0.06, z + distance), (x, y, z), _LENS, _SIDE, _SIDE)
    paper = ink.fill(f"M0 0H{_SIDE}V{_SIDE}H0Z", ink.mixed(look.colour, "#f3f1ec", 0.82))
    square = Picture(Scenery(""), width=_SIDE, height=_SIDE)
    return document(square, paper + draw_figure(Sighting(figure, camera)))
