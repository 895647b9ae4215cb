"""Gathers what one write does to one document, and stores it as one entry."""

from itertools import islice
from typing import Any

from cueline.core.documents.document import Document
from cueline.core.documents.items import DELETED, REWRITES, UNDONE, Item
from cueline.core.history.delta import Delta, FieldChange
from cueline.core.history.entries import HistoryAction, append
from cueline.core.history.last_import import changed_parts, read_parts
from cueline.core.history.origin import current_origin
from cueline.core.history.summary import summarise
from cueline.core.renders.slots import undone_field


class Recorder:
    """A write in which everything is derived makes no entry, and runs no statement for it."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._origin = current_origin()
        self._restart()

    def _restart(self) -> None:
        self.action = self._origin.action
        self.summary: str | None = None
        self._delta = Delta()
        self._added: set[str] = set()
        self._last_import: dict[str, Any] | None = None
        self._wanted = False

    def added(self, item: Item, *, derived: bool) -> None:
        if item.parent_id is None:
            self.action, self._wanted = HistoryAction.START, True
        self.changed(item.id, DELETED, UNDONE, item.values.get(DELETED), derived=derived)
        self._added.add(item.id)

    def changed(self, item_id: str, field: str, before: Any, after: Any, *, derived: bool) -> None:
        is_kept = field == DELETED or (item_id not in self._added and field != REWRITES)
        if is_kept and self.action is not HistoryAction.START:
            self._delta.add(FieldChange(item_id, field, before, after, derived))
            self._wanted |= not derived

    def uploaded(self, item: Item, slot: str, sha256: str, *, derived: bool = False) -> None:
        """Before this entry the take was not shown, whatever its field says now."""
        field = undone_field(slot, sha256)
        self.changed(item.id, field, True, item.values.get(field), derived=derived)
        if field in (before := self._delta.before.get(item.id, {})):
            before[field] = True

    def conflict(self, item_id: str, field: str, lost: Any, lost_to: str, *, opened: bool) -> None:
        self._delta.add_conflict([item_id, field, lost, lost_to, 1 if opened else -1])
        self._wanted = True

    def from_a_peer(self) -> None:
        if self.action is HistoryAction.EDIT:
            self.action = HistoryAction.SYNC

    def from_a_file(self) -> None:
        """Call it before an import replaces the document's baseline."""
        if self.action is HistoryAction.EDIT:
            self.action = HistoryAction.IMPORT
        self.watch_last_import()

    def watch_last_import(self) -> None:
        if self._last_import is None:
            self._last_import = read_parts(self._document.view.transaction, self._document.name)

    def describe(self, action: HistoryAction, summary: str) -> None:
        """Say what the entry is, where that does not follow from its changes."""
        self.action, self.summary, self._wanted = action, summary, True

    def save(self, label: str | None = None) -> None:
        """End the entry. What changes afterwards goes in another."""
        document, transaction = self._document, self._document.view.transaction
        if self._last_import is not None:
            now = read_parts(transaction, document.name)
            self._delta.imported = changed_parts(self._last_import, now)
        delta = Delta() if self.action is HistoryAction.START else self._delta
        is_marker = self.action in (
            HistoryAction.START,
            HistoryAction.VERSION,
            HistoryAction.RENAME,
        )
        if delta.imported or (self._wanted and (is_marker or delta)):
            author = "" if self.action is HistoryAction.SYNC else self._origin.author
            summary = self.summary or summarise(document, self.action, self._origin.source, delta)
            typed = _typed(delta) if author and self.action is HistoryAction.EDIT else None
            if typed:
                # More typing replaces this entry's new value, so it can hold no other.
                delta = Delta()
                delta.add(typed)
            append(
                transaction,
                document.name,
                self.action,
                author,
                summary,
                delta,
                label=label,
                typing=typed and f"{author}/{typed.item}/{typed.field}",
            )
        self._restart()


def _typed(delta: Delta) -> FieldChange | None:
    """The one text that a person changed. Fields that follow from it follow from its undo too."""
    by_hand = list(islice((e for e in delta.changes() if not e.derived or e.field[0] == "@"), 2))
    if len(by_hand) != 1 or delta.imported or delta.conflicts:
        return None
    [change] = by_hand
    is_text = all(isinstance(value, str | None) for value in (change.before, change.after))
    return change if is_text and change.field[0] != "@" else None
