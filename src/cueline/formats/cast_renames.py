"""Carries a character's rename, in the file or in Cueline, through an import."""

from collections import defaultdict

from cueline.core.documents.document import Document
from cueline.core.documents.items import Item
from cueline.formats.baseline import Baseline
from cueline.formats.drafts import SPEAKER

# A speaker is a name. The item that has the name is of this kind, in this group.
CAST, CAST_KIND = "cast", "character"


def cast_named(document: Document, name: str) -> Item | None:
    wanted = name.casefold().split()
    cast = (each for each in document.children(CAST) if each.kind == CAST_KIND)
    return next((each for each in cast if each["name"].casefold().split() == wanted), None)


def renamed_by_hand(document: Document, baseline: Baseline) -> dict[str, str]:
    """The file's name for each character whose lines now all have another, with that name."""
    names = defaultdict[str, set[str]](set)
    for entry in baseline.values():
        if entry.in_file and isinstance(was := entry.fields.get(SPEAKER), str):
            names[was].add(document.stored(entry.id).values.get(SPEAKER, ""))
    return {
        was: now
        for was, found in names.items()
        if len(others := found - {was}) == 1
        and not cast_named(document, was)
        and cast_named(document, now := others.pop())
    }
