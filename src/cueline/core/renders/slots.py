"""What a slot should hold, and what it does. All of it is derived; none is stored."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, Protocol

from cueline.core.documents.kinds import ItemKind
from cueline.core.environment import Environment
from cueline.core.renders.recipes import Recipe
from cueline.core.renders.takes import Take
from cueline.errors import CuelineError, RecipeCycle

SlotId = tuple[str, str]

_reads: ContextVar[set[str] | None] = ContextVar("reads", default=None)
_remembered: ContextVar[dict[tuple[object, str], "Contents"] | None] = ContextVar(
    "remembered", default=None
)
_planning: ContextVar[tuple[SlotId, ...]] = ContextVar("planning", default=())


class TakeSource(Protocol):
    """What a slot can ask of its `Document`."""

    view: Environment

    def takes_of(self, item_id: str, slot: str) -> Sequence[Take]: ...


class SlotOwner(Protocol):
    """What a slot can ask of its `Item`."""

    id: str
    spec: ItemKind
    values: dict[str, Any]

    @property
    def document(self) -> TakeSource: ...

    @property
    def root(self) -> "SlotOwner": ...


@dataclass(frozen=True, slots=True)
class Pending:
    """A recipe that cannot be fixed yet: it lacks inputs, or a model for its capability."""

    needs: tuple[SlotId, ...] = ()
    awaits: str | None = None
    subject: str | None = None


@dataclass(frozen=True, slots=True)
class Contents:
    """`lost` says that the take it should show has a missing or damaged file.

    An `outdated` take is an earlier release's placeholder. It serves until the next render.
    """

    plan: Recipe | Pending | None
    take: Take | None = None
    fresh: bool = False
    pinned: bool = False
    lost: bool = False
    outdated: bool = False

    @property
    def wants_render(self) -> bool:
        return self.plan is not None and (self.outdated or not self.fresh) and not self.pinned

    def checked(self) -> "Contents":
        """Raises if it wants a render that no queue could hold."""
        if self.wants_render and isinstance(self.plan, Recipe):
            self.plan.lane.check()
        return self


class _InputsMissing(BaseException):
    """Not an `Exception`, so that a recipe's own error handling lets it through."""


def pin_field(slot: str) -> str:
    return f"@pin.{slot}"


def seed_field(slot: str) -> str:
    return f"@seed.{slot}"


def undone_field(slot: str, sha256: str) -> str:
    """Set when an upload is undone. The slot keeps the take, and shows it only if it is picked."""
    return f"@undone-{sha256[:16]}.{slot}"


def children_key(parent_id: str, group: str) -> str:
    return f"{parent_id}/{group}"


def slot_key(item_id: str, slot: str) -> str:
    return f"{item_id}/#{slot}"


def note_read(*keys: str) -> None:
    if (noted := _reads.get()) is not None:
        noted.update(keys)


@contextmanager
def noting_reads() -> Iterator[set[str]]:
    keys: set[str] = set()
    token = _reads.set(keys)
    try:
        yield keys
    finally:
        _reads.reset(token)


@contextmanager
def remembering_contents() -> Iterator[None]:
    """Each slot is worked out once. For code that changes nothing, such as an export."""
    token = _remembered.set({})
    try:
        yield
    finally:
        _remembered.reset(token)


def contents(item: SlotOwner, slot: str) -> Contents:
    # A recipe that is noting its reads must make them again.
    if (known := _remembered.get()) is None or _reads.get() is not None:
        return _contents(item, slot)
    if (item, slot) not in known:
        known[item, slot] = _contents(item, slot)
    return known[item, slot]


def _contents(item: SlotOwner, slot: str) -> Contents:
    note_read(item.id)
    note_read(slot_key(item.id, slot))
    plan, takes = _plan(item, slot), item.document.takes_of(item.id, slot)
    held, files = _chosen(item, slot, plan, takes), item.document.view.files
    if not (held.take and held.take.is_lost(files)):
        return held
    if not held.pinned:
        held = _chosen(item, slot, plan, [take for take in takes if not take.is_lost(files)])
    return replace(held, lost=held.pinned or not held.fresh)


def _chosen(
    item: SlotOwner, slot: str, plan: Recipe | Pending | None, takes: Sequence[Take]
) -> Contents:
    if pin := item.values.get(pin_field(slot)):
        if pin["take"] is None:
            return Contents(None, pinned=True)
        for take in takes:
            if take.sha256 == pin["take"]:
                plans = chain([plan], earlier_plans(item, slot, plan))
                fresh = any(_pin_holds(pin, each) for each in plans)
                return Contents(plan, take, fresh, pinned=True)
    if plan is None:
        return Contents(None)

    takes = [t for t in takes if t.recipe or undone_field(slot, t.sha256) not in item.values]
    placeholder = item.spec.slots[slot].placeholder
    awaits = plan.awaits if isinstance(plan, Pending) else None
    if placeholder and awaits and not item.document.view.serves(awaits):
        if real := [take for take in takes if not take.placeholder]:
            return Contents(plan, real[-1], fresh=True)
        plan = replace(placeholder(item), placeholder=True, seed=_seed(item, slot))
    return _unpinned(plan, earlier_plans(item, slot, plan), takes)


def earlier_plans(
    item: SlotOwner, slot: str, plan: Recipe | Pending | None
) -> Iterator[Recipe | Pending]:
    """What earlier releases would ask of the document as it stands, in place of `plan`."""
    for make in item.spec.slots[slot].earlier:
        earlier = _planned(make, item, slot)
        if earlier and _is_placeholder(earlier) == _is_placeholder(plan):
            yield earlier


def need(wanted: Iterable[tuple[SlotOwner, str]]) -> list[Take]:
    found = [((item.id, slot), contents(item, slot)) for item, slot in wanted]
    # What was made from an outdated take stands with it, until a render is planned.
    planning = _reads.get() is not None
    if missing := tuple(
        slot_id
        for slot_id, held in found
        if not held.take or (held.wants_render and (planning or not held.outdated))
    ):
        raise _InputsMissing(missing)
    return [held.take for _, held in found if held.take]


def pin_for(item: SlotOwner, slot: str, sha256: str) -> dict[str, Any]:
    """A pin remembers the recipe of its time, as far as that was fixed."""
    plan = _plan(item, slot)
    return {
        "take": sha256,
        "subject": plan and plan.subject,
        "recipe": plan.hash if isinstance(plan, Recipe) else None,
    }


def recipe_fault(error: Exception) -> str:
    return str(error) if isinstance(error, CuelineError) else f"its recipe raised {error!r}"


def _pin_holds(pin: dict[str, Any], plan: Recipe | Pending | None) -> bool:
    if plan is None or not pin.get("subject"):
        return True
    if isinstance(plan, Recipe) and pin.get("recipe"):
        return bool(pin["recipe"] == plan.hash)
    return bool(pin["subject"] == plan.subject)


def _is_placeholder(plan: Recipe | Pending | None) -> bool:
    return isinstance(plan, Recipe) and plan.placeholder


def _unpinned(
    plan: Recipe | Pending, earlier: Iterable[Recipe | Pending], takes: Sequence[Take]
) -> Contents:
    for each in chain([plan], earlier if takes else ()):
        # Hashed even with no take, so that a recipe which is not JSON raises as any bad one does.
        wanted = isinstance(each, Recipe) and each.hash
        # The lowest hash, so that peers who each rendered the recipe point at the same take.
        if matching := [take for take in takes if take.recipe == wanted]:
            take = min(matching, key=lambda take: take.sha256)
            return Contents(plan, take, fresh=True, outdated=each is not plan and take.placeholder)
    newest = max(reversed(takes), key=lambda take: not take.placeholder, default=None)
    return Contents(plan, newest)


def _plan(item: SlotOwner, slot: str) -> Recipe | Pending | None:
    make = item.spec.slot(slot).recipe
    return _planned(make, item, slot) if make else None


def _planned(
    make: Callable[[SlotOwner], Recipe | None], item: SlotOwner, slot: str
) -> Recipe | Pending | None:
    path = (*_planning.get(), (item.id, slot))
    if path[-1] in path[:-1]:
        steps = " needs ".join("/".join(step) for step in path)
        raise RecipeCycle(f"These slots need each other: {steps}.")

    token = _planning.set(path)
    try:
        recipe = make(item)
    except _InputsMissing as missing:
        return Pending(needs=missing.args[0])
    finally:
        _planning.reset(token)

    if recipe is None:
        return None
    if recipe.model is not None:
        return replace(recipe, seed=_seed(item, slot))
    settings = item.root.values
    if not (model := settings.get(f"{recipe.capability}_model")):
        return Pending(awaits=recipe.capability, subject=recipe.subject)
    options = {**(settings.get(f"{recipe.capability}_options") or {}), **recipe.options}
    return replace(recipe, model=model, options=options, seed=_seed(item, slot))


def _seed(item: SlotOwner, slot: str) -> int:
    return item.values.get(seed_field(slot)) or 0
