"""Flat shapes, and the SVG that fills, shades and outlines them."""

from collections.abc import Iterable
from functools import cache, lru_cache
from typing import TypeAlias
from xml.sax.saxutils import escape

import numpy as np
import shapely
from numpy.typing import ArrayLike

from cueline.stage.geometry import Points

Shape: TypeAlias = shapely.Geometry

INK = "#26232b"
PAPER = "#fbf5ea"
FONT = "Source Sans Pro"
_SHADOW = "#3b3557"


@lru_cache(maxsize=4096)
def mixed(first: str, second: str, share: float) -> str:
    """`share` of the way from the first colour to the second."""
    pairs = zip(bytes.fromhex(first[1:]), bytes.fromhex(second[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


def shaded(colour: str, share: float = 0.2) -> str:
    return mixed(colour, _SHADOW, share)


@cache
def circle(corners: int) -> Points:
    angles = np.linspace(0, 2 * np.pi, corners, endpoint=False)
    return np.stack([np.cos(angles), np.sin(angles)], axis=1)


def hull(points: ArrayLike) -> Shape:
    return shapely.convex_hull(shapely.linestrings(np.reshape(points, (-1, 2))))


def capsule(balls: ArrayLike, corners: int = 20) -> Shape:
    """The outline round some circles, each given as x, y and a radius."""
    given = np.asarray(balls, float)
    return hull(given[:, None, :2] + given[:, None, 2:] * circle(corners))


def united(shapes: Iterable[Shape]) -> Shape:
    return shapely.union_all(list(shapes))


def polygon(points: ArrayLike) -> Shape:
    """It may cross itself."""
    return shapely.make_valid(shapely.polygons(points), method="structure", keep_collapsed=False)


def moved(shape: Shape, x: float, y: float) -> Shape:
    return shapely.transform(shape, lambda points: points + np.array([x, y]))


def curve(points: ArrayLike, steps: int = 9) -> Points:
    """The smooth arc through three points."""
    start, middle, end = np.asarray(points, float)
    t = np.linspace(0, 1, steps)[:, None]
    return np.asarray(
        start * (1 - t) * (1 - 2 * t) + middle * 4 * t * (1 - t) + end * t * (2 * t - 1)
    )


def path(points: Points, close: bool = True) -> str:
    numbers = points[:, :2].ravel().tolist()
    return ("M" + "%.1f " * len(numbers)) % tuple(numbers) + "Z" * close if numbers else ""


def outline(shape: Shape) -> str:
    match shape:
        case shapely.Polygon() if not shapely.get_num_interior_rings(shape):
            return path(shapely.get_coordinates(shape))
        case shapely.Polygon():
            return "".join(path(shapely.get_coordinates(ring)) for ring in shapely.get_rings(shape))
        case shapely.LineString():
            return path(shapely.get_coordinates(shape), close=False)
        case shapely.Point():
            return ""
    return "".join(map(outline, shapely.get_parts(shape)))


def fill(data: str, colour: str, opacity: float = 1) -> str:
    faint = f' fill-opacity="{opacity:.2f}"' if opacity < 1 else ""
    return f'<path d="{data}" fill="{colour}"{faint}/>' if data else ""


def line(data: str, width: float, colour: str = INK, inside: str = "none") -> str:
    style = f'fill="{inside}" stroke="{colour}" stroke-width="{width:.1f}"'
    return f'<path d="{data}" {style}/>' if data else ""


def brush(points: Points, width: float, colour: str = INK) -> str:
    """A stroke that swells in its middle."""
    along = np.gradient(points, axis=0)
    across = along[:, ::-1] * (1, -1) / (np.hypot(*along.T)[:, None] + 1e-9)
    swell = (0.16 + 0.36 * np.sin(np.linspace(0, np.pi, len(points))))[:, None] * width
    return fill(path(np.vstack([points + across * swell, (points - across * swell)[::-1]])), colour)


def solid(
    shape: Shape, colour: str, pen: float, shade: float = 0, edge: Shape | None = None
) -> str:
    """Lit from the upper left, with a shadow `shade` wide. Only `edge` is inked, if given."""
    data = outline(shape)
    if not shade and edge is None:
        return line(data, pen, inside=colour)
    lit = outline(shapely.intersection(shape, moved(shape, -shade, -shade * 0.35)))
    inked = line(data if edge is None else outline(edge), pen)
    return fill(data, shaded(colour)) + fill(lit, colour) + inked


def label(text: str, x: float, y: float, size: float, colour: str = INK) -> str:
    """Centred on the point. Characters that XML cannot hold are left out."""
    shown = escape("".join(filter(str.isprintable, text)))
    font = f'font-family="{FONT}, sans-serif" font-weight="600" font-size="{size:.1f}"'
    place = f'x="{x:.1f}" y="{y + size * 0.34:.1f}" text-anchor="middle"'
    return f'<text {place} {font} fill="{colour}">{shown}</text>'
