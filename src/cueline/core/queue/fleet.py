"""What the workers say of themselves and their engines, for every process to read."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

import sqlalchemy as sa

from cueline.core.policy import LEASE_SECONDS
from cueline.core.renders.recipes import Lane, Offer
from cueline.store.database import Transaction
from cueline.store.schema import workers

_HEARD_SINCE = workers.select().where(workers.c.seen_at > sa.bindparam("since")).order_by("id")


class EngineState(StrEnum):
    DISABLED = "disabled"
    MISCONFIGURED = "misconfigured"
    STARTING = "starting"
    READY = "ready"
    LOADING = "loading"
    RELOADING = "reloading"
    UNREACHABLE = "unreachable"
    QUARANTINED = "quarantined"

    @property
    def in_service(self) -> bool:
        return self in (EngineState.READY, EngineState.LOADING)


@dataclass(frozen=True, slots=True)
class EngineStatus:
    """`default` marks the engine that gives new documents their model; `paid`, one with a key."""

    name: str
    type: str
    capability: str
    state: EngineState
    offer: Offer
    reason: str | None = None
    default: bool = False
    paid: bool = False
    concurrency: int = 1
    device: str | None = None
    loaded: str | None = None
    worker: str | None = None
    url: str | None = None

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "EngineStatus":
        return cls(**{**data, "state": EngineState(data["state"]), "offer": Offer(**data["offer"])})


@dataclass(frozen=True, slots=True)
class WorkerStatus:
    """`trouble` is a problem that the worker carries on with, such as a broken config."""

    id: str
    host: str
    pid: int
    seen_at: float
    engines: Sequence[EngineStatus]
    trouble: str | None = None


def live_workers(transaction: Transaction) -> list[WorkerStatus]:
    return [
        WorkerStatus(
            row.id,
            row.host,
            row.pid,
            row.seen_at,
            [EngineStatus.from_json(engine) for engine in row.report["engines"]],
            row.report["trouble"],
        )
        for row in transaction.execute(_HEARD_SINCE, since=transaction.now - LEASE_SECONDS)
    ]


def route(lane: Lane, engines: Sequence[EngineStatus]) -> list[EngineStatus]:
    """The engines that a lane's runs may go to, ready or not.

    A voice that no engine lists goes to any of them, to be rejected there with its cause.
    """
    able = [
        engine
        for engine in engines
        if engine.capability == lane.capability
        and engine.state is not EngineState.DISABLED
        and lane.model in engine.offer.models
        and all(feature in engine.offer.features for feature in lane.features)
    ]
    voiced = [each for each in able if each.offer.voices is None or lane.voice in each.offer.voices]
    return voiced or able
