"""Slots and renders as people see them, with the reason for every wait and failure."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from sqlalchemy.exc import SQLAlchemyError

from cueline.core.documents.ids import ROOT
from cueline.core.documents.items import Item
from cueline.core.environment import Environment
from cueline.core.policy import ATTEMPTS
from cueline.core.queue.fleet import EngineState, EngineStatus, route
from cueline.core.renders.recipes import LANGUAGE_FEATURE, Lane, Recipe
from cueline.core.renders.records import Address, ReasonCode, Render, RenderState
from cueline.core.renders.slots import Contents, contents, recipe_fault
from cueline.core.renders.takes import Take

_LOST = "its take's file is missing or damaged"
_QUEUED = "queued"
NO_WORKER = "no worker is running; start one with `cueline worker`"


class SlotState(StrEnum):
    EMPTY = "empty"
    WAITING = "waiting"
    RENDERING = "rendering"
    READY = "ready"
    STALE = "stale"
    FAILED = "failed"


@dataclass(frozen=True, slots=True)
class SlotStatus:
    """`wants_render` is False when the slot is up to date or pinned, or has nothing to render.

    `reason` is for people. A slot that waits only for its turn has the `code` for that.
    """

    address: Address
    state: SlotState
    reason: str | None = None
    attempts: int = 0
    take: Take | None = None
    pinned: bool = False
    wants_render: bool = False
    code: ReasonCode | None = None

    @property
    def unfinished(self) -> bool:
        return self.state in (SlotState.WAITING, SlotState.RENDERING)

    @property
    def is_gap(self) -> bool:
        """It lacks a take that an export could use."""
        lacks = self.wants_render and self.state is not SlotState.READY
        return lacks or self.state is SlotState.FAILED

    def to_json(self) -> dict[str, Any]:
        return {
            "state": self.state.value,
            "reason": self.reason,
            "code": self.code,
            "attempts": self.attempts,
            "pinned": self.pinned,
            "take": self.take and self.take.to_json(),
        }


def slot_status(item: Item, slot: str) -> SlotStatus:
    address = Address(item.document.name, item.id, slot)
    item.spec.slot(slot)
    try:
        held = contents(item, slot).checked()
    except SQLAlchemyError:
        raise
    except Exception as error:
        return SlotStatus(address, SlotState.FAILED, recipe_fault(error))
    render = item.document.render_of(item.id, slot)
    if render and not render.unfinished and not _is_about(render, held):
        render = None
    state, reason = _state(item.document.view, held, render)
    attempts = render.attempts if render else 0
    take = None if held.lost and held.pinned else held.take
    code = ReasonCode.QUEUED if state is SlotState.WAITING and reason is None else None
    reason = _QUEUED if code else reason
    return SlotStatus(address, state, reason, attempts, take, held.pinned, held.wants_render, code)


def item_json(item: Item) -> dict[str, Any]:
    """An item and all below it. The root gives the whole document."""
    document = item.document
    own: dict[str, Any] = {"id": item.id, "kind": item.kind, "version": item.version}
    own["fields"] = item.fields
    if item.id == ROOT:
        del own["id"]
        own = {"name": document.name, **own, "kind": document.kind.name}
    else:
        own["slots"] = {slot: slot_status(item, slot).to_json() for slot in item.spec.slots}
    own["items"] = []
    for group in document.kind.groups_in(item.kind):
        own[group] = [item_json(child) for child in item.children(group)]
    return own


def explained(view: Environment, render: Render) -> Render:
    """A render whose `reason`, if it waits, says what for."""
    if render.state is RenderState.RUNNING:
        return replace(render, reason=None)
    if render.state is RenderState.WAITING:
        reason = _why_waiting(view, render)
        return replace(render, reason=reason or _QUEUED, code=None if reason else ReasonCode.QUEUED)
    return render


def _state(
    view: Environment, held: Contents, render: Render | None
) -> tuple[SlotState, str | None]:
    if render and render.state is RenderState.RUNNING:
        return SlotState.RENDERING, None
    if render and render.unfinished:
        return SlotState.WAITING, _why_waiting(view, render)
    if held.lost and held.pinned:
        return SlotState.FAILED, f"{_LOST}; upload it again, or pick or render another"
    if held.fresh:
        return SlotState.READY, None
    if held.pinned and held.take:
        return SlotState.STALE, "changed since its take was picked or uploaded"
    if render and render.ended_badly:
        return SlotState.FAILED, render.reason
    return SlotState.STALE if held.take else SlotState.EMPTY, _LOST if held.lost else None


def _is_about(render: Render, held: Contents) -> bool:
    """Whether an ended render was for what the slot asks now."""
    if isinstance(held.plan, Recipe):
        return render.recipe == held.plan.hash
    if held.plan is None or render.recipe:
        return False
    return bool(held.plan.needs) or not render.needs


def _why_waiting(view: Environment, render: Render) -> str | None:
    """None if it waits only for its turn."""
    if not render.recipe and view.workers and (kind := view.unplanned.get(render.document)):
        return f"needs a worker that knows {kind!r} documents, as a plugin or from its `kinds`"
    if render.needs:
        more = f" and {len(render.needs) - 1} more" if len(render.needs) > 1 else ""
        return f"needs {Address(render.document, *render.needs[0]).owner}{more}"
    if not view.workers:
        return NO_WORKER
    if render.awaits:
        defaults = [e for e in view.engines if e.default and e.capability == render.awaits]
        if any(engine.offer.models or not engine.state.in_service for engine in defaults):
            return _why_out_of_service(defaults)
        return _no_model(defaults[0]) if defaults else _no_engine(render.awaits)
    reason = _why_not_claimed(render.lane, view.engines) if render.lane else None
    if reason is None and render.not_before and render.not_before > view.now:
        return f"attempt {render.attempts} of {ATTEMPTS} failed, and is retried: {render.reason}"
    return reason


def _why_not_claimed(lane: Lane, engines: Sequence[EngineStatus]) -> str | None:
    if routed := route(lane, engines):
        return _why_out_of_service(routed)
    for feature in lane.features:
        if (language := feature.removeprefix(LANGUAGE_FEATURE)) != feature:
            return f"it has no voice that speaks {language}; see `cueline voices`, or the cast"
    alike = [engine for engine in engines if engine.capability == lane.capability]
    # One that is down may turn out to have the model.
    down = [e for e in alike if not e.state.in_service and e.state is not EngineState.DISABLED]
    if down:
        return _why_out_of_service(down)
    if any(lane.model in engine.offer.models for engine in alike) and lane.features:
        return f"no {lane.capability} engine can do {' and '.join(lane.features)} with {lane.model}"
    if not (defaults := [engine for engine in alike if engine.default]):
        return _no_engine(lane.capability)
    if not defaults[0].offer.models:
        return _no_model(defaults[0])
    return (
        f"no {lane.capability} engine has the model {lane.model!r}; configure one, or move the "
        f"document to {defaults[0].offer.models[0]!r} with `cueline switch`"
    )


def _why_out_of_service(engines: Sequence[EngineStatus]) -> str | None:
    if any(engine.state.in_service for engine in engines):
        return None
    return "; ".join(dict.fromkeys(f"{e.name}: {e.reason or e.state}" for e in engines))


def _no_model(engine: EngineStatus) -> str:
    return f"{engine.name}: it offers no model"


def _no_engine(capability: str) -> str:
    return f"there is no {capability} engine; add one to cueline.toml (see `cueline init`)"
