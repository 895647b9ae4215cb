"""An engine's state, from what its probes and runs have shown. Pure: time is passed in."""

from dataclasses import dataclass, field

from cueline.core.policy import backoff
from cueline.core.queue.fleet import EngineState, EngineStatus
from cueline.core.renders.recipes import Lane, Offer
from cueline.engines.base import Engine
from cueline.engines.faults import EngineFault, Failed, NeedsOperator, Unavailable
from cueline.engines.roster import Member

# A ready engine is probed too, to learn of new models and of its going away.
READY_PROBE_SECONDS = 15.0
# A probe that takes longer is inconclusive: some servers block while they work.
PROBE_PATIENCE_SECONDS = 5.0
_LONGEST_RETRY_AFTER = 3600.0
# The first and longest pause between requests that are lost or turned away.
_FREE_PAUSES, _PAID_PAUSES = (0.05, 30.0), (1.0, 900.0)


@dataclass(slots=True)
class Health:
    """`trial` lets one render through to an engine whose probe could not tell."""

    offer: Offer
    state: EngineState = EngineState.STARTING
    reason: str | None = None
    trial: bool = False
    # When it is next probed or, in quarantine, given a sample.
    due: float = float("-inf")
    paid: bool = False
    _failed_tries: int = 0
    # Renders and samples in a row that were lost or turned away, whatever probes have said.
    _wasted: int = 0
    # For each lane, how many of its runs in a row were turned away, and until when it gives way.
    _refusals: dict[Lane, tuple[int, float]] = field(default_factory=dict)

    @classmethod
    def of(cls, engine: Engine) -> "Health":
        if engine.enabled:
            return cls(engine.offer(), reason="waiting for its first probe", paid=engine.paid)
        return cls(engine.offer(), EngineState.DISABLED, "enabled = false")

    @property
    def ready(self) -> bool:
        return self.state is EngineState.READY

    def probed(self, answer: Offer | EngineFault | None, now: float) -> None:
        if isinstance(answer, Offer):
            # Failed tries count until a render gets through: many health checks are constant.
            self.offer = answer
            self._become_ready(now)
        elif answer:
            self.went_down(answer, now)
        elif self.ready:
            self.due = now + READY_PROBE_SECONDS
        else:
            self.trial = True
            if self.state is EngineState.STARTING:
                self.reason = "its probe cannot tell whether it is up"
            self.due = now + self._pause(longest=5)

    def answered(self, lane: Lane, now: float) -> None:
        """It accepted a render, whether or not that succeeded."""
        self._refusals.pop(lane, None)
        self._failed_tries = self._wasted = 0
        if self.state in (EngineState.STARTING, EngineState.RELOADING) or self.trial:
            self._become_ready(now)

    def went_down(self, fault: EngineFault, now: float) -> None:
        operator = isinstance(fault, NeedsOperator)
        self.state = EngineState.MISCONFIGURED if operator else EngineState.UNREACHABLE
        self.reason, self.trial = fault.cause, False
        pause = self._pause(first=1, longest=30) if operator else self._pause()
        self.due = now + max(pause, min(fault.retry_after or 0, _LONGEST_RETRY_AFTER))

    def run_wasted(self, fault: EngineFault, now: float) -> None:
        """A run was lost or turned away. Runs that were sent together count once."""
        self._wasted += self.ready or self.trial
        self.went_down(fault, now)
        # A refused key costs nothing, and its owner may be mending it now.
        if not isinstance(fault, NeedsOperator):
            self.due = max(self.due, now + self._backoff())

    def turned_away(self, lane: Lane, fault: EngineFault, now: float) -> None:
        """If this happens again after a probe has passed, the lane may be all that is wrong."""
        times = self._refusals.get(lane, (0, now))[0] + (self.ready or self.trial)
        self.run_wasted(fault, now)
        until = self.due + backoff(times, first=1, longest=60) if times > 1 else now
        self._refusals[lane] = times, until

    def is_backing_off(self, lane: Lane, now: float) -> bool:
        """Whether a lane should wait for the others, so that it cannot hold them up for ever."""
        return lane in self._refusals and now < self._refusals[lane][1]

    def quarantine(self, reason: str, now: float) -> None:
        first = self.state is not EngineState.QUARANTINED
        self.state, self.reason, self.trial = EngineState.QUARANTINED, reason, False
        self._wasted += not first
        self.due = now if first else now + max(self._pause(first=0.5, longest=30), self._backoff())

    def sample_passed(self, now: float) -> None:
        self._failed_tries = self._wasted = 0
        self._become_ready(now)

    def _become_ready(self, now: float) -> None:
        self.state, self.reason, self.trial = EngineState.READY, None, False
        self.due = now + READY_PROBE_SECONDS

    def _backoff(self) -> float:
        first, longest = _PAID_PAUSES if self.paid else _FREE_PAUSES
        return backoff(self._wasted, first=first, longest=longest)

    def _pause(self, first: float = 0.05, longest: float = 1) -> float:
        self._failed_tries += 1
        return backoff(self._failed_tries, first=first, longest=longest)


def overdue(
    engine: Engine, loading_since: float | None, heard_at: float, now: float
) -> EngineFault | None:
    """The watchdog. A load has a budget; a render may take any time while it reports."""
    if loading_since is not None and now - loading_since > engine.load_seconds:
        return Unavailable(f"loading took over {engine.load_seconds:g} s (load_seconds)")
    if loading_since is None and now - heard_at > engine.silence_seconds:
        return Failed(f"silent for {engine.silence_seconds:g} s (silence_seconds)")
    return None


def engine_status(name: str, member: Member, health: Health, *, default: bool) -> EngineStatus:
    engine = member.engine
    return EngineStatus(
        name,
        member.type,
        engine.capability,
        health.state,
        health.offer,
        health.reason,
        default=default,
        paid=engine.paid,
        concurrency=engine.concurrency,
        device=engine.device,
        url=engine.redacted(str(getattr(engine, "url", ""))) or None,
    )
