"""Removes from a shot list's rows what other programs and typists leave there. Pure."""

import re
from collections.abc import Sequence

from cueline.apps.storyboard.importers.durations import UNITS
from cueline.formats.spreadsheets import Row

_BLANKS = {"-", "--", "---", "–", "—", "n/a", "N/A"}
_WHOLE = re.compile(r"\d+\.0")


def tidied(rows: Sequence[Row]) -> list[Row]:
    # A program that holds numbers as floats writes every one as `1.0`.
    other = {
        index
        for row in rows
        for index, cell in enumerate(row.cells)
        if cell and not _WHOLE.fullmatch(cell)
    }
    tidy = [
        Row(number, [_tidy(cell, whole=index not in other) for index, cell in enumerate(cells)])
        for number, cells in rows
    ]
    return [row for row in tidy if any(row.cells)]


def with_units(header: Row, rows: list[Row]) -> tuple[Row, list[Row]]:
    """A row of nothing but units, straight under the header, is part of it."""
    first = rows[0].cells if rows else []
    units = {
        at: cell.strip("()[]") for at, cell in enumerate(first) if cell and cell not in _BLANKS
    }
    if not units or not all(unit in UNITS for unit in units.values()):
        return header, rows
    labels = [
        f"{label} ({units[at]})" if at in units else label for at, label in enumerate(header.cells)
    ]
    return Row(header.number, labels), rows[1:]


def _tidy(cell: str, *, whole: bool) -> str:
    if cell in _BLANKS:
        return ""
    return cell.removesuffix(".0") if whole else cell.replace("\xa0", " ")
