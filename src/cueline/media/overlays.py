"""Words that lie over a film's picture: titles, subtitles, a shot's number and timecode."""

import io
import math
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from cueline.media.screen import Screen

_TEMPLATE = Path(__file__).with_name("plate.typ")
_MARGIN = 0.04
_LONGEST_TEXT = 2000
_PLATE = (0, 0, 0, 170)


class Spot(Enum):
    """Across and down, from 0 to 1, and the size of its letters as a share of the shorter side."""

    TITLE = (0.5, 0.72, 0.07)
    SUBTITLE = (0.5, 1, 0.048)
    SHOT = (0, 0, 0.04)
    TIMECODE = (1, 0, 0.04)


@dataclass(frozen=True, slots=True)
class Overlay:
    text: str
    spot: Spot

    def plate(self, screen: Screen) -> tuple[Image.Image, tuple[int, int]]:
        """Its picture, with transparency, and where that goes on the screen."""
        plate = _typeset(self.text[:_LONGEST_TEXT], self.spot, screen)
        return plate, corner(plate.size, self.spot, screen)

    def png(self, screen: Screen) -> bytes:
        """A clear picture of the screen's size, with it in its place."""
        whole, content = Image.new("RGBA", screen.size), io.BytesIO()
        whole.paste(*self.plate(screen))
        whole.save(content, "PNG", compress_level=1)
        return content.getvalue()


class Timecode:
    """Hours, minutes, seconds and frames, which drop none. Each digit has a cell, to stay still."""

    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        size = max(letter_size(Spot.TIMECODE, screen), 8)
        self._cell = width, height = round(size * 0.62), round(size * 1.55)
        self._cells = {}
        for character in "0123456789: ":
            self._cells[character] = cell = Image.new("RGBA", self._cell, _PLATE)
            font = ImageFont.load_default(size)
            ImageDraw.Draw(cell).text((width / 2, height / 2), character, "white", font, "mm")

    def plate(self, frame: int) -> tuple[Image.Image, tuple[int, int]]:
        text, (width, height) = f" {timecode(frame, self._screen)} ", self._cell
        plate = Image.new("RGBA", (width * len(text), height))
        for index, character in enumerate(text):
            plate.paste(self._cells[character], (index * width, 0))
        return plate, corner(plate.size, Spot.TIMECODE, self._screen)


def timecode(frame: int, screen: Screen) -> str:
    seconds, frames = divmod(frame, math.ceil(screen.fps))
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}:{frames:02}"


def titles_overlay(titles: list[str]) -> Overlay:
    return Overlay("\n".join(titles), Spot.TITLE)


def corner(size: tuple[int, int], spot: Spot, screen: Screen) -> tuple[int, int]:
    """Both are even, since video has one colour for each two pixels."""
    margin = _MARGIN * min(screen.size)
    left, top = (
        2 * round(max(margin + (whole - 2 * margin - side) * share, 0) / 2)
        for whole, side, share in zip(screen.size, size, spot.value, strict=False)
    )
    return left, top


def letter_size(spot: Spot, screen: Screen) -> float:
    return float(spot.value[2] * min(screen.size))


@lru_cache(maxsize=32)
def _typeset(text: str, spot: Spot, screen: Screen) -> Image.Image:
    # Slow to import, and most films have no words on them.
    from cueline.media.typesetter import pngs

    width, height = (side * (1 - 4 * _MARGIN) for side in screen.size)
    data = {"text": text, "size": letter_size(spot, screen), "width": width, "height": height}
    return Image.open(io.BytesIO(pngs(_TEMPLATE, data)[0])).convert("RGBA")
