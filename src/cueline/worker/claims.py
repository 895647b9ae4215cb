"""Fills the room on a worker's engines from the queue, inside the worker's one transaction."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from cueline.core.queue import runs as queue
from cueline.core.queue.fleet import EngineStatus, route
from cueline.core.queue.runs import Claim, Run
from cueline.core.queue.scheduler import OLDEST_EVERY, Assignment, choose
from cueline.core.renders.recipes import Lane
from cueline.core.renders.records import Address
from cueline.core.write import Write
from cueline.engines.faults import Stopped
from cueline.engines.job import Job
from cueline.worker.supervisor import EngineSupervisor


@dataclass(slots=True)
class Claims:
    """What to do once the transaction has committed."""

    start: list[tuple[EngineSupervisor, Assignment, Claim, Job]] = field(default_factory=list)
    preempt: list[Assignment] = field(default_factory=list)
    sample: list[EngineSupervisor] = field(default_factory=list)
    slots: Mapping[str, Sequence[Address]] = field(default_factory=dict)

    def carry_out(self, hosts: Iterable[EngineSupervisor]) -> None:
        for host in hosts if self.preempt else ():
            for task in host.seated:
                if task.seat in self.preempt:
                    host.stop(task, Stopped("made way for a more urgent render"))
        for host, seat, claim, job in self.start:
            host.start(seat, claim, job, self.slots.get(seat.run.recipe_hash, ()))
        for host in self.sample:
            if host.sample_is_due:
                host.start_sample()


class Claimer:
    def __init__(self, worker: str) -> None:
        self._worker = worker
        self._since_oldest = Counter[str]()

    def claim(
        self, write: Write, hosts: Sequence[EngineSupervisor], fleet: Sequence[EngineStatus]
    ) -> Claims:
        """`fleet` is every engine of every worker, since another may be the one with a voice."""
        claims = Claims()
        if not any(host.capacity or host.sample_is_due for host in hosts):
            return claims
        lanes: dict[str, list[Lane]] = {}
        for lane in queue.queued_lanes(write.transaction):
            for engine in route(lane, fleet):
                if engine.worker == self._worker:
                    lanes.setdefault(engine.name, []).append(lane)
        claims.sample = [host for host in hosts if host.sample_is_due and host.name in lanes]

        groups: dict[str, list[EngineSupervisor]] = {}
        for host in hosts:
            device = host.engine.device
            groups.setdefault(f"device {device}" if device else host.name, []).append(host)
        # The idlest first, so that nothing is pre-empted for a run that another engine can take.
        making_way: set[int] = set()
        for key in sorted(groups, key=lambda key: sum(len(host.seated) for host in groups[key])):
            self._fill(write, key, groups[key], lanes, claims, making_way)

        if claims.start:
            recipes = [seat.run.recipe_hash for _, seat, *_ in claims.start]
            claims.slots = queue.wanted_by(write.transaction, recipes)
            write.record_each("started", [a for slots in claims.slots.values() for a in slots])
        return claims

    def _fill(
        self,
        write: Write,
        key: str,
        group: Sequence[EngineSupervisor],
        lanes: Mapping[str, Sequence[Lane]],
        claims: Claims,
        making_way: set[int],
    ) -> None:
        overdue = self._since_oldest[key] >= OLDEST_EVERY
        open_hosts = {host.name: host for host in group if host.capacity}
        candidates: list[Assignment] = []
        doubted: list[Assignment] = []
        for name, host in open_hosts.items():
            # One more than fits, since that one may be urgent enough to pre-empt.
            most = max(host.capacity - len(host.seated), 0) + 1
            for lane in lanes.get(name, ()):
                found: list[Run] = queue.runnable(write.transaction, lane, most)
                if overdue and found:
                    found += queue.runnable(write.transaction, lane, 1, by_age=True)
                seats = [
                    Assignment(name, host.capacity, r) for r in found if r.id not in making_way
                ]
                (doubted if host.doubts(lane) else candidates).extend(seats)
        running = [task.seat for host in group for task in host.seated]
        if not (candidates or running):
            candidates = doubted
        if not candidates:
            return

        oldest = min((seat.run for seat in candidates), key=lambda run: (run.queued_at, run.id))
        choice = choose(
            candidates,
            running,
            {(host.name, host.runner.loaded) for host in group if host.runner.loaded},
            oldest if overdue else None,
        )
        urgent = choice.blocked if choice.preempt else None
        if urgent and queue.may_make_way(write.transaction, self._worker, urgent):
            claims.preempt += choice.preempt
            making_way.add(urgent.id)
        if chosen := [seat.run for seat in choice.start]:
            token = queue.claim(write.transaction, self._worker, chosen)
            claims.start += [
                (open_hosts[seat.engine], seat, Claim(seat.run.id, token), Job(seat.run.recipe))
                for seat in choice.start
            ]
            self._since_oldest[key] += len(chosen)
            if overdue and any(run.id == oldest.id for run in chosen):
                self._since_oldest[key] = 0
