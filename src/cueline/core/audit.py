"""Checks that a workspace keeps the promises."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import sqlalchemy as sa

from cueline.core.documents.document import Document
from cueline.core.documents.kinds import UnknownKind
from cueline.core.policy import ATTEMPTS, Outcome
from cueline.core.renders.recipes import Recipe
from cueline.core.renders.records import SELECT, WANTING, Render, select_renders
from cueline.core.renders.slots import contents, earlier_plans, pin_field
from cueline.core.renders.takes import media_in
from cueline.core.store import Store
from cueline.core.view import View
from cueline.store.files import Files
from cueline.store.schema import items, renders, runs, takes


@dataclass(frozen=True, slots=True)
class Breach:
    promise: str
    subject: str
    problem: str


def audit(store: Store, *, deep: bool = False) -> list[Breach]:
    """`deep` also reads every media file, to see that it still has its hash."""
    with store.read() as view:
        breaches = [*_misplaced(view), *_unshared(view)]
        for name in view.names() + view.names(deleted=True):
            breaches += _in_document(view.document(name, deleted=True).load_all())
        for render in select_renders(view.transaction, SELECT):
            breaches += _unfair(render)
        media = media_in(view.transaction)
    return breaches + [
        each for sha256 in sorted(media) for each in _lost(store.files, sha256, deep)
    ]


def _misplaced(view: View) -> Iterator[Breach]:
    for table, promise, what in ((takes, "right place", "take"), (renders, "no orphan", "render")):
        its_item = sa.exists().where(
            items.c.document == table.c.document, items.c.id == table.c.item
        )
        stray = sa.select(*table.c["document", "item", "slot"]).where(~its_item)
        for row in view.transaction.execute(stray):
            yield Breach(promise, "/".join(row), f"has a {what}, but there is no such item")
    slot = takes.c["document", "item", "slot", "recipe", "sha256"]
    repeated = sa.select(*slot).group_by(*slot).having(sa.func.count() > 1)
    for row in view.transaction.execute(repeated):
        yield Breach("one result", "/".join(row[:3]), "has one result attached twice")


def _unshared(view: View) -> Iterator[Breach]:
    wanted = sa.select(sa.func.min(renders.c.urgency)).where(
        renders.c.recipe == runs.c.recipe, WANTING
    )
    for run in view.transaction.execute(sa.select(runs, wanted.scalar_subquery().label("wanted"))):
        subject = f"run {run.id}"
        if run.wanted is None:
            yield Breach("no orphan", subject, "no render wants it")
        elif run.wanted != run.urgency:
            yield Breach("never twice", subject, "lacks the urgency of its most urgent render")
        if Recipe.from_json(run.spec).hash != run.recipe:
            yield Breach("right place", subject, "would render another recipe than was asked")
        if len({each is None for each in (run.token, run.worker, run.lease_until)}) > 1:
            yield Breach("one result", subject, "is claimed without both a token and a lease")


def _in_document(document: Document) -> Iterator[Breach]:
    if isinstance(document.kind, UnknownKind):
        return
    for item in document.everything():
        subject = f"{document.name}/{item.id}"
        for slot in item.spec.slots:
            pin = item.values.get(pin_field(slot))
            if pin and pin["take"] and all(take.sha256 != pin["take"] for take in item.takes(slot)):
                yield Breach("nothing lost", f"{subject}/{slot}", "is pinned to a missing take")
            render = document.render_of(item.id, slot)
            if render and render.unfinished:
                yield from _orphaned(document, render)


def _orphaned(document: Document, render: Render) -> Iterator[Breach]:
    item = document.stored(render.item)
    if not item.alive:
        yield Breach("no orphan", render.owner, "is unfinished on a deleted item")
        return
    held = contents(item, render.slot)
    present = held.plan.hash if isinstance(held.plan, Recipe) else None
    # Which engines are up decides between a placeholder and a wait, and no edit records that.
    settled = item.spec.slots[render.slot].placeholder is None or (present and render.recipe)
    # A render that was asked for before an upgrade may finish as it began.
    earlier = [p.hash for p in earlier_plans(item, render.slot, held.plan) if isinstance(p, Recipe)]
    if settled and (not held.wants_render or render.recipe not in (None, present, *earlier)):
        yield Breach("no orphan", render.owner, "is unfinished for a recipe that is not wanted")
    if not (render.lane or render.needs or render.awaits):
        yield Breach("nothing waits unseen", render.owner, "has no run, and waits for nothing")
    inputs = [document.render_of(*slot_id) for slot_id in render.needs]
    if not all(each and each.unfinished for each in inputs):
        yield Breach("nothing waits unseen", render.owner, "needs an input that is not coming")


def _unfair(render: Render) -> Iterator[Breach]:
    """Each entry of a history says how many attempts had been spent after it."""
    own_faults = (Outcome.FAILED, Outcome.REJECTED)
    steps = pairwise(render.history)
    unearned = any(b["attempts"] > a["attempts"] + (b["outcome"] in own_faults) for a, b in steps)
    unrecorded = render.history and render.history[-1]["attempts"] != render.attempts
    if unearned or unrecorded or render.attempts > ATTEMPTS:
        yield Breach("fair attempts", render.owner, "has spent attempts that it did not fail")


def _lost(files: Files, sha256: str, deep: bool) -> Iterator[Breach]:
    if not files.has(sha256):
        yield Breach("nothing lost", sha256, "is a take's media, and is missing")
    elif deep and not files.is_whole(sha256):
        yield Breach("nothing lost", sha256, "is a take's media, and is damaged")
