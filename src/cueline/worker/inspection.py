"""Probes engines without a worker."""

import time
from concurrent.futures import Future, wait
from functools import partial

from cueline.core.queue.fleet import EngineStatus
from cueline.core.renders.recipes import Offer
from cueline.engines.faults import EngineFault
from cueline.engines.roster import Roster, default_names
from cueline.worker.health import PROBE_PATIENCE_SECONDS, Health, engine_status
from cueline.worker.runner import Runner
from cueline.worker.threads import Threads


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
