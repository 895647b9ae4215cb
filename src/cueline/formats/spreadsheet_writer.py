"""Writes CSV and XLSX files in which text stays text: no cell can run as a formula."""

import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from cueline.errors import TooLarge

Cell = str | float | None

MAX_XLSX_CELL = 32_767
_WIDEST_COLUMN = 60
# A spreadsheet that splits on semicolons or tabs starts a cell after those too, quoted or not.
_CELL_START = r"(?:^|(?<=[;\t\r\n]))"
_FORMULA = r"""(?=[ '"]*[-=+@＝＋－＠])"""
_UNGUARDED = re.compile(_CELL_START + _FORMULA)
_GUARD = re.compile(f"{_CELL_START}'{_FORMULA}")
# XLSX spells these `_xHHHH_`: what XML cannot hold, and text that looks like that spelling.
_ESCAPED_IN_XLSX = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def guarded(text: str) -> str:
    return _UNGUARDED.sub("'", text)


def unguarded(text: str) -> str:
    return _GUARD.sub("", text) if "'" in text else text


def write_csv(path: Path, rows: Iterable[Sequence[Cell]]) -> None:
    # Without the byte order mark, Excel reads UTF-8 as Windows-1252.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(
            [guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
        )


def write_xlsx(path: Path, title: str, rows: Sequence[Sequence[Cell]]) -> None:
    """The first row is the header."""
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    book = Workbook()
    sheet = book.active
    sheet.title, sheet.freeze_panes = title, "A2"
    wrapped = Alignment(wrap_text=True, vertical="top")
    for column, values in enumerate(zip(*rows, strict=True), 1):
        longest = max(len(str(value or "")) for value in values)
        sheet.column_dimensions[get_column_letter(column)].width = min(longest, _WIDEST_COLUMN) + 3
        sheet.cell(1, column).font = Font(bold=True)
        for row, value in enumerate(values, 1):
            if value not in (None, ""):
                cell = sheet.cell(row, column)
                cell.alignment = wrapped
                _put(cell, value)
    book.save(path)


def _put(cell: Any, value: Cell) -> None:
    if not isinstance(value, str):
        cell.value = value
        return
    text = _ESCAPED_IN_XLSX.sub(lambda found: f"_x{ord(found[0]):04X}_", value)
    if len(text) > MAX_XLSX_CELL:
        raise TooLarge(
            f"Cell {cell.coordinate} is over Excel's limit of {MAX_XLSX_CELL:,} characters. "
            "Export a .csv instead."
        )
    cell.value = text
    # The prefix keeps it text when someone edits it.
    cell.data_type, cell.quotePrefix = "s", bool(_UNGUARDED.match(value))
