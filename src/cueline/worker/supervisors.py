"""A worker's engines, kept in line with the configuration while they run."""

from collections.abc import Iterator, Mapping
from functools import partial

from cueline.config import Followed
from cueline.core.queue.fleet import EngineState, EngineStatus
from cueline.core.renders.recipes import Offer
from cueline.engines.faults import Unavailable
from cueline.engines.roster import Member, Roster, default_names
from cueline.worker.supervisor import Context, EngineSupervisor


class Supervisors:
    """A changed engine is retired, and replaced once its runs are back and it has closed."""

    def __init__(self, roster: Followed[Roster], context: Context) -> None:
        self._followed = roster
        self._context = context
        self._roster: Roster = {}
        self._defaults: Mapping[str, str] = {}
        self._by_name: dict[str, EngineSupervisor] = {}
        self._closing: set[EngineSupervisor] = set()
        self._reload_marks: Mapping[str, str] | None = None

    def __iter__(self) -> Iterator[EngineSupervisor]:
        return iter(list(self._by_name.values()))

    @property
    def trouble(self) -> str | None:
        return self._followed.trouble

    def tick(self, now: float) -> float:
        """Do what is due, and return when to be called next."""
        if (roster := self._followed.current()) is not self._roster:
            self._adopt(roster)
        due = min((supervisor.tick(now) for supervisor in self), default=float("inf"))
        for supervisor in self:
            if supervisor.retired and not supervisor.running and supervisor not in self._closing:
                self._closing.add(supervisor)
                self._context.spawn(partial(self._close, supervisor))
        return due

    def apply_reloads(self, marks: Mapping[str, str]) -> None:
        for supervisor in self:
            seen = self._reload_marks
            if seen is not None and seen.get(supervisor.name) != marks.get(supervisor.name):
                self._retire(supervisor, "a reload was asked for")
        self._reload_marks = marks

    def statuses(self, worker: str) -> list[EngineStatus]:
        defaults = self._defaults.values()
        return [
            supervisor.status(worker, default=supervisor.name in defaults) for supervisor in self
        ]

    def default_offers(self) -> dict[str, Offer]:
        """What the default engines that have been heard from would give a new document."""
        supervisors = {
            capability: self._by_name[name] for capability, name in self._defaults.items()
        }
        return {
            capability: supervisor.health.offer
            for capability, supervisor in supervisors.items()
            if supervisor.health.offer.models
            and not supervisor.retired
            # In quarantine too: a paid engine is tried again only for a render in its lane.
            and (
                supervisor.health.ready
                or supervisor.health.trial
                or supervisor.health.state is EngineState.QUARANTINED
            )
        }

    def _adopt(self, roster: Roster) -> None:
        self._roster, self._defaults = roster, default_names(roster)
        for supervisor in self:
            if roster.get(supervisor.name) != supervisor.member:
                self._retire(supervisor, "its settings changed")
        for name, member in roster.items():
            if name not in self._by_name:
                self._add(name, member)

    def _retire(self, supervisor: EngineSupervisor, reason: str) -> None:
        supervisor.health.state, supervisor.health.reason = EngineState.RELOADING, reason
        supervisor.retire(Unavailable(f"reloading: {reason}"))

    def _close(self, supervisor: EngineSupervisor) -> None:
        supervisor.runner.close(unload=True)
        self._context.post(partial(self._replace, supervisor))

    def _replace(self, old: EngineSupervisor) -> None:
        self._closing.remove(old)
        del self._by_name[old.name]
        if member := self._roster.get(old.name):
            new = self._add(old.name, member)
            # Results that are still being stored keep their claims.
            new.storing = old.storing
            if member.engine.enabled:
                new.health.state, new.health.reason = old.health.state, old.health.reason
        else:
            self._group_by_device()

    def _add(self, name: str, member: Member) -> EngineSupervisor:
        self._by_name[name] = EngineSupervisor(name, member, self._context)
        self._group_by_device()
        return self._by_name[name]

    def _group_by_device(self) -> None:
        for supervisor in self:
            device = supervisor.engine.device
            supervisor.device_peers = [
                h for h in self if device and h.engine.device == device and h is not supervisor
            ]
