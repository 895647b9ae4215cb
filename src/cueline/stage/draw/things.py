"""Small things, drawn from Lucide's icons (ISC). One that has none is a parcel with its name."""

import io
import re
import zipfile
from functools import cache
from importlib.resources import files

import numpy as np

from cueline.stage.draw import ink
from cueline.stage.draw.ink import INK
from cueline.stage.tables import table

_PARCEL = [(-0.6, -0.36), (0.6, -0.36), (0.6, 0.36), (-0.6, 0.36)]
_GRID = 24
_FILL = "#fffdf6"


def thing(name: str, x: float, y: float, size: float, pen: float, unknown: str = "") -> str:
    """Centred on the point. `unknown` is written in place of a name that has no icon."""
    if entry := table("things").get(name):
        place = f"translate({x - size / 2:.1f} {y - size / 2:.1f}) scale({size / _GRID:.3f})"
        shapes, width = _icon(entry.get("icon", name)), pen * _GRID / size
        # Filled first and inked afterwards, since an icon's strokes come in any order.
        body = f'<g fill="{_FILL}" stroke="{_FILL}" stroke-width="{width * 3:.2f}">{shapes}</g>'
        lines = f'<g fill="none" stroke="{INK}" stroke-width="{width:.2f}">{shapes}</g>'
        return f'<g transform="{place}">{body}{lines}</g>'
    if unknown:
        return ink.label(unknown, x, y, size * 0.8)
    text = name.upper()[:24]
    box = ink.path(np.multiply(_PARCEL, size) + np.array([x, y]))
    height = min(size * 0.3, size * 1.7 / max(len(text), 1))
    return ink.line(box, pen, inside=_FILL) + ink.label(text, x, y, height)


@cache
def _icon(name: str) -> str:
    return re.sub(r"<!--.*?-->|</?svg[^>]*>", "", _icons().read(f"{name}.svg").decode(), flags=re.S)


@cache
def _icons() -> zipfile.ZipFile:
    return zipfile.ZipFile(io.BytesIO(files("lucide").joinpath("lucide.zip").read_bytes()))
