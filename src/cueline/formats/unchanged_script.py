"""Tells a script that release 0.1 read differently from one that has been rewritten.

That release kept what it read, but no hash of the file. It took a numbered or foreign heading for
action, and a page number for words, so only the words themselves can show that nothing changed.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import sqlalchemy as sa

from cueline.core.documents.document import Document
from cueline.core.documents.ids import ROOT
from cueline.core.history.entries import HistoryAction, newest
from cueline.formats.baseline import Baseline, Entry
from cueline.formats.drafts import SPEAKER, Draft
from cueline.formats.match_rules.outline import Outline, baseline_tree
from cueline.store.history_schema import history

NOTE = (
    "Its words have not changed, so its board stays as release 0.1 read it. "
    "To read it afresh, import it with --replace."
)

# A shot list or an editor's cut is an import too, but leaves the baseline alone.
_READ_A_SCRIPT = (history.c.action == HistoryAction.IMPORT.value) & sa.type_coerce(
    history.c.extras, sa.Text
).contains('"imported":')
_TOKEN = re.compile(r"[^\W_]+|[?!,…]|\.\.\.")
_IN_READING_ORDER = ("heading", "description", SPEAKER, "text")
_CHOSEN_BY_RULE = ("framing", "dual")


def is_only_read_differently(document: Document, baseline: Baseline, draft: Draft) -> bool:
    """`draft` must be cut into shots as the document is."""
    # A history starts with the upgrade. A board made or recut since has labels on its root.
    if baseline[ROOT].labels or draft.labels:
        return False
    if newest(document.view.transaction, document.name, _READ_A_SCRIPT, ~history.c.undone):
        return False
    root = baseline_tree(baseline)
    nodes = Outline(root, lambda node: node.source.in_file).nodes
    return has_same_words([root.source, *(node.source for node in nodes)], list(draft.walk()))


def has_same_words(old: list[Entry], new: list[Draft]) -> bool:
    """The same words in the same order, some in another role. Page marks may have gone."""
    was, now = (Counter(_roles(side)) for side in (old, new))
    words_before, words = (Counter(word for _, word in side.elements()) for side in (was, now))
    remaining = _in_order(old)
    return (
        bool(now - was)
        # A heading such as `SC#1` now gives its number a second time.
        and all(word.isdigit() and word in words_before for word in words - words_before)
        and all(word.isupper() or word.isdigit() for word in words_before - words)
        and all(word in remaining for word in _in_order(new) if not word.isdigit())
    )


def _roles(items: Iterable[Entry | Draft]) -> Iterator[tuple[str, str]]:
    for item in items:
        for name, value in (item.fields | item.labels).items():
            if name not in _CHOSEN_BY_RULE:
                yield from ((name, word) for word in _words(value))


def _in_order(items: Iterable[Entry | Draft]) -> Iterator[str]:
    for item in items:
        for name in _IN_READING_ORDER:
            yield from _words(item.fields.get(name, ""))


def _words(value: Any) -> list[str]:
    if isinstance(value, dict):
        return [word for each in value.values() for word in _words(each)]
    return _TOKEN.findall(str(value))
