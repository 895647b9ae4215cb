"""Claims runs for a worker's free engines, inside the worker's one transaction."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from cueline.core.queue import runs as queue
from cueline.core.queue.fleet import EngineStatus, route
from cueline.core.queue.runs import Claim, Run
from cueline.core.queue.scheduler import OLDEST_EVERY, Assignment, choose
from cueline.core.renders.recipes import Lane
from cueline.core.renders.records import Address
from cueline.core.renders.takes import already_rendered
from cueline.core.write import Write
from cueline.engines.faults import Stopped
from cueline.engines.job import Job
from cueline.store.files import Media
from cueline.worker.supervisor import EngineSupervisor


@dataclass(slots=True)
class Claims:
    """What to do once the transaction has committed."""

    start: list[tuple[EngineSupervisor, Assignment, Claim, Job]] = field(default_factory=list)
    preempt: list[Assignment] = field(default_factory=list)
    sample: list[EngineSupervisor] = field(default_factory=list)
    slots: Mapping[str, Sequence[Address]] = field(default_factory=dict)
    # By recipe, the results that landed while these runs were being asked for.
    rendered: Mapping[str, Media] = field(default_factory=dict)
    # Whether there was room for a run that another write held.
    missed: bool = False

    def apply(self, supervisors: Iterable[EngineSupervisor]) -> None:
        for supervisor in supervisors if self.preempt else ():
            for task in supervisor.running:
                if task.assignment in self.preempt:
                    supervisor.stop(task, Stopped("made way for a more urgent render"))
        for supervisor, assignment, claim, job in self.start:
            recipe = assignment.run.recipe_hash
            slots, media = self.slots.get(recipe, ()), self.rendered.get(recipe)
            supervisor.start(assignment, claim, job, slots, media)
        for supervisor in self.sample:
            if supervisor.sample_is_due:
                supervisor.start_sample()


class Claimer:
    def __init__(self, worker: str) -> None:
        self._worker = worker
        self._since_oldest = Counter[str]()
        self._lanes: list[Lane] | None = None

    def claim(
        self,
        write: Write,
        supervisors: Sequence[EngineSupervisor],
        fleet: Sequence[EngineStatus],
        *,
        stale: bool,
    ) -> Claims:
        """`fleet` is every engine of every worker, since another may be the one with a voice.

        `stale` says that a lane may have been added since the last call.
        """
        claims = Claims()
        if stale:
            self._lanes = None
        if not any(supervisor.capacity or supervisor.sample_is_due for supervisor in supervisors):
            return claims
        lanes: dict[str, list[Lane]] = {}
        # One that has emptied must not start a paid sample.
        if self._lanes is None or any(each.sample_is_due for each in supervisors):
            self._lanes = queue.queued_lanes(write.transaction)
        for lane in self._lanes:
            for engine in route(lane, fleet):
                if engine.worker == self._worker:
                    lanes.setdefault(engine.name, []).append(lane)
        claims.sample = [
            supervisor
            for supervisor in supervisors
            if supervisor.sample_is_due and supervisor.name in lanes
        ]

        groups: dict[str, list[EngineSupervisor]] = {}
        for supervisor in supervisors:
            device = supervisor.engine.device
            groups.setdefault(f"device {device}" if device else supervisor.name, []).append(
                supervisor
            )
        # The idlest first, so that nothing is pre-empted for a run that another engine can take.
        preempting: set[int] = set()
        for key in sorted(
            groups, key=lambda key: sum(len(supervisor.running) for supervisor in groups[key])
        ):
            self._fill(write, key, groups[key], lanes, claims, preempting)

        if claims.start:
            runs = [assignment.run for _, assignment, *_ in claims.start]
            with_take = [run.recipe_hash for run in runs if run.has_take]
            claims.rendered = already_rendered(write.transaction, write.files, with_take)
            recipes = [run.recipe_hash for run in runs]
            claims.slots = queue.wanted_by(write.transaction, recipes)
            write.events.record_each(
                "started", [a for slots in claims.slots.values() for a in slots]
            )
        return claims

    def _fill(
        self,
        write: Write,
        key: str,
        group: Sequence[EngineSupervisor],
        lanes: Mapping[str, Sequence[Lane]],
        claims: Claims,
        preempting: set[int],
    ) -> None:
        overdue = self._since_oldest[key] >= OLDEST_EVERY
        with_capacity = {supervisor.name: supervisor for supervisor in group if supervisor.capacity}
        candidates: list[Assignment] = []
        backing_off: list[Assignment] = []
        for name, supervisor in with_capacity.items():
            # One more than fits, since that one may be urgent enough to pre-empt.
            most = max(supervisor.capacity - len(supervisor.running), 0) + 1
            for lane in lanes.get(name, ()):
                found: list[Run] = queue.runnable(write.transaction, lane, most)
                if len(found) < most - 1 and write.transaction.locks.concurrent:
                    claims.missed |= queue.count_runnable(write.transaction, lane, most) > len(
                        found
                    )
                if overdue and found:
                    found += queue.runnable(write.transaction, lane, 1, by_age=True)
                assignments = [
                    Assignment(name, supervisor.capacity, r)
                    for r in found
                    if r.id not in preempting
                ]
                (backing_off if supervisor.is_backing_off(lane) else candidates).extend(assignments)
        running = [task.assignment for supervisor in group for task in supervisor.running]
        if not (candidates or running):
            candidates = backing_off
        if not candidates:
            return

        oldest = min(
            (assignment.run for assignment in candidates), key=lambda run: (run.queued_at, run.id)
        )
        choice = choose(
            candidates,
            running,
            {
                (supervisor.name, supervisor.runner.loaded)
                for supervisor in group
                if supervisor.runner.loaded
            },
            oldest if overdue else None,
        )
        urgent = choice.blocked if choice.preempt else None
        if urgent and queue.may_preempt(write.transaction, self._worker, urgent):
            claims.preempt += choice.preempt
            preempting.add(urgent.id)
        if chosen := [assignment.run for assignment in choice.start]:
            token = queue.claim(write.transaction, self._worker, chosen)
            claims.start += [
                (
                    with_capacity[assignment.engine],
                    assignment,
                    Claim(assignment.run.id, token),
                    Job(assignment.run.recipe),
                )
                for assignment in choice.start
            ]
            self._since_oldest[key] += len(chosen)
            if overdue and any(run.id == oldest.id for run in chosen):
                self._since_oldest[key] = 0
