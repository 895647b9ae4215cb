"""What any process may ask of every worker's engines: to reload, or to load or unload a model."""

import secrets
from dataclasses import dataclass

from cueline.core.documents.editor import UnitOfWork
from cueline.core.renders.recipes import Lane
from cueline.store.database import Transaction
from cueline.store.facts import facts_under, set_fact

_RELOAD = "reload/"
_DEMAND = "demand/"


@dataclass(frozen=True, slots=True)
class Demand:
    """Whether a lane's model will be needed. A lane with no model means any of its capability."""

    lane: Lane
    wanted: bool


def ask_reload(write: UnitOfWork, engine: str) -> None:
    set_fact(write.transaction, _RELOAD + engine, secrets.token_hex(8))
    write.events.call_engines()


def reload_marks(transaction: Transaction) -> dict[str, str]:
    """For each engine, a mark that changes with every reload that is asked."""
    return facts_under(transaction, _RELOAD)


def declare_demand(write: UnitOfWork, source: str, demand: Demand, seconds: float) -> None:
    """It lapses unless it is declared again, so a source that dies holds no model for ever."""
    fact = {"lane": demand.lane.key, "wanted": demand.wanted, "until": write.now + seconds}
    set_fact(write.transaction, _DEMAND + source, fact)
    write.events.call_engines()


def demands(transaction: Transaction) -> list[Demand]:
    return [
        Demand(Lane.from_key(fact["lane"]), fact["wanted"])
        for fact in facts_under(transaction, _DEMAND).values()
        if fact["until"] > transaction.now
    ]
