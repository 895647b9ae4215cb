"""What the end of a run does to its renders. Only the holder of the claim can end it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import sqlalchemy as sa

from cueline.core.policy import LOSSES_TO_FAIL, Outcome, judge
from cueline.core.queue import runs as queue
from cueline.core.queue.runs import Claim
from cueline.core.renders.reconcile import RenderRequest
from cueline.core.renders.records import (
    SELECT,
    Render,
    RenderState,
    latest_of_each_slot,
    renders_by_id,
    renders_wanting,
    select_renders,
)
from cueline.core.renders.takes import Take, forget_replaced
from cueline.core.write import Write
from cueline.store.files import Media
from cueline.store.keys import in_keys
from cueline.store.schema import renders, runs, takes
from cueline.store.statements import Prepared

_HISTORY_LENGTH = 20
_TURNED_AWAY = (Outcome.UNAVAILABLE, Outcome.NEEDS_OPERATOR)

_SAME = runs.alias("same")
_LOCKED_TOKEN = sa.select(_SAME.c.token).where(_SAME.c.id == runs.c.id)
_CLAIMED = Prepared(
    sa.select(
        *runs.c["id", "token", "recipe", "spec", "losses", "counted_losses", "last_take_when_lost"],
        queue.HAS_TAKE,
        # It differs from `token` if another write holds the row, or has just changed it.
        _LOCKED_TOKEN.with_for_update(skip_locked=True).scalar_subquery().label("locked_token"),
    ).where(in_keys(runs.c.id))
)
_AWAIT_RUNS = (
    sa.select(runs.c.id).where(in_keys(runs.c.id)).order_by(runs.c.recipe).with_for_update()
)
_LAST_TAKE = sa.select(sa.func.coalesce(sa.func.max(takes.c.id), 0))


@dataclass(frozen=True, slots=True)
class Result:
    """`passed_sample` says that the engine passed a known-good sample just before this run."""

    claim: Claim
    outcome: Outcome
    cause: str | None = None
    media: Media | None = None
    passed_sample: bool = False


@dataclass(slots=True)
class Settled:
    # For each claim that ended without a take, the renders that were handed back.
    returned: dict[Claim, list[int]] = field(default_factory=dict)
    # The claims that must be settled later, each with the document that another write holds.
    # None if it holds the run itself.
    blocked: dict[Claim, str | None] = field(default_factory=dict)


def settle(write: Write, results: Sequence[Result]) -> Settled:
    """End the runs whose claims still hold. It waits no more than a moment for any lock."""
    transaction, settled = write.transaction, Settled()
    rows = transaction.among(_CLAIMED, [result.claim.run for result in results])
    held = {Claim(row.id, row.token): row for row in rows}
    accepted = [(result, held.pop(result.claim)) for result in results if result.claim in held]
    if accepted and transaction.locks.concurrent:
        settled.blocked = _lock_documents(write, accepted)
        accepted = [each for each in accepted if each[0].claim not in settled.blocked]

    made = {run.recipe: _take(write, r.media, run) for r, run in accepted if r.media}
    # A recipe that has a take is run again when that take's file is lost.
    if again := [run.recipe for r, run in accepted if r.media and run.has_take]:
        wanting = queue.wanted_by(transaction, again)
        landing = [(slot, made[recipe]) for recipe, slots in wanting.items() for slot in slots]
        forget_replaced(transaction, write.files, landing)
    write.renders.finish(made)
    transaction.among(queue.DELETE, [run.id for result, run in accepted if result.media])
    settled.returned = {r.claim: _hand_back(write, r, run) for r, run in accepted if not r.media}
    return settled


def await_runs(write: Write, claims: Iterable[Claim]) -> None:
    """Wait until no other write holds these runs."""
    write.transaction.among(_AWAIT_RUNS, [claim.run for claim in claims])


def _lock_documents(write: Write, ended: Sequence[tuple[Result, Any]]) -> dict[Claim, str | None]:
    """Lock the documents whose renders want these runs. Returns what could not be locked."""
    locks, refused = write.transaction.locks, set[str]()
    ours = {run.recipe: r.claim for r, run in ended if run.locked_token == run.token}
    while True:
        # Read again after each wait, since a document may have been renamed during it.
        wanting = queue.wanted_by(write.transaction, ours)
        names = {slot.document for slots in wanting.values() for slot in slots}
        if not (unlocked := names - locks.held - refused):
            break
        refused |= locks.try_take(unlocked)
    blocked: dict[Claim, str | None] = {r.claim: None for r, run in ended if run.recipe not in ours}
    for recipe, slots in wanting.items():
        if taken := refused.intersection(slot.document for slot in slots):
            blocked[ours[recipe]] = min(taken)
    return blocked


def refund(write: Write, charged: Iterable[int]) -> bool:
    """Give back attempts that were the engine's fault, and reopen renders that they ended.

    Returns False, with nothing done, if another write holds one of their documents.
    """
    counts = Counter(charged)
    names = {render.document for render in renders_by_id(write.transaction, counts)}
    if write.transaction.locks.try_take(names):
        return False
    for render in renders_by_id(write.transaction, counts):
        attempts = max(render.attempts - counts[render.id], 0)
        refunded = _noted(render, write.now, "refunded", "the engine failed a sample too", attempts)
        write.renders.save([(render, refunded)])
        document = write.document(render.document, deleted=True)
        latest = document.render_of(render.item, render.slot)
        if render.state is RenderState.FAILED and latest and latest.id == render.id:
            write.planner.request(
                render.address, RenderRequest(render.urgency, render.deadline, attempts=attempts)
            )
            for dependant in _ended_with(write, render):
                write.planner.request(dependant.address, RenderRequest.of(dependant))
    return True


def _ended_with(write: Write, render: Render) -> list[Render]:
    """The renders that ended for want of this one, directly or through another."""
    same_moment = SELECT.where(
        latest_of_each_slot(renders.c.document == render.document),
        renders.c.ended_at == render.ended_at,
        renders.c.state == RenderState.FAILED.value,
    )
    others = select_renders(write.transaction, same_moment)
    direct = [other for other in others if (render.item, render.slot) in other.needs]
    return direct + [each for other in direct for each in _ended_with(write, other)]


def _take(write: Write, media: Media, run: Any) -> Take:
    take = Take.of(media, write.now, run.recipe, placeholder=run.spec.get("placeholder", False))
    return take.saying(run.spec)


def _hand_back(write: Write, result: Result, run: Any) -> list[int]:
    wanting = renders_wanting(write.transaction, [run.recipe])
    changes: dict[str, Any] = {"token": None, "worker": None, "lease_until": None}
    cause = result.cause
    if result.outcome is Outcome.LOST:
        changes |= _after_loss(write, result, run)
        if changes["counted_losses"] >= LOSSES_TO_FAIL:
            cause = f"lost {LOSSES_TO_FAIL} times while other renders succeeded, so it is the "
            cause += f"likely cause ({result.cause})"
    before = (render.history[-1]["outcome"] for render in wanting if render.history)
    if result.outcome in _TURNED_AWAY and any(each in _TURNED_AWAY for each in before):
        # To the back, since it may be the only run that its engine cannot take.
        changes["queued_at"] = write.now

    judged, backoff = [], 0.0
    for render in wanting:
        verdict = judge(result.outcome, render.attempts, changes.get("counted_losses", 0))
        noted = _noted(render, write.now, result.outcome.value, cause, verdict.attempts)
        new = replace(noted, reason=cause)
        judged.append(
            (render, write.renders.ended(new, RenderState.FAILED, cause) if verdict.final else new)
        )
        backoff = max(backoff, verdict.backoff_seconds)
    changes["not_before"] = write.now + backoff if backoff else None

    write.transaction.run(queue.UPDATE, run_id=run.id, **changes)
    write.renders.save(judged)
    write.events.record_each("returned", [new.address for _, new in judged if new.unfinished])
    write.events.queue_changed = True
    return [render.id for render in wanting]


def _after_loss(write: Write, result: Result, run: Any) -> dict[str, Any]:
    """A loss counts against a run only if something else has worked since its last one."""
    last_take = write.transaction.execute(_LAST_TAKE).scalar_one()
    others_succeeded = result.passed_sample or last_take != run.last_take_when_lost
    return {
        "losses": run.losses + 1,
        "counted_losses": run.counted_losses + others_succeeded,
        "last_take_when_lost": last_take,
        "queued_at": write.now,
    }


def _noted(render: Render, at: float, outcome: str, cause: str | None, attempts: int) -> Render:
    """A wait that goes on for one cause is one entry, however often it is tried."""
    entry = {"at": at, "outcome": outcome, "cause": cause, "attempts": attempts}
    if outcome in _TURNED_AWAY and render.history and {**render.history[-1], "at": at} == entry:
        return render
    history = (*render.history, entry)[-_HISTORY_LENGTH:]
    return replace(render, attempts=attempts, history=history)
