"""Finds a shot list's header, and decides what each column holds or asks. Pure."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import PurePath

from cueline.apps.storyboard.importers import column_names as names
from cueline.apps.storyboard.importers.column_names import Holds, key_of, words_of
from cueline.apps.storyboard.importers.durations import UNITS, parse_seconds
from cueline.errors import InvalidInput, TooLarge, suggest
from cueline.formats.spreadsheets import Row
from cueline.media.picture_types import PICTURE_SUFFIXES

HEADER_WITHIN_ROWS = 50
MAX_COLUMNS = 256
OPTION_PREFIX = "column."

_LONGEST_LABEL = 200
_SOUND_SUFFIXES = {".wav", ".mp3", ".m4a", ".flac", ".ogg", ".aif", ".aiff", ".aac"}
NUMBER = re.compile(r"(?:[^\W\d]{1,5}\.? ?|#)?\d[\w.,/-]{0,15}|[A-Z]")
_FRAMING = re.compile(
    r"(?:[EXVM]?(?:CU|WS|LS)|BCU|MS|FS|OTS|POV|insert|(?:extreme |medium )?"
    r"(?:wide|medium|mid|long|full|two|master|establishing|close(?:[ -]?up)?)(?:[ -]shot)?)",
    re.IGNORECASE,
)
_TIME_OF_DAY = re.compile(r"day|night|dawn|dusk|morning|evening|continuous|later", re.IGNORECASE)


class AmbiguousColumn(InvalidInput):
    """Import again with the option `column.NAME` set to one of `choices`."""

    code = "ambiguous_column"

    def __init__(self, problem: str, column: str, choices: Sequence[Holds]) -> None:
        self.column, self.choices = column, [choice.value for choice in choices]
        super().__init__(
            f'{problem} Rename it, or say what it holds: --option "{OPTION_PREFIX}{column}='
            f'{choices[0]}" (or {", ".join(choices[1:])}).'
        )


@dataclass(slots=True)
class Column:
    index: int
    label: str
    holds: Holds | None = None

    @property
    def key(self) -> str:
        return _key(self.label)

    @property
    def unit(self) -> str:
        """Of a bare number in a column of lengths."""
        if "mm:ss" in self.label.casefold():
            return "s"
        return next((UNITS[word] for word in reversed(words_of(self.label)) if word in UNITS), "s")

    def cell(self, row: Row) -> str:
        return row.cells[self.index] if self.index < len(row.cells) else ""


def chosen_columns(options: Mapping[str, str]) -> dict[str, Holds]:
    """What the person has said that columns hold."""
    chosen = {}
    for option in options:
        if option.startswith(OPTION_PREFIX):
            if (holds := options[option]) not in list(Holds):
                raise InvalidInput(f"A column cannot hold {holds!r}. Use {', '.join(Holds)}.")
            chosen[option.removeprefix(OPTION_PREFIX).strip().casefold()] = Holds(holds)
    return chosen


def find_header(rows: Iterable[Row], chosen: Mapping[str, Holds]) -> tuple[int, Row | None]:
    """The first row with the most column names, and how many it has."""
    best, header = 0, None
    for row in islice(rows, HEADER_WITHIN_ROWS):
        labels = {cell.casefold(): cell for cell in row.cells[:MAX_COLUMNS] if cell}
        known = sum(low in chosen or _key(cell) in names.KNOWN for low, cell in labels.items())
        if known > best:
            best, header = known, row
    return best, header


def columns_of(header: Row, rows: Sequence[Row], chosen: Mapping[str, Holds]) -> list[Column]:
    """Those that have a name or any content. A nameless one is called by its number."""
    used = {index for row in rows for index, cell in enumerate(row.cells) if cell}
    labels = {index: " ".join(cell.split()) for index, cell in enumerate(header.cells) if cell}
    indexes = sorted({*used, *labels})
    if len(indexes) > MAX_COLUMNS:
        raise TooLarge(f"A shot list is limited to {MAX_COLUMNS} columns.")
    columns = _told_apart(Column(index, labels.get(index, str(index + 1))) for index in indexes)
    by_label = {column.label.casefold(): column for column in columns}
    for label, holds in chosen.items():
        if label not in by_label:
            raise InvalidInput(f"There is no column {label!r}. {suggest(label, by_label)}")
        by_label[label].holds = holds
    filled = [column for column in columns if column.index in used]
    _decide(filled, rows)
    taken = {column.holds for column in columns}
    for column in _undecided(columns):
        if column.index not in used and names.CERTAIN.get(column.key) not in taken:
            column.holds = names.CERTAIN.get(column.key)
    if all(column.holds is not Holds.DESCRIPTION for column in columns):
        _find_description(filled, rows)
    for column in _undecided(columns):
        column.holds = Holds.EXTRA
    return columns


def _told_apart(columns: Iterable[Column]) -> list[Column]:
    seen: dict[str, Column] = {}
    for column in columns:
        column.label = column.label[:_LONGEST_LABEL]
        while column.label.casefold() in seen:
            column.label += f" ({column.index + 1})"
        seen[column.label.casefold()] = column
    return list(seen.values())


def _decide(columns: Sequence[Column], rows: Sequence[Row]) -> None:
    chosen = {column.holds for column in columns} - names.SHARED
    for column in _undecided(columns):
        if (holds := names.CERTAIN.get(column.key)) and holds not in chosen:
            _claim(column, holds, columns)
    for column in _undecided(columns):
        cells = [cell for row in rows if (cell := column.cell(row))]
        taken = {each.holds for each in columns}
        column.holds = _by_cells(column, cells, taken)

    taken = {column.holds for column in columns}
    for key, holds in names.LIKELY.items():
        for column in _undecided(columns):
            if column.key == key and holds not in taken:
                column.holds = holds
                taken |= {holds} - names.SHARED


def _undecided(columns: Sequence[Column]) -> list[Column]:
    return [column for column in columns if column.holds is None]


def _claim(column: Column, holds: Holds, columns: Sequence[Column]) -> None:
    rival = next((each for each in columns if each.holds is holds), None)
    if rival and holds not in names.SHARED:
        problem = f"Both {rival.label!r} and {column.label!r} could be the {holds} column."
        raise AmbiguousColumn(
            problem, column.label, [holds, Holds.NOTES, Holds.EXTRA, Holds.IGNORE]
        )
    column.holds = holds


def _by_cells(column: Column, cells: Sequence[str], taken: set[Holds | None]) -> Holds | None:
    suffixes = [PurePath(cell).suffix.lower() for cell in cells if "://" not in cell]
    holds = None
    if column.key in names.SCENE_NAMES:
        holds = Holds.SCENE_NUMBER if _mostly(NUMBER, cells) else Holds.HEADING
    elif column.key in names.TIME_NAMES and Holds.SECONDS not in taken:
        holds = _time(column, cells)
    elif _most(sum(suffix in PICTURE_SUFFIXES for suffix in suffixes), cells):
        holds = Holds.PICTURE
    elif _most(sum(suffix in _SOUND_SUFFIXES for suffix in suffixes), cells):
        holds = Holds.SOUND
    elif column.key in names.SHOT_NAMES:
        holds = _shot(cells)
    elif column.key in ("frame", "board") and _mostly(NUMBER, cells):
        holds = Holds.NUMBER
    return None if holds in taken - names.SHARED else holds


def _shot(cells: Sequence[str]) -> Holds | None:
    if _mostly(NUMBER, cells):
        return Holds.NUMBER
    return Holds.FRAMING if _mostly(_FRAMING, cells) else None


def _time(column: Column, cells: Sequence[str]) -> Holds | None:
    """A length, a time of day, or when the shot starts or is filmed."""
    if _mostly(_TIME_OF_DAY, cells):
        return None
    times = []
    for cell in cells:
        with suppress(ValueError):
            times.append(parse_seconds(cell, column.unit) or 0)
    like_a_clock = len(times) > 1 and times == sorted(times) and times[0] != times[-1]
    if _most(len(times), cells) and not (like_a_clock and not 0 < times[0] < 60):
        return Holds.SECONDS
    problem = f"The column {column.label!r} could be each shot's length, or when it starts."
    raise AmbiguousColumn(problem, column.label, [Holds.SECONDS, Holds.EXTRA, Holds.IGNORE])


def _find_description(columns: Sequence[Column], rows: Sequence[Row]) -> None:
    """It may be the wordiest column that is left."""
    taken, left = {column.holds for column in columns}, _undecided(columns)
    if not left:
        return
    wordiest = max(left, key=lambda column: sum(len(column.cell(row)) for row in rows))
    if wordiest.key in names.SHOT_NAMES | names.PICTURE_NAMES:
        wordiest.holds = Holds.DESCRIPTION
    elif not taken & {Holds.PICTURE, Holds.PROMPT}:
        problem = f"No column is named as the description. It could be {wordiest.label!r}."
        choices = [Holds.DESCRIPTION, Holds.DIALOGUE, Holds.NOTES, Holds.EXTRA, Holds.IGNORE]
        raise AmbiguousColumn(problem, wordiest.label, choices)


def _mostly(pattern: re.Pattern[str], cells: Sequence[str]) -> bool:
    return _most(sum(bool(pattern.fullmatch(cell)) for cell in cells), cells)


def _most(count: int, cells: Sequence[str]) -> bool:
    return 2 * count > len(cells)


@lru_cache(maxsize=4 * MAX_COLUMNS)
def _key(label: str) -> str:
    """A length's unit is no part of its column's name."""
    if len(label) > _LONGEST_LABEL:
        return ""
    words = words_of(label)
    if words[1:] and words[-1] in UNITS:
        stem = "".join(words[:-1]).removesuffix("in")
        if stem in names.TIME_NAMES or Holds.SECONDS in (
            names.CERTAIN.get(stem),
            names.LIKELY.get(stem),
        ):
            return "duration"
    return key_of(label)
