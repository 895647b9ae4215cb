"""Applies a shot list to the board that it was exported from, as a person's edits.

The script stays the board's source: it is not replaced as the base of the next import, which
would then undo every edit that the list had carried.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import reduce
from typing import Any

from cueline.apps.storyboard.importers.column_names import Holds, board_mark
from cueline.apps.storyboard.importers.columns import Column
from cueline.apps.storyboard.importers.shot_rows import SHOT_TEXTS
from cueline.apps.storyboard.kind import LINE
from cueline.core.documents.clocks import FieldClock, has_seen, joined, stamp
from cueline.core.documents.document import Document
from cueline.core.documents.editor import Editor
from cueline.core.documents.ids import ROOT
from cueline.core.documents.items import DELETED, PLACE, Item
from cueline.core.documents.numbers import own_number
from cueline.core.history.delta import Values
from cueline.core.history.entries import HistoryAction, deltas, newest
from cueline.core.write import Write
from cueline.formats.baseline import Baseline, Entry, last_source
from cueline.formats.drafts import Draft
from cueline.formats.matcher import Matches, content_hashes, match
from cueline.formats.reimport import ImportReport, Merge
from cueline.formats.source import Source
from cueline.store.history_schema import history

_FIELDS = {
    "scene": {Holds.HEADING: "heading", Holds.SYNOPSIS: "synopsis", Holds.SCENE_NUMBER: "number"},
    "shot": {holds: holds.value for holds in (*SHOT_TEXTS, Holds.SECONDS, Holds.NUMBER)},
}


def revises(write: Write, source: Source, mark: str | None) -> bool:
    document = write.find(source.name)
    if not (document and document.root.alive and mark == board_mark(document)):
        return False
    return not source.origin or source.origin != last_source(write.transaction, source.name).get(
        "path"
    )


def edits_seen(scenes: Sequence[Item]) -> FieldClock:
    """What an export records, to tell a change in the list from one made on the board since."""
    clocks = (each for scene in scenes for item in scene.walk() for each in item.clocks.values())
    return dict(sorted(reduce(joined, clocks, dict[str, int]()).items()))


def revise(
    editor: Editor, board: Draft, columns: Sequence[Column], seen: FieldClock
) -> ImportReport:
    """Only the scenes and columns that the list has are touched, and no item newer than it."""
    document = editor.document.load_all()
    held = {column.holds for column in columns}
    listed = _listed_scenes(document, board)
    current = Draft(children=[_as_listed(scene, held) for scene in listed])
    baseline = _baseline(document, current)
    board.fields = {}
    for draft in board.walk():
        _fit(draft, document)
    matches = match(board, baseline)
    newer = _set_aside_newer(document, baseline, matches, seen)
    exported = _changed_since(document, seen)
    for draft, entry in matches.entries.items():
        _expose_hand_edits(document.stored(entry.id), entry, draft, exported.get(entry.id, {}))
    # What was typed in a deleted row's item may be newer than the list, so all of it is a loss.
    for absent in baseline.keys() - {entry.id for entry in matches.entries.values()}:
        baseline[absent].fields = {}

    report = ImportReport(document.name, document.kind.name)
    Merge(editor, baseline, matches, report).run(board)
    if left := sum(scene.id not in baseline for scene in document.children()):
        report.notes.append(f"Scenes that the list does not have were left as they are: {left}.")
    if newer:
        report.notes.append(f"Shots and lines that may be newer than the list were kept: {newer}.")
    return report


def _set_aside_newer(
    document: Document, baseline: Baseline, matches: Matches, seen: FieldClock
) -> int:
    """Takes out of the merge, and counts, what the list lacks and may never have had."""
    for draft in matches.guessed:
        entry = matches.entries[draft]
        is_same = draft.id == entry.id or matches.contents[draft] in entry.contents
        if not is_same and _may_be_newer(document.stored(entry.id), seen):
            del matches.entries[draft]
    absent = baseline.keys() - {entry.id for entry in matches.entries.values()}
    newer = [item for item in map(document.stored, absent) if _may_be_newer(item, seen)]
    holders = absent.intersection(each for item in newer for each in item.lineage())
    for item_id in absent:
        if not holders.isdisjoint(document.stored(item_id).lineage()):
            del baseline[item_id]
    return len(newer)


def _may_be_newer(item: Item, seen: FieldClock) -> bool:
    """An undo is dated as what it takes back, so nothing tells when an item was restored."""
    return DELETED in item.clocks or not has_seen(seen, stamp(item.clocks.get(PLACE, {})))


def _listed_scenes(document: Document, board: Draft) -> list[Item]:
    ids = {draft.id for draft in board.walk()}
    return [s for s in document.children() if any(item.id in ids for item in [s, *s.children()])]


def _as_listed(item: Item, held: Collection[Holds | None]) -> Draft:
    """What a list with these columns would say of an item."""
    names = [name for holds, name in _FIELDS.get(item.kind, {}).items() if holds in held]
    fields = {name: item.values.get(name) for name in names or ()}
    if "number" in fields:
        fields["number"] = own_number(item)
    if item.kind == LINE.name:
        fields = dict(item.fields)
    speechless = item.kind == "shot" and Holds.DIALOGUE not in held
    children = [] if speechless else [_as_listed(child, held) for child in item.children()]
    return Draft(
        item.kind, {name: value for name, value in fields.items() if value}, children, item.id
    )


def _baseline(document: Document, current: Draft) -> Baseline:
    baseline = {}
    for draft, content in content_hashes(current).items():
        item = document.stored(draft.id or ROOT)
        real_id = None if item.kind == LINE.name else draft.id
        baseline[item.id] = Entry(
            item.id, item.kind, item.values.get(PLACE), draft.fields, {}, {}, real_id, [content]
        )
    return baseline


def _fit(draft: Draft, document: Document) -> None:
    """Extras are added to an item's own, since the list may lack their columns."""
    draft.fields |= {name: value for name, value in draft.labels.items() if value}
    draft.labels = {}
    item = document.lookup(draft.id) if draft.id else None
    if item and not (item.alive and item.kind == draft.kind):
        draft.id, item = None, None
    if item and "extra" in draft.fields:
        draft.fields["extra"] = item["extra"] | draft.fields["extra"]


def _changed_since(document: Document, seen: FieldClock) -> Values:
    """What the export had in each field that has changed since, other than through a list."""
    transaction, name = document.view.transaction, document.name
    since = history.c.at >= (max(seen.values(), default=0) + 1) / 1000
    exported: Values = {}
    for entry in reversed(newest(transaction, name, since, most=None)):
        [delta] = deltas(transaction, name, entry.number, entry.number)
        from_a_list = entry.action is HistoryAction.IMPORT and not delta.imported
        for item_id, field, before, *_ in delta.changes():
            item = document.stored(item_id)
            if from_a_list:
                exported.get(item_id, {}).pop(field, None)
            elif not has_seen(seen, stamp(item.clocks.get(field, {}))):
                exported.setdefault(item_id, {}).setdefault(field, before)
    return exported


def _expose_hand_edits(item: Item, entry: Entry, draft: Draft, exported: Mapping[str, Any]) -> None:
    """A value typed since the export stands, or is a conflict if the list has changed it too."""
    was: dict[str, Any] = dict(entry.fields)
    for name in {*was, *draft.fields}:
        own, listed = item.values.get(name), draft.fields.get(name)
        shown = own_number(item) if name == "number" else own
        if listed in map(_as_a_cell, (shown, exported.get(name, shown))):
            was[name] = draft.fields[name] = own
        elif item.clocks.get(name):
            was[name] = object()
        else:
            was[name] = own
    entry.fields = was


def _as_a_cell(value: Any) -> Any:
    return value.strip() or None if isinstance(value, str) else value
