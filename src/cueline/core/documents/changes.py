"""The one way that an item changes: a field at a time, unchecked, saved when the write ends."""

from collections.abc import Mapping
from typing import Any

import sqlalchemy as sa

from cueline.core.documents.clocks import FieldClock, advanced
from cueline.core.documents.document import Document
from cueline.core.documents.items import DELETED, PLACE, REWRITES, Item
from cueline.core.documents.kinds import ItemKind
from cueline.core.events import EventBuffer
from cueline.core.history.recorder import Recorder
from cueline.core.renders.planner import Planner
from cueline.core.renders.slots import children_key, pin_field
from cueline.core.writer import Writer
from cueline.store.schema import documents, items
from cueline.store.statements import Prepared

_UPDATE = Prepared(
    items.update().where(
        items.c.document == sa.bindparam("in_document"), items.c.id == sa.bindparam("item_id")
    )
)
_REVISE = Prepared(documents.update().where(documents.c.name == sa.bindparam("document")))


class Changes:
    def __init__(
        self, document: Document, planner: Planner, events: EventBuffer, writer: Writer
    ) -> None:
        self.writer = writer
        self._planner = planner
        self._events = events
        self._document = document
        self.by_person = True
        self.recorder = Recorder(document)
        self.unfilled: dict[str, Item] = {}
        self._edited_from: dict[str, dict[str, Any]] = {}
        self._unsaved: dict[str, Item] = {}
        self._created: set[str] = set()
        self._versioned: set[str] = set()
        self._edited = False

    def create(
        self,
        item_id: str,
        spec: ItemKind,
        values: Mapping[str, Any],
        clocks: Mapping[str, FieldClock] | None = None,
    ) -> Item:
        kept = {name: value for name, value in values.items() if value is not None}
        item = Item(self._document, item_id, spec, 1, kept, dict(clocks or {}))
        if clocks is None and self.by_person:
            item.clocks = dict.fromkeys(kept, self._tick({}))
        self.recorder.added(item, derived=not item.clocks)
        self._document.insert(item)
        self._created.add(item_id)
        self._versioned.add(item_id)
        self.touch(item)
        return item

    def put(self, item: Item, field: str, value: Any, clock: FieldClock | None = None) -> None:
        """Set one field. `clock` is for a value that was written elsewhere."""
        changed = item.values.get(field) != value
        if not changed and (clock is None or clock == item.clocks.get(field, {})):
            return
        if changed:
            self._record(item, field, value, clock)
        if clock:
            item.clocks[field] = clock
        elif clock is None and self.by_person:
            item.clocks[field] = self._tick(item.clocks.get(field, {}))
            self._edited_from.setdefault(item.id, {}).setdefault(field, item.values.get(field))
        elif clock is None and field in item.values and item.id not in self._created:
            self._count_rewrite(item, field)

        structural = field in (PLACE, DELETED)
        if structural:
            self.touch(item)
            self._document.leave_order(item)
        if value is None:
            item.values.pop(field, None)
        else:
            item.values[field] = value
        if structural:
            self._document.enter_order(item)
        self.touch(item)

        if field == DELETED or (structural and not item.alive):
            self._planner.touch(self._document.name, [below.id for below in item.walk()])
        # A version guards what people typed, so what is derived leaves it alone.
        typed = changed and not field.startswith("@") and (self.by_person or bool(clock))
        if typed and item.id not in self._versioned:
            self._versioned.add(item.id)
            item.version += 1

    @property
    def edited(self) -> Mapping[str, Mapping[str, Any]]:
        """What `take_edited` would give, which is left for it to give."""
        return self._edited_from

    def take_edited(self) -> dict[str, dict[str, Any]]:
        """For a `fill`: what each field that was edited here held before, since it last asked."""
        edited, self._edited_from = self._edited_from, {}
        return edited

    def save(self) -> None:
        if not self._unsaved:
            return
        document, transaction = self._document, self._document.view.transaction
        document.revision += 1
        if self._edited:
            document.edited_at = transaction.now
        transaction.run(
            _REVISE,
            document=document.name,
            revision=document.revision,
            edited_at=document.edited_at,
            writers=self.writer.to_store(),
        )
        inserts, updates = [], []
        for item in self._unsaved.values():
            row = _row(item, document.revision)
            if item.id in self._created:
                inserts.append({**row, "document": document.name, "id": item.id, "kind": item.kind})
            else:
                updates.append({**row, "in_document": document.name, "item_id": item.id})
        transaction.insert(items, inserts)
        transaction.each(_UPDATE, updates)
        self._events.record("edited", document.name, items=list(self._unsaved))
        self._unsaved, self._created, self._edited = {}, set(), False

    def _record(self, item: Item, field: str, value: Any, clock: FieldClock | None) -> None:
        before = item.values.get(field)
        by_hand = self.by_person if clock is None else clock != item.clocks.get(field, {})
        # A blank that a peer's worker filled, such as a model, is no part of that peer's edit.
        if by_hand or clock is None or before is not None or field == DELETED:
            self.recorder.changed(item.id, field, before, value, derived=not by_hand)

    def _count_rewrite(self, item: Item, field: str) -> None:
        # A pin is completed in the write that makes it, so no peer has seen it otherwise.
        if self._document.kind.syncs and not field.startswith(pin_field("")):
            counts = item.values.get(REWRITES, {})
            item.values[REWRITES] = {**counts, field: counts.get(field, 0) + 1}

    def _tick(self, clock: FieldClock) -> FieldClock:
        self._edited = True
        return advanced(clock, self.writer.name, self._document.view.now)

    def touch(self, item: Item) -> None:
        """Have an item saved, and so sent to peers, whether or not a field has changed."""
        self._unsaved[item.id] = self.unfilled[item.id] = item
        self._document.remembered.clear()
        keys = [item.id]
        if item.parent_id is not None:
            keys.append(children_key(item.parent_id, item.spec.group))
        self._planner.touch(self._document.name, keys)


def _row(item: Item, revision: int) -> dict[str, Any]:
    return {
        "version": item.version,
        "fields": item.values,
        "clocks": item.clocks,
        "revision": revision,
        "parent": item.parent_id,
        "rank": item.rank,
        "deleted": bool(item.values.get(DELETED)),
    }
