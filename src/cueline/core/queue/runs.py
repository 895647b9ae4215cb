"""The queue. A run is an engine's work on one recipe, for every render that wants it."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import sqlalchemy as sa

from cueline.core.policy import LEASE_SECONDS, LOSSES_TO_RUN_ALONE
from cueline.core.renders.recipes import Lane, Recipe
from cueline.core.renders.records import UNFINISHED, Address, Urgency
from cueline.store.database import Transaction
from cueline.store.facts import get_fact, set_fact
from cueline.store.keys import in_keys
from cueline.store.schema import renders, runs

# Sorts after every deadline. NULL would not do: the databases sort it differently.
NO_DEADLINE = 1e18
_PREEMPTING = "making way"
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

    @property
    def recipe(self) -> Recipe:
        return Recipe.from_json(self.spec)

    @property
    def alone(self) -> bool:
        return self.losses >= LOSSES_TO_RUN_ALONE


_UNCLAIMED = runs.c.token.is_(None)
_NOW: sa.BindParameter[float] = sa.bindparam("now")

_DEMAND = (
    sa.select(renders.c.recipe, *map(sa.func.min, renders.c["urgency", "deadline", "asked_at"]))
    .where(in_keys(renders.c.recipe), UNFINISHED)
    .group_by(renders.c.recipe)
)
_EXISTING = sa.select(runs.c.recipe, runs.c.id, runs.c.urgency, runs.c.due).where(
    in_keys(runs.c.recipe)
)
UPDATE = runs.update().where(runs.c.id == sa.bindparam("run_id"))
DELETE = runs.delete().where(in_keys(runs.c.id))


def _queued_lanes() -> sa.Select[Any]:
    """Steps from lane to lane in the index, so the cost does not grow with the queue."""
    first = sa.select(sa.func.min(runs.c.lane).label("lane")).where(_UNCLAIMED)
    lanes = first.cte("lanes", recursive=True)
    following = first.where(runs.c.lane > lanes.c.lane).scalar_subquery()
    lanes = lanes.union_all(sa.select(following).where(lanes.c.lane.is_not(None)))
    return sa.select(lanes.c.lane).where(lanes.c.lane.is_not(None))


_LANES = _queued_lanes()
_RUNNABLE = (
    sa.select(*runs.c["id", "urgency", "due", "queued_at", "losses", "spec", "recipe"])
    .where(runs.c.lane == sa.bindparam("key"), _UNCLAIMED)
    .where(sa.or_(runs.c.not_before.is_(None), runs.c.not_before <= _NOW))
    .limit(sa.bindparam("most"))
    .with_for_update(skip_locked=True)
)
_NEXT = _RUNNABLE.order_by(runs.c.urgency, runs.c.due, runs.c.queued_at, runs.c.id)
_OLDEST = _RUNNABLE.order_by(runs.c.queued_at, runs.c.id)
_CLAIM = runs.update().where(in_keys(runs.c.id))
_WANTED_BY = sa.select(renders.c.recipe, renders.c.document, renders.c.item, renders.c.slot).where(
    in_keys(renders.c.recipe), UNFINISHED
)
_OF_WORKER = runs.c.worker == sa.bindparam("holder")
_HELD = sa.select(runs.c.id, runs.c.token, runs.c.urgency).where(_OF_WORKER)
_RENEW = runs.update().where(_OF_WORKER)


def align_runs(transaction: Transaction, recipes: Mapping[str, Recipe | None]) -> bool:
    """Give each wanted recipe one run, as urgent as its most urgent render, and drop the rest.

    Returns whether anything changed.
    """
    demand = {
        recipe: {"urgency": urgency, "due": deadline or NO_DEADLINE, "queued_at": asked_at}
        for recipe, urgency, deadline, asked_at in transaction.among(_DEMAND, recipes)
    }
    unwanted, changed = [], []
    for recipe_hash, run_id, urgency, due in transaction.among(_EXISTING, recipes):
        wanted = demand.pop(recipe_hash, None)
        if wanted is None:
            unwanted.append(run_id)
        elif (wanted["urgency"], wanted["due"]) != (urgency, due):
            changed.append({"run_id": run_id, "urgency": wanted["urgency"], "due": wanted["due"]})
    fresh = {"losses": 0, "counted_losses": 0}
    added = [
        {"recipe": key, "spec": recipe.to_json(), "lane": recipe.lane.key, **demand[key], **fresh}
        for key, recipe in recipes.items()
        if recipe and key in demand
    ]
    transaction.among(DELETE, unwanted)
    transaction.each(UPDATE, changed)
    transaction.insert(runs, added)
    return bool(unwanted or changed or added)


def queued_lanes(transaction: Transaction) -> list[Lane]:
    return [Lane.from_key(key) for key in transaction.execute(_LANES).scalars()]


def runnable(transaction: Transaction, lane: Lane, most: int, *, by_age: bool = False) -> list[Run]:
    statement = _OLDEST if by_age else _NEXT
    rows = transaction.execute(statement, key=lane.key, now=transaction.now, most=most)
    return [Run(run_id, lane, Urgency(urgency), *rest) for run_id, urgency, *rest in rows]


def claim(transaction: Transaction, worker: str, chosen: Sequence[Run]) -> str:
    """Lease runs to a worker, and return the token of each one's claim."""
    token = secrets.token_hex(16)
    lease = {"token": token, "worker": worker, "lease_until": transaction.now + LEASE_SECONDS}
    transaction.among(_CLAIM, [run.id for run in chosen], **lease, not_before=None)
    return token


def may_preempt(transaction: Transaction, worker: str, urgent: Run) -> bool:
    """One worker at a time pre-empts for a run. If that is slow to stop, another may."""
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
    rows = transaction.execute(_HELD, holder=worker)
    return {Claim(run_id, token): Urgency(urgency) for run_id, token, urgency in rows}


def renew_leases(transaction: Transaction, worker: str) -> None:
    transaction.execute(_RENEW, holder=worker, lease_until=transaction.now + LEASE_SECONDS)
