"""Named states of a document. A version is a place in the history, and holds no copy."""

import re

from cueline.core.documents.document import Document
from cueline.core.documents.editor import Editor
from cueline.core.documents.ids import check_name
from cueline.core.environment import Environment
from cueline.core.history.delta import Delta, combined
from cueline.core.history.entries import OF_DOCUMENT, HistoryAction, HistoryEntry, deltas, newest
from cueline.core.history.reversal import Reversal
from cueline.core.history.undo import Reversed, numbered
from cueline.core.view import View
from cueline.errors import Conflict, InvalidInput, NotFound, suggest
from cueline.store.history_schema import history

# A version's label, or the number of an entry for the state that it left.
Point = str | int

_NUMBER = re.compile(r"(#?)([0-9]{1,9})")


def versions(view: Environment, name: str) -> list[HistoryEntry]:
    """Newest first."""
    return newest(view.transaction, name, history.c.label.is_not(None), most=None)


def name_version(editor: Editor, label: str) -> HistoryEntry:
    write, name = editor.write, editor.document.name
    check_name(label, "a version's name")
    if (number := _NUMBER.fullmatch(label)) and number[1]:
        raise InvalidInput(f"{label!r} stands for an entry. Give the version another name.")
    if any(each.label == label for each in versions(write, name)):
        raise Conflict(f"{name!r} already has a version {label!r}. Choose another name.")
    editor.changes.recorder.describe(HistoryAction.VERSION, f"Named the version “{label}”")
    editor.changes.recorder.save(label)
    write.events.record("history", name, items=[])
    return newest(write.transaction, name)[0]


def forget_version(editor: Editor, label: str) -> None:
    write, name = editor.write, editor.document.name
    entry = _labelled(write, name, label)
    unnaming = history.update().where(OF_DOCUMENT, history.c.number == entry.number)
    write.transaction.execute(unnaming.values(label=None), name=name)
    write.events.record("history", name, items=[])


def entry_at(view: View, name: str, point: Point) -> HistoryEntry:
    """`#12` is an entry. So is `12`, unless a version has that label."""
    if isinstance(point, int):
        return numbered(view, name, point)
    number = _NUMBER.fullmatch(point)
    if number and all(each.label != point for each in versions(view, name)):
        return numbered(view, name, int(number[2]))
    return _labelled(view, name, point)


def state_at(view: View, name: str, entry: HistoryEntry, *, later_takes: bool = False) -> Document:
    """The whole document as an entry left it, to read only."""
    since = combined(deltas(view.transaction, name, entry.number + 1))
    until = float("inf") if later_takes else entry.at
    return view.document(name, deleted=True).as_it_was(since.before, takes_until=until)


def states_around(view: View, name: str, entry: HistoryEntry) -> tuple[Document, Document]:
    """Just before an entry and just after. Both have the same takes, so only its doing differs."""
    own, *later = deltas(view.transaction, name, entry.number)
    document = view.document(name, deleted=True)
    before, after = (combined(each).before for each in ([own, *later], later))
    return document.as_it_was(before, entry.at), document.as_it_was(after, entry.at)


def revert(editor: Editor, point: Point) -> Reversed:
    """Take back everything since, whoever did it, as one entry."""
    transaction, name = editor.write.transaction, editor.document.name
    entry = entry_at(editor.write, name, point)
    since = combined(deltas(transaction, name, entry.number + 1))
    reversal = Reversal(editor, since, Delta())
    reversal.run()
    where = f"“{entry.label}”" if entry.label else f"entry {entry.number}"
    editor.changes.recorder.describe(HistoryAction.REVERT, f"Went back to {where}")
    done = f"Went back to {where}" if reversal.changed else f"Nothing has changed since {where}"
    return Reversed.of(reversal, done, f"Did not go back to {where}")


def _labelled(view: View, name: str, label: str) -> HistoryEntry:
    known = {each.label or "": each for each in versions(view, name)}
    if label not in known:
        raise NotFound(f"{name!r} has no version {label!r}. {suggest(label, known)}")
    return known[label]
