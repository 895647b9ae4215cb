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
    def engine_and_model(self) -> tuple[str, str]:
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

    def order(assignment: Assignment) -> tuple[float, ...]:
        run = assignment.run
        overdue = oldest is not None and run.id == oldest.id
        first = (run.urgency is not Urgency.NOW, not overdue)
        return (
            *first,
            run.urgency,
            run.due,
            assignment.engine_and_model not in loaded,
            run.queued_at,
            run.id,
        )

    assigned = list(running)
    taken: set[int] = set()
    for assignment in sorted(candidates, key=order):
        if assignment.run.id in taken:
            continue
        if blockers := _blockers(assignment, assigned):
            # Nothing may overtake it, or a model that never drains would keep it out for ever.
            urgent = assignment.run.urgency is Urgency.NOW
            yielding = urgent and all(each.run.urgency is not Urgency.NOW for each in blockers)
            return Choice(assigned[len(running) :], assignment.run, blockers if yielding else ())
        assigned.append(assignment)
        taken.add(assignment.run.id)
    return Choice(assigned[len(running) :])


def _blockers(assignment: Assignment, assigned: Sequence[Assignment]) -> Sequence[Assignment]:
    if not assigned:
        return ()
    if (
        assignment.run.alone
        or assigned[0].run.alone
        or assigned[0].engine_and_model != assignment.engine_and_model
    ):
        return list(assigned)
    if len(assigned) < assignment.capacity:
        return ()
    return [max(reversed(assigned), key=lambda each: each.run.urgency)]
