"""Merges a file into its document, three ways. Hand edits stand where the file is unchanged."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from cueline.core.documents.conflicts import forget_loss, record_loss
from cueline.core.documents.editor import Editor
from cueline.core.documents.ids import ROOT, first_free, is_name, positional_id, ranks_between
from cueline.core.documents.items import DELETED, PLACE, UNDONE, UNPLACED, Item
from cueline.core.renders.slots import pin_field
from cueline.formats.baseline import Baseline, Entry, Standing
from cueline.formats.cast_renames import cast_named, renamed_by_hand
from cueline.formats.drafts import SPEAKER, Draft
from cueline.formats.matcher import Matches
from cueline.formats.report import ImportReport
from cueline.formats.unplaced import described, work_on

__all__ = ["ImportReport", "Merge"]

_VERSIONS_REMEMBERED = 3
_THE_FILE = "the file"


class Merge:
    """Brings the document and the baseline up to the draft. A first import stamps by position."""

    def __init__(
        self, editor: Editor, baseline: Baseline, matches: Matches, report: ImportReport
    ) -> None:
        self._editor = editor
        self._document = editor.document
        self._baseline = baseline
        self._matches = matches
        self._report = report
        self._ids = {item.id for item in self._document.everything()}
        self._seen = {ROOT}
        self._reserved: dict[str, Draft] = {}
        self._aliases = renamed_by_hand(self._document, baseline)

    def run(self, root: Draft) -> None:
        for draft in root.walk():
            if draft.id and is_name(draft.id) and draft not in self._matches.entries:
                self._reserved.setdefault(draft.id, draft)
        self._ids.update(self._reserved)
        self._rename_cast()
        self._update(root, self._baseline[ROOT])
        self._children(root, ROOT)
        self._remove_absent()
        for item in self._document.items_with(UNPLACED):
            if item.alive:
                self._editor.changes.put(item, UNPLACED, None)

    def _rename_cast(self) -> None:
        for was, now in self._matches.renames.items():
            self._report.renamed[was] = now
            character = cast_named(self._document, self._aliases.get(was, was))
            # One that the file itself lists is merged as any item is.
            listed = character and character.id in self._baseline
            if character and not listed and not cast_named(self._document, now):
                self._merge(character, Entry(character.id, character.kind), "name", was, now)

    def _children(self, parent: Draft, parent_id: str) -> None:
        counts = Counter[str]()
        entries = []
        for draft in parent.children:
            counts[draft.kind] += 1
            found = self._matches.entries.get(draft)
            entries.append(found or self._new_entry(draft, counts[draft.kind], parent_id))
        places = _places(parent_id, entries)
        for draft, entry, place in zip(parent.children, entries, places, strict=True):
            self._seen.add(entry.id)
            if self._document.lookup(entry.id) is None:
                spec = self._document.kind.item_kind(draft.kind)
                self._editor.changes.create(entry.id, spec, {PLACE: place})
                self._report.added.append(entry.id)
                entry.place = place
                self._update(draft, entry, new=True)
            else:
                self._bring_back(entry)
                self._move(entry, place)
                self._update(draft, entry)
            self._children(draft, entry.id)

    def _new_entry(self, draft: Draft, position: int, parent_id: str) -> Entry:
        held = self._document.lookup(draft.id) if draft.id else None
        # An item that the kind filled in, such as a cast entry, may later be named by the file.
        adopted = held and held.kind == draft.kind and held.id not in self._baseline
        if draft.id and self._reserved.get(draft.id) is draft and (adopted or not held):
            item_id = draft.id
        elif self._report.created:
            item_id = first_free(positional_id(draft.kind, position, parent_id), self._ids)
        else:
            item_id = first_free(f"{draft.kind}-{self._matches.contents[draft][:10]}", self._ids)
        self._ids.add(item_id)
        place = held.values[PLACE] if held and item_id == held.id else None
        self._baseline[item_id] = Entry(item_id, draft.kind, place)
        return self._baseline[item_id]

    def _bring_back(self, entry: Entry) -> None:
        item = self._document.stored(entry.id)
        deleted = item.values.get(DELETED)
        if deleted == UNDONE or (deleted and entry.standing == Standing.REMOVED):
            self._editor.changes.put(item, DELETED, None)
            self._report.restored.append(entry.id)
        if not entry.in_file and (displaced := entry.displaced.pop("@removed", None)):
            forget_loss(self._editor.write, displaced[2])
        entry.standing = Standing.IN_FILE

    def _move(self, entry: Entry, place: list[str]) -> None:
        if place != entry.place:
            item = self._document.stored(entry.id)
            holder = self._document.stored(place[0])
            if item.id in holder.lineage():
                self._merge(holder, self._baseline[holder.id], PLACE, None, self._home(holder))
            self._merge(item, entry, PLACE, entry.place, place)
            self._report.moved.append(entry.id)
            entry.place = place

    def _home(self, item: Item) -> list[str] | None:
        return self._baseline[item.id].place

    def _update(self, draft: Draft, entry: Entry, *, new: bool = False) -> None:
        item = self._document.stored(entry.id)
        was, now = entry.fields | entry.labels, draft.fields | draft.labels
        for name in was | now:
            overruled = name in draft.suggested and item.values.get(name) != was.get(name)
            if was.get(name) != now.get(name) and not overruled:
                self._merge(item, entry, name, was.get(name), now.get(name))
        for slot in entry.uploads | draft.uploads:
            if entry.uploads.get(slot) != draft.hashes.get(slot):
                self._merge_upload(item, draft, slot, entry.uploads.get(slot))
        if not (new or self._report.created) and (was, entry.uploads) != (now, draft.hashes):
            self._report.changed.append(entry.id)
            if entry.fields != draft.fields:
                self._merge_deletion(item, entry, draft)

        entry.fields, entry.labels, entry.uploads = draft.fields, draft.labels, draft.hashes
        entry.real_id = draft.id
        versions = dict.fromkeys([self._matches.contents[draft], *entry.contents])
        entry.contents = list(versions)[:_VERSIONS_REMEMBERED]

    def _merge(self, item: Item, entry: Entry, name: str, was: Any, now: Any) -> None:
        current = item.values.get(name)
        displaced = entry.displaced.get(name)
        if name == SPEAKER:
            was, now = (self._aliases.get(each, each) for each in (was, now))
        if current not in (was, now):
            entry.displaced[name] = [was, current, self._lose(item, name, current)]
        elif displaced and displaced[0] == now:
            del entry.displaced[name]
            # If a person has since decided the conflict, that stands.
            if forget_loss(self._editor.write, displaced[2]):
                now = displaced[1]
        self._editor.changes.put(item, name, now)

    def _merge_upload(self, item: Item, draft: Draft, slot: str, was: str | None) -> None:
        pin = item.values.get(pin_field(slot))
        by_hand = pin is not None and pin["take"] not in (was, draft.hashes.get(slot))
        if not item.alive:
            return
        if slot in draft.uploads:
            if by_hand:
                self._lose(item, pin_field(slot), pin)
            self._editor.upload(item, slot, draft.uploads[slot])
        elif not by_hand:
            self._editor.unpin(item, slot)

    def _merge_deletion(self, item: Item, entry: Entry, draft: Draft) -> None:
        """The file has reworded an item, which outranks a person's having deleted it."""
        displaced = entry.displaced.get(DELETED)
        if item.values.get(DELETED):
            entry.displaced[DELETED] = [entry.fields, True, self._lose(item, DELETED, True)]
            self._editor.changes.put(item, DELETED, None)
        elif displaced and displaced[0] == draft.fields:
            del entry.displaced[DELETED]
            if forget_loss(self._editor.write, displaced[2]):
                self._editor.changes.put(item, DELETED, True)

    def _remove_absent(self) -> None:
        absent = [entry for entry in self._baseline.values() if entry.id not in self._seen]
        items = {entry.id: self._document.stored(entry.id) for entry in absent}
        for entry in sorted(absent, key=lambda entry: len(items[entry.id].lineage())):
            item = items[entry.id]
            exposed = entry.standing == Standing.WITH_ITS_PARENT and entry.parent_id in self._seen
            if not (entry.in_file or exposed):
                continue
            if item.values.get(DELETED):
                entry.standing = Standing.DELETED_BY_HAND
            elif item.alive or item.parent_id in self._seen:
                self._remove(item, entry)
            else:
                entry.standing = Standing.WITH_ITS_PARENT

    def _remove(self, item: Item, entry: Entry) -> None:
        for below in list(item.walk()):
            # A person moved it here, and the file still has it.
            if below.id in self._seen and below.parent_id not in self._seen:
                self._merge(below, self._baseline[below.id], PLACE, None, self._home(below))
        if any(self._is_edited(below) for below in item.walk()):
            entry.displaced["@removed"] = [None, None, self._lose(item, DELETED, None)]
        for below in item.walk():
            known = self._baseline.get(below.id)
            if work := work_on(below, self._from_file(below), known.uploads if known else {}):
                self._editor.changes.put(below, UNPLACED, work)
                self._report.unplaced.append(described(below))
        self._editor.changes.put(item, DELETED, True)
        entry.standing = Standing.REMOVED
        self._report.removed.append(item.id)

    def _from_file(self, item: Item) -> dict[str, Any]:
        entry = self._baseline.get(item.id)
        known = entry.fields | entry.labels if entry else {}
        alias = self._aliases.get(known.get(SPEAKER, ""))
        return known | {SPEAKER: alias} if alias else known

    def _is_edited(self, item: Item) -> bool:
        if not (entry := self._baseline.get(item.id)):
            return True
        known = self._from_file(item) | {PLACE: entry.place}
        uploaded = {UNPLACED, *map(pin_field, entry.uploads)}
        return any(
            clock and name not in uploaded and item.values.get(name) != known.get(name)
            for name, clock in item.clocks.items()
        )

    def _lose(self, item: Item, name: str, value: Any) -> int:
        loss = record_loss(self._editor.write, self._document.name, item.id, name, value, _THE_FILE)
        self._report.conflicts.append(loss)
        return loss.id


def _places(parent_id: str, entries: Sequence[Entry]) -> list[list[str]]:
    """Places in this order, changing as few as possible. Hand moves play no part in them."""
    ranks = [e.place[1] if e.place and e.parent_id == parent_id else None for e in entries]
    steady = _longest_rising(ranks)
    placed: list[str] = []
    for stays, run in groupby(range(len(entries)), steady.__contains__):
        indexes = list(run)
        if stays:
            placed += [str(ranks[index]) for index in indexes]
        else:
            low, after = placed[-1] if placed else None, indexes[-1] + 1
            high = ranks[after] if after < len(ranks) else None
            placed += ranks_between(low, high, [entries[index].id for index in indexes])
    return [[parent_id, rank] for rank in placed]


def _longest_rising(ranks: Sequence[str | None]) -> set[int]:
    tails: list[str] = []
    ends: list[int] = []
    previous: dict[int, int | None] = {}
    for index, rank in enumerate(ranks):
        if rank is not None:
            length = bisect_left(tails, rank)
            previous[index] = ends[length - 1] if length else None
            tails[length : length + 1], ends[length : length + 1] = [rank], [index]
    chain: set[int] = set()
    link = ends[-1] if ends else None
    while link is not None:
        chain.add(link)
        link = previous[link]
    return chain
