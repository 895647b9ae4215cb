"""Reads a shot list saved as CSV, TSV or XLSX."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cueline.apps.storyboard.importers.column_names import BOARD_MARK, KNOWN, Holds, key_of
from cueline.apps.storyboard.importers.columns import (
    HEADER_WITHIN_ROWS,
    OPTION_PREFIX,
    Column,
    chosen_columns,
    columns_of,
    find_header,
)
from cueline.apps.storyboard.importers.revision import revise, revises
from cueline.apps.storyboard.importers.row_cleanup import tidied, with_units
from cueline.apps.storyboard.importers.shot_rows import ShotRows
from cueline.errors import InvalidInput, suggest
from cueline.formats.drafts import Draft
from cueline.formats.importing import Destination, import_source
from cueline.formats.reimport import ImportReport
from cueline.formats.source import Source
from cueline.formats.spreadsheets import DELIMITERS, Row, csv_rows, read_workbook

# Excel's lock on a password-protected workbook, and its older format, start with the second.
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True)
class ShotList:
    """`mark` tells which board it was exported from, if it was."""

    draft: Draft
    columns: Sequence[Column]
    mark: str | None
    seen: Mapping[str, int]


@dataclass(frozen=True)
class _Table:
    """`place` is how a message names a row, but for the number."""

    place: str
    header: Row
    rows: Sequence[Row]


class _ShotListImporter:
    kind = "storyboard"
    recognises = None

    def run(self, destination: Destination, source: Source) -> Sequence[ImportReport]:
        found = read(source)
        source.check_options()
        with destination.write() as write:
            if revises(write, source, found.mark):
                report = revise(write.editor(source.name), found.draft, found.columns, found.seen)
            else:
                report = import_source(write, source, self.kind, found.draft)
        report.notes += source.notes
        return [report]


IMPORTER = _ShotListImporter()


def read(source: Source) -> ShotList:
    chosen = chosen_columns(source.options)
    is_workbook = source.data.startswith(_WORKBOOK_SIGNATURES)
    table = _sheet(source, chosen) if is_workbook else _delimited(source, chosen)
    labels = table.header.cells
    mark = next((found[1] for label in labels if (found := BOARD_MARK.fullmatch(label))), None)
    if mark:
        unknown = (label.casefold() for label in labels if label and key_of(label) not in KNOWN)
        chosen = dict.fromkeys(unknown, Holds.EXTRA) | chosen

    # A list made for printing repeats its header on each page.
    rows = [row for row in table.rows if row.number > table.header.number and row.cells != labels]
    header = table.header
    if not mark:
        header, rows = with_units(header, rows)
        rows = tidied(rows)
    try:
        columns = columns_of(header, rows, chosen)
    except InvalidInput as error:
        error.args = (f"{table.place} {table.header.number}: {error}",)
        raise
    reader = ShotRows(source, table.place, columns, exported=bool(mark))
    draft = reader.read(rows)
    if not (mark and draft.children) and not any(scene.children for scene in draft.children):
        raise InvalidInput(f"{table.place} {table.header.number}: no shots follow this header.")
    return ShotList(draft, columns, mark, reader.seen)


def _delimited(source: Source, chosen: Mapping[str, Holds]) -> _Table:
    """The delimiter is the one that gives the best header."""
    name = source.path.name
    header_lines = re.match(rf"(?:\s*+.*+){{,{HEADER_WITHIN_ROWS}}}", source.text)
    opening = header_lines[0] if header_lines else ""

    def known_names(delimiter: str) -> int:
        lines = (line.split(delimiter, 256) for line in opening.split("\n") if line)
        return find_header((Row(0, [c.strip(' "') for c in cells]) for cells in lines), chosen)[0]

    delimiter = max(DELIMITERS, key=lambda each: (known_names(each), opening.count(each)))
    rows = list(csv_rows(source.text, delimiter, name))
    if not (header := find_header(rows, chosen)[1]):
        raise _no_header(name)
    for row in rows:
        if row.number > header.number and any(row.cells[len(header.cells) :]):
            raise InvalidInput(
                f"{name}, line {row.number}: there are more cells than the header has columns. "
                f"Put quotes around a cell that has {delimiter!r} in it."
            )
    return _Table(f"{name}, line", header, rows)


def _sheet(source: Source, chosen: Mapping[str, Holds]) -> _Table:
    name = source.path.name
    sheets, has_pictures = read_workbook(source.data, name)
    if (wanted := source.options.get("sheet")) is not None:
        if wanted not in sheets:
            raise InvalidInput(f"{name} has no sheet {wanted!r}. {suggest(wanted, sheets)}")
        sheets = {wanted: sheets[wanted]}
    headers = {title: find_header(rows, chosen) for title, rows in sheets.items()}
    best = max(headers, key=lambda title: headers[title][0], default="")
    if not (header := headers.get(best, (0, None))[1]):
        raise _no_header(name)
    source.notes += [
        f'Only the sheet {best!r} was read. For {title!r}, add --option "sheet={title}".'
        for title, (known, _) in headers.items()
        if known > 1 and title != best
    ]
    if has_pictures:
        source.notes.append(
            "Pictures inside a workbook are not read. Name their files in a column."
        )
    return _Table(f"{name}, sheet {best!r}, row", header, sheets[best])


def _no_header(name: str) -> InvalidInput:
    return InvalidInput(
        f"{name} has no header in its first {HEADER_WITHIN_ROWS} rows. Name the columns, as in "
        "Scene, Shot, Description, Duration, Dialogue, or say which is which: "
        f'--option "{OPTION_PREFIX}NAME=description".'
    )
