"""Where a page's panels go. Pure, in points from the top left. It reads no text."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from cueline.media.papers import PAPERS

_MARGIN = 22.0
_GUTTER = 8.0
# The height of a row that holds such a panel, against a plain row's 1.
_HEIGHTS = {"normal": 1.0, "wide": 0.9, "large": 1.8}
# The usual rows for a page of so many panels.
_USUAL = {2: (1, 1), 3: (1, 2), 4: (1, 2, 1), 5: (2, 1, 2), 7: (2, 3, 2), 8: (3, 2, 3)}
# Of two panels in a row one is a little wider, on alternate sides.
_STAGGER = ((1.15, 0.85), (0.85, 1.15))


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    def holds(self, point: tuple[float, float]) -> bool:
        return self.x <= point[0] <= self.right and self.y <= point[1] <= self.bottom

    def overlaps(self, other: "Box") -> bool:
        across = self.x < other.right and other.x < self.right
        return across and self.y < other.bottom and other.y < self.bottom

    def pixels(self, scale: float) -> list[int]:
        return [max(round(each * scale), 1) for each in self]

    def mirrored(self, within: float) -> "Box":
        return self._replace(x=within - self.right)


@lru_cache(maxsize=256)
def panel_boxes(
    sizes: tuple[str, ...], paper: str, rows: str = "", *, right_to_left: bool = False
) -> tuple[Box, ...]:
    """`rows`, such as `2-3-1`, counts the panels in each row. It holds while it adds up."""
    width, height = PAPERS[paper]
    chosen = [int(count) for count in rows.split("-") if count]
    counts = chosen if sum(chosen) == len(sizes) else _row_counts(sizes)
    remaining = iter(sizes)
    heights = [max([_HEIGHTS[next(remaining)] for _ in range(count)]) for count in counts]
    boxes = []
    for row, (top, tall) in enumerate(_spans(heights, height)):
        widths = _STAGGER[row % 2] if counts[row] == 2 else (1.0,) * counts[row]
        boxes += [Box(left, top, wide, tall) for left, wide in _spans(widths, width)]
    return tuple(box.mirrored(width) if right_to_left else box for box in boxes)


def _row_counts(sizes: Sequence[str]) -> list[int]:
    if len(sizes) in _USUAL and set(sizes) == {"normal"}:
        return list(_USUAL[len(sizes)])
    across = max(2 if len(sizes) <= 6 else 3, math.ceil(math.sqrt(len(sizes) * 2 / 3)))
    counts = []
    for shares_rows, run in groupby(sizes, "normal".__eq__):
        panels = len(list(run))
        if not shares_rows:
            counts += [1] * panels
        elif panels == 3:
            counts.append(3)
        else:
            rows = math.ceil(panels / across)
            counts += [(panels + row) // rows for row in range(rows)]
    return counts


def _spans(weights: Sequence[float], length: float) -> list[tuple[float, float]]:
    inner = length - 2 * _MARGIN
    gutter = min(_GUTTER, inner / (5 * len(weights) or 1))
    unit = (inner - gutter * (len(weights) - 1)) / (sum(weights) or 1)
    spans, start = [], _MARGIN
    for weight in weights:
        spans.append((start, weight * unit))
        start += weight * unit + gutter
    return spans
