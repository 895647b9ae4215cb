"""The shape of a storyboard's pictures."""

import re

from cueline.core.documents.document import Document
from cueline.core.documents.items import Item

_ASPECT = re.compile(r"\s*(\d{1,5}(?:\.\d{1,4})?)\s*(?:[:x/]\s*(\d{1,5}(?:\.\d{1,4})?)\s*)?")
_WIDEST = 4


def aspect_ratio(aspect: str) -> float:
    found = _ASPECT.fullmatch(aspect)
    width, height = (float(found[1]), float(found[2] or 1)) if found else (0, 0)
    if not height or not 1 / _WIDEST <= width / height <= _WIDEST:
        raise ValueError(f"write it as 16:9 or 2.39:1, between 1:{_WIDEST} and {_WIDEST}:1")
    return width / height


def frame_size(board: Document | Item) -> tuple[int, int]:
    """Width and height in pixels, both even. `resolution` is the shorter of them."""
    ratio, short = aspect_ratio(board.root["aspect"]), board.root["resolution"]
    width, height = (short * ratio, short) if ratio >= 1 else (short, short / ratio)
    return 2 * round(width / 2), 2 * round(height / 2)
