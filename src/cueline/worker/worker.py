"""The worker's loop. One transaction settles all that has ended and claims all that fits."""

import logging
import os
import secrets
import socket
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from queue import Empty, SimpleQueue
from typing import Self

from cueline.config import Followed
from cueline.core.events import prune_events
from cueline.core.policy import LEASE_SECONDS, Outcome
from cueline.core.queue import leases
from cueline.core.queue.demand import demands, reload_marks
from cueline.core.queue.fleet import EngineStatus, WorkerStatus
from cueline.core.queue.results import Result, refund, settle
from cueline.core.queue.runs import held_by
from cueline.core.store import Store
from cueline.core.write import Write
from cueline.engines.faults import Stopped
from cueline.engines.roster import Roster
from cueline.errors import StoreUnavailable
from cueline.store.facts import get_fact
from cueline.store.media_mark import MARK, require_unmoved
from cueline.store.presence import Presence
from cueline.store.signals import Signal
from cueline.worker.claims import Claimer
from cueline.worker.pace import PaceLog
from cueline.worker.settler import Settler
from cueline.worker.supervisor import STOP_SECONDS, Context
from cueline.worker.supervisors import Supervisors
from cueline.worker.tasks import Task
from cueline.worker.threads import Call, Spawn, Threads

HEARTBEAT_SECONDS = 2.0
# How often the config file and the watchdogs are looked at, with no transaction.
_POLL_SECONDS = 0.5
# Renders that end within this of each other are settled in one transaction.
_BATCH_SECONDS = 0.0003
# How soon it looks again at a document or a run that another write held.
_RETRY_SECONDS = 0.05
_A_DAY = 86400.0
# Its engines, and any trouble that it has.
Report = tuple[Sequence[EngineStatus], str | None]

log = logging.getLogger(__name__)


class Worker:
    """Use it in a `with` block to work in the background, or call `run`.

    `spawn` and `spawn_render` start engines' calls, and are for `cueline.testing` to replace.
    """

    def __init__(
        self,
        store: Store,
        roster: Followed[Roster],
        presence: Presence,
        spawn: Spawn | None = None,
        spawn_render: Spawn | None = None,
    ) -> None:
        self.id = secrets.token_hex(6)
        self._store = store
        self._presence = presence
        self._clock = store.database.clock or time.monotonic
        self._inbox = SimpleQueue[Call]()
        self._refunds: list[Task] = []
        spawn = spawn or Threads().spawn
        self._settler = Settler(store, spawn, self._inbox.put)
        self._paces = PaceLog(store, spawn)
        context = Context(
            store,
            self._clock,
            self._inbox.put,
            spawn,
            spawn_render or spawn,
            settle=self._settle,
            refund=self._refunds.extend,
        )
        self.supervisors = Supervisors(roster, context)
        self._claimer = Claimer(self.id)
        self._thread: threading.Thread | None = None
        self._loop_ident: int | None = None
        self._crash: BaseException | None = None
        self._store_fault: StoreUnavailable | None = None
        self._reported: Report | None = None
        self._others: Sequence[EngineStatus] = ()
        self._served: set[str] | None = None
        self._woken = True
        # Whether another write may have changed the queue since the timers and lanes were read.
        self._queue_changed = True
        self._timers = leases.Timers(None, None, None, None)
        # The documents that other writes held at the last pass. The next does not wait for them.
        self._busy: set[str] = set()
        self._unstarted = False
        self._heartbeat_at = self._next_pass_at = float("-inf")
        self._trying_since: float | None = None
        self._lenient_until = float("-inf")
        self._stop_at: float | None = None

    @property
    def fault(self) -> BaseException | None:
        """Why it cannot work just now: the store is out, or the worker itself has failed."""
        storing = (
            task.storage_fault for supervisor in self.supervisors for task in supervisor.tasks
        )
        return self._crash or self._store_fault or next(filter(None, storing), None)

    def __enter__(self) -> Self:
        self._thread = threading.Thread(
            target=self._run_in_thread, name="cueline-worker", daemon=True
        )
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        if self._thread:
            self._thread.join()
        if self._crash:
            raise self._crash

    def run(self) -> None:
        """Work until `stop` is called, from a signal handler or another thread."""
        self._loop_ident = threading.get_ident()
        with self._presence.held(self.id), self._store.signals.listening(self._on_signal):
            try:
                while not self._has_stopped():
                    pause = self.tick() - self._clock()
                    self._await_calls(min(max(pause, 0), _POLL_SECONDS))
            finally:
                self.leave()

    def stop(self, drain_seconds: float = 0) -> None:
        """Claim no more. What is still running after `drain_seconds` goes back for free."""
        self._inbox.put(lambda: self._stop_by(self._clock() + drain_seconds))

    def wake(self, *, engines: bool = False) -> None:
        self._woken = self._queue_changed = True
        if engines:
            self._heartbeat_at = float("-inf")

    def tick(self) -> float:
        """Do all that is due without waiting, and return when more will be."""
        while not self._inbox.empty():
            self._inbox.get()()
            self._woken = True
        now = self._clock()
        if self._stop_at is not None and now >= self._stop_at:
            for supervisor in self.supervisors:
                for task in supervisor.tasks:
                    supervisor.stop(task, Stopped("its worker stopped"), hurry=True)
        due = self.supervisors.tick(now)
        report = (self.supervisors.statuses(self.id), self._trouble())
        if (
            self._woken
            or self._settler.ready
            or report != self._reported
            or now >= self._next_pass_at
        ):
            self._transact(report)
        self._paces.tick(now)
        return min(due, self._next_pass_at)

    @property
    def has_calls(self) -> bool:
        return not self._inbox.empty()

    def leave(self) -> None:
        """Dispose of the engines, and tell the others that this worker has gone."""
        for supervisor in self.supervisors:
            supervisor.runner.close(unload=False)
        if self._store_fault is None:
            self._paces.close()
            with suppress(StoreUnavailable), self._store.write(by_worker=True) as write:
                leases.reclaim(write, [self.id], leeway=LEASE_SECONDS)
                self._presence.forget(self.id)

    def _settle(self, task: Task, result: Result) -> None:
        if result.media:
            self._paces.note(task.assignment.engine, task.seconds)
        self._settler.add(task, result)

    def _await_calls(self, seconds: float) -> None:
        with suppress(Empty):
            self._inbox.get(timeout=seconds)()
            self._woken = True
            while self._settler.ready and any(supervisor.tasks for supervisor in self.supervisors):
                self._inbox.get(timeout=_BATCH_SECONDS)()

    def _run_in_thread(self) -> None:
        try:
            self.run()
        except BaseException as error:
            log.exception("The worker has failed")
            self._crash = error

    def _on_signal(self, signal: Signal) -> None:
        if signal.get("work") and threading.get_ident() != self._loop_ident:
            self._inbox.put(lambda: self.wake(engines=signal.get("engines", False)))

    def _stop_by(self, moment: float) -> None:
        self._stop_at = moment if self._stop_at is None else min(self._stop_at, moment)

    def _has_stopped(self) -> bool:
        if self._stop_at is None:
            return False
        busy = self._settler.claims or any(supervisor.tasks for supervisor in self.supervisors)
        return not busy or self._clock() > self._stop_at + 2 * STOP_SECONDS

    def _trouble(self) -> str | None:
        storing = (
            task.storage_fault for supervisor in self.supervisors for task in supervisor.storing
        )
        return self.supervisors.trouble or next(map(str, filter(None, storing)), None)

    def _transact(self, report: Report) -> None:
        if self._trying_since is None:
            self._trying_since = self._clock()
        try:
            try:
                self._settle_and_claim(report)
            except Exception as error:
                if isinstance(error, StoreUnavailable) or not self._settler.ready:
                    raise
                self._settler.settle_one_by_one()
                self._settle_and_claim(report)
        except StoreUnavailable as error:
            if str(error) != str(self._store_fault):
                log.warning("%s The worker keeps trying.", error)
            self._queue_changed = True
            self._store_fault, self._next_pass_at = error, self._clock() + _POLL_SECONDS
        else:
            self._store_fault = self._trying_since = None

    def _settle_and_claim(self, report: Report) -> None:
        supervisors, settler, departed = list(self.supervisors), self._settler, []
        busy = self._busy | settler.awaited
        with self._store.write(lock=settler.documents - busy, by_worker=True) as write:
            now, locks = self._clock(), write.transaction.locks
            locks.busy = busy
            # What kept this worker from the store kept the others from renewing their leases.
            if now - (self._trying_since or now) > HEARTBEAT_SECONDS:
                self._lenient_until = now + LEASE_SECONDS / 2
            settled = settler.settle(write)
            charged = [render for task in self._refunds for render in task.charged]
            refunded = not charged or refund(write, charged)

            heartbeat_due = now >= self._heartbeat_at or report != self._reported
            if self._store_fault or self._unstarted:
                self._hand_back_unstarted(write)
            if heartbeat_due:
                departed = self._heartbeat(write, report, now)
            write.flush()
            # Between two renders that follow each other, there is seldom anything new to read.
            stale = self._queue_changed or write.events.queue_changed or heartbeat_due
            if stale := stale or now >= self._next_pass_at:
                self._timers = self._handle_timers(write, now)
                self._stop_unwanted(write)
            working = supervisors if self._stop_at is None else []
            claims = self._claimer.claim(write, working, [*report[0], *self._others], stale=stale)
            pause = self._pause(write, blocked=claims.missed or not refunded)

        settler.committed(settled)
        if refunded:
            self._refunds.clear()
        self._woken = self._queue_changed = False
        self._reported, self._busy = report, set() if heartbeat_due else locks.refused
        if heartbeat_due:
            self._heartbeat_at = now + HEARTBEAT_SECONDS
        self._next_pass_at = min(self._heartbeat_at, now + pause)
        for worker in departed:
            self._presence.forget(worker)
        claims.apply(supervisors)

    def _pause(self, write: Write, *, blocked: bool) -> float:
        soonest = self._timers.next_moment
        pause = HEARTBEAT_SECONDS if soonest is None else soonest - write.now
        locks = write.transaction.locks
        # What is due and still undone is in a document that another write holds.
        if blocked or (locks.refused and (pause <= 0 or self._timers.awaited)):
            return _RETRY_SECONDS
        return max(pause, 0.01)

    def _hand_back_unstarted(self, write: Write) -> None:
        """A commit that was never answered may have gone through, with its claims."""
        started = {task.claim for supervisor in self.supervisors for task in supervisor.tasks}
        unstarted = held_by(write.transaction, self.id).keys() - started - self._settler.claims
        cause = "its worker lost the database"
        results = [Result(claim, Outcome.STOPPED, cause) for claim in unstarted]
        self._unstarted = bool(settle(write, results).blocked)

    def _heartbeat(self, write: Write, report: Report, now: float) -> list[str]:
        """Renew the leases, and catch up with the other workers. Returns those that have died."""
        require_unmoved(get_fact(write.transaction, MARK), self._store.mark)
        status = WorkerStatus(self.id, socket.gethostname(), os.getpid(), write.now, *report)
        leases.heartbeat(write, status)
        if report != self._reported:
            write.events.record("engines")
        if departed := self._presence.departed():
            leases.reclaim(write, departed, leeway=self._leeway(now))
        self._others = [engine for engine in write.engines if engine.worker != self.id]
        served = {engine.capability for engine in write.engines if engine.default}
        if served != self._served:
            self._served = served if leases.reconsider(write) else None
        leases.plan_deferred(write)
        prune_events(write.transaction)
        self.supervisors.apply_reloads(reload_marks(write.transaction))
        declared = demands(write.transaction)
        for supervisor in self.supervisors:
            supervisor.set_demand(declared)
        return departed

    def _handle_timers(self, write: Write, now: float) -> leases.Timers:
        timers = leases.Timers.of(write.transaction)
        overdue = timers.deadline is not None and timers.deadline <= write.now
        lapsed = timers.lease is not None and timers.lease <= write.now
        if overdue:
            leases.expire(write)
        if lapsed:
            leases.reclaim(write, leeway=self._leeway(now))
        write.flush()
        fixed = timers.awaited and leases.fix_models(write, self.supervisors.default_offers())
        if not (overdue or lapsed or fixed):
            return timers
        write.flush()
        return leases.Timers.of(write.transaction)

    def _leeway(self, now: float) -> float:
        return _A_DAY if now < self._lenient_until else 0

    def _stop_unwanted(self, write: Write) -> None:
        """Stop the runs that nobody wants from this worker any more."""
        claimed = [
            (supervisor, task)
            for supervisor in self.supervisors
            for task in supervisor.running
            if task.claim
        ]
        held = held_by(write.transaction, self.id) if claimed else {}
        for supervisor, task in claimed:
            urgency = held.get(task.claim) if task.claim else None
            if urgency is None:
                supervisor.stop(task, Stopped())
            elif urgency != task.assignment.run.urgency:
                task.assignment = replace(
                    task.assignment, run=replace(task.assignment.run, urgency=urgency)
                )
