"""Turns asks into renders, and keeps unfinished renders true to the document."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from sqlalchemy.exc import SQLAlchemyError

from cueline.core.documents.document import Document
from cueline.core.documents.ids import MAX_NAME_LENGTH, ROOT
from cueline.core.documents.kinds import UnknownKind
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
from cueline.core.view import UNPLANNED
from cueline.errors import InvalidInput
from cueline.store.facts import set_fact
from cueline.store.files import Media

if TYPE_CHECKING:
    from cueline.core.write import Write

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


def reconcile(
    write: "Write", name: str, touched: Collection[str], asked: Mapping[Address, RenderRequest]
) -> None:
    """Plan the slots that were asked for, and those whose unfinished render read a touched key."""
    document = write.document(name, deleted=True)
    slots = _loaded(document, touched, asked, forgiving=write.forgiving)
    if slots is None:
        set_fact(write.transaction, UNPLANNED + name, document.kind.name)
        return

    plans = [_Plan.of(write, document, address, asked.get(address)) for address in slots]
    recipes = [plan.recipe.hash for plan in plans if plan.recipe]
    batch = _Batch(write, asked, already_rendered(write.transaction, write.files, recipes))
    for plan in plans:
        batch.apply(plan)
    write.save_renders(batch.renders)
    if any(plan.held and plan.held.lost for plan in plans):
        forget_replaced(write.transaction, write.files, batch.takes)
    write.attach(batch.takes)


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
    wish: RenderRequest
    old: Render | None
    held: Contents | None
    reads: tuple[str, ...] = ()
    error: str | None = None

    @classmethod
    def of(
        cls, write: "Write", document: Document, address: Address, wish: RenderRequest | None
    ) -> "_Plan":
        _, item_id, slot = address
        latest = document.render_of(item_id, slot)
        old = latest if latest and latest.unfinished else None
        if old:
            wish = RenderRequest.of(old).joined(wish or RenderRequest.of(old))
        item = document.stored(item_id)
        if not item.alive:
            return cls(address, wish or RenderRequest(), old, None)
        try:
            with noting_reads() as keys:
                held = contents(item, slot).checked()
        except Exception as error:
            # A slot that its kind has dropped is no fault of the edit that finds its render.
            forgiven = write.forgiving or slot not in item.spec.slots
            if not forgiven or isinstance(error, SQLAlchemyError):
                raise
            return cls(address, wish or RenderRequest(), old, None, error=recipe_fault(error))
        keys -= {ROOT, item_id, slot_key(item_id, slot)}
        return cls(
            address, wish or RenderRequest(), old, held, tuple(sorted(filter(_can_change, keys)))
        )

    @property
    def recipe(self) -> Recipe | None:
        wanted = self.held.plan if self.held and self.held.wants_render else None
        return wanted if isinstance(wanted, Recipe) else None


class _Batch:
    def __init__(
        self, write: "Write", asked: Collection[Address], rendered: Mapping[str, Media]
    ) -> None:
        self._write = write
        self._asked = asked
        self._rendered = rendered
        self.renders: list[tuple[Render | None, Render]] = []
        self.takes: list[tuple[Address, Take]] = []

    def apply(self, plan: _Plan) -> None:
        old, held, recipe = plan.old, plan.held, plan.recipe
        if held is None or not held.wants_render:
            if old:
                self.renders.append((old, _unwanted(self._write, old, plan)))
            return

        if old and old.recipe not in (None, recipe and recipe.hash):
            self.renders.append((old, _cancelled(self._write, old, ReasonCode.EDITED)))
            old = None
        wish = plan.wish
        terms: dict[str, Any] = {
            "urgency": wish.urgency,
            "deadline": wish.deadline,
            "implied": wish.implied,
            "reads": plan.reads,
        }
        if old:
            new = replace(old, **terms)
        else:
            terms |= {"asked_at": self._write.now, "attempts": wish.attempts}
            new = Render(0, *plan.address, RenderState.WAITING, **terms)
        if recipe:
            new = self._with_recipe(new, recipe)
        elif isinstance(held.plan, Pending):
            new = self._pending(new, held.plan)
        if new != old:
            self.renders.append((old, new))

    def _with_recipe(self, render: Render, recipe: Recipe) -> Render:
        render = replace(render, recipe=recipe.hash, needs=(), awaits=None)
        if media := self._rendered.get(recipe.hash):
            take = Take.of(media, self._write.now, recipe.hash, placeholder=recipe.placeholder)
            self.takes.append((render.address, take.saying(recipe.to_json())))
            return self._write.ended(render, RenderState.DONE)
        self._write.want_run(recipe)
        return render

    def _pending(self, render: Render, pending: Pending) -> Render:
        write = self._write
        document = write.document(render.document)
        inputs = [Address(render.document, *slot_id) for slot_id in pending.needs]
        awaited = {
            address: document.render_of(address.item, address.slot)
            for address in inputs
            if address[1:] in render.needs and address not in self._asked
        }
        for address in inputs:
            if (last := awaited.get(address)) and (last.ended_badly or last.withdrawn):
                cause = f"its input {address.owner} {last.state}: {last.reason}"
                return write.ended(render, last.state, cause)
            if contents(document.stored(address.item), address.slot).plan is None:
                cause = f"its input {address.owner} is empty, and cannot be rendered"
                return write.ended(render, RenderState.FAILED, cause)
        wish = RenderRequest(render.urgency, render.deadline, implied=True)
        for address in inputs:
            # Asking again for one that is coming would revive it, if it ends in this batch.
            last = awaited.get(address)
            if not (
                last
                and last.unfinished
                and RenderRequest.of(last).joined(wish) == RenderRequest.of(last)
            ):
                write.wish(address, wish)
        if pending.awaits:
            write.queue_changed = True
        return replace(render, needs=pending.needs, awaits=pending.awaits)


def _can_change(key: str) -> bool:
    """A recipe may look for any text as an id. One too long to be stored never changes."""
    return len(key.partition("/")[0]) <= MAX_NAME_LENGTH


def _unwanted(write: "Write", render: Render, plan: _Plan) -> Render:
    held = plan.held
    if plan.error:
        return write.ended(render, RenderState.FAILED, plan.error)
    if held is None:
        return _cancelled(write, render, ReasonCode.REMOVED)
    if held.pinned:
        return _cancelled(write, render, ReasonCode.PINNED)
    if held.take and render.recipe in (None, held.take.recipe):
        return write.ended(render, RenderState.DONE)
    return _cancelled(write, render, ReasonCode.EDITED)


def _cancelled(write: "Write", render: Render, code: ReasonCode) -> Render:
    return write.ended(replace(render, code=code), RenderState.CANCELLED, CANCELLED_BY_EDIT[code])
