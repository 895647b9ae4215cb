"""What time and workers do to the queue: deadlines, leases, heartbeats and first-use models."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from cueline.core.documents.ids import ROOT
from cueline.core.documents.kinds import UnknownKind
from cueline.core.policy import LEASE_SECONDS, Outcome
from cueline.core.queue.fleet import WorkerStatus
from cueline.core.queue.results import Result, settle
from cueline.core.queue.runs import Claim, renew_leases
from cueline.core.renders.recipes import Offer
from cueline.core.renders.reconcile import RenderRequest
from cueline.core.renders.records import SELECT, UNFINISHED, Render, RenderState, select_renders
from cueline.core.view import UNPLANNED
from cueline.core.write import Write
from cueline.store.database import Transaction
from cueline.store.facts import set_fact
from cueline.store.keys import in_keys
from cueline.store.schema import renders, runs, workers

_CLAIMED = runs.c.worker.is_not(None)
_HAS_DEADLINE = sa.and_(UNFINISHED, renders.c.deadline.is_not(None))
_AWAITING = sa.and_(UNFINISHED, renders.c.awaits.is_not(None))


def _least(column: Any, *conditions: Any) -> Any:
    return sa.select(sa.func.min(column)).where(*conditions).scalar_subquery()


_TIMERS = sa.select(
    _least(renders.c.deadline, _HAS_DEADLINE),
    _least(runs.c.lease_until, _CLAIMED),
    _least(runs.c.not_before, runs.c.not_before > sa.bindparam("now")),
    _least(renders.c.awaits, _AWAITING),
)
_WAITING_DOCUMENTS = (
    sa.select(renders.c.document, renders.c.awaits)
    .where(_AWAITING, in_keys(renders.c.awaits))
    .distinct()
)
_THIS_WORKER = workers.c.id == sa.bindparam("worker_id")
_BEAT = workers.update().where(_THIS_WORKER)


@dataclass(frozen=True, slots=True)
class Timers:
    """The next deadline, lapse of a lease and end of a backoff, and whether models are awaited."""

    deadline: float | None
    lease: float | None
    backoff: float | None
    awaited: str | None

    @classmethod
    def of(cls, transaction: Transaction) -> "Timers":
        return cls(*transaction.execute(_TIMERS, now=transaction.now).one())

    @property
    def next_moment(self) -> float | None:
        moments = (self.deadline, self.lease, self.backoff)
        return min((moment for moment in moments if moment is not None), default=None)


def expire(write: Write) -> None:
    overdue = SELECT.where(_HAS_DEADLINE, renders.c.deadline <= write.now)
    write.end(
        select_renders(write.transaction, overdue), RenderState.EXPIRED, "its deadline passed"
    )


def reclaim(write: Write, dead: Collection[str] = (), *, leeway: float = 0) -> None:
    """Take back the runs of workers that are known to be dead, or whose leases have lapsed."""
    lapsed_by = write.now - leeway
    abandoned = sa.select(runs.c.id, runs.c.token).where(
        _CLAIMED, sa.or_(runs.c.lease_until <= lapsed_by, runs.c.worker.in_(dead))
    )
    claims = [Claim(*row) for row in write.transaction.execute(abandoned)]
    settle(write, [Result(claim, Outcome.LOST, "its worker died or stalled") for claim in claims])
    silent = workers.c.seen_at <= lapsed_by - LEASE_SECONDS
    if write.transaction.execute(workers.delete().where(silent | workers.c.id.in_(dead))).rowcount:
        write.record("engines")


def heartbeat(write: Write, status: WorkerStatus) -> None:
    transaction = write.transaction
    report = {"engines": [each.to_json() for each in status.engines], "trouble": status.trouble}
    row = {"host": status.host, "pid": status.pid, "seen_at": write.now, "report": report}
    if not transaction.execute(_BEAT, worker_id=status.id, **row).rowcount:
        transaction.execute(workers.insert(), id=status.id, **row)
    renew_leases(transaction, status.id)


def fix_models(write: Write, defaults: Mapping[str, Offer]) -> bool:
    """Give waiting documents the default engines' settings. Returns whether there were any."""
    waiting = write.transaction.among(_WAITING_DOCUMENTS, defaults)
    for name, capability in waiting:
        if isinstance(write.document(name, deleted=True).kind, UnknownKind):
            write.touch(name, [ROOT])
            continue
        offer, editor = defaults[capability], write.editor(name)
        settings = {"model": offer.models[0], "voices": offer.voices, "options": offer.options}
        with editor.derived():
            for part, value in settings.items():
                if value and not editor.document[f"{capability}_{part}"]:
                    editor.change(ROOT, {f"{capability}_{part}": value})
    return bool(waiting)


def reconsider(write: Write) -> None:
    """Plan again what waits for a capability: with its engine gone, a placeholder may do."""
    for row in write.transaction.execute(SELECT.where(_AWAITING)).all():
        render = Render.from_row(row)
        write.wish(render.address, RenderRequest.of(render))


def plan_deferred(write: Write) -> None:
    """Follow up takes that were landed by a worker which lacks their document's kind."""
    for name in write.unplanned:
        document = write.find(name)
        if not (document and isinstance(document.kind, UnknownKind)):
            set_fact(write.transaction, UNPLANNED + name, None)
            if document:
                write.touch(name, [ROOT])
