"""The cells of a CSV or XLSX file, as text."""

import csv
import io
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from datetime import datetime, time, timedelta
from typing import Any, NamedTuple

from cueline.errors import CuelineError, InvalidInput, TooLarge
from cueline.formats.office import check_parts
from cueline.formats.source import MAX_FILE_BYTES
from cueline.formats.spreadsheet_writer import unguarded

DELIMITERS = ",;\t|"
MAX_ROWS = 50_000
MAX_CELLS = 2_000_000
MAX_CHARACTERS = MAX_FILE_BYTES
_LEAST_CELLS_IN_A_ROW = 8


class Row(NamedTuple):
    """`number` is what the person sees: a line of a CSV file, or a row of a sheet."""

    number: int
    cells: list[str]


class Workbook(NamedTuple):
    sheets: dict[str, list[Row]]
    has_pictures: bool


def csv_rows(text: str, delimiter: str, name: str) -> Iterator[Row]:
    """The rows that are not blank."""
    return _Budget(name).spend(_split(text, delimiter, name))


def read_workbook(data: bytes, name: str) -> Workbook:
    """Its visible sheets. A formula gives the value that was saved with it."""
    budget = _Budget(name)
    try:
        has_pictures = any(part.startswith("xl/media/") for part in _checked_parts(data, name))
        # It warns of each feature of Excel that it would lose on saving.
        with warnings.catch_warnings(action="ignore"):
            book = _opened(data)
            visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            sheets = {sheet.title: list(budget.spend(_sheet_rows(sheet))) for sheet in visible}
    except CuelineError:
        raise
    # openpyxl has no error of its own for a damaged file.
    except Exception as error:
        raise InvalidInput(
            f"{name} is not an Excel workbook that can be read. Save it again as .xlsx with no "
            "password, or as .csv."
        ) from error
    return Workbook(sheets, has_pictures)


def _split(text: str, delimiter: str, name: str) -> Iterator[Row]:
    if text.count(delimiter) > MAX_CELLS:
        raise TooLarge(f"{name} is over the limit of {MAX_CELLS:,} cells.")
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield Row(line, list(map(unguarded, cells)))
            line = reader.line_num + 1
    except csv.Error as error:
        raise InvalidInput(
            f"{name}, line {line}: a quotation mark is unclosed or misplaced, or a cell is too "
            f"long ({error}). Put a cell in quotes, and double the quotes inside it."
        ) from None


def _checked_parts(data: bytes, name: str) -> list[str]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_parts(archive, archive.infolist(), name)
        return archive.namelist()


def _opened(data: bytes) -> Any:
    from openpyxl.reader.excel import ExcelReader

    reader = ExcelReader(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    reader.read_manifest()
    reader.read_workbook()
    parts = [link.target for _, link in reader.parser.find_sheets()]
    # A part that many sheets named would be parsed for each, whatever the limit on its size.
    if len(set(parts)) < len(parts):
        raise ValueError("two sheets are one part")
    reader.read()
    return reader.wb


def _sheet_rows(sheet: Any) -> Iterator[Row]:
    # The size that a sheet declares is often wrong.
    sheet.reset_dimensions()
    for number, cells in enumerate(sheet.iter_rows(), 1):
        yield Row(number, ["" if cell.value is None else _shown(cell) for cell in cells])


def _shown(cell: Any) -> str:
    from openpyxl.utils.escape import unescape

    value = cell.value
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, time):
        value = datetime.combine(datetime.min, value) - datetime.min
    if isinstance(value, timedelta):
        return _clock(value.total_seconds(), cell.number_format)
    text = unescape(str(value)).encode(errors="replace").decode()
    return unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\0", ""))


def _clock(total: float, number_format: str) -> str:
    """Excel stores a typed `0:04` as four minutes, and shows it as it was typed."""
    hours, minutes, seconds = int(total // 3600), int(total // 60 % 60), round(total % 60, 3)
    if "s" not in number_format.lower():
        return f"{hours}:{minutes:02d}"
    return f"{hours}:{minutes:02d}:{seconds:02g}"


class _Budget:
    """One file's limits. Blank cells count, since a few bytes of XLSX can stand for millions."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._rows = self._cells = self._characters = 0

    def spend(self, rows: Iterable[Row]) -> Iterator[Row]:
        for number, cells in rows:
            self._cells += max(len(cells), _LEAST_CELLS_IN_A_ROW)
            self._characters += sum(map(len, cells))
            self._check(self._cells, MAX_CELLS, "cells")
            self._check(self._characters, MAX_CHARACTERS, "characters")
            if any(stripped := [cell.strip() for cell in cells]):
                self._rows += 1
                self._check(self._rows, MAX_ROWS, "rows")
                yield Row(number, stripped)

    def _check(self, count: int, limit: int, what: str) -> None:
        if count > limit:
            raise TooLarge(f"{self._name} is over the limit of {limit:,} {what}.")
