"""Which entries `gc` lets go of, and which takes it must keep for the rest."""

from itertools import pairwise

import sqlalchemy as sa

from cueline.core.history.delta import combined
from cueline.core.history.entries import OF_DOCUMENT, HistoryAction, deltas, newest
from cueline.core.history.versions import state_at, versions
from cueline.core.renders.slots import pin_field
from cueline.core.view import View
from cueline.core.write import Write
from cueline.store.history_schema import history

# An entry is pruned when it is both this old, and not among this many of its document's newest.
KEPT_SECONDS = 30 * 86400
KEPT_ENTRIES = 1000

_PIN = pin_field("")


def prune(write: Write, name: str) -> None:
    if latest := newest(write.transaction, name):
        crowded_out = history.c.number <= latest[0].number - KEPT_ENTRIES
        prune_before(write, name, write.now - KEPT_SECONDS, crowded_out)


def prune_before(write: Write, name: str, moment: float, *also: sa.ColumnElement[bool]) -> None:
    """Versions stay. The entries between them are folded into one, which cannot be undone."""
    transaction = write.transaction
    if not (old := newest(transaction, name, *also, history.c.at < moment)):
        return
    last = old[0].number
    marks = sorted(each.number for each in versions(write, name) if each.number <= last)
    before_all = history.c.number < marks[0] if marks else history.c.number <= last
    transaction.execute(history.delete().where(OF_DOCUMENT, before_all), name=name)
    for mark, following in pairwise([*marks, last + 1]):
        if following - mark > 1:
            _fold(write, name, mark + 1, following - 1)


def takes_in_history(view: View, name: str) -> set[tuple[str, str, str]]:
    """The item, slot and hash of each take that a version shows, or that an entry would pin."""
    needed = {
        (change.item, change.field.removeprefix(_PIN), pin["take"])
        for delta in deltas(view.transaction, name, 0)
        for change in delta.changes()
        for pin in (change.before, change.after)
        if pin and change.field.startswith(_PIN)
    }
    for entry in versions(view, name):
        # A render that was unfinished when it was named is the version's too.
        for later_takes in (False, True):
            needed |= {
                (item.id, slot, take.sha256)
                for item in state_at(view, name, entry, later_takes=later_takes).root.walk()
                for slot in item.spec.slots
                if (take := item.take(slot))
            }
    return needed


def _fold(write: Write, name: str, first: int, last: int) -> None:
    transaction = write.transaction
    whole = combined(deltas(transaction, name, first, last))
    earlier = history.c.number.between(first, last - 1)
    transaction.execute(history.delete().where(OF_DOCUMENT, earlier), name=name)
    folding = history.update().where(OF_DOCUMENT, history.c.number == last)
    values = {"before": whole.before, "after": whole.after, "extras": whole.extras}
    told = {"action": HistoryAction.FOLDED.value, "summary": "Earlier changes", "author": ""}
    transaction.execute(folding.values(**values, **told, undone=False, typing=None), name=name)
