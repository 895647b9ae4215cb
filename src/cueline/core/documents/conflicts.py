"""Values that lost a merge, to an import or to a peer. They are kept until a person decides."""

import secrets
from dataclasses import dataclass, fields
from typing import Any

import sqlalchemy as sa

from cueline.core.documents.editor import Editor, UnitOfWork
from cueline.core.documents.items import DELETED, PLACE
from cueline.core.view import View
from cueline.errors import NotFound
from cueline.store.schema import conflicts


@dataclass(frozen=True, slots=True)
class Loss:
    """`lost` is what `field` held. An edited item that was deleted lost `@deleted: None`."""

    id: int
    document: str
    item: str
    field: str
    lost: Any
    lost_to: str
    at: float

    @property
    def summary(self) -> str:
        subject = self.item or self.document
        if self.field == DELETED and not self.lost:
            return f"{subject} had edits, and was deleted by {self.lost_to}"
        if self.field == DELETED:
            what = "its deletion"
        elif self.field == PLACE:
            what = "its move"
        else:
            what = f"{self.field.lstrip('@')} = {self.lost!r}"
        return f"{subject} lost {what} to {self.lost_to}"


_LOSS = [conflicts.c[each.name] for each in fields(Loss)]


def record_loss(
    write: UnitOfWork, document: str, item: str, field: str, lost: Any, to: str
) -> Loss:
    write.lock(document)
    row = {"document": document, "item": item, "field": field, "lost": lost, "lost_to": to}
    inserted = conflicts.insert().returning(conflicts.c.id)
    opened = {"at": write.now, "mark": secrets.token_hex(10), "decided": False}
    loss_id = write.transaction.execute(inserted, **row, **opened).scalar_one()
    write.events.record("conflicts", document, items=[item])
    write.editor(document).changes.recorder.conflict(item, field, lost, to, opened=True)
    return Loss(loss_id, **row, at=write.now)


def losses(view: View, document: str | None = None) -> list[Loss]:
    statement = sa.select(*_LOSS).where(~conflicts.c.decided).order_by(conflicts.c.id)
    if document is not None:
        statement = statement.where(conflicts.c.document == document)
    return [Loss(*row) for row in view.transaction.execute(statement)]


def forget_loss(write: UnitOfWork, loss_id: int) -> Loss | None:
    removed = conflicts.delete().where(conflicts.c.id == loss_id, ~conflicts.c.decided)
    execute = write.transaction.execute
    if not 0 < loss_id < 2**63:
        return None
    its_document = sa.select(conflicts.c.document).where(conflicts.c.id == loss_id)
    write.lock(*execute(its_document).scalars())
    if not (row := execute(removed.returning(conflicts)).first()):
        return None
    # A new row, since peers ask for those after the last that they saw.
    kept = {name: value for name, value in row._mapping.items() if name != "id"}
    execute(conflicts.insert(), **kept | {"lost": None, "decided": True})
    write.events.record("conflicts", row.document, items=[row.item])
    recorder = write.editor(row.document).changes.recorder
    recorder.conflict(row.item, row.field, row.lost, row.lost_to, opened=False)
    return Loss(*(row._mapping[column] for column in _LOSS))


def decide_loss(write: UnitOfWork, loss_id: int, *, restore: bool) -> Loss:
    """Put the lost value back, as a person's edit, or let it go."""
    if not (loss := forget_loss(write, loss_id)):
        raise NotFound(f"There is no conflict {loss_id}.")
    if restore:
        _put_back(write.editor(loss.document), loss)
    return loss


def _put_back(editor: Editor, loss: Loss) -> None:
    document = editor.document
    item = document.stored(loss.item)
    if loss.field != DELETED or not loss.lost:
        for item_id in reversed(item.lineage()):
            editor.restore(document.stored(item_id))
    if loss.field == PLACE:
        parent, rank = loss.lost
        later = (each for at, each in document.order(parent, item.spec.group) if at > rank)
        editor.move(item, parent=parent, before=next(later, None))
    else:
        editor.changes.put(item, loss.field, loss.lost)
