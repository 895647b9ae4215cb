"""A document at a glance. The database does the counting, and no recipe is planned for it."""

from pydantic import BaseModel, Field

from cueline.core.documents.document import Document
from cueline.core.documents.ids import ROOT
from cueline.core.environment import Environment
from cueline.core.renders.status import slot_status
from cueline.services.progress import item_counts, render_counts
from cueline.web.nodes import first_items

_ITEMS_SEARCHED = 60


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
        counts=item_counts(document),
        thumbnail=_thumbnail(document),
        progress=progress(document.view, document.name),
    )


def progress(view: Environment, name: str | None = None) -> QueueProgress:
    return QueueProgress(**render_counts(view, name)._asdict())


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
