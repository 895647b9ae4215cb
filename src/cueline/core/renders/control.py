"""Lists, cancels and retries renders."""

from collections.abc import Iterable, Iterator

from cueline.core.documents.items import Item
from cueline.core.renders.reconcile import RenderRequest
from cueline.core.renders.records import (
    SELECT,
    UNFINISHED,
    Address,
    Render,
    RenderState,
    documents_with,
    latest_of_each_slot,
    select_renders,
    under,
)
from cueline.core.renders.slots import pin_field
from cueline.core.renders.status import SlotState, explained, slot_status
from cueline.core.view import View
from cueline.core.write import Write
from cueline.store.schema import renders, runs

BY_A_PERSON = "cancelled by a person"
_ENDED_BADLY = renders.c.state.in_([RenderState.FAILED.value, RenderState.EXPIRED.value])

# Running is the run's state, and is not stored with the render.
_IN_STATE = {state: renders.c.state == state.value for state in RenderState} | {
    RenderState.WAITING: UNFINISHED & runs.c.worker.is_(None),
    RenderState.RUNNING: UNFINISHED & runs.c.worker.is_not(None),
}


def list_renders(
    view: View,
    prefix: str = "",
    *,
    unfinished: bool = False,
    state: RenderState | None = None,
    before: int | None = None,
    most: int | None = None,
) -> list[Render]:
    """Newest first. `before` is the id that the previous page ended on."""
    statement = SELECT.where(under(prefix)).order_by(renders.c.id.desc()).limit(most)
    if unfinished:
        statement = statement.where(UNFINISHED)
    if state:
        statement = statement.where(_IN_STATE[state])
    if before is not None:
        statement = statement.where(renders.c.id < before)
    return [explained(view, render) for render in select_renders(view.transaction, statement)]


def cancel(write: Write, prefix: str, *, running: bool = True) -> list[Address]:
    write.lock(*(names := documents_with(write.transaction, under(prefix), UNFINISHED)))
    statement = SELECT.where(under(prefix), UNFINISHED, renders.c.document.in_(names))
    found = select_renders(write.transaction, statement)
    unfinished = [each for each in found if running or each.state is not RenderState.RUNNING]
    write.renders.end(unfinished, RenderState.CANCELLED, BY_A_PERSON)
    return [render.address for render in unfinished]


def failures(view: View, prefix: str) -> list[Render]:
    """The renders whose slots still show as failed, oldest first."""
    statement = SELECT.where(latest_of_each_slot(under(prefix)), _ENDED_BADLY).order_by(
        renders.c.id
    )
    found = []
    for render in select_renders(view.transaction, statement):
        item = view.document(render.document, deleted=True).stored(render.item)
        exists = item.alive and render.slot in item.spec.slots
        if exists and slot_status(item, render.slot).state is SlotState.FAILED:
            found.append(render)
    return found


def retry(write: Write, prefix: str) -> list[Address]:
    """Ask again for the slots that show as failed, with the same recipes and fresh attempts."""
    write.lock(*documents_with(write.transaction, under(prefix), _ENDED_BADLY))
    failed = failures(write, prefix)
    for render in failed:
        write.planner.request(render.address, RenderRequest(render.urgency))
    return [render.address for render in failed]


def stale_pins(tops: Iterable[Item]) -> Iterator[tuple[Item, str]]:
    for item in (each for top in tops for each in top.walk()):
        for slot in item.spec.slots:
            pinned = item.values.get(pin_field(slot))
            if pinned and slot_status(item, slot).state is SlotState.STALE:
                yield item, slot
