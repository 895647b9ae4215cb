"""Which entry an undo or a redo takes back, and doing so."""

from dataclasses import dataclass

import sqlalchemy as sa

from cueline.core.documents.editor import Editor
from cueline.core.history.delta import combined
from cueline.core.history.entries import (
    LAST_NUMBER,
    OF_DOCUMENT,
    HistoryAction,
    HistoryEntry,
    deltas,
    newest,
)
from cueline.core.history.origin import current_origin
from cueline.core.history.reversal import Kept, Reversal
from cueline.core.view import View
from cueline.errors import Conflict, NotFound
from cueline.store.history_schema import history

_NEW_WORK = history.c.action.in_(
    [HistoryAction.EDIT.value, HistoryAction.IMPORT.value, HistoryAction.REVERT.value]
)
_STANDING = ~history.c.undone


@dataclass(frozen=True, slots=True)
class Reversed:
    """What an undo, a redo or a revert did: the ids of the `items` it changed, and what it left."""

    summary: str
    items: list[str]
    kept: list[Kept]

    @classmethod
    def of(cls, reversal: Reversal, done: str, refused: str) -> "Reversed":
        kept = reversal.kept
        summary = refused if kept and not reversal.changed else done
        if kept:
            others = f" and {len(kept) - 1:,} more" if kept[1:] else ""
            summary += f". Kept {kept[0].summary}{others}, because of a later change"
        stop = "" if summary.endswith((".”", "?”", "!”", "…”")) else "."
        return cls(summary + stop, list(reversal.changed), kept)


def next_undo(view: View, name: str) -> HistoryEntry | None:
    """A peer's change is never next: it is taken back only by its number."""
    doing = _NEW_WORK | (history.c.action == HistoryAction.REDO.value)
    # Typing that ended where it began has nothing to take back.
    effective = history.c.typing.is_(None) | (history.c.before != history.c.after)
    return next(iter(newest(view.transaction, name, _own(), _STANDING, doing, effective)), None)


def next_redo(view: View, name: str) -> HistoryEntry | None:
    """New work ends the chance to redo."""
    undoing = (history.c.action == HistoryAction.UNDO.value) & _STANDING
    found = newest(view.transaction, name, _own(), undoing | _NEW_WORK)
    return found[0] if found and found[0].action is HistoryAction.UNDO else None


def undo(editor: Editor, number: int | None = None) -> Reversed:
    name = editor.document.name
    entry = (
        next_undo(editor.write, name) if number is None else numbered(editor.write, name, number)
    )
    if entry is None:
        raise Conflict(f"There is nothing to undo in {name!r}.")
    if not entry.undoable:
        why = "has been undone already" if entry.undone else "is not a change that can be undone"
        raise Conflict(f"Entry {entry.number} of {name!r} {why}.")
    reversal = _take_back(editor, entry, HistoryAction.UNDO)
    return Reversed.of(reversal, f"Undid: {entry.summary}", f"Did not undo: {entry.summary}")


def redo(editor: Editor) -> Reversed:
    if not (entry := next_redo(editor.write, editor.document.name)):
        raise Conflict(f"There is nothing to redo in {editor.document.name!r}.")
    reversal = _take_back(editor, entry, HistoryAction.REDO)
    return Reversed.of(reversal, f"Redid: {entry.summary}", f"Did not redo: {entry.summary}")


def numbered(view: View, name: str, number: int) -> HistoryEntry:
    is_it = history.c.number == number
    if 0 < number <= LAST_NUMBER and (found := newest(view.transaction, name, is_it)):
        return found[0]
    raise NotFound(f"The history of {name!r} has no entry {number}.")


def _own() -> sa.ColumnElement[bool]:
    """An author's own entries, and imports that are nobody's, such as those of a watched file."""
    if not (author := current_origin().author):
        return sa.true()
    nobodys_import = (history.c.author == "") & (history.c.action == HistoryAction.IMPORT.value)
    return (history.c.author == author) | nobodys_import


def _take_back(editor: Editor, entry: HistoryEntry, action: HistoryAction) -> Reversal:
    transaction, name = editor.write.transaction, editor.document.name
    delta, *later = deltas(transaction, name, entry.number)
    reversal = Reversal(editor, delta, combined(later))
    reversal.run()
    editor.changes.recorder.describe(action, entry.summary)
    # Even if all of it was kept, so that the next undo goes on to the entry before.
    marking = history.update().where(OF_DOCUMENT, history.c.number == entry.number)
    transaction.execute(marking.values(undone=True), name=name)
    editor.write.events.record("history", name, items=[])
    return reversal
