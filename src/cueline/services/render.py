"""Asking for renders, and the one rule about what may be spent without asking a person."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from cueline.core.documents.ids import ROOT
from cueline.core.queue.fleet import EngineStatus
from cueline.core.renders.records import Address, Render, Urgency, UrgencyName
from cueline.core.store import Store
from cueline.core.view import View
from cueline.core.write import Write
from cueline.errors import NeedsConfirmation
from cueline.formats.selection import select
from cueline.services.costs import Cost, costs, timed, unfinished
from cueline.services.rehearsal import rehearsal, rolled_back
from cueline.worker.pace import seconds_per_run

T = TypeVar("T")

UNCONFIRMED_RUNS = 20


def ask_missing(
    write: Write,
    name: str,
    only: str | None,
    under: Sequence[str],
    urgency: Urgency | UrgencyName = "normal",
) -> list[Address]:
    """Ask for what is missing or stale in a document, and in those that it is made of."""
    editor = write.editor(name)
    tops = under if only is None else [item.id for item in select(editor.document, only)]
    asked = editor.render_all(tops, urgency=urgency)
    for part in editor.document.parts() if ROOT in tops else ():
        asked += write.editor(part.name).render_all(urgency=urgency)
    return asked


def estimate(
    store: Store, engines: Sequence[EngineStatus], name: str, only: str | None, under: Sequence[str]
) -> list[Cost]:
    """The runs that `ask_missing` would leave unfinished, old and new. Nothing is written."""
    with rolled_back(store) as write:
        ask_missing(write, name, only, under)
        names = _with_parts(write, name)
        found = costs(write, engines, lambda render: render.document in names)
        paces = seconds_per_run(write.transaction)
        return [timed(cost, engines, paces) for cost in found]


def spend(
    store: Store,
    engines: Sequence[EngineStatus],
    ask: Callable[[Write], T],
    name: str | None = None,
) -> T:
    """Make `ask`'s write, unless a rehearsal shows that it adds too many runs on paid engines.

    Until a paid engine is at work, what the document `name` has queued counts too: that may have
    been asked for when the engines were free.
    """
    if paid := [engine for engine in engines if engine.paid]:
        with rolled_back(store) as write:
            at_work = any(engine.worker for engine in paid)
            unagreed = _with_parts(write, name) if name and not at_work else set()
            is_new = _beyond([each for each in unfinished(write) if each.document not in unagreed])
            ask(write)
            require_affordable(costs(write, engines, is_new))
    with store.write() as write:
        return ask(write)


def require_affordable_trial(
    store: Store, engines: Sequence[EngineStatus], act: Callable[[Store], object]
) -> None:
    """The same rule for a use case of several writes, which is rehearsed as a whole."""
    if any(engine.paid for engine in engines):
        with rehearsal(store) as rehearsed:
            with rehearsed.write() as write:
                is_new = _beyond(unfinished(write))
            act(rehearsed)
            with rolled_back(rehearsed) as write:
                require_affordable(costs(write, engines, is_new))


def require_affordable(added: Sequence[Cost]) -> None:
    paid = [cost for cost in added if cost.paid]
    if sum(cost.runs for cost in paid) > UNCONFIRMED_RUNS:
        bill = " and ".join(f"{c.runs:,} run{'s' * (c.runs > 1)} on {c.engine}" for c in paid)
        raise NeedsConfirmation(f"This takes {bill}, with your API key.")


def _with_parts(view: View, name: str) -> set[str]:
    return {name, *(part.name for part in view.document(name).parts())}


def _beyond(queued: Sequence[Render]) -> Callable[[Render], bool]:
    """What is in the queue has been agreed to, and so has following an edit to it."""
    slots, recipes = {each.address for each in queued}, {each.recipe for each in queued} - {None}
    return lambda render: render.address not in slots and render.recipe not in recipes
