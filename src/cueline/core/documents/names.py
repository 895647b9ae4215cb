"""Moves a document to another name, with all that is stored under the old one."""

from dataclasses import dataclass

import sqlalchemy as sa

from cueline.core.documents.document import Document
from cueline.core.documents.editor import UnitOfWork
from cueline.core.documents.ids import MAX_NAME_LENGTH, check_name
from cueline.core.environment import UNPLANNED
from cueline.core.history.entries import HistoryAction
from cueline.core.renders.records import Address
from cueline.core.view import View
from cueline.errors import Conflict, InvalidInput
from cueline.store.facts import facts_under, get_fact, set_fact
from cueline.store.schema import documents, events, renders
from cueline.store.tables import all_tables

_RENAMED = "renamed/"
# Where each peer has got to in a document. Without them, the next sync compares all of it.
_SYNC_POSITIONS = "sync/"


@dataclass(frozen=True, slots=True)
class Renamed:
    """`formerly` has its earlier names, oldest first."""

    name: str
    identity: str
    formerly: list[str]
    at: float


def renamed_documents(view: View) -> list[Renamed]:
    """In the order of their last renames."""
    found = [Renamed(name, *rest) for name, rest in facts_under(view.transaction, _RENAMED).items()]
    return sorted(found, key=lambda each: (each.at, len(each.formerly), each.name))


def present_name(view: View, name: str) -> str:
    """What the document that had this name is called now, if no other has taken the name."""
    if view.find(name):
        return name
    heirs = [each.name for each in renamed_documents(view) if name in each.formerly]
    return next((heir for heir in reversed(heirs) if not view.is_free(heir)), name)


def require_portable(document: Document, verb: str) -> None:
    """A kind that does not sync has things of its own under the name, as a station has songs."""
    if not document.kind.syncs:
        raise InvalidInput(
            f"{document.name!r} is a {document.kind.name}, which cannot be {verb}. "
            "Start another under the new name."
        )


def rename_document(write: UnitOfWork, old: str, new: str) -> None:
    # Volumes before what they collect, as when one is rendered.
    write.lock(*_naming_others(write))
    write.lock(old, new)
    require_portable(write.document(old), "renamed")
    if new != old:
        rename(write, old, new)


def make_room(write: UnitOfWork, name: str) -> None:
    """A deleted document gives up its name, and can still be restored as `NAME (deleted)`."""
    check_name(name, "a document's name")
    if not (held := write.find(name)):
        return
    if held.root.alive:
        raise Conflict(f"There is already a document {name!r}. Choose another name.")
    stem, count = name[: MAX_NAME_LENGTH - 20], 1
    while write.find(aside := f"{stem} (deleted{f' {count}' if count > 1 else ''})"):
        count += 1
    rename(write, name, aside)


def rename(write: UnitOfWork, old: str, new: str, *, at: float | None = None) -> None:
    """Editors and documents from before are out of date afterwards. `at` is for a peer's rename."""
    make_room(write, new)
    document = write.document(old, deleted=True)
    if document.root.alive:
        _repoint(write, old, new)
    write.forget_documents()
    transaction = write.transaction
    transaction.execute(documents.update().where(documents.c.name == old).values(name=new))
    for table in all_tables():
        if "document" in table.c and table is not events:
            transaction.execute(table.update().where(table.c.document == old).values(document=new))
    was, now = (Address(name, "", "").owner.rstrip("/") for name in (old, new))
    owner = sa.literal(now) + sa.func.substr(renders.c.owner, len(was) + 1, type_=sa.Text)
    transaction.execute(renders.update().where(renders.c.document == new).values(owner=owner))
    _move_facts(write, document, new, at)

    editor = write.editor(new)
    editor.changes.recorder.describe(HistoryAction.RENAME, f"Renamed from “{old}”")
    editor.changes.recorder.save()
    write.events.record("renamed", old, items=[], to=new)
    write.events.record("edited", new, items=[])


def _move_facts(write: UnitOfWork, document: Document, new: str, at: float | None) -> None:
    transaction, old = write.transaction, document.name
    _, formerly, last = get_fact(transaction, _RENAMED + old) or (None, [], 0)
    # Later than the last, whatever the clock says: peers follow the latest rename.
    at = max(write.now, last + 0.001) if at is None else at
    formerly = [name for name in (*formerly, old) if name != new]
    set_fact(transaction, _RENAMED + new, [document.identity, formerly, at])
    set_fact(transaction, UNPLANNED + new, get_fact(transaction, UNPLANNED + old))
    positions = [
        key for key in facts_under(transaction, _SYNC_POSITIONS) if key.endswith(f"/{old}")
    ]
    for key in (_RENAMED + old, UNPLANNED + old, *(_SYNC_POSITIONS + key for key in positions)):
        set_fact(transaction, key, None)


def _naming_others(view: View) -> list[str]:
    """The documents that have fields which can hold another's name."""
    listed = view.transaction.execute(sa.select(documents.c.name, documents.c.kind)).all()
    return sorted(
        name
        for name, kind in listed
        if any(f.names_document for spec in view.kinds(kind).items for f in spec.fields.values())
    )


def _repoint(write: UnitOfWork, old: str, new: str) -> None:
    """It is derived, so that no undo in the other document brings back a name that is gone."""
    for name in _naming_others(write):
        if not write.find(name):
            continue
        editor = write.editor(name)
        with editor.derived():
            for item in editor.document.everything():
                for field, spec in item.spec.fields.items():
                    if spec.names_document and item[field] == old:
                        editor.changes.put(item, field, new)
