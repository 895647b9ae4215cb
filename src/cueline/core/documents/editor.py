"""People's edits to one document, and their render requests, inside one write."""

import logging
import secrets
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from sqlalchemy.exc import SQLAlchemyError

from cueline.core.documents.changes import Changes
from cueline.core.documents.document import Document, Target
from cueline.core.documents.ids import ROOT, check_name, rank_between
from cueline.core.documents.items import DELETED, PLACE, Item
from cueline.core.documents.kinds import ItemKind
from cueline.core.events import EventBuffer
from cueline.core.renders.planner import Planner
from cueline.core.renders.reconcile import RenderRequest
from cueline.core.renders.records import Address, ReasonCode, Urgency, UrgencyName
from cueline.core.renders.slots import (
    contents,
    noting_reads,
    pin_field,
    pin_for,
    seed_field,
    undone_field,
)
from cueline.core.renders.takes import Take
from cueline.core.renders.updates import RenderUpdates
from cueline.core.view import View
from cueline.errors import Conflict, InvalidInput, NotFound, StaleTarget
from cueline.store.files import Media

MAX_DEPTH = 32

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Placed:
    """Where a write landed. `position` counts from one."""

    id: str
    parent: str | None
    position: int
    version: int


class UnitOfWork(View, ABC):
    """What an editor can ask of the `Write` that it is in."""

    events: EventBuffer
    renders: RenderUpdates
    planner: Planner

    def lock(self, *names: str) -> None:
        """Wait for the other writes that hold any of these names.

        Call it before reading rows that belong to a document which this write has not opened.
        For anything else that writes must take turns at, choose a name with a slash in it.
        """
        self.transaction.locks.take(names)

    @abstractmethod
    def editor(self, name: str) -> "Editor": ...

    @abstractmethod
    def flush(self) -> None:
        """Save the edits, and bring renders and runs into line with them."""

    @abstractmethod
    def forget_documents(self) -> None:
        """Save everything, and read each document afresh from here on."""


class Editor:
    """A target is an item, its id, or a position such as `scene 3`. `ROOT` is the document."""

    def __init__(self, write: UnitOfWork, document: Document, changes: Changes) -> None:
        self.write = write
        self.document = document
        self.changes = changes
        self._new_pins: dict[tuple[str, str], str] = {}

    def item(self, target: Target) -> Item:
        return self.document.item(target)

    def add(
        self,
        kind: str,
        fields: Mapping[str, Any] | None = None,
        *,
        parent: Target | None = None,
        before: Target | None = None,
        id: str | None = None,  # noqa: A002
    ) -> Placed:
        """Add an item before a sibling, or else at the end of its parent."""
        spec = self.document.kind.item_kind(kind)
        values = spec.checked(fields or {})
        if id is not None:
            check_name(id, "an id")
            if self.document.lookup(id):
                raise Conflict(f"{self.document.name} has, or once had, an item {id!r}.")
        item_id = id or f"{kind}-{secrets.token_hex(6)}"
        place = self._place(item_id, spec, parent, before)
        return _placed(self.changes.create(item_id, spec, {**values, PLACE: place}))

    def change(
        self, target: Target, fields: Mapping[str, Any], *, version: int | None = None
    ) -> Placed:
        """Set fields; None resets one. With `version`, refuse if the item has changed since."""
        item = self.item(target)
        values = item.spec.checked(fields)
        if version is not None and version != item.version:
            raise Conflict(
                f"{self.document.name}/{item.id} is at version {item.version}, not {version}: "
                "someone else has changed it. Read it again."
            )
        for name, value in values.items():
            self.changes.put(item, name, value)
        return _placed(item)

    def move(
        self, target: Target, *, before: Target | None = None, parent: Target | None = None
    ) -> Placed:
        """Move an item before another, or else to the end of `parent` or of where it is."""
        item = self.item(target)
        if before is None or self.item(before) is not item:
            holder = item.parent if parent is before is None else parent
            self.changes.put(item, PLACE, self._place(item.id, item.spec, holder, before))
        return _placed(item)

    def delete(self, target: Target) -> Placed:
        """Hide an item with all that it holds, and cancel their renders. Takes are kept."""
        item = self.item(target)
        was = _placed(item)
        self.changes.put(item, DELETED, True)
        return was

    def restore(self, target: Target) -> Placed:
        """Bring an item back, and ask again for the renders that deleting it cancelled."""
        item = self.document.item(target, deleted=True)
        if item.id != ROOT and not item.parent.alive:
            raise StaleTarget(f"{item.id} is in {item.parent.id}, which is deleted. Restore that.")
        was_deleted = not item.alive
        self.changes.put(item, DELETED, None)
        if was_deleted:
            self.resume(item)
        return _placed(item)

    def render(
        self,
        target: Target,
        slot: str,
        *,
        urgency: Urgency | UrgencyName = "normal",
        deadline: float | None = None,
    ) -> Address:
        """Ask for one slot, and for its inputs. This lifts a pin. `deadline` is a Unix time."""
        item = self.item(target)
        if item.spec.slot(slot).recipe is None:
            raise InvalidInput(f"A {item.kind}'s {slot} is not rendered. Upload one.")
        request = RenderRequest.checked(urgency, deadline)
        self.unpin(item, slot)
        return self._ask(item, slot, request)

    def render_all(
        self,
        under: Iterable[Target] = (ROOT,),
        *,
        urgency: Urgency | UrgencyName = "normal",
        deadline: float | None = None,
    ) -> list[Address]:
        """Ask for what is missing or stale, of the required slots and those asked for before."""
        self._fill()
        tops = [self.item(target) for target in under]
        if self.document.root in tops:
            self.document.load_all()
        request = RenderRequest.checked(urgency, deadline)
        slots = [
            (item, slot) for top in tops for item in top.walk() for slot in item.wanted_slots()
        ]
        with noting_reads():
            wanted = [each for each in slots if contents(*each).wants_render]
        return [self._ask(item, slot, request) for item, slot in wanted]

    def new_take(
        self, target: Target, slot: str, *, urgency: Urgency | UrgencyName = "normal"
    ) -> Address:
        """Render a slot again with another seed."""
        address = self.render(target, slot, urgency=urgency)
        item = self.item(address.item)
        self.changes.put(item, seed_field(slot), (item.values.get(seed_field(slot)) or 0) + 1)
        return address

    def pick(self, target: Target, slot: str, sha256: str) -> None:
        """Pin a slot to one of its takes."""
        item = self.item(target)
        if all(take.sha256 != sha256 for take in item.takes(slot)):
            raise NotFound(f"{self.document.name}/{item.id}/{slot} has no take {sha256!r}.")
        self._new_pins[item.id, slot] = sha256
        self.changes.put(item, undone_field(slot, sha256), None)
        self.changes.put(item, pin_field(slot), {"take": sha256})

    def upload(self, target: Target, slot: str, media: Media) -> None:
        """Pin a slot to media from `Workspace.keep`."""
        item = self.item(target)
        holds = item.spec.slot(slot).holds
        if holds and not media.media_type.startswith(f"{holds}/"):
            raise InvalidInput(f"A {item.kind}'s {slot} holds {holds}, not {media.media_type}.")
        if all(take.sha256 != media.sha256 for take in item.takes(slot)):
            address = Address(self.document.name, item.id, slot)
            self.write.renders.attach([(address, Take.of(media, self.write.now))])
            self.changes.recorder.uploaded(
                item, slot, media.sha256, derived=not self.changes.by_person
            )
        self.pick(item, slot, media.sha256)

    def leave_empty(self, target: Target, slot: str) -> None:
        """Pin an optional slot to none of its takes. They are kept, and can be picked again."""
        item = self.item(target)
        if item.spec.slot(slot).required:
            raise InvalidInput(f"A {item.kind} cannot do without its {slot}.")
        self._new_pins.pop((item.id, slot), None)
        self.changes.put(item, pin_field(slot), {"take": None})

    def unpin(self, target: Target, slot: str) -> None:
        item = self.item(target)
        item.spec.slot(slot)
        self._new_pins.pop((item.id, slot), None)
        self.changes.put(item, pin_field(slot), None)

    def resume(self, top: Item, reason: ReasonCode = ReasonCode.REMOVED) -> None:
        """Ask again for the renders under an item that an edit cancelled for this reason."""
        if top.id == ROOT:
            self.document.load_all()
        for item in top.walk():
            for slot in item.spec.slots:
                last = self.document.render_of(item.id, slot)
                if not last or last.code is not reason or last.implied:
                    continue
                if last.deadline is None or last.deadline > self.write.now:
                    self._ask(item, slot, RenderRequest.of(last))

    @contextmanager
    def derived(self) -> Iterator[None]:
        """What is written inside is no person's edit, and leaves the edit clock alone."""
        by_person, self.changes.by_person = self.changes.by_person, False
        try:
            yield
        finally:
            self.changes.by_person = by_person

    def save(self) -> None:
        self._fill()
        # Only now is the recipe known that each new pin was made against.
        for (item_id, slot), sha256 in self._new_pins.items():
            item = self.document.stored(item_id)
            with self.derived():
                self.changes.put(item, pin_field(slot), pin_for(item, slot, sha256))
        self._new_pins.clear()
        self.changes.save()

    def _fill(self) -> None:
        fill = self.document.kind.fill
        # A deletion changes what held the item.
        touched = (item if item.alive else item.parent for item in self.changes.unfilled.values())
        if fill and (changed := [item for item in dict.fromkeys(touched) if item.alive]):
            try:
                with self.derived():
                    fill(self, changed)
            except Exception as error:
                if not self.write.planner.forgiving or isinstance(error, SQLAlchemyError):
                    raise
                log.exception("The `fill` of %s has failed", self.document.name)
        self.changes.unfilled.clear()

    def _ask(self, item: Item, slot: str, request: RenderRequest) -> Address:
        address = Address(self.document.name, item.id, slot)
        self.write.planner.request(address, request)
        return address

    def _place(
        self, item_id: str, spec: ItemKind, parent: Target | None, before: Target | None
    ) -> list[str]:
        follower = None if before is None else self.item(before)
        holder = follower.parent if follower and parent is None else self.item(parent or ROOT)
        if holder.kind not in spec.parents:
            raise InvalidInput(f"A {spec.name} cannot be put in a {holder.kind}.")
        if follower and (follower.parent_id, follower.spec.group) != (holder.id, spec.group):
            raise InvalidInput(f"A {spec.name} cannot stand before {follower.id or 'the root'}.")
        ancestors = holder.lineage()
        if item_id in ancestors or len(ancestors) > MAX_DEPTH:
            raise InvalidInput(f"An item cannot be put inside itself, or over {MAX_DEPTH} deep.")

        order = self.document.order(holder.id, spec.group)
        index = self.document.index_of(follower) if follower else len(order)
        low, neighbour = order[index - 1] if index else (None, None)
        if low and neighbour == item_id:
            return [holder.id, low]
        return [holder.id, rank_between(low, follower.rank if follower else None, item_id)]


def _placed(item: Item) -> Placed:
    return Placed(item.id, item.parent_id, item.position, item.version)
