"""Turns a screenplay's elements into scenes, shots and lines, whatever its format was."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from cueline.apps.storyboard.importers.coverage_cut import cut_with_coverage
from cueline.apps.storyboard.importers.elements import Element
from cueline.apps.storyboard.importers.headings import with_numbers_joined
from cueline.apps.storyboard.importers.paragraph_cut import cut_by_paragraph
from cueline.core.documents.document import Document
from cueline.errors import InvalidInput
from cueline.formats.baseline import load_baseline
from cueline.formats.drafts import Draft, given

_OWN = ("coverage",)


def board(elements: Iterable[Element], fields: Mapping[str, Any], name: str) -> Draft:
    """`fields` are the document's own, such as its title. `name` is the file's."""
    script = list(with_numbers_joined(elements))
    if not (scenes := cut_with_coverage(script)):
        raise InvalidInput(f"{name} has no scenes, action or dialogue.")
    draft = Draft(fields=given(fields), children=scenes, labels={"coverage": True}, suggested=_OWN)
    draft.for_document = partial(_as_it_is_cut, script, draft)
    return draft


def _as_it_is_cut(script: Sequence[Element], draft: Draft, held: Document) -> Draft:
    """A board keeps its way of cutting, and no shot or speech that was worked on is taken apart."""
    if not held.root.values.get("coverage", not held.children()):
        return Draft(fields=draft.fields, children=cut_by_paragraph(script), suggested=_OWN)
    if (whole := _worked_on(held)) <= {_words(each.fields) for each in draft.walk()}:
        return draft
    return replace(draft, children=cut_with_coverage(script, whole=whole))


def _worked_on(held: Document) -> set[str]:
    """The file's words for each item with a pin or a hand edit."""
    found = set()
    for entry in load_baseline(held.load_all()).values():
        item = held.lookup(entry.id)
        if item and entry.in_file and item.alive:
            from_file = entry.fields | entry.labels
            edited = (name for name, clock in item.clocks.items() if clock and name != "@place")
            if any(item.values.get(name) != from_file.get(name) for name in edited):
                found.add(_words(entry.fields))
    return found - {""}


def _words(fields: Mapping[str, Any]) -> str:
    return str(fields.get("text") or fields.get("description") or "")
