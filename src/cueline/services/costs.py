"""Counts the runs that unfinished renders will take, those that await inputs included."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from cueline.core.queue import leases
from cueline.core.queue.fleet import EngineState, EngineStatus, route
from cueline.core.queue.runs import wanted_by
from cueline.core.renders.recipes import Recipe
from cueline.core.renders.records import SELECT, UNFINISHED, Address, Render, select_renders
from cueline.core.renders.slots import contents
from cueline.core.renders.takes import Take
from cueline.core.write import Write
from cueline.engines.capabilities import MEDIA_OF
from cueline.store.files import Media

_CAPABILITY_OF = {media: capability for capability, media in MEDIA_OF.items()}
_UNKNOWN = "after their inputs"


@dataclass(frozen=True, slots=True)
class Cost:
    """`engine` is None if none can do these runs, and `seconds` if it has no record yet."""

    capability: str
    engine: str | None
    runs: int
    paid: bool = False
    seconds: float | None = None


def unfinished(write: Write) -> list[Render]:
    write.flush()
    return select_renders(write.transaction, SELECT.where(UNFINISHED))


def costs(
    write: Write, engines: Sequence[EngineStatus], counts: Callable[[Render], bool]
) -> list[Cost]:
    """The runs of the renders that `counts` picks. Only for a write that is rolled back.

    Inputs are given stand-in takes, so that the recipes which await them show what they ask for.
    """
    defaults = {e.capability: e for e in engines if e.default and e.state != EngineState.DISABLED}
    offers = {capability: e.offer for capability, e in defaults.items() if e.offer.models}
    found: dict[Address, Render] = {}
    write.flush()
    asked_of = set(write.transaction.locks.held)
    # A recipe may not be able to read a stand-in.
    write.planner.forgiving = True
    while True:
        leases.fix_models(write, offers)
        # Other writes may be asking for renders in the documents that this one has not locked.
        renders = [render for render in unfinished(write) if render.document in asked_of]
        found |= {render.address: render for render in renders if counts(render)}
        awaited = any(render.needs and counts(render) for render in renders)
        if not (awaited and (takes := _stand_ins(write, renders))):
            break
        sharing = wanted_by(write.transaction, takes).values()
        write.lock(*(slot.document for slots in sharing for slot in slots))
        write.renders.finish(takes)
        write.flush()

    tally = Counter[tuple[str, str | None, bool]]()
    for render in {each.recipe or each.address: each for each in found.values()}.values():
        capability = _capability(write, render)
        default = [defaults[capability]] if capability in defaults else []
        able = (route(render.lane, engines) if render.lane else default) or [
            # Until it is back, nobody knows whether it has the model.
            each
            for each in engines
            if each.capability == capability and not each.offer.models and each.paid
        ]
        engine = max(able, key=lambda each: each.paid, default=None)
        tally[capability, engine.name if engine else None, bool(engine and engine.paid)] += 1
    return [Cost(capability, name, runs, paid) for (capability, name, paid), runs in tally.items()]


def timed(cost: Cost, engines: Sequence[EngineStatus], paces: Mapping[str, float]) -> Cost:
    """With the time that its engine's recent runs suggest, on every worker that has it."""
    if cost.engine not in paces:
        return cost
    at_once = sum(each.concurrency for each in engines if each.name == cost.engine)
    return replace(cost, seconds=math.ceil(cost.runs / max(at_once, 1)) * paces[str(cost.engine)])


def _capability(write: Write, render: Render) -> str:
    if render.lane:
        return render.lane.capability
    slot = write.document(render.document).stored(render.item).spec.slots.get(render.slot)
    return render.awaits or _CAPABILITY_OF.get((slot and slot.holds) or "", _UNKNOWN)


def _stand_ins(write: Write, renders: Sequence[Render]) -> Mapping[str, Take]:
    needed = {Address(render.document, *need) for render in renders for need in render.needs}
    plans = (
        contents(write.document(render.document).stored(render.item), render.slot).plan
        for render in renders
        if render.recipe and render.address in needed
    )
    queued = {render.recipe for render in renders}
    return {
        plan.hash: Take.of(_stand_in(plan), write.now, plan.hash, placeholder=plan.placeholder)
        for plan in plans
        if isinstance(plan, Recipe) and plan.hash in queued
    }


def _stand_in(recipe: Recipe) -> Media:
    if recipe.capability == "text":
        return Media.of_text(f"A stand-in for {recipe.hash}.")
    media_type = f"{MEDIA_OF.get(recipe.capability, 'application')}/stand-in"
    extent = (recipe.params.get(name, 1) for name in ("seconds", "width", "height"))
    return Media(recipe.hash, media_type, 0, *extent)
