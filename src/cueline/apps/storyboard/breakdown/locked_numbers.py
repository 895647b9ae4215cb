"""Keeps the numbers of scenes and shots still while a board's `lock_numbers` is on."""

from collections import defaultdict
from collections.abc import Sequence

from cueline.core.documents.editor import Editor
from cueline.core.documents.items import Item
from cueline.core.documents.numbers import LOCKED, numbered, own_number


def keep_numbers(editor: Editor, changed: Sequence[Item]) -> None:
    """For the kind's `fill`. The number of what was deleted is not given out again."""
    document = editor.document
    if not document["lock_numbers"]:
        for item in document.items_with(LOCKED) if document.root in changed else ():
            editor.changes.put(item, LOCKED, None)
        return
    if not any(item is item.root or LOCKED in item.spec.fields for item in changed):
        return
    retired = defaultdict[str | None, list[str]](list)
    for item in document.everything():
        if item.values.get(LOCKED) and not item.alive:
            retired[item.parent_id].append(item[LOCKED])
    for parent in (document.root, *document.children()):
        items = parent.children()
        numbers = numbered(_unclashing(items, changed), retired[parent.id])
        for item, number in zip(items, numbers, strict=True):
            if not item["number"] and item[LOCKED] != number:
                editor.change(item, {LOCKED: number})


def _unclashing(items: Sequence[Item], changed: Sequence[Item]) -> list[str | None]:
    """A shot that is moved in from another scene gives up a number that is in use here."""
    numbers = [own_number(item) for item in items]
    if len(set(filter(None, numbers))) == len(list(filter(None, numbers))):
        return numbers
    newcomers = set(changed)
    holders: dict[str | None, Item] = {}
    for item in sorted(items, key=lambda each: (not each["number"], each in newcomers)):
        holders.setdefault(own_number(item), item)
    return [e["number"] or (e[LOCKED] if holders[own_number(e)] is e else None) for e in items]
