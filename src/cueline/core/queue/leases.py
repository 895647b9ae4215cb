"""Heartbeats, leases and deadlines, and the renders that wait for a first model.

These run in a worker, so each passes over a document that another write holds, for a later call.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from cueline.core.documents.ids import ROOT
from cueline.core.documents.kinds import UnknownKind
from cueline.core.environment import UNPLANNED
from cueline.core.policy import LEASE_SECONDS, Outcome
from cueline.core.queue.fleet import WorkerStatus
from cueline.core.queue.results import Result, settle
from cueline.core.queue.runs import Claim, renew_leases
from cueline.core.renders.recipes import Offer
from cueline.core.renders.reconcile import RenderRequest
from cueline.core.renders.records import (
    SELECT,
    UNFINISHED,
    Render,
    RenderState,
    documents_with,
    select_renders,
)
from cueline.core.write import Write
from cueline.store.database import Transaction
from cueline.store.facts import set_fact
from cueline.store.keys import in_keys
from cueline.store.schema import renders, runs, workers
from cueline.store.statements import Prepared

_CLAIMED = runs.c.worker.is_not(None)
_HAS_DEADLINE = sa.and_(UNFINISHED, renders.c.deadline.is_not(None))
_AWAITING = sa.and_(UNFINISHED, renders.c.awaits.is_not(None))


def _least(column: Any, *conditions: Any) -> Any:
    return sa.select(sa.func.min(column)).where(*conditions).scalar_subquery()


_TIMERS = Prepared(
    sa.select(
        _least(renders.c.deadline, _HAS_DEADLINE),
        _least(runs.c.lease_until, _CLAIMED),
        _least(runs.c.not_before, runs.c.not_before > sa.bindparam("now")),
        _least(renders.c.awaits, _AWAITING),
    )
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
        return cls(*transaction.run(_TIMERS, now=transaction.now)[0])

    @property
    def next_moment(self) -> float | None:
        moments = (self.deadline, self.lease, self.backoff)
        return min((moment for moment in moments if moment is not None), default=None)


def expire(write: Write) -> None:
    overdue, _ = _locked_renders(write, _HAS_DEADLINE, renders.c.deadline <= write.now)
    write.renders.end(overdue, RenderState.EXPIRED, "its deadline passed")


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
        write.events.record("engines")


def heartbeat(write: Write, status: WorkerStatus) -> None:
    transaction = write.transaction
    report = {"engines": [each.to_json() for each in status.engines], "trouble": status.trouble}
    row = {"host": status.host, "pid": status.pid, "seen_at": write.now, "report": report}
    if not transaction.execute(_BEAT, worker_id=status.id, **row).rowcount:
        transaction.execute(workers.insert(), id=status.id, **row)
    renew_leases(transaction, status.id)
    transaction.locks.end_paused_workers()


def fix_models(write: Write, defaults: Mapping[str, Offer]) -> bool:
    """Give waiting documents the default engines' settings. Returns whether there were any."""
    waiting = write.transaction.among(_WAITING_DOCUMENTS, defaults)
    refused = write.transaction.locks.try_take({name for name, _ in waiting})
    for name, capability in waiting:
        if name in refused or not (document := write.find(name)):
            continue
        if isinstance(document.kind, UnknownKind):
            write.planner.touch(name, [ROOT])
            continue
        offer, editor = defaults[capability], write.editor(name)
        settings = {"model": offer.models[0], "voices": offer.voices, "options": offer.options}
        with editor.derived():
            for part, value in settings.items():
                if value and not editor.document[f"{capability}_{part}"]:
                    editor.change(ROOT, {f"{capability}_{part}": value})
    return bool(waiting)


def reconsider(write: Write) -> bool:
    """Plan again what waits for a capability: with its engine gone, a placeholder may do.

    Returns whether no document was passed over.
    """
    awaiting, complete = _locked_renders(write, _AWAITING)
    for render in awaiting:
        write.planner.request(render.address, RenderRequest.of(render))
    return complete


def plan_deferred(write: Write) -> None:
    """Follow up takes that were landed by a worker which lacks their document's kind."""
    for name in write.unplanned:
        if write.transaction.locks.try_take([name]):
            continue
        document = write.find(name)
        if not (document and isinstance(document.kind, UnknownKind)):
            set_fact(write.transaction, UNPLANNED + name, None)
            if document:
                write.planner.touch(name, [ROOT])


def _locked_renders(write: Write, *conditions: sa.ColumnElement[bool]) -> tuple[list[Render], bool]:
    """Such renders in the documents that can be locked now, and whether all could be."""
    names = set(documents_with(write.transaction, *conditions))
    refused = write.transaction.locks.try_take(names)
    statement = SELECT.where(*conditions, renders.c.document.in_(names - refused))
    return select_renders(write.transaction, statement), not refused
