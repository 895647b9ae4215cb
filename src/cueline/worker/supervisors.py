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
        self._hosts: dict[str, EngineSupervisor] = {}
        self._closing: set[EngineSupervisor] = set()
        self._reload_marks: Mapping[str, str] | None = None

    def __iter__(self) -> Iterator[EngineSupervisor]:
        return iter(list(self._hosts.values()))

    @property
    def trouble(self) -> str | None:
        return self._followed.trouble

    def tend(self, now: float) -> float:
        """Do what is due, and return when to be tended next."""
        if (roster := self._followed.current()) is not self._roster:
            self._adopt(roster)
        due = min((host.tend(now) for host in self), default=float("inf"))
        for host in self:
            if host.retired and not host.seated and host not in self._closing:
                self._closing.add(host)
                self._context.spawn(partial(self._close, host))
        return due

    def hear_reloads(self, marks: Mapping[str, str]) -> None:
        for host in self:
            seen = self._reload_marks
            if seen is not None and seen.get(host.name) != marks.get(host.name):
                self._retire(host, "a reload was asked for")
        self._reload_marks = marks

    def statuses(self, worker: str) -> list[EngineStatus]:
        defaults = self._defaults.values()
        return [host.status(worker, default=host.name in defaults) for host in self]

    def default_offers(self) -> dict[str, Offer]:
        """What the default engines that have been heard from would give a new document."""
        hosts = {capability: self._hosts[name] for capability, name in self._defaults.items()}
        return {
            capability: host.health.offer
            for capability, host in hosts.items()
            if host.health.offer.models
            and not host.retired
            # In quarantine too: a paid engine is tried again only for a render in its lane.
            and (
                host.health.ready
                or host.health.trial
                or host.health.state is EngineState.QUARANTINED
            )
        }

    def _adopt(self, roster: Roster) -> None:
        self._roster, self._defaults = roster, default_names(roster)
        for host in self:
            if roster.get(host.name) != host.member:
                self._retire(host, "its settings changed")
        for name, member in roster.items():
            if name not in self._hosts:
                self._add(name, member)

    def _retire(self, host: EngineSupervisor, reason: str) -> None:
        host.health.state, host.health.reason = EngineState.RELOADING, reason
        host.retire(Unavailable(f"reloading: {reason}"))

    def _close(self, host: EngineSupervisor) -> None:
        host.runner.close(unload=True)
        self._context.post(partial(self._replace, host))

    def _replace(self, old: EngineSupervisor) -> None:
        self._closing.remove(old)
        del self._hosts[old.name]
        if member := self._roster.get(old.name):
            new = self._add(old.name, member)
            # Results that are still being stored keep their claims.
            new.storing = old.storing
            if member.engine.enabled:
                new.health.state, new.health.reason = old.health.state, old.health.reason
        else:
            self._group_by_device()

    def _add(self, name: str, member: Member) -> EngineSupervisor:
        self._hosts[name] = EngineSupervisor(name, member, self._context)
        self._group_by_device()
        return self._hosts[name]

    def _group_by_device(self) -> None:
        for host in self:
            device = host.engine.device
            host.rivals = [
                h for h in self if device and h.engine.device == device and h is not host
            ]
