"""Imports a script into the board that it was exported from.

It holds that board's hand edits, which an ordinary new draft would bring in a second time.
"""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from cueline.apps.storyboard.exporters.script import mark_of, script_text
from cueline.apps.storyboard.importers import final_draft, fountain
from cueline.apps.storyboard.script_terms import change_of
from cueline.core.documents.document import Document
from cueline.core.documents.ids import ROOT
from cueline.core.documents.items import PLACE, Item
from cueline.core.write import Write
from cueline.errors import Conflict
from cueline.formats.baseline import Baseline, Entry, last_source, load_baseline, save_baseline
from cueline.formats.drafts import Draft
from cueline.formats.importing import Destination, DraftImporter, import_source
from cueline.formats.matcher import content_hashes, match
from cueline.formats.report import ImportReport
from cueline.formats.source import Source

_WRITTEN = {
    "scene": ("heading", "synopsis"),
    "shot": ("description", "notes", "titles"),
    "line": ("character", "text", "direction", "extension", "dual"),
}


@dataclass(frozen=True)
class ScriptImporter:
    """`has_all` says that the format's reader takes notes and settings, as well as words."""

    usual: DraftImporter
    suffix: str
    has_all: bool
    kind = "storyboard"
    recognises = None

    def run(self, store: Destination, source: Source) -> Sequence[ImportReport]:
        with store.read() as view:
            board = view.find(source.name)
            board = board if board and board.root.alive and board.kind.name == self.kind else None
            if board and mark_of(board, whole=False) in source.text and not source.replace:
                raise Conflict(
                    f"{source.path.name} has only some scenes of {source.name}, and would remove "
                    "the others. Export them all, or import it under another --name."
                )
            is_own = bool(board and mark_of(board, whole=True) in source.text)
            now = is_own and board and script_text(board.load_all(), board.children(), self.suffix)
        if not now:
            return self.usual.run(store, source)
        source.check_options()
        if unicodedata.normalize("NFC", now).strip() == source.text.strip():
            return [ImportReport(source.name, self.kind)]
        draft = self.usual.read(source)
        with store.write() as write:
            draft = self._with_hand_work_known(write, source.name, draft)
            return [import_source(write, replace(source, named=True), self.kind, draft)]

    def _with_hand_work_known(self, write: Write, name: str, draft: Draft) -> Draft:
        board = write.document(name).load_all()
        draft = draft.for_document(board) if draft.for_document else draft
        baseline = load_baseline(board)
        added = _added_by_hand(board, baseline)
        entries = match(draft, baseline | added).entries
        for scene in draft.children:
            scene.children = _as_cut_by_hand(scene.children, entries, board)
        for each, entry in entries.items():
            self._keep_unwritten(each, entry)
            # A script can only say this of its last shot.
            if entry.labels.get("fade_out") and each not in draft.children[-1].children[-1:]:
                each.labels["fade_out"] = True
            if entry.id in added:
                # Where the two differ, neither is known to be newer, so that must be a conflict.
                entry.fields = {k: v for k, v in entry.fields.items() if each.fields.get(k) == v}
                entry.labels = dict(each.labels)
                baseline[entry.id] = entry
        if not self.has_all:
            draft.fields = baseline[ROOT].fields | draft.fields
        save_baseline(write.transaction, name, last_source(write.transaction, name), baseline)
        return replace(draft, for_document=None)

    def _keep_unwritten(self, draft: Draft, entry: Entry) -> None:
        """What differs only because of how it was written out has not changed."""
        was, now = (each.fields.get("heading", "").upper().split() for each in (entry, draft))
        if was and was == now:
            draft.fields["heading"] = entry.fields["heading"]
        was, now = (_remarks(each.fields.get("notes", "")) for each in (entry, draft))
        if was == now or not self.has_all:
            draft.fields.pop("notes", None)
            draft.fields |= {name: v for name, v in entry.fields.items() if name == "notes"}


FOUNTAIN_IMPORTER = ScriptImporter(fountain.IMPORTER, ".fountain", has_all=True)
FINAL_DRAFT_IMPORTER = ScriptImporter(final_draft.IMPORTER, ".fdx", has_all=False)


def _as_cut_by_hand(
    shots: Sequence[Draft], entries: Mapping[Draft, Entry], board: Document
) -> list[Draft]:
    """Lines that a person put in one shot stay there, though rules would cut to the speaker."""
    kept: list[Draft] = []
    for shot in shots:
        holders = {board.stored(entries[n].id).parent_id for n in shot.children if n in entries}
        last = entries.get(kept[-1]) if kept else None
        if last and shot not in entries and not shot.fields and holders == {last.id}:
            kept[-1].children += shot.children
        else:
            kept.append(shot)
    return kept


def _remarks(notes: str) -> list[str]:
    return [line for line in notes.splitlines() if not change_of(line)]


def _added_by_hand(board: Document, baseline: Baseline) -> Baseline:
    whole = Draft(children=list(map(_as_written, board.children())))
    return {
        draft.id: Entry(
            draft.id,
            draft.kind,
            board.stored(draft.id).values[PLACE],
            draft.fields,
            contents=[hashed],
        )
        for draft, hashed in content_hashes(whole).items()
        if draft.id and draft.id not in baseline
    }


def _as_written(item: Item) -> Draft:
    fields = {name: item[name] for name in _WRITTEN[item.kind] if item[name]}
    return Draft(item.kind, fields, list(map(_as_written, item.children())), item.id)
