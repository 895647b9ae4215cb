"""The queue. A run is an engine's work on one recipe, for every render that wants it."""

import secrets
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import sqlalchemy as sa

from cueline.core.policy import LEASE_SECONDS, LOSSES_TO_RUN_ALONE
from cueline.core.renders.recipes import Lane, Recipe
from cueline.core.renders.records import WANTING, Address, Render, Urgency
from cueline.store.database import Transaction
from cueline.store.facts import get_fact, set_fact
from cueline.store.keys import in_keys
from cueline.store.schema import renders, runs, takes
from cueline.store.statements import Prepared

# Sorts after every deadline. NULL would not do: the databases sort it differently.
NO_DEADLINE = 1e18
_PREEMPTING = "pre-empting"
_PREEMPTING_SECONDS = 3.0


class Claim(NamedTuple):
    """The right to settle a run."""

    run: int
    token: str


@dataclass(frozen=True, slots=True)
class Run:
    id: int
    lane: Lane
    urgency: Urgency
    due: float
    queued_at: float
    losses: int
    spec: Mapping[str, Any]
    recipe_hash: str = ""
    # Its recipe was rendered while it was being asked for, or that take has been lost.
    has_take: bool = False

    @property
    def recipe(self) -> Recipe:
        return Recipe.from_json(self.spec)

    @property
    def alone(self) -> bool:
        return self.losses >= LOSSES_TO_RUN_ALONE


class RunRequest(NamedTuple):
    """What a write's renders ask of one recipe's run."""

    recipe: Recipe
    urgency: int
    due: float
    queued_at: float

    @classmethod
    def of(cls, render: Render, recipe: Recipe) -> "RunRequest":
        return cls(recipe, render.urgency.value, render.deadline or NO_DEADLINE, render.asked_at)

    def joined(self, other: "RunRequest") -> "RunRequest":
        urgency, due = min(self.urgency, other.urgency), min(self.due, other.due)
        return RunRequest(self.recipe, urgency, due, min(self.queued_at, other.queued_at))


HAS_TAKE = sa.exists().where(takes.c.recipe == runs.c.recipe).label("has_take")
_UNCLAIMED = runs.c.token.is_(None)
_NOW: sa.BindParameter[float] = sa.bindparam("now")

_AS_URGENT_AS_EITHER = ", ".join(
    f"{name} = CASE WHEN excluded.{name} < runs.{name} THEN excluded.{name} ELSE runs.{name} END"
    for name in ("urgency", "due")
)
# Stands in for a recipe that is known only by its hash, in order to lock its run.
_LOCK_ONLY = RunRequest(Recipe(""), max(Urgency).value, NO_DEADLINE, 0)


def _least_wanted(column: Any) -> Any:
    wanting = renders.c.recipe == runs.c.recipe, WANTING
    return sa.select(sa.func.min(column)).where(*wanting).scalar_subquery()


_AS_WANTED = Prepared(
    sa.select(
        *runs.c["id", "urgency", "due"], *map(_least_wanted, renders.c["urgency", "deadline"])
    ).where(in_keys(runs.c.recipe))
)
UPDATE = Prepared(runs.update().where(runs.c.id == sa.bindparam("run_id")))
DELETE = Prepared(runs.delete().where(in_keys(runs.c.id)))


def _queued_lanes() -> sa.Select[Any]:
    """Steps from lane to lane in the index, so the cost does not grow with the queue."""
    first = sa.select(sa.func.min(runs.c.lane).label("lane")).where(_UNCLAIMED)
    lanes = first.cte("lanes", recursive=True)
    following = first.where(runs.c.lane > lanes.c.lane).scalar_subquery()
    lanes = lanes.union_all(sa.select(following).where(lanes.c.lane.is_not(None)))
    return sa.select(lanes.c.lane).where(lanes.c.lane.is_not(None))


_LANES = Prepared(_queued_lanes())
_IS_RUNNABLE = (
    runs.c.lane == sa.bindparam("key"),
    _UNCLAIMED,
    sa.or_(runs.c.not_before.is_(None), runs.c.not_before <= _NOW),
)
_RUNNABLE = (
    sa.select(*runs.c["id", "urgency", "due", "queued_at", "losses", "spec", "recipe"], HAS_TAKE)
    .where(*_IS_RUNNABLE)
    .limit(sa.bindparam("most"))
    .with_for_update(skip_locked=True)
)
_NEXT = Prepared(_RUNNABLE.order_by(runs.c.urgency, runs.c.due, runs.c.queued_at, runs.c.id))
_OLDEST = Prepared(_RUNNABLE.order_by(runs.c.queued_at, runs.c.id))
_ANY_RUNNABLE = Prepared(sa.select(runs.c.id).where(*_IS_RUNNABLE).limit(sa.bindparam("most")))
_CLAIM = Prepared(runs.update().where(in_keys(runs.c.id)))
_WANTED_BY = Prepared(
    sa.select(*renders.c["recipe", "document", "item", "slot"]).where(
        in_keys(renders.c.recipe), WANTING
    )
)
_OF_WORKER = runs.c.worker == sa.bindparam("holder")
_HELD = Prepared(sa.select(runs.c.id, runs.c.token, runs.c.urgency).where(_OF_WORKER))
_UNLOCKED = sa.select(runs.c.id).where(_OF_WORKER).with_for_update(skip_locked=True)
_RENEW = runs.update().where(runs.c.id.in_(_UNLOCKED.correlate(None)))


def align_runs(
    transaction: Transaction, wanted: Mapping[str, RunRequest], formerly_wanted: Collection[str]
) -> bool:
    """Give each wanted recipe one run, as urgent as its most urgent render, and drop the rest.

    Other documents may share a run, so it is locked before its renders are counted. Returns
    whether the queue may have changed.
    """
    requests = {**dict.fromkeys(formerly_wanted, _LOCK_ONLY), **wanted}
    in_order = [*wanted, *(key for key in requests if key not in wanted)]
    rows = [_run_row(key, requests[key]) for key in in_order]
    transaction.upsert(runs, rows, "recipe", _AS_URGENT_AS_EITHER)
    unwanted, changed = [], []
    for run_id, urgency, due, least, deadline in transaction.among(_AS_WANTED, formerly_wanted):
        if least is None:
            unwanted.append(run_id)
        elif (least, deadline or NO_DEADLINE) != (urgency, due):
            changed.append({"run_id": run_id, "urgency": least, "due": deadline or NO_DEADLINE})
    transaction.among(DELETE, unwanted)
    transaction.each(UPDATE, changed)
    return bool(wanted or unwanted or changed)


def _run_row(recipe_hash: str, request: RunRequest) -> dict[str, Any]:
    recipe, urgency, due, queued_at = request
    terms = {"urgency": urgency, "due": due, "queued_at": queued_at}
    fresh = {"losses": 0, "counted_losses": 0}
    return {
        "recipe": recipe_hash,
        "spec": recipe.to_json(),
        "lane": recipe.lane.key,
        **terms,
        **fresh,
    }


def queued_lanes(transaction: Transaction) -> list[Lane]:
    return [Lane.from_key(key) for (key,) in transaction.run(_LANES)]


def runnable(transaction: Transaction, lane: Lane, most: int, *, by_age: bool = False) -> list[Run]:
    statement = _OLDEST if by_age else _NEXT
    rows = transaction.run(statement, key=lane.key, now=transaction.now, most=most)
    return [Run(run_id, lane, Urgency(urgency), *rest) for run_id, urgency, *rest in rows]


def count_runnable(transaction: Transaction, lane: Lane, most: int) -> int:
    """Unlike `runnable`, it includes the runs that other writes have locked."""
    return len(transaction.run(_ANY_RUNNABLE, key=lane.key, now=transaction.now, most=most))


def claim(transaction: Transaction, worker: str, chosen: Sequence[Run]) -> str:
    """Lease runs to a worker, and return the token of each one's claim."""
    token = secrets.token_hex(16)
    lease = {"token": token, "worker": worker, "lease_until": transaction.now + LEASE_SECONDS}
    transaction.among(_CLAIM, [run.id for run in chosen], **lease, not_before=None)
    return token


def may_preempt(transaction: Transaction, worker: str, urgent: Run) -> bool:
    """One worker at a time pre-empts for a run. If that is slow to stop, another may."""
    if transaction.locks.try_take([f"/{_PREEMPTING}"]):
        return False
    turns, now = get_fact(transaction, _PREEMPTING) or {}, transaction.now
    holder, until = turns.get(str(urgent.id), (None, now))
    if holder == worker or now < until:
        return bool(holder == worker)
    current = {run: turn for run, turn in turns.items() if now < turn[1]}
    current[str(urgent.id)] = worker, now + _PREEMPTING_SECONDS
    set_fact(transaction, _PREEMPTING, current)
    return True


def wanted_by(transaction: Transaction, recipes: Iterable[str]) -> dict[str, list[Address]]:
    found: dict[str, list[Address]] = {}
    for recipe, *address in transaction.among(_WANTED_BY, recipes):
        found.setdefault(recipe, []).append(Address(*address))
    return found


def held_by(transaction: Transaction, worker: str) -> dict[Claim, Urgency]:
    rows = transaction.run(_HELD, holder=worker)
    return {Claim(run_id, token): Urgency(urgency) for run_id, token, urgency in rows}


def renew_leases(transaction: Transaction, worker: str) -> None:
    transaction.execute(_RENEW, holder=worker, lease_until=transaction.now + LEASE_SECONDS)
