"""Which runs go next on engines that take turns. Pure: the worker reads and acts."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from cueline.core.queue.runs import Run
from cueline.core.renders.records import Urgency

# One claim in this many goes to the oldest run, whatever its model or urgency, so none starves.
OLDEST_EVERY = 32


@dataclass(frozen=True, slots=True)
class Assignment:
    """A run on an engine: one that is there, or one that could be."""

    engine: str
    capacity: int
    run: Run

    @property
    def occupant(self) -> tuple[str, str]:
        return self.engine, self.run.lane.model


@dataclass(frozen=True, slots=True)
class Choice:
    start: Sequence[Assignment]
    # The first run that did not fit, and what must stop for it.
    blocked: Run | None = None
    preempt: Sequence[Assignment] = ()


def choose(
    candidates: Sequence[Assignment],
    running: Sequence[Assignment],
    loaded: Collection[tuple[str, str]],
    oldest: Run | None = None,
) -> Choice:
    """Take candidates in order until one does not fit. `oldest` goes first but for a `now`."""

    def order(seat: Assignment) -> tuple[float, ...]:
        run = seat.run
        overdue = oldest is not None and run.id == oldest.id
        first = (run.urgency is not Urgency.NOW, not overdue)
        return (*first, run.urgency, run.due, seat.occupant not in loaded, run.queued_at, run.id)

    seated = list(running)
    taken: set[int] = set()
    for seat in sorted(candidates, key=order):
        if seat.run.id in taken:
            continue
        if blockers := _in_the_way(seat, seated):
            # Nothing may overtake it, or a model that never drains would keep it out for ever.
            urgent = seat.run.urgency is Urgency.NOW
            yielding = urgent and all(each.run.urgency is not Urgency.NOW for each in blockers)
            return Choice(seated[len(running) :], seat.run, blockers if yielding else ())
        seated.append(seat)
        taken.add(seat.run.id)
    return Choice(seated[len(running) :])


def _in_the_way(seat: Assignment, seated: Sequence[Assignment]) -> Sequence[Assignment]:
    if not seated:
        return ()
    if seat.run.alone or seated[0].run.alone or seated[0].occupant != seat.occupant:
        return list(seated)
    if len(seated) < seat.capacity:
        return ()
    return [max(reversed(seated), key=lambda each: each.run.urgency)]
