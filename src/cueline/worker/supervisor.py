"""One engine's lifecycle inside a worker. Every method runs on the worker's own thread."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from cueline.core.policy import FAILURES_TO_QUARANTINE, LOSSES_TO_RUN_ALONE
from cueline.core.queue.demand import Demand
from cueline.core.queue.fleet import EngineState, EngineStatus
from cueline.core.queue.results import Result
from cueline.core.queue.runs import NO_DEADLINE, Claim, Run
from cueline.core.queue.scheduler import Assignment
from cueline.core.renders.recipes import Lane, Offer
from cueline.core.renders.records import Address, Urgency
from cueline.core.store import Store
from cueline.engines.faults import (
    EngineFault,
    Failed,
    Lost,
    NeedsOperator,
    Stopped,
    Unavailable,
)
from cueline.engines.job import Job
from cueline.engines.roster import Member
from cueline.store.database import Clock
from cueline.store.files import Media
from cueline.worker.health import PROBE_PATIENCE_SECONDS, Health, engine_status, overdue
from cueline.worker.runner import Runner
from cueline.worker.tasks import Execution, Purpose, Task, empty_job
from cueline.worker.threads import Call, Spawn

# How long an engine has to heed a stop, before its process is killed or its thread abandoned.
STOP_SECONDS = 3.0


@dataclass(frozen=True, slots=True)
class Context:
    """What a worker gives its supervisors. `post` has a call made on the worker's thread."""

    store: Store
    clock: Clock
    post: Callable[[Call], None]
    spawn: Spawn
    spawn_render: Spawn
    settle: Callable[[Task, Result], None]
    refund: Callable[[Sequence[Task]], None]


class EngineSupervisor:
    def __init__(self, name: str, member: Member, context: Context) -> None:
        self.name = name
        self.member = member
        self.engine = member.engine
        self.runner = Runner(self.engine)
        self.health = Health.of(self.engine)
        # The other engines on its device.
        self.device_peers: Sequence[EngineSupervisor] = ()
        self.running: list[Task] = []
        self.storing: list[Task] = []
        self.retired = False
        self._context = context
        self._probe_serial = 0
        self._probing = False
        self._failures: list[Task] = []
        self._active_at = context.clock()
        self._demand: Demand | None = None
        self._warmed = False

    @property
    def tasks(self) -> list[Task]:
        return self.running + self.storing

    @property
    def capacity(self) -> int:
        """How many renders it may run now."""
        if self.retired or len(self.storing) > 2 * self.engine.concurrency:
            return 0
        if self.health.ready:
            return self.engine.concurrency
        return int(self.health.trial and not self.tasks)

    @property
    def sample_is_due(self) -> bool:
        """A paid engine's sample is started by the claimer, which knows whether a render waits."""
        quarantined = self.health.state is EngineState.QUARANTINED and not self.retired
        idle = self._is_free and not self.storing
        return quarantined and idle and self._context.clock() >= self.health.due

    @property
    def _is_free(self) -> bool:
        return not any(supervisor.running for supervisor in (self, *self.device_peers))

    def is_backing_off(self, lane: Lane) -> bool:
        return self.health.is_backing_off(lane, self._context.clock())

    def status(self, worker: str | None, *, default: bool) -> EngineStatus:
        status = engine_status(self.name, self.member, self.health, default=default)
        loading = [task.job.recipe.model for task in self.running if task.loading_since is not None]
        if loading and self.health.ready:
            status = replace(status, state=EngineState.LOADING, reason=f"loading {loading[0]}")
        return replace(status, loaded=self.runner.loaded, worker=worker)

    def tick(self, now: float) -> float:
        """Do what is due, and return when to be called next."""
        for task in list(self.running):
            self._watch(task, now)
        if self.retired or not self.engine.enabled:
            return float("inf")
        if self.health.state is EngineState.QUARANTINED:
            if self.sample_is_due and not self.engine.paid:
                self.start_sample()
        elif now >= self.health.due and not (self.running and self.health.ready):
            self._probe(now)
        if not self.running:
            self._load_or_unload(now, may_load=self._is_free)
        return self.health.due if self.health.due > now else float("inf")

    def start(
        self,
        assignment: Assignment,
        claim: Claim,
        job: Job,
        slots: Sequence[Address],
        rendered: Media | None = None,
    ) -> None:
        """With `rendered`, the engine is not asked again."""
        task = Task(assignment, Purpose.RENDER, job, self._context.clock(), claim, slots)
        if rendered:
            self._context.post(partial(self._context.settle, task, task.result(rendered)))
        else:
            self._launch(task)

    def start_sample(self) -> None:
        self._start_alone(Purpose.SAMPLE, self._context.clock())

    def stop(self, task: Task, stop_reason: EngineFault, *, hurry: bool = False) -> None:
        """A thread cannot be killed, so it counts as running until it ends, unless in a hurry."""
        now = self._context.clock()
        if task.stop_reason is None:
            task.stop_reason, task.job.stopped = stop_reason, True
            self._context.spawn(task.job.stop)
        patience = STOP_SECONDS if hurry or self.engine.isolated else self.engine.silence_seconds
        task.abandon_at = min(task.abandon_at or float("inf"), now + patience)

    def retire(self, stop_reason: EngineFault) -> None:
        self.retired = True
        for task in self.running:
            self.stop(task, stop_reason, hurry=True)

    def set_demand(self, demands: Sequence[Demand]) -> None:
        ours = [
            demand
            for demand in demands
            if demand.lane.capability == self.engine.capability
            and demand.lane.model in ("", *self.health.offer.models)
        ]
        demand = max(ours, key=lambda each: each.wanted, default=None)
        if demand != self._demand and self.engine.enabled:
            was_wanted = self._demand and self._demand.wanted
            self._demand, self._warmed = demand, False
            self._active_at = self._context.clock()
            if demand and demand.wanted != was_wanted:
                hook = partial(self.engine.on_demand, demand.wanted)
                self._context.spawn(partial(self.runner.quietly, hook))

    def _probe(self, now: float) -> None:
        if self._probing:
            self.health.probed(None, now)
            return
        self._probing, self.health.due = True, now + PROBE_PATIENCE_SECONDS
        serial = self._probe_serial

        def ask() -> None:
            answer = self.runner.probe()
            self._context.post(partial(self._on_probe, serial, answer))

        self._context.spawn(ask)

    def _on_probe(self, serial: int, answer: Offer | EngineFault | None) -> None:
        self._probing = False
        # A run that ended meanwhile says more than this probe.
        if serial == self._probe_serial and not self.retired:
            self.health.probed(answer, self._context.clock())

    def _watch(self, task: Task, now: float) -> None:
        if task.abandon_at is not None and now >= task.abandon_at:
            self._context.spawn(self.runner.kill)
            self._end(task, None)
        elif stop_reason := overdue(self.engine, task.loading_since, task.heard_at, now):
            self.stop(task, stop_reason, hurry=True)

    def _load_or_unload(self, now: float, *, may_load: bool) -> None:
        demand = self._demand
        if demand and demand.wanted:
            if may_load and self.health.ready and not self._warmed and self.runner.has_to_load:
                self._warmed = True
                self._start_alone(Purpose.WARM, now)
            return
        # Demand that was withdrawn is acted on at once, unless other work has come since.
        withdrawn = demand is not None and not self._warmed
        self._warmed = True
        if self.runner.loaded and (withdrawn or now - self._active_at > self.engine.idle_seconds):
            self._active_at = now
            self._context.spawn(self._unload_if_idle)

    def _unload_if_idle(self) -> None:
        self.runner.unload(unless=lambda: self.running)
        self._context.post(bool)

    def _start_alone(self, purpose: Purpose, now: float) -> None:
        wanted = self._demand.lane if self._demand and purpose is Purpose.WARM else None
        model, voice = (wanted.model, wanted.voice) if wanted else (None, None)
        job = empty_job(self.health.offer, self.engine.capability, model, voice)
        # Nothing pre-empts it or shares the engine with it.
        run = Run(-1, job.recipe.lane, Urgency.NOW, NO_DEADLINE, now, LOSSES_TO_RUN_ALONE, {})
        self._launch(Task(Assignment(self.name, 1, run), purpose, job, now))

    def _launch(self, task: Task) -> None:
        context = self._context
        self.running.append(task)
        execution = Execution(
            task,
            self.runner,
            [peer.runner for peer in self.device_peers if peer.engine.enabled],
            self.health.offer,
            context.store,
            context.clock,
            changed=partial(context.post, bool),
            released=partial(context.post, partial(self._release, task)),
        )
        spawn = context.spawn_render if task.claim else context.spawn
        spawn(lambda: context.post(partial(self._end, task, execution.run())))

    def _release(self, task: Task) -> None:
        if task in self.running:
            self.running.remove(task)
            self.storing.append(task)
            self._active_at = self._context.clock()

    def _end(self, task: Task, end: Media | EngineFault | None) -> None:
        holder = self.running if task in self.running else self.storing
        if task not in holder:
            return
        holder.remove(task)
        self._active_at = now = self._context.clock()
        if task.stop_reason and not isinstance(end, Media):
            end = task.stop_reason
        if self.health.state is EngineState.QUARANTINED:
            self._end_in_quarantine(task, end, now)
        else:
            self._update_health(task, end, now)
        if task.claim and end:
            self._context.settle(task, task.result(end))

    def _update_health(self, task: Task, end: Media | EngineFault | None, now: float) -> None:
        if isinstance(end, Stopped) or self.retired:
            return
        if isinstance(end, Unavailable | NeedsOperator | Lost):
            self._probe_serial += 1
            self._warmed = self._warmed and not (self._demand and self._demand.wanted)
            if isinstance(end, Lost):
                self.health.run_wasted(end, now)
            elif not task.storage_fault:
                self.health.turned_away(task.assignment.run.lane, end, now)
            return
        self.health.answered(task.assignment.run.lane, now)
        if isinstance(end, Media):
            self._failures.clear()
        elif isinstance(end, Failed) and task.claim:
            self._failures.append(task)
            if len({each.assignment.run.id for each in self._failures}) >= FAILURES_TO_QUARANTINE:
                self._probe_serial += 1
                self.health.quarantine(
                    f"{FAILURES_TO_QUARANTINE} renders in a row failed: {end}", now
                )

    def _end_in_quarantine(self, task: Task, end: Media | EngineFault | None, now: float) -> None:
        if task.purpose is not Purpose.SAMPLE:
            self._failures += [task] if isinstance(end, Failed) and task.claim else []
            return
        if isinstance(end, EngineFault):
            self._context.refund(self._failures)
            self.health.quarantine(f"it failed a known-good sample: {end}", now)
        else:
            self.health.sample_passed(now)
        self._failures = []
