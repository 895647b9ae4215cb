"""A worker's results, from the end of each run until the store has accepted them."""

import logging
from collections.abc import Sequence
from functools import partial

from cueline.core.policy import Outcome
from cueline.core.queue.results import Result, Settled, await_runs, settle
from cueline.core.queue.runs import Claim
from cueline.core.store import Store
from cueline.core.write import Write
from cueline.errors import StoreUnavailable
from cueline.worker.tasks import Task
from cueline.worker.threads import Spawn

Ended = tuple[Task, Result]

log = logging.getLogger(__name__)


class Settler:
    """A result whose document another write holds waits on a thread, so the worker goes on."""

    def __init__(self, store: Store, spawn: Spawn, post: Spawn) -> None:
        self._store = store
        self._spawn = spawn
        self._post = post
        # For the worker's next transaction.
        self.ready: list[Ended] = []
        # By the document that they wait for. Each key has one thread.
        self._blocked: dict[str | None, list[Ended]] = {}

    def add(self, task: Task, result: Result) -> None:
        self.ready.append((task, result))

    @property
    def claims(self) -> set[Claim]:
        held = (self.ready, *self._blocked.values())
        return {result.claim for ended in held for _, result in ended}

    @property
    def documents(self) -> set[str]:
        """Those that the ready results are likely to need."""
        return {slot.document for task, _ in self.ready for slot in task.slots}

    @property
    def awaited(self) -> set[str]:
        return {name for name in self._blocked if name is not None}

    def settle(self, write: Write) -> Settled:
        """Pass what this returns to `committed`, once the write has."""
        return _settle(write, self.ready)

    def committed(self, settled: Settled) -> None:
        ended, self.ready = self.ready, []
        self._wait_for_blocked(ended, settled)

    def settle_one_by_one(self) -> None:
        """A result that cannot be stored fails its own renders, and holds up no other."""
        while self.ready:
            task, result = self.ready[0]
            try:
                self._settle_alone(task, result)
            except StoreUnavailable:
                raise
            except Exception as error:
                log.exception("A result could not be stored")
                cause = f"its result could not be stored: {ascii(error)[:300]}"
                self._settle_alone(task, Result(result.claim, Outcome.REJECTED, cause))
            del self.ready[0]

    def _settle_alone(self, task: Task, result: Result) -> None:
        with self._store.write(by_worker=True) as write:
            settled = _settle(write, [(task, result)])
        self._wait_for_blocked([(task, result)], settled)

    def _wait_for_blocked(self, ended: Sequence[Ended], settled: Settled) -> None:
        awaited = set(self._blocked)
        for task, result in ended:
            if result.claim in settled.blocked:
                self._blocked.setdefault(settled.blocked[result.claim], []).append((task, result))
        for name in self._blocked.keys() - awaited:
            self._spawn(partial(self._settle_in_turn, name, list(self._blocked[name])))

    def _settle_in_turn(self, name: str | None, ended: Sequence[Ended]) -> None:
        """On its own thread. It joins the lock's queue, which trying again and again would not."""
        done: set[Claim] = set()
        claims = {result.claim for _, result in ended}
        try:
            with self._store.write(by_worker=True) as write:
                if name is None:
                    await_runs(write, claims)
                else:
                    write.lock(name)
                settled = _settle(write, ended)
            done = claims - settled.blocked.keys()
        except Exception as error:
            log.debug("A result goes back to its worker: %s", error)
        self._post(partial(self._resume, name, done))

    def _resume(self, name: str | None, done: set[Claim]) -> None:
        self.ready += [each for each in self._blocked.pop(name) if each[1].claim not in done]


def _settle(write: Write, ended: Sequence[Ended]) -> Settled:
    settled = settle(write, [result for _, result in ended])
    for task, result in ended:
        task.charged = settled.returned.get(result.claim, task.charged)
    return settled
