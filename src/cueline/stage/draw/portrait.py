"""One person alone, to show a look, a face or a pose."""

from cueline.stage.camerawork import camera_for
from cueline.stage.draw import ink
from cueline.stage.draw.body import draw_figure
from cueline.stage.draw.frame import document
from cueline.stage.figure_view import Sighting
from cueline.stage.picture import Figure, Look, Picture, Scenery, Setup

_SIDE = 320


def portrait_svg(look: Look, size: str, stance: str, gesture: str, expression: str) -> str:
    """A face is seen nearly from the front, and a pose more from the side."""
    turn = 90 if stance == "lie" else 14 if "close-up" in size else 50
    figure = Figure("", look, (0, 0), turn, stance, gesture, expression)
    setup = Setup(size, ("",), swing=0 if stance == "lie" else 14 * ("close-up" in size))
    picture = Picture(Scenery("home"), (figure,), setup, _SIDE, _SIDE)
    paper = ink.fill(f"M0 0H{_SIDE}V{_SIDE}H0Z", ink.mixed(look.colour, "#f3f1ec", 0.82))
    return document(picture, paper + draw_figure(Sighting(figure, camera_for(picture))))
