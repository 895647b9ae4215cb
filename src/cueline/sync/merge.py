"""Merges a bundle into its document, inside one write. Doing it twice changes nothing."""

from dataclasses import asdict, dataclass
from typing import Any

import sqlalchemy as sa

from cueline.core.documents.clocks import Stamp, advanced, joined
from cueline.core.documents.editor import Editor
from cueline.core.documents.ids import ROOT
from cueline.core.documents.items import DELETED, PLACE, REWRITES, Item
from cueline.core.renders.recipes import digest
from cueline.core.renders.records import WANTING, Address
from cueline.core.write import Write
from cueline.errors import InvalidInput
from cueline.store.keys import in_keys
from cueline.store.schema import conflicts, renders, takes
from cueline.sync.changeset import item_record
from cueline.sync.last_import import adopt_last_import
from cueline.sync.records import Bundle, ConflictRecord, ItemRecord, TakeRecord
from cueline.sync.rules import EMPTY, Fields, Held, Leaning, Merged, held_fields, latest_news
from cueline.sync.validate import DEEPEST, checked, counterpart

# It reads the same on the side that won and on the side that lost.
_LOST_TO = "another writer"
# Past this many items, reading the whole document is quicker than reading what each one needs.
_MANY_ITEMS = 500

_MARKED = sa.and_(conflicts.c.document == sa.bindparam("name"), in_keys(conflicts.c.mark))
_KNOWN_CONFLICTS = sa.select(conflicts.c.mark, conflicts.c.decided).where(_MARKED)
_FORGET_TAKE = takes.delete().where(
    *(takes.c[name] == sa.bindparam(name) for name in ("document", "item", "slot", "sha256")),
    sa.func.coalesce(takes.c.recipe, "") == sa.bindparam("made_by"),
)
_WANTING = sa.select(renders.c.document, renders.c.item).where(in_keys(renders.c.recipe), WANTING)


@dataclass(frozen=True, slots=True)
class Absorbed:
    """What a merge changed, by item id."""

    created: bool
    added: list[str]
    changed: list[str]
    takes: list[Address]


def absorb(write: Write, bundle: Bundle) -> Absorbed:
    """The bundle's media must already be stored. Renders follow, as they do any edit."""
    bundle = checked(write, bundle)
    created = counterpart(write, bundle) is None
    if created:
        write.create(bundle.name, bundle.kind, identity=bundle.identity)
    editor = write.editor(bundle.name)
    document = editor.document
    editor.changes.recorder.from_a_peer()

    merge = _ItemMerge(editor, bundle.items)
    merge.run()
    if created:
        document.root.version, document.edited_at = bundle.items[0].version, bundle.edited_at
        editor.changes.touch(document.root)
    elif merge.added or merge.changed:
        document.edited_at = max(document.edited_at, bundle.edited_at)

    landed = _absorb_takes(editor, bundle.takes)
    _absorb_conflicts(editor, [*bundle.conflicts, *merge.conflicts])
    if created and bundle.last_import:
        adopt_last_import(document, bundle.last_import)
    write.flush()
    return Absorbed(created, merge.added, list(merge.changed), landed)


class _ItemMerge:
    def __init__(self, editor: Editor, records: list[ItemRecord]) -> None:
        self._write = editor.write
        self._document = document = editor.document
        self._changes = editor.changes
        self._records = records
        if len(records) > _MANY_ITEMS:
            document.load_all()
        self._theirs = {each.id: held_fields(each.fields, each.clocks) for each in records}
        here = [item for each in records if (item := document.lookup(each.id))]
        self._mine = {item.id: held_fields(item.values, item.clocks) for item in here}
        self._was_alive = {item.id for item in here if item.alive}
        self._leaning = Leaning.of(self._mine.get(ROOT, {}), self._theirs.get(ROOT, {}))
        self._moves: list[tuple[Item, Merged]] = []
        self.added: list[str] = []
        self.changed: dict[str, None] = {}
        self.conflicts: list[ConflictRecord] = []

    def run(self) -> None:
        for record in self._records:
            if record.id in self._mine:
                self._update(self._document.stored(record.id), record)
            else:
                self._create(record)
        self._make_moves()
        self._note_buried_edits()
        for record in self._records:
            # The sender lacks something here, so it is owed this item.
            if record.id in self._mine and item_record(self._item(record)) != record:
                self._changes.touch(self._item(record))

    def _item(self, record: ItemRecord) -> Item:
        return self._document.stored(record.id)

    def _create(self, record: ItemRecord) -> None:
        spec = self._document.kind.item_kind(record.kind)
        item = self._changes.create(record.id, spec, record.fields, record.clocks)
        item.version = record.version
        _check_depth(item)
        self.added.append(item.id)

    def _update(self, item: Item, record: ItemRecord) -> None:
        mine, theirs = self._mine[item.id], self._theirs[item.id]
        was = item.version
        for name in {**mine, **theirs}:
            ours, other = mine.get(name, EMPTY), theirs.get(name, EMPTY)
            if ours != other:
                merged = self._leaning.merge(name, ours, other)
                if name == PLACE and merged.kept.value != ours.value:
                    self._moves.append((item, merged))
                else:
                    self._put(item, name, merged)
        if rewrites := record.fields.get(REWRITES):
            self._changes.put(item, REWRITES, joined(item.values.get(REWRITES, {}), rewrites), {})
        # Each side's version rises if what was typed in it changes, and both end on the higher.
        item.version = max(was + _retyped(item, mine), record.version + _retyped(item, theirs))
        if item.version != was:
            self._changes.touch(item)

    def _put(self, item: Item, name: str, merged: Merged) -> None:
        if item.values.get(name) != merged.kept.value:
            self.changed[item.id] = None
        self._changes.put(item, name, merged.kept.value, merged.kept.clock)
        # A restore that lost is told as an edit that was buried.
        if merged.lost and not (name == DELETED and merged.lost.value is None):
            self._lose(item, name, merged.lost.value, merged.lost.edit)

    def _make_moves(self) -> None:
        """Two moves may together put an item inside itself. The one that came second is undone."""
        waiting, before = self._moves, None
        while len(waiting) != before:
            before, waiting = len(waiting), [move for move in waiting if not self._moved(*move)]
        for item, (wanted, _) in waiting:
            undoing = advanced(wanted.clock, self._changes.writer.name, self._write.now)
            self._put(item, PLACE, Merged(Held(item.values[PLACE], undoing), wanted))
        for item, _ in self._moves:
            _check_depth(item)

    def _moved(self, item: Item, merged: Merged) -> bool:
        holder = self._document.stored(merged.kept.value[0])
        _check_depth(holder)
        if item.id in holder.lineage():
            return False
        self._put(item, PLACE, merged)
        return True

    def _note_buried_edits(self) -> None:
        """Edits to an item that was alive on their side, unseen by the side that deleted it."""
        buried: list[tuple[Item, Stamp | None]] = []
        for record in self._records:
            if (item := self._item(record)).alive:
                continue
            mine, theirs = self._mine.get(item.id, {}), self._theirs[item.id]
            if not record.hidden:
                buried.append((item, latest_news(theirs, mine)))
            if item.id in self._was_alive:
                buried.append((item, latest_news(mine, theirs)))
                buried += [
                    (child, latest_news(held_fields(child.values, child.clocks), {}))
                    for group in self._document.kind.groups_in(item.kind)
                    for child in item.children(group)
                    if record.hidden and child.id not in self._theirs
                ]
        edits = {item: edit for item, edit in buried if edit}
        ids = {item.id for item in edits}
        for item, edit in edits.items():
            # Restoring an item brings back all that it holds.
            if item.values.get(DELETED) or ids.isdisjoint(item.lineage()[1:]):
                self._lose(item, DELETED, None, edit)

    def _lose(self, item: Item, name: str, value: Any, edit: Stamp) -> None:
        mark = digest([item.id, name, value, edit])[:20]
        self.conflicts.append(
            ConflictRecord(mark, item.id, name, value, _LOST_TO, self._write.now, decided=False)
        )


def _retyped(item: Item, before: Fields) -> bool:
    return any(
        clock and name[0] != "@" and item.values.get(name) != before.get(name, EMPTY).value
        for name, clock in item.clocks.items()
    )


def _check_depth(item: Item) -> None:
    if len(item.lineage()) > DEEPEST:
        raise InvalidInput(f"{item.document.name!r} was refused: it is over {DEEPEST} items deep.")


def _absorb_takes(editor: Editor, records: list[TakeRecord]) -> list[Address]:
    """A take that both sides have keeps its earlier time, so that both list takes in one order."""
    write, document = editor.write, editor.document
    document.load_takes({record.item for record in records})
    landed, redated = [], []
    for record in {record.key: record for record in records}.values():
        address = Address(document.name, record.item, record.slot)
        held = document.takes_of(record.item, record.slot)
        same = [take for take in held if (take.recipe, take.sha256) == record.key[2:]]
        if same and same[0].created_at <= record.created_at:
            continue
        landed.append((address, record.take))
        if not record.recipe and all(take.sha256 != record.sha256 for take in held):
            item = document.stored(record.item)
            editor.changes.recorder.uploaded(item, record.slot, record.sha256, derived=True)
        if same:
            made_by = record.recipe or ""
            redated.append({**address._asdict(), "sha256": record.sha256, "made_by": made_by})
    write.transaction.each(_FORGET_TAKE, redated)
    write.renders.attach(landed)
    write.events.record_each("edited", [address for address, _ in landed])

    recipes = {take.recipe for _, take in landed if take.recipe}
    for row in write.transaction.among(_WANTING, recipes):
        write.planner.touch(row.document, [row.item])
    return [address for address, _ in landed]


def _absorb_conflicts(editor: Editor, records: list[ConflictRecord]) -> None:
    """A conflict is listed on every side, until a person decides it on any."""
    transaction, name = editor.write.transaction, editor.document.name
    rows = transaction.among(_KNOWN_CONFLICTS, {record.mark for record in records}, name=name)
    decided = {row.mark: row.decided for row in rows}
    news = {}
    for record in records:
        if record.mark not in decided or record.decided > decided[record.mark]:
            news[record.mark], decided[record.mark] = record, record.decided
    if news:
        transaction.among(conflicts.delete().where(_MARKED), news, name=name)
        transaction.insert(conflicts, [asdict(r) | {"document": name} for r in news.values()])
        editor.write.events.record("conflicts", name, items=sorted({r.item for r in news.values()}))
