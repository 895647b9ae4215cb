"""Stores a write's changes to renders and takes, and notes what must follow from them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import sqlalchemy as sa

from cueline.core.events import EventBuffer
from cueline.core.queue.runs import RunRequest
from cueline.core.renders.recipes import Recipe
from cueline.core.renders.records import STORED_NAMES, WANTING, Address, Render, RenderState
from cueline.core.renders.slots import slot_key
from cueline.core.renders.takes import Take
from cueline.core.view import View
from cueline.store.keys import in_keys
from cueline.store.schema import reads, renders, takes
from cueline.store.statements import Prepared

_UPDATE = Prepared(renders.update().where(renders.c.id == sa.bindparam("render_id")))
_FINISH = Prepared(
    renders.update()
    .where(in_keys(renders.c.recipe), WANTING)
    .values(state=RenderState.DONE.value, reason=None)
    .returning(*renders.c["recipe", "document", "item", "slot", "reads"])
)
_DELETE_READ = Prepared(reads.delete().where(*(c == sa.bindparam(c.name) for c in reads.c)))
_CHANGEABLE = [name for name in STORED_NAMES if name not in (*Address._fields, "asked_at")]


class RenderUpdates:
    """Lock a render's document before reading the render to change it. The planner takes up
    what is noted here."""

    def __init__(self, view: View, events: EventBuffer) -> None:
        self._view = view
        self._transaction = view.transaction
        self._events = events
        # By document, the keys whose readers must be planned again.
        self.touched: defaultdict[str, set[str]] = defaultdict(set)
        # Inputs that some render no longer needs.
        self.released: set[Address] = set()
        # The recipes that renders have asked for, and the hashes of those that they had before.
        self.wanted: dict[str, RunRequest] = {}
        self.formerly_wanted: set[str] = set()

    def want_run(self, render: Render, recipe: Recipe) -> None:
        request = RunRequest.of(render, recipe)
        earlier = self.wanted.get(recipe.hash)
        self.wanted[recipe.hash] = request.joined(earlier) if earlier else request

    def attach(self, landed: Sequence[tuple[Address, Take]]) -> None:
        self._transaction.locks.take(address.document for address, _ in landed)
        self._transaction.insert(takes, [take.row(address) for address, take in landed])
        for address, _ in landed:
            self._slot_changed(address)

    def finish(self, results: Mapping[str, Take]) -> None:
        """End every render that wants one of these recipes, with its take."""
        landed, unread = [], []
        rows = self._transaction.among(_FINISH, results, ended_at=self._view.now)
        for recipe, document, item, slot, keys in rows:
            address = Address(document, item, slot)
            landed.append((address, results[recipe]))
            unread += _read_rows(address, keys)
            self._record_end(address, RenderState.DONE, None)
        self._transaction.each(_DELETE_READ, unread)
        self.attach(landed)

    def ended(self, render: Render, state: RenderState, reason: str | None = None) -> Render:
        return replace(render, state=state, reason=reason, ended_at=self._view.now, reads=())

    def end(self, unfinished: Iterable[Render], state: RenderState, reason: str) -> None:
        self.save([(render, self.ended(render, state, reason)) for render in unfinished])

    def save(self, changes: Sequence[tuple[Render | None, Render]]) -> None:
        """Store renders, each given as it was (None if it is new) and as it is."""
        inserts, updates, unread, read = [], [], [], []
        for old, new in changes:
            if old is None:
                inserts.append(_row(new, STORED_NAMES) | {"owner": new.owner})
            else:
                updates.append(_row(new, _CHANGEABLE) | {"render_id": old.id})
            if (old.reads if old else ()) != new.reads:
                unread += _read_rows(old.address, old.reads) if old else []
                read += _read_rows(new.address, new.reads)
            self._note(old, new)
        self._transaction.each(_UPDATE, updates)
        self._transaction.insert(renders, inserts)
        self._transaction.each(_DELETE_READ, unread)
        self._transaction.insert(reads, read)
        self._events.record_each("asked", [new.address for old, new in changes if not old])

    def _slot_changed(self, address: Address) -> None:
        self.touched[address.document].add(slot_key(address.item, address.slot))
        if document := self._view.opened.get(address.document):
            document.forget_takes(address.item)
            document.forget_renders(address.item)

    def _note(self, old: Render | None, new: Render) -> None:
        if old:
            if old.recipe and old.unfinished:
                self.formerly_wanted.add(old.recipe)
            still_needed = new.needs if new.unfinished else ()
            for slot_id in set(old.needs).difference(still_needed):
                self.released.add(Address(new.document, *slot_id))
        if document := self._view.opened.get(new.document):
            document.forget_renders(new.item)
        if new.unfinished:
            return
        if new.state is not RenderState.DONE:
            self._slot_changed(new.address)
        self._record_end(new.address, new.state, new.reason)

    def _record_end(self, address: Address, state: RenderState, reason: str | None) -> None:
        document, item, slot = address
        self._events.record(state.value, document, items=[item], slot=slot, reason=reason)


def _row(render: Render, names: Sequence[str]) -> dict[str, Any]:
    # Running is the run's state, and is read from there.
    state = RenderState.WAITING if render.unfinished else render.state
    row = {name: getattr(render, name) for name in names}
    return row | {"state": state.value, "urgency": render.urgency.value}


def _read_rows(address: Address, keys: Iterable[str]) -> list[dict[str, str]]:
    return [address._asdict() | {"key": key} for key in keys]
