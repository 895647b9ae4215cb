"""Turns the rows of a shot list into scenes, shots and lines."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

from cueline.apps.storyboard.importers.column_names import EXTRA_PREFIX, Holds
from cueline.apps.storyboard.importers.columns import NUMBER, OPTION_PREFIX, Column
from cueline.apps.storyboard.importers.dialogue_cells import read_lines
from cueline.apps.storyboard.importers.durations import TooManyFrames, parse_seconds
from cueline.apps.storyboard.kind import STORYBOARD
from cueline.core.documents.kinds import ROOT_KIND
from cueline.errors import InvalidInput, NotFound, TooLarge
from cueline.formats.drafts import MAX_ITEMS, Draft
from cueline.formats.json_files import parse_json
from cueline.formats.source import Source
from cueline.formats.spreadsheets import Row

Cells = dict[Holds, str]

# In the Cueline data: the edit clock of all that an export had seen.
SEEN = "seen"
SHOT_TEXTS = (Holds.DESCRIPTION, Holds.FRAMING, Holds.CAMERA, Holds.NOTES, Holds.PROMPT)
_OF_A_SCENE = {Holds.SCENE_ID, Holds.SCENE_NUMBER, Holds.HEADING, Holds.SYNOPSIS, Holds.DATA}
_OF_A_LINE = {Holds.CHARACTER, Holds.DIALOGUE}
_SLOTS = {Holds.PICTURE: ("frame", "image"), Holds.SOUND: ("sound", "audio")}
_JOINTS = {Holds.HEADING: " - ", Holds.CAMERA: ", "}
_SETTING = re.compile(r"^(INT|EXT|INT\.?/EXT|I/E)\.? - ", re.I)
_BANNER = re.compile(
    r"(?:(?i:scene) +(?P<number>\d\w{0,8})(?:$| *[-–—:.] *|(?= +(?:INT|EXT)))"
    r"|(?=(?:INT|EXT|I/E)[./ ]))(?P<heading>.{0,200})"
)
# Alone in a row, these are never a section's title.
_SHOWN = {Holds.DESCRIPTION, Holds.PROMPT, Holds.PICTURE, Holds.SOUND, *_OF_A_SCENE}
_UNTICKED = re.compile(r"true|false|yes|no|x|[\W\d]*", re.I)
_TOTAL = re.compile(r"(?:grand |sub ?)?totals?\b.{0,20}|sum|summe|gesamt", re.I)
_FRAME_RATES = (25, 30, 50, 60)


class ShotRows:
    """`exported` says that Cueline wrote the list, so that every id in it is a real one."""

    def __init__(
        self, source: Source, place: str, columns: Sequence[Column], *, exported: bool
    ) -> None:
        self._source, self._place, self._columns = source, place, columns
        self._exported = exported
        fps = STORYBOARD.fields["fps"]
        self._fps = float(fps.checked("fps", source.options.get("fps")) or fps.default)
        self._first = {column.holds: column for column in reversed(columns)}
        self.seen: dict[str, int] = {}
        self._board = Draft()
        self._scene_cells: Cells = {}
        self._section: Row | None = None
        self._items = 0
        self._uploads: list[tuple[Row, Draft, Holds, str]] = []

    def read(self, rows: Sequence[Row]) -> Draft:
        for row in rows:
            with self._blaming(row):
                self._read_row(row)
        self._drop_section()
        # Last, so that a list with a bad row stores nothing.
        keep = cache(self._source.keep)
        for row, shot, holds, name in self._uploads:
            slot, expected = _SLOTS[holds]
            with self._blaming(row, self._first[holds]):
                shot.uploads[slot] = keep(name, expected)
        return self._board

    @contextmanager
    def _blaming(self, row: Row, files: Column | None = None) -> Iterator[None]:
        try:
            yield
        except (InvalidInput, NotFound) as error:
            message = f"{self._place} {row.number}: {error}"
            if files:
                message += f' To do without: --option "{OPTION_PREFIX}{files.label}=ignore".'
            raise (TooLarge if isinstance(error, TooLarge) else InvalidInput)(message) from None

    def _read_row(self, row: Row) -> None:
        cells, extra = self._cells(row)
        if not self._exported:
            if _is_total(row, cells):
                self._source.notes.append(f"{self._place} {row.number} is a total, not a shot.")
                return
            if self._is_aside(row, cells):
                return
        scene = self._scene_for(self._under_section(cells))
        shot_cells = cells.keys() - _OF_A_SCENE
        if scene.children and self._only_speaks(shot_cells) and not extra:
            self._speak(scene.children[-1], cells)
        elif shot_cells or extra:
            scene.children.append(self._shot(row, cells, extra))
            self._speak(scene.children[-1], cells)
        if Holds.DATA in cells:
            self._add_data(cells[Holds.DATA], scene)

    def _cells(self, row: Row) -> tuple[Cells, dict[str, str]]:
        found, extra = defaultdict[Holds, list[str]](list), {}
        for column in self._columns:
            if cell := column.cell(row):
                if column.holds is Holds.EXTRA:
                    extra[column.label.removeprefix(EXTRA_PREFIX)] = cell
                elif column.holds and column.holds is not Holds.IGNORE:
                    found[column.holds].append(cell)
        cells = {holds: _JOINTS.get(holds, "\n").join(each) for holds, each in found.items()}
        if len(found.get(Holds.HEADING, ())) > 1:
            cells[Holds.HEADING] = _SETTING.sub(r"\1. ", cells[Holds.HEADING])
        return cells, extra

    def _is_aside(self, row: Row, cells: Cells) -> bool:
        """One cell across the sheet opens a scene, or is a remark such as a footer."""
        filled = [cell for cell in row.cells if cell]
        if not cells and (words := [cell for cell in filled if not _UNTICKED.fullmatch(cell)]):
            # A tick box or a row number may run down the whole sheet.
            filled, row = words, Row(row.number, words)
        elif not cells:
            filled = filled[:1]
        if len(filled) > 1 or Holds.HEADING in cells or Holds.DIALOGUE in cells:
            return False
        if banner := _BANNER.fullmatch(filled[0]):
            heading = {Holds.SCENE_NUMBER: banner["number"], Holds.HEADING: banner["heading"]}
            self._open_scene({holds: text.strip() for holds, text in heading.items() if text})
            return True
        labels = {Holds.NUMBER, Holds.SCENE_NUMBER, Holds.ID, Holds.SCENE_ID}
        if labels & cells.keys():
            if remark := not NUMBER.fullmatch(filled[0]):
                self._skip(row)
            return remark
        across = row.cells[0] and Holds.NUMBER in self._first and _SHOWN.isdisjoint(cells)
        if cells and not across:
            return False
        if _UNTICKED.fullmatch(filled[0]):
            self._skip(row)
        else:
            self._drop_section()
            self._section = row
        return True

    def _under_section(self, cells: Cells) -> Cells:
        """A section's title, such as `10 Kettles`, heads the scene that starts below it."""
        number = cells.get(Holds.SCENE_NUMBER)
        goes_on = number and number == self._scene_cells.get(Holds.SCENE_NUMBER)
        if not self._section or goes_on or Holds.HEADING in cells:
            self._drop_section()
            return cells
        title, self._section = "".join(self._section.cells), None
        if number:
            title = re.sub(rf"^{re.escape(number)}[ .:)–—-]+", "", title)
        return {**cells, Holds.HEADING: title}

    def _drop_section(self) -> None:
        if self._section:
            self._skip(self._section)
        self._section = None

    def _skip(self, row: Row) -> None:
        text = " ".join(filter(None, row.cells))
        self._source.notes.append(f"{self._place} {row.number} is not a shot: {text:.60}")

    def _scene_for(self, cells: Cells) -> Draft:
        """A blank scene cell means the same as above."""
        given = [h for h in (Holds.SCENE_ID, Holds.SCENE_NUMBER, Holds.HEADING) if h in cells]
        differs = given and cells[given[0]] != self._scene_cells.get(given[0])
        if differs or not self._board.children:
            self._open_scene(cells)
        scene = self._board.children[-1]
        for holds in (Holds.HEADING, Holds.SYNOPSIS):
            if holds in cells:
                scene.fields.setdefault(holds.value, cells[holds])
        return scene

    def _open_scene(self, cells: Cells) -> None:
        scene = self._labelled("scene", cells.get(Holds.SCENE_ID), cells.get(Holds.SCENE_NUMBER))
        if Holds.HEADING in cells:
            scene.fields["heading"] = cells[Holds.HEADING]
        self._board.children.append(scene)
        self._scene_cells = cells

    def _only_speaks(self, shot_cells: set[Holds]) -> bool:
        """In a numbered list, a row of dialogue alone belongs to the shot above."""
        numbered = Holds.NUMBER in self._first and not self._exported
        return numbered and Holds.DIALOGUE in shot_cells and shot_cells <= _OF_A_LINE

    def _shot(self, row: Row, cells: Cells, extra: dict[str, str]) -> Draft:
        shot = self._labelled("shot", cells.get(Holds.ID), cells.get(Holds.NUMBER))
        shot.fields = {holds.value: cells[holds] for holds in SHOT_TEXTS if holds in cells}
        if Holds.SECONDS in cells and (seconds := self._seconds(cells[Holds.SECONDS])):
            shot.fields["seconds"] = seconds
        if Holds.CHARACTER in cells and Holds.DIALOGUE not in cells:
            extra[self._first[Holds.CHARACTER].label] = cells[Holds.CHARACTER]
        if extra:
            shot.fields["extra"] = extra
        STORYBOARD.item_kind("shot").checked(shot.fields)
        self._uploads += [(row, shot, holds, cells[holds]) for holds in _SLOTS if holds in cells]
        return shot

    def _labelled(self, kind: str, item_id: str | None, number: str | None) -> Draft:
        """An id such as `12A` is a number, which editors change."""
        self._count(1)
        if self._exported:
            return Draft(kind, id=item_id, labels={"number": number})
        real = item_id and not item_id[0].isdigit()
        return Draft(kind, id=item_id if real else None, labels={"number": number or item_id})

    def _seconds(self, cell: str) -> float | None:
        column = self._first[Holds.SECONDS]
        try:
            return parse_seconds(cell, column.unit, self._fps)
        except TooManyFrames:
            rates = " or ".join(f'--option "fps={n}"' for n in _FRAME_RATES if n > self._fps)
            raise InvalidInput(
                f"{cell[:40]!r} under {column.label!r} has more frames than a second of "
                f"{self._fps:g}. Give the list's frame rate with {rates or '--option fps'}."
            ) from None
        except ValueError:
            raise InvalidInput(
                f"{cell[:40]!r} under {column.label!r} is not a length. Write 4, 4.5s, 0:04 or 96f."
            ) from None

    def _speak(self, shot: Draft, cells: Cells) -> None:
        dialogue = cells.get(Holds.DIALOGUE, "")
        lines = read_lines(dialogue, cells.get(Holds.CHARACTER, ""))
        self._count(len(lines))
        shot.children += [Draft("line", line) for line in lines]

    def _add_data(self, cell: str, scene: Draft) -> None:
        """The fields that an export found no column for."""
        drafts = {ROOT_KIND: self._board, "scene": scene}
        if scene.children:
            drafts["shot"] = scene.children[-1]
        data: Any = parse_json(cell, "The Cueline data")
        try:
            self.seen |= {writer: int(tick) for writer, tick in data.pop(SEEN, {}).items()}
            for kind, fields in data.items():
                draft = drafts[kind]
                given = STORYBOARD.item_kind(kind).checked(fields)
                extra = {**given.get("extra", {}), **draft.fields.get("extra", {})}
                draft.fields |= given | ({"extra": extra} if extra else {})
        except (AttributeError, KeyError, TypeError, ValueError):
            raise InvalidInput("The Cueline data has been damaged. Clear that cell.") from None

    def _count(self, items: int) -> None:
        self._items += items
        if self._items > MAX_ITEMS:
            raise TooLarge(f"A file is limited to {MAX_ITEMS:,} items.")


def _is_total(row: Row, cells: Cells) -> bool:
    """A sum has a word such as `Total`, no shot number, and otherwise only figures."""
    words = [cell for cell in row.cells if cell and not cell[0].isdigit()]
    unnumbered = not cells.get(Holds.NUMBER, " ")[0].isdigit()
    if not (len(words) == 1 and unnumbered and _TOTAL.fullmatch(words[0])):
        return False
    # `Total darkness` is a description.
    plain = words[0].casefold().rstrip(": ") in ("total", "totals")
    return plain or cells.get(Holds.DESCRIPTION) != words[0]
