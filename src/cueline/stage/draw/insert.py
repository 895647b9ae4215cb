"""An insert: one small thing from above, in the hands of whoever has it."""

import numpy as np

from cueline.stage.draw import ink
from cueline.stage.draw.things import thing
from cueline.stage.draw.tones import Tones
from cueline.stage.picture import Picture
from cueline.stage.script import BLACK

# The right hand, in shares of the thing's size from its middle: x, y and a radius for each ball.
_SLEEVE = [(0.7, 0.74, 0.15), (1.2, 1.8, 0.24)]
_FINGERS = [(0.56, 0.34, 0.1), (0.5, 0.1, 0.07), (0.36, 0.04, 0.05), (0.3, 0.3, 0.05)]
_PALM = [(0.66, 0.66, 0.105), (0.56, 0.42, 0.125)]
_THUMB = [(0.53, 0.42, 0.085), (0.44, 0.27, 0.056)], [(0.44, 0.27, 0.056), (0.33, 0.19, 0.045)]


def draw_insert(picture: Picture, tones: Tones) -> str:
    width, height = picture.width, picture.height
    if picture.setup.thing == BLACK:
        return f'<rect width="{width}" height="{height}" fill="#000"/>'
    size = min(width * 0.6, height * 0.66)
    x, y, pen = width / 2, height * 0.46, min(width, height) / 160
    drawn = f'<rect width="{width}" height="{height}" fill="{tones.fills["mid"]}"/>'
    boards = "".join(
        f"M{x + n * size * 0.42:.0f} 0L{x + n * size * 0.56:.0f} {height}" for n in range(-6, 7)
    )
    drawn += ink.line(boards, pen * 0.35, tones.fills["dark"])
    drawn += ink.fill(
        ink.path(ink.circle(48) * (size * 0.95, size * 0.68) + (x, y)), tones.fills["white"], 0.4
    )

    def both(balls: list[tuple[float, float, float]]) -> list[ink.Shape]:
        return [
            ink.capsule(np.multiply(balls, (size * side, size, size)) + np.array([x, y, 0]))
            for side in (1, -1)
        ]

    if not picture.figures:
        return drawn + thing(picture.setup.thing, x, y, size, pen)
    drawn += ink.solid(ink.united(both(_FINGERS)), "#ebdccb", pen * 0.8)
    drawn += thing(picture.setup.thing, x, y, size, pen)
    drawn += ink.solid(
        ink.united(shape for balls in (_PALM, *_THUMB) for shape in both(balls)),
        ink.PAPER,
        pen * 0.8,
    )
    colour = picture.figures[0].look.colour
    return drawn + "".join(ink.solid(shape, colour, pen, size * 0.06) for shape in both(_SLEEVE))
