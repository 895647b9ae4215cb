"""Collects comics in a volume."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from cueline.apps.comic.kind import COMIC, ISSUE
from cueline.core.documents.document import Document
from cueline.core.documents.editor import Editor
from cueline.core.documents.ids import ROOT
from cueline.errors import InvalidInput

# What a new volume takes from its first comic.
_INHERITED = ("series", "author", "language", "style", "negative", "paper", "direction", "font")


def collected(find: Callable[[str], Document], name: str) -> Document:
    if (document := find(name)).kind.name != COMIC.name:
        raise InvalidInput(f"A volume collects comics, and {name!r} is a {document.kind.name}.")
    return document


def collect(volume: Editor, names: Sequence[str], fields: Mapping[str, Any]) -> None:
    """Make the volume hold these comics, in this order. Its covers are kept."""
    comics = [collected(volume.write.document, name) for name in dict.fromkeys(names)]
    issues = [item for item in volume.document.children() if item.kind == ISSUE.name]
    if comics and not issues:
        own, first = volume.document.root.values, comics[0].root.values
        volume.change(ROOT, {name: own.get(name) or first.get(name) for name in _INHERITED})
    volume.change(ROOT, fields)
    if [issue["comic"] for issue in issues] == [comic.name for comic in comics]:
        return
    ids = {issue["comic"]: issue.id for issue in issues}
    kept = [
        ids.get(each.name) or volume.add(ISSUE.name, {"comic": each.name}).id for each in comics
    ]
    for issue_id in kept:
        volume.move(issue_id)
    for issue in issues:
        if issue.id not in kept:
            volume.delete(issue)
