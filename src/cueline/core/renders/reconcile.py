"""Turns requests into renders, and keeps unfinished renders true to the document."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from sqlalchemy.exc import SQLAlchemyError

from cueline.core.documents.document import Document
from cueline.core.documents.ids import MAX_NAME_LENGTH, ROOT
from cueline.core.documents.kinds import UnknownKind
from cueline.core.environment import UNPLANNED
from cueline.core.renders.recipes import Recipe
from cueline.core.renders.records import (
    CANCELLED_BY_EDIT,
    Address,
    ReasonCode,
    Render,
    RenderState,
    Urgency,
)
from cueline.core.renders.slots import (
    Contents,
    Pending,
    contents,
    noting_reads,
    recipe_fault,
    slot_key,
)
from cueline.core.renders.takes import Take, already_rendered, forget_replaced
from cueline.core.renders.updates import RenderUpdates
from cueline.errors import InvalidInput
from cueline.store.facts import set_fact
from cueline.store.files import Media

# Past this many slots, reading the whole document is quicker than reading what each one needs.
_MANY_SLOTS = 500


@dataclass(frozen=True, slots=True)
class RenderRequest:
    urgency: Urgency = Urgency.NORMAL
    deadline: float | None = None
    implied: bool = False
    attempts: int = 0

    @classmethod
    def of(cls, render: Render) -> "RenderRequest":
        return cls(render.urgency, render.deadline, render.implied)

    @classmethod
    def checked(cls, urgency: Urgency | str, deadline: float | None) -> "RenderRequest":
        is_time = isinstance(deadline, int | float) and math.isfinite(deadline)
        if not (deadline is None or is_time):
            raise InvalidInput(f"A deadline is a Unix time, as `time.time() + 60`: {deadline!r}.")
        return cls(Urgency.of(urgency), deadline)

    def joined(self, other: "RenderRequest") -> "RenderRequest":
        """What satisfies both: as urgent as either, and wanted for as long as either."""
        deadlines = (self.deadline, other.deadline)
        return RenderRequest(
            min(self.urgency, other.urgency),
            None if None in deadlines else max(each or 0 for each in deadlines),
            self.implied and other.implied,
        )


@dataclass(slots=True)
class FollowUp:
    """The inputs that must be asked for next, and whether a render awaits a worker's model."""

    inputs: list[tuple[Address, RenderRequest]] = field(default_factory=list)
    awaits_model: bool = False


def reconcile(
    document: Document,
    updates: RenderUpdates,
    touched: Collection[str],
    asked: Mapping[Address, RenderRequest],
    *,
    forgiving: bool,
) -> FollowUp:
    """Plan the slots that were asked for, and those whose unfinished render read a touched key."""
    transaction, files = document.view.transaction, document.view.files
    slots = _loaded(document, touched, asked, forgiving=forgiving)
    if slots is None:
        set_fact(transaction, UNPLANNED + document.name, document.kind.name)
        return FollowUp()

    plans = [_Plan.of(document, address, asked.get(address), forgiving) for address in slots]
    recipes = [plan.recipe.hash for plan in plans if plan.recipe]
    batch = _Batch(document, updates, asked, already_rendered(transaction, files, recipes))
    for plan in plans:
        batch.apply(plan)
    updates.save(batch.renders)
    if any(plan.held and plan.held.lost for plan in plans):
        forget_replaced(transaction, files, batch.takes)
    updates.attach(batch.takes)
    return batch.follow_up


def _loaded(
    document: Document, touched: Collection[str], asked: Collection[Address], *, forgiving: bool
) -> list[Address] | None:
    """The slots to plan, or None if this process lacks the kind or has an older form of it."""
    if isinstance(document.kind, UnknownKind):
        return None
    slots = list(dict.fromkeys([*asked, *(each.address for each in document.readers(touched))]))
    try:
        if len(slots) > _MANY_SLOTS:
            document.load_all()
        for load in (document.load_items, document.load_takes, document.load_renders):
            load([address.item for address in slots])
    except InvalidInput:
        if forgiving:
            return None
        raise
    return slots


@dataclass(frozen=True, slots=True)
class _Plan:
    """One slot as it now stands. `held` is None if its item is deleted."""

    address: Address
    request: RenderRequest
    old: Render | None
    held: Contents | None
    reads: tuple[str, ...] = ()
    error: str | None = None

    @classmethod
    def of(
        cls, document: Document, address: Address, request: RenderRequest | None, forgiving: bool
    ) -> "_Plan":
        _, item_id, slot = address
        latest = document.render_of(item_id, slot)
        old = latest if latest and latest.unfinished else None
        if old:
            request = RenderRequest.of(old).joined(request or RenderRequest.of(old))
        item = document.stored(item_id)
        if not item.alive:
            return cls(address, request or RenderRequest(), old, None)
        try:
            with noting_reads() as keys:
                held = contents(item, slot).checked()
        except Exception as error:
            # A slot that its kind has dropped is no fault of the edit that finds its render.
            forgiven = forgiving or slot not in item.spec.slots
            if not forgiven or isinstance(error, SQLAlchemyError):
                raise
            return cls(address, request or RenderRequest(), old, None, error=recipe_fault(error))
        keys -= {ROOT, item_id, slot_key(item_id, slot)}
        return cls(
            address, request or RenderRequest(), old, held, tuple(sorted(filter(_can_change, keys)))
        )

    @property
    def recipe(self) -> Recipe | None:
        wanted = self.held.plan if self.held and self.held.wants_render else None
        return wanted if isinstance(wanted, Recipe) else None


class _Batch:
    def __init__(
        self,
        document: Document,
        updates: RenderUpdates,
        asked: Collection[Address],
        rendered: Mapping[str, Media],
    ) -> None:
        self._document = document
        self._updates = updates
        self.follow_up = FollowUp()
        self._asked = asked
        self._rendered = rendered
        self.renders: list[tuple[Render | None, Render]] = []
        self.takes: list[tuple[Address, Take]] = []

    def apply(self, plan: _Plan) -> None:
        old, held, recipe = plan.old, plan.held, plan.recipe
        if held is None or not held.wants_render:
            if old:
                self.renders.append((old, _unwanted(self._updates, old, plan)))
            return

        if old and old.recipe not in (None, recipe and recipe.hash):
            self.renders.append((old, _cancelled(self._updates, old, ReasonCode.EDITED)))
            old = None
        request = plan.request
        terms: dict[str, Any] = {
            "urgency": request.urgency,
            "deadline": request.deadline,
            "implied": request.implied,
            "reads": plan.reads,
        }
        if old:
            new = replace(old, **terms)
        else:
            terms |= {"asked_at": self._document.view.now, "attempts": request.attempts}
            new = Render(0, *plan.address, RenderState.WAITING, **terms)
        if recipe:
            new = self._with_recipe(new, recipe)
        elif isinstance(held.plan, Pending):
            new = self._pending(new, held.plan)
        if new != old:
            self.renders.append((old, new))
            if recipe and new.unfinished:
                self._updates.want_run(new, recipe)

    def _with_recipe(self, render: Render, recipe: Recipe) -> Render:
        render = replace(render, recipe=recipe.hash, needs=(), awaits=None)
        if media := self._rendered.get(recipe.hash):
            take = Take.of(
                media, self._document.view.now, recipe.hash, placeholder=recipe.placeholder
            )
            self.takes.append((render.address, take.saying(recipe.to_json())))
            return self._updates.ended(render, RenderState.DONE)
        return render

    def _pending(self, render: Render, pending: Pending) -> Render:
        document, updates = self._document, self._updates
        inputs = [Address(render.document, *slot_id) for slot_id in pending.needs]
        awaited = {
            address: document.render_of(address.item, address.slot)
            for address in inputs
            if address[1:] in render.needs and address not in self._asked
        }
        for address in inputs:
            if (last := awaited.get(address)) and (last.ended_badly or last.withdrawn):
                cause = f"its input {address.owner} {last.state}: {last.reason}"
                return updates.ended(render, last.state, cause)
            if contents(document.stored(address.item), address.slot).plan is None:
                cause = f"its input {address.owner} is empty, and cannot be rendered"
                return updates.ended(render, RenderState.FAILED, cause)
        request = RenderRequest(render.urgency, render.deadline, implied=True)
        for address in inputs:
            # Asking again for one that is coming would revive it, if it ends in this batch.
            last = awaited.get(address)
            if not (
                last
                and last.unfinished
                and RenderRequest.of(last).joined(request) == RenderRequest.of(last)
            ):
                self.follow_up.inputs.append((address, request))
        if pending.awaits:
            self.follow_up.awaits_model = True
        return replace(render, needs=pending.needs, awaits=pending.awaits)


def _can_change(key: str) -> bool:
    """A recipe may look for any text as an id. One too long to be stored never changes."""
    return len(key.partition("/")[0]) <= MAX_NAME_LENGTH


def _unwanted(updates: RenderUpdates, render: Render, plan: _Plan) -> Render:
    held = plan.held
    if plan.error:
        return updates.ended(render, RenderState.FAILED, plan.error)
    if held is None:
        return _cancelled(updates, render, ReasonCode.REMOVED)
    if held.pinned:
        return _cancelled(updates, render, ReasonCode.PINNED)
    if held.take and render.recipe in (None, held.take.recipe):
        return updates.ended(render, RenderState.DONE)
    return _cancelled(updates, render, ReasonCode.EDITED)


def _cancelled(updates: RenderUpdates, render: Render, code: ReasonCode) -> Render:
    return updates.ended(replace(render, code=code), RenderState.CANCELLED, CANCELLED_BY_EDIT[code])
