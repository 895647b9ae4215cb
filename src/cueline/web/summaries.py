"""A document at a glance. The database does the counting, and no recipe is planned for it."""

from collections import Counter
from collections.abc import Iterable

import sqlalchemy as sa
from pydantic import BaseModel, Field

from cueline.core.documents.document import Document
from cueline.core.documents.ids import ROOT
from cueline.core.renders.records import UNFINISHED, RenderState, renders_wanting
from cueline.core.renders.status import slot_status
from cueline.core.view import View
from cueline.store.keys import in_keys
from cueline.store.schema import items, renders, runs
from cueline.web.nodes import first_items

_ITEMS_SEARCHED = 60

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


class QueueProgress(BaseModel):
    waiting: int
    running: int
    done: int = Field(description="Finished, of those asked for with the oldest unfinished one.")
    failed: int = Field(default=0, description="Failed, of the same.")


class Summary(BaseModel):
    name: str
    kind: str
    title: str | None
    edited_at: float
    deleted: bool
    counts: dict[str, int] = Field(description="How many items it has of each kind.")
    thumbnail: str | None = Field(description="The hash of its first picture.")
    progress: QueueProgress


def summary(document: Document) -> Summary:
    title = document.root.fields.get("title")
    return Summary(
        name=document.name,
        kind=document.kind.name,
        title=title if isinstance(title, str) else None,
        edited_at=document.edited_at,
        deleted=not document.root.alive,
        counts=_counts(document),
        thumbnail=_thumbnail(document),
        progress=progress(document.view, document.name),
    )


def progress(view: View, name: str | None = None) -> QueueProgress:
    """Of one document's renders, or of all."""
    its = sa.true() if name is None else renders.c.document == name
    unfinished = sa.select(sa.func.count(), sa.func.min(renders.c.asked_at)).where(its, UNFINISHED)
    total, since = view.transaction.execute(unfinished).one()
    running = sum(
        name in (None, each.document) for each in renders_wanting(view.transaction, _claimed(view))
    )
    if not total:
        return QueueProgress(waiting=0, running=0, done=0)
    by_state = sa.select(renders.c.state, sa.func.count()).group_by(renders.c.state)
    rows = view.transaction.execute(by_state.where(its, renders.c.asked_at >= since))
    ended = Counter({row[0]: row[1] for row in rows})
    done, failed = ended[RenderState.DONE], ended[RenderState.FAILED] + ended[RenderState.EXPIRED]
    return QueueProgress(waiting=total - running, running=running, done=done, failed=failed)


def _claimed(view: View) -> Iterable[str]:
    claimed = sa.select(runs.c.recipe).where(runs.c.worker.is_not(None))
    return view.transaction.execute(claimed).scalars()


def _counts(document: Document) -> dict[str, int]:
    """All that is not deleted, less what is inside something that is."""
    transaction, name = document.view.transaction, document.name
    found = Counter({row[0]: row[1] for row in transaction.execute(_UNDELETED, name=name)})
    gone = transaction.execute(_DELETED, name=name).scalars().all()
    while gone:
        hidden = transaction.among(_INSIDE, gone, name=name)
        found.subtract(row.kind for row in hidden)
        gone = [row.id for row in hidden]
    return {kind.name: found[kind.name] for kind in document.kind.items if found[kind.name]}


def _thumbnail(document: Document) -> str | None:
    """A real picture is preferred to a placeholder."""
    tops = [document.stored(item_id) for _, item_id in document.order(ROOT, "items")[:3]]
    early = [item for top in tops for item in (top, *first_items(top, _ITEMS_SEARCHED))]
    document.load_takes(item.id for item in early)
    pictures = [
        (takes[-1].placeholder, item, slot)
        for item in early
        for slot in item.spec.slots
        if (takes := item.takes(slot)) and takes[-1].media_type.startswith("image/")
    ]
    if not pictures:
        return None
    _, item, slot = min(pictures, key=lambda each: each[0])
    take = slot_status(item, slot).take
    return take.sha256 if take else None
