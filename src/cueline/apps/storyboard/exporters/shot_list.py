"""Writes a shot list as CSV or XLSX: a row for each shot, which imports again as it was."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import orjson

from cueline.apps.storyboard.exporters.breakdown_sheet import breakdown_rows
from cueline.apps.storyboard.importers.column_names import EXTRA_PREFIX, KNOWN, board_mark, key_of
from cueline.apps.storyboard.importers.dialogue_cells import write_lines
from cueline.apps.storyboard.importers.revision import edits_seen
from cueline.apps.storyboard.importers.shot_rows import SEEN
from cueline.core.documents.items import Item
from cueline.core.documents.numbers import own_number
from cueline.errors import InvalidInput
from cueline.formats.exporting import Export
from cueline.formats.spreadsheet_writer import Cell, write_csv, write_xlsx

_SCENE_COLUMNS = {"Scene number": "number", "Heading": "heading"}
_SHOT_COLUMNS = {
    "Shot number": "number",
    "Description": "description",
    "Framing": "framing",
    "Camera": "camera",
    "Seconds": "seconds",
    "Notes": "notes",
    "Prompt": "prompt",
}
_PLAIN_LABEL = re.compile(r"(?=.{1,60}\Z)\w[\w#/.()-]*(?: [\w#/.()-]+)*")
_MOST_EXTRA_COLUMNS = 100


def export(job: Export) -> None:
    sheet = job.options.get("sheet", "shots")
    if sheet not in ("shots", "breakdown"):
        raise InvalidInput(f"The option `sheet` is shots or breakdown, not {sheet!r}.")
    rows = _shot_rows(job) if sheet == "shots" else breakdown_rows(job.selection)
    if job.output.suffix.lower() == ".xlsx":
        write_xlsx(job.partial, sheet.capitalize(), rows)
    else:
        write_csv(job.partial, rows)


def _shot_rows(job: Export) -> list[Sequence[Cell]]:
    extras = _extra_columns([shot for scene in job.selection for shot in scene.children()])
    shot_id = f"Shot ID (board {board_mark(job.document)})"
    header = [
        *("Scene number", "Heading", "Shot number", "Description", "Dialogue", "Seconds"),
        *("Framing", "Camera", "Notes", "Prompt", "Synopsis", *extras.values()),
        *("Scene ID", shot_id, "Cueline data"),
    ]
    records = [record for scene in job.selection for record in _records(scene, extras, shot_id)]
    if records:
        root = job.document.root
        settings = {name: root.values[name] for name in root.spec.fields if name in root.values}
        records[0]["Cueline data"][root.kind] = settings
    # In every row, since any may be deleted.
    seen = edits_seen(job.selection)
    for record in records:
        record["Cueline data"][SEEN] = seen
    rows: list[Sequence[Cell]] = [header]
    rows += [[_cell(record.get(label)) for label in header] for record in records]
    return rows


def _records(scene: Item, extras: Mapping[str, str], shot_id: str) -> Iterator[dict[str, Any]]:
    own = {label: scene[name] for label, name in _SCENE_COLUMNS.items()}
    own |= {"Scene number": own_number(scene), "Scene ID": scene.id}
    records = [_shot(shot, extras) | {shot_id: shot.id} for shot in scene.children()]
    first: dict[str, Any] = records[0] if records else {"Cueline data": {}}
    first["Synopsis"] = scene["synopsis"]
    first["Cueline data"]["scene"] = scene["extra"] and {"extra": scene["extra"]}
    return (own | record for record in records or [first])


def _shot(shot: Item, extras: Mapping[str, str]) -> dict[str, Any]:
    record = {label: shot[name] for label, name in _SHOT_COLUMNS.items()}
    record["Shot number"] = own_number(shot)
    record["Dialogue"] = write_lines(line.fields for line in shot.children())
    unlisted = {}
    for name, value in shot["extra"].items():
        if name in extras and _fits_a_cell(value):
            record[extras[name]] = value
        else:
            unlisted[name] = value
    return record | {"Cueline data": {"shot": unlisted and {"extra": unlisted}}}


def _extra_columns(shots: Sequence[Item]) -> dict[str, str]:
    """The label of each extra that gets a column of its own."""
    names: dict[str, str] = {}
    for shot in shots:
        for name, value in shot["extra"].items():
            if _fits_a_cell(value) and _PLAIN_LABEL.fullmatch(name):
                names.setdefault(name.casefold(), name)
    chosen = list(names.values())[:_MOST_EXTRA_COLUMNS]
    return {name: EXTRA_PREFIX + name if key_of(name) in KNOWN else name for name in chosen}


def _fits_a_cell(value: Any) -> bool:
    return isinstance(value, str) and bool(value) and value == value.strip()


def _cell(value: Any) -> Cell:
    if isinstance(value, dict):
        data = {kind: fields for kind, fields in value.items() if fields}
        return orjson.dumps(data).decode() if data else None
    cell: Cell = int(value) if isinstance(value, float) and value.is_integer() else value
    return cell
