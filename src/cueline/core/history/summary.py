"""Says in a line what an entry did. It looks only at items that the write has loaded."""

from collections import defaultdict
from itertools import islice
from typing import Literal, get_origin

from cueline.core.documents.document import Document
from cueline.core.documents.items import DELETED, PLACE, Item
from cueline.core.history.delta import Delta, FieldChange
from cueline.core.history.entries import HistoryAction

_EXCERPT_CHARACTERS = 40
# Of all that happened to an item, the first of these is told.
_VERBS = ("added", "deleted", "restored", "changed", "moved")
_SLOT_DEEDS = {
    ("@pin", True): "chose the {} of",
    ("@pin", False): "unpinned the {} of",
    ("@seed", True): "asked for a new take of the {} of",
}


def summarise(document: Document, action: HistoryAction, source: str, delta: Delta) -> str:
    if action is HistoryAction.START:
        return f"Created from {source}" if source else "Created"
    deeds = "; ".join(_deeds(document, delta))
    deeds = deeds or ("decided a conflict" if delta.conflicts else "changed nothing")
    if action is HistoryAction.IMPORT:
        return f"Imported {source or 'a file'}: {deeds}"
    if action is HistoryAction.SYNC:
        return f"From {source or 'a peer'}: {deeds}"
    return deeds[0].upper() + deeds[1:]


def excerpt(item: Item) -> str:
    """The start of the longer of the first two fields that its kind declares, choices aside."""
    free = (name for name, each in item.spec.fields.items() if get_origin(each.type) is not Literal)
    texts = [item.values.get(name) for name in islice(free, 2)]
    words = " ".join(max((t for t in texts if isinstance(t, str)), key=len, default="").split())
    if len(words) <= _EXCERPT_CHARACTERS:
        return words
    return words[:_EXCERPT_CHARACTERS].rsplit(" ", 1)[0] + "…"


def named(item: Item) -> str:
    if item.parent_id is None:
        return "the document"
    words = excerpt(item)
    return f"the {item.kind} “{words}”" if words else counted(item.kind, 1)


def counted(kind: str, count: int) -> str:
    if count != 1:
        return f"{count:,} {kind}s"
    return f"{'an' if kind[0] in 'aeiou' else 'a'} {kind}"


def _deeds(document: Document, delta: Delta) -> list[str]:
    by_item = defaultdict[str, list[FieldChange]](list)
    for change in delta.changes():
        if not change.derived:
            by_item[change.item].append(change)
    verbs = {key: min(map(_verb, changes), key=_VERBS.index) for key, changes in by_item.items()}
    told = defaultdict[str, list[Item]](list)
    for item_id, verb in verbs.items():
        item = document.stored(item_id)
        # What came or went with its parent goes without saying.
        if verb in ("changed", "moved") or verbs.get(item.parent_id or "/") != verb:
            told[verb].append(item)
    if list(told) == ["changed"] and len(by_item) == 1:
        (item,) = told["changed"]
        return [f"{_what_changed(by_item[item.id])} {named(item)}"]
    return [
        f"{verb} {_listed(told[verb], alone=len(told) == 1)}" for verb in _VERBS if verb in told
    ]


def _verb(change: FieldChange) -> str:
    if change.field == DELETED:
        return "deleted" if change.after else "added" if change.adds else "restored"
    return "moved" if change.field == PLACE else "changed"


def _what_changed(changes: list[FieldChange]) -> str:
    if fields := [each.field.replace("_", " ") for each in changes if each.field[0] != "@"]:
        return f"changed the {_joined(fields)} of" if len(fields) <= 3 else "changed"
    for change in reversed(changes):
        prefix, _, slot = change.field.partition(".")
        if deed := _SLOT_DEEDS.get((prefix, bool(change.after))):
            return deed.format(slot)
    return "changed"


def _listed(items: list[Item], *, alone: bool) -> str:
    if alone and len(items) == 1:
        return named(items[0])
    counts = defaultdict[str, int](int)
    for item in items:
        counts[item.kind if item.parent_id is not None else ""] += 1
    return _joined([counted(kind, n) if kind else "the document" for kind, n in counts.items()])


def _joined(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
