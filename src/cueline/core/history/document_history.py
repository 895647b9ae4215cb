"""One document's history, as `Workspace.history` gives it."""

from collections.abc import Iterator
from contextlib import contextmanager

from cueline.core.documents.editor import Editor
from cueline.core.history import undo, versions
from cueline.core.history.deleted import Deleted, deleted_items
from cueline.core.history.diff import Difference, compare
from cueline.core.history.entries import LAST_NUMBER, HistoryEntry, newest
from cueline.core.history.undo import Reversed
from cueline.core.history.versions import Point, entry_at, state_at
from cueline.core.store import Store
from cueline.core.view import View
from cueline.store.history_schema import history


class History:
    """Each call is one transaction. A point is a version's label, or an entry's number."""

    def __init__(self, store: Store, name: str) -> None:
        self._store = store
        self._name = name

    def entries(self, *, before: int | None = None, most: int | None = None) -> list[HistoryEntry]:
        """Newest first. `before` is the number that the previous page ended on."""
        earlier = history.c.number < max(0, min(before or LAST_NUMBER, LAST_NUMBER))
        with self._read() as view:
            return newest(view.transaction, self._name, earlier, most=most)

    def upcoming(self) -> tuple[HistoryEntry | None, HistoryEntry | None]:
        """The entries that `undo` and `redo` would take back."""
        with self._read() as view:
            return undo.next_undo(view, self._name), undo.next_redo(view, self._name)

    def undo(self, entry: int | None = None) -> Reversed:
        """Take back the last change made in this workspace, or any entry by its number."""
        with self._edit() as editor:
            return undo.undo(editor, entry)

    def redo(self) -> Reversed:
        with self._edit() as editor:
            return undo.redo(editor)

    def versions(self) -> list[HistoryEntry]:
        with self._read() as view:
            return versions.versions(view, self._name)

    def name_version(self, label: str) -> HistoryEntry:
        with self._edit() as editor:
            editor.write.document(self._name)
            return versions.name_version(editor, label)

    def forget_version(self, label: str) -> None:
        with self._edit() as editor:
            versions.forget_version(editor, label)

    def diff(self, old: Point, new: Point | None = None) -> list[Difference]:
        """From one point to another, or else to the present."""
        name = self._name
        with self._read() as view:
            before = state_at(view, name, entry_at(view, name, old))
            if new is None:
                return compare(before, view.document(name, deleted=True))
            return compare(before, state_at(view, name, entry_at(view, name, new)))

    def changes(self, entry: int) -> list[Difference]:
        """What one entry did."""
        with self._read() as view:
            found = undo.numbered(view, self._name, entry)
            return compare(*versions.states_around(view, self._name, found))

    def revert(self, point: Point) -> Reversed:
        with self._edit() as editor:
            return versions.revert(editor, point)

    def deleted(self) -> list[Deleted]:
        with self._store.read() as view:
            return deleted_items(view.document(self._name))

    @contextmanager
    def _read(self) -> Iterator[View]:
        with self._store.read() as view:
            view.document(self._name, deleted=True)
            yield view

    @contextmanager
    def _edit(self) -> Iterator[Editor]:
        with self._store.write(lock=[self._name]) as write:
            yield write.editor(self._name)
