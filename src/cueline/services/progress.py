"""How much a document holds, and how far its renders are. The database does the counting."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import sqlalchemy as sa

from cueline.core.documents.document import Document
from cueline.core.documents.ids import ROOT
from cueline.core.environment import Environment
from cueline.core.renders.records import UNFINISHED, RenderState, renders_wanting
from cueline.store.keys import in_keys
from cueline.store.schema import items, renders, runs

_ITS_ITEMS = sa.select().where(items.c.document == sa.bindparam("name"))
_UNDELETED = (
    _ITS_ITEMS.add_columns(items.c.kind, sa.func.count())
    .where(~items.c.deleted)
    .group_by(items.c.kind)
)
_DELETED = _ITS_ITEMS.add_columns(items.c.id).where(items.c.deleted, items.c.id != ROOT)
_INSIDE = _ITS_ITEMS.add_columns(items.c.id, items.c.kind).where(
    in_keys(items.c.parent), ~items.c.deleted
)


class RenderCounts(NamedTuple):
    """`done` and `failed` count those asked for since the oldest unfinished one."""

    waiting: int = 0
    running: int = 0
    done: int = 0
    failed: int = 0


def render_counts(view: Environment, name: str | None = None) -> RenderCounts:
    """Of one document's renders, or of all."""
    its = sa.true() if name is None else renders.c.document == name
    unfinished = sa.select(sa.func.count(), sa.func.min(renders.c.asked_at)).where(its, UNFINISHED)
    total, since = view.transaction.execute(unfinished).one()
    running = sum(
        name in (None, each.document) for each in renders_wanting(view.transaction, _claimed(view))
    )
    if not total:
        return RenderCounts()
    by_state = sa.select(renders.c.state, sa.func.count()).group_by(renders.c.state)
    rows = view.transaction.execute(by_state.where(its, renders.c.asked_at >= since))
    ended = Counter({row[0]: row[1] for row in rows})
    done, failed = ended[RenderState.DONE], ended[RenderState.FAILED] + ended[RenderState.EXPIRED]
    return RenderCounts(waiting=total - running, running=running, done=done, failed=failed)


def _claimed(view: Environment) -> Iterable[str]:
    claimed = sa.select(runs.c.recipe).where(runs.c.worker.is_not(None))
    return view.transaction.execute(claimed).scalars()


def item_counts(document: Document) -> dict[str, int]:
    """All that is not deleted, less what is inside something that is."""
    transaction, name = document.view.transaction, document.name
    found = Counter({row[0]: row[1] for row in transaction.execute(_UNDELETED, name=name)})
    gone = transaction.execute(_DELETED, name=name).scalars().all()
    while gone:
        hidden = transaction.among(_INSIDE, gone, name=name)
        found.subtract(row.kind for row in hidden)
        gone = [row.id for row in hidden]
    return {kind.name: found[kind.name] for kind in document.kind.items if found[kind.name]}
