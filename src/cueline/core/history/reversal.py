"""Puts back what a delta changed, as a new edit, and leaves alone whatever was changed since."""

from dataclasses import dataclass

from cueline.core.documents.clocks import advanced
from cueline.core.documents.conflicts import forget_loss, losses, record_loss
from cueline.core.documents.editor import Editor
from cueline.core.documents.items import DELETED, PLACE, Item
from cueline.core.history import last_import
from cueline.core.history.delta import Delta, FieldChange
from cueline.core.history.summary import named
from cueline.core.renders.records import ReasonCode
from cueline.core.renders.slots import pin_field

_PIN = pin_field("")
# Past this many items, reading the whole document is quicker than reading what each one needs.
_MANY_ITEMS = 200


@dataclass(frozen=True, slots=True)
class Kept:
    """Something that was not put back, since that would have undone later work."""

    item: str
    field: str
    summary: str


class Reversal:
    """`later` is all that has happened since."""

    def __init__(self, editor: Editor, delta: Delta, later: Delta) -> None:
        self._editor = editor
        self._document = editor.document
        self._delta = delta
        since = list(later.changes())
        self._changed_since = {(each.item, each.field) for each in since}
        self._worked_on = {each.item for each in since if not each.derived}
        self._deleted_since = {each.item for each in since if each.field == DELETED and each.after}
        self._unblocked: list[tuple[Item, ReasonCode]] = []
        self.changed: dict[str, None] = {}
        self.kept: list[Kept] = []

    def run(self) -> None:
        if len(self._delta.before) > _MANY_ITEMS:
            self._document.load_all()
        self._document.load_items([*self._delta.before, *self._worked_on])
        # A running order forgets its items for good.
        changes = [each for each in self._delta.changes() if self._document.lookup(each.item)]
        changes = [each for each in changes if self._still_stands(each)]
        deletions = [each for each in changes if each.field == DELETED and each.before]
        moves = [each for each in changes if each.field == PLACE]
        self._move(moves)
        for change in changes:
            if change.field != PLACE and not (change.field == DELETED and change.before):
                self._put_unless_buried(change)
        self._delete(deletions)
        self._put_back_conflicts()
        if self._delta.imported:
            self._editor.changes.recorder.watch_last_import()
            transaction = self._editor.write.transaction
            last_import.put_back(transaction, self._document.name, self._delta.imported)
        for item, reason in self._unblocked:
            if item.alive:
                self._editor.resume(item, reason)

    def _item(self, change: FieldChange) -> Item:
        return self._document.stored(change.item)

    def _still_stands(self, change: FieldChange) -> bool:
        item = self._item(change)
        now = item.values.get(change.field)
        if now == change.before or (change.field == DELETED and now and change.before):
            return False
        if change.field.startswith(_PIN) and change.before:
            takes = self._document.takes_of(item.id, change.field.removeprefix(_PIN))
            if all(take.sha256 != change.before["take"] for take in takes):
                return self._keep(change)
        # What only a worker has filled in since, such as a model, is nobody's work.
        refilled = change.field[0] != "@" and change[:2] not in self._changed_since
        return now == change.after or (refilled and not change.derived) or self._keep(change)

    def _keep(self, change: FieldChange) -> bool:
        if not change.derived:
            item = self._item(change)
            # A slot's own fields end in its name.
            part = change.field.lstrip("@").rpartition(".")[2].replace("_", " ")
            what = "" if change.field == DELETED else f"the {part} of "
            self.kept.append(Kept(item.id, change.field, what + named(item)))
        return False

    def _is_buried(self, item: Item) -> bool:
        return not self._deleted_since.isdisjoint(item.lineage())

    def _put_unless_buried(self, change: FieldChange) -> None:
        if self._is_buried(self._item(change)):
            self._keep(change)
        else:
            self._put(change)

    def _put(self, change: FieldChange) -> None:
        item = self._item(change)
        editor = self._editor
        if change.derived:
            with editor.derived():
                editor.changes.put(item, change.field, change.before)
        else:
            # Only just later than what it takes back, so that it yields to an edit that a peer
            # has made since and not yet sent.
            clock = advanced(item.clocks.get(change.field, {}), editor.changes.writer.name, now=0)
            editor.changes.put(item, change.field, change.before, clock)
            self._document.edited_at = editor.write.now
        self.changed[item.id] = None
        if not change.before and (change.field == DELETED or change.field.startswith(_PIN)):
            reason = ReasonCode.REMOVED if change.field == DELETED else ReasonCode.PINNED
            self._unblocked.append((item, reason))

    def _move(self, moves: list[FieldChange]) -> None:
        """One move may have to wait for another, so as not to put an item inside itself."""
        count = None
        while len(moves) != count:
            count, moves = len(moves), [change for change in moves if not self._moved(change)]
        for change in moves:
            self._keep(change)

    def _moved(self, change: FieldChange) -> bool:
        holder = self._document.lookup(change.before[0])
        if not holder or change.item in holder.lineage() or self._is_buried(holder):
            return False
        self._put_unless_buried(change)
        return True

    def _delete(self, deletions: list[FieldChange]) -> None:
        """What would take later work with it stays, whole."""
        precious = self._worked_on | {each.item for each in self.kept}
        found = (self._document.lookup(item_id) for item_id in precious)
        alive = [item for item in found if item and item.alive]
        holders = {item_id for item in alive for item_id in item.lineage()}
        staying = holders.intersection(each.item for each in deletions)
        for change in deletions:
            lineage = self._item(change).lineage()
            if staying.isdisjoint(lineage):
                self._put(change)
            elif staying.isdisjoint(lineage[1:]):
                self._keep(change)
        if any(each.derived for each in deletions):
            # Later work may still need what was derived, as a line does its speaker.
            self._editor.changes.unfilled.update({item.id: item for item in alive})

    def _put_back_conflicts(self) -> None:
        write, name = self._editor.write, self._document.name
        kept = {(each.item, each.field) for each in self.kept}
        listed = losses(write, name) if self._delta.conflicts else []
        for item, field, lost, lost_to, sign in self._delta.conflicts:
            same = [x for x in listed if (x.item, x.field, x.lost) == (item, field, lost)]
            if (item, field) in kept or not self._document.lookup(item):
                continue
            if sign > 0 and same:
                listed.remove(same[0])
                forget_loss(write, same[0].id)
            elif sign < 0 and not same:
                record_loss(write, name, item, field, lost, lost_to)
