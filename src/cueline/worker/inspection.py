"""Looks at engines without a worker: their state, or what a render would cost."""

import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass
from functools import partial

import sqlalchemy as sa

from cueline.core.queue import leases
from cueline.core.queue.fleet import EngineState, EngineStatus, route
from cueline.core.renders.recipes import Lane, Offer
from cueline.core.renders.records import UNFINISHED
from cueline.core.write import Write
from cueline.engines.faults import EngineFault
from cueline.engines.roster import Roster, default_names
from cueline.store.schema import renders, runs
from cueline.worker.health import PROBE_PATIENCE_SECONDS, Health, engine_status
from cueline.worker.runner import Runner
from cueline.worker.threads import Threads


@dataclass(frozen=True, slots=True)
class Cost:
    """`engine` is None if no engine can do these runs."""

    capability: str
    engine: str | None
    runs: int
    paid: bool = False


def probe_once(roster: Roster) -> list[EngineStatus]:
    threads, defaults = Threads(), default_names(roster).values()
    answers: dict[str, Future[Offer | EngineFault | None]] = {}

    def ask(name: str) -> None:
        answers[name].set_result(Runner(roster[name].engine).probe())

    for name, member in roster.items():
        if member.engine.enabled:
            answers[name] = Future()
            threads.spawn(partial(ask, name))
    wait(answers.values(), PROBE_PATIENCE_SECONDS)

    statuses = []
    for name, member in roster.items():
        health = Health.of(member.engine)
        if answer := answers.get(name):
            health.probed(answer.result() if answer.done() else None, time.monotonic())
        statuses.append(engine_status(name, member, health, default=name in defaults))
    return statuses


def costs(write: Write, document: str, engines: Sequence[EngineStatus]) -> list[Cost]:
    """The runs that a document's unfinished renders need. For a write that is rolled back.

    A render whose recipe is not fixed yet is counted as one run on the default engine.
    """
    defaults = {e.capability: e for e in engines if e.default and e.state != EngineState.DISABLED}
    write.flush()
    leases.fix_models(write, {c: e.offer for c, e in defaults.items() if e.offer.models})
    write.flush()
    unfinished = sa.select(renders.c.id, renders.c.awaits, runs.c.recipe, runs.c.lane)
    unfinished = unfinished.outerjoin(runs, runs.c.recipe == renders.c.recipe)
    names = [document, *(part.name for part in write.document(document).parts())]
    rows = write.transaction.execute(unfinished.where(renders.c.document.in_(names), UNFINISHED))
    counts = Counter[tuple[str, str | None, bool]]()
    for row in {row.recipe or row.id: row for row in rows}.values():
        if row.lane:
            lane = Lane.from_key(row.lane)
            capability, able = lane.capability, route(lane, engines)
        else:
            capability = row.awaits or "after their inputs"
            able = [defaults[capability]] if capability in defaults else []
        engine = max(able, key=lambda each: each.paid, default=None)
        counts[capability, engine.name if engine else None, bool(engine and engine.paid)] += 1
    return [Cost(capability, name, n, paid) for (capability, name, paid), n in counts.items()]
