"""What each way of ending a run costs its renders. One policy serves every kind of document."""

from dataclasses import dataclass
from enum import StrEnum

ATTEMPTS = 3
LEASE_SECONDS = 8.0
LOSSES_TO_RUN_ALONE = 2
LOSSES_TO_FAIL = 5
FAILURES_TO_QUARANTINE = 3


class Outcome(StrEnum):
    DONE = "done"
    UNAVAILABLE = "unavailable"
    NEEDS_OPERATOR = "needs an operator"
    FAILED = "failed"
    REJECTED = "rejected"
    LOST = "lost"
    # Stopped by its worker: cancelled, pre-empted, or handed back at a graceful stop.
    STOPPED = "stopped"


@dataclass(frozen=True, slots=True)
class Verdict:
    attempts: int
    final: bool = False
    backoff_seconds: float = 0


def judge(outcome: Outcome, attempts: int, counted_losses: int = 0) -> Verdict:
    """`counted_losses` counts the run's losses that had other successes between them."""
    match outcome:
        case Outcome.FAILED:
            spent = attempts + 1
            return Verdict(spent, spent >= ATTEMPTS, backoff(spent, first=1, longest=30))
        case Outcome.REJECTED:
            return Verdict(attempts + 1, final=True)
        case Outcome.LOST:
            return Verdict(attempts, final=counted_losses >= LOSSES_TO_FAIL)
        case _:
            return Verdict(attempts)


def backoff(tries: int, *, first: float, longest: float) -> float:
    return min(first * 2.0 ** min(tries - 1, 30), longest)
