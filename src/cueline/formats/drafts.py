"""A file as its importer read it, before it has ids or a place in a workspace."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from cueline.core.documents.kinds import ROOT_KIND
from cueline.core.renders.recipes import digest
from cueline.store.files import Media

if TYPE_CHECKING:
    from cueline.core.documents.document import Document

MAX_ITEMS = 200_000
# The field that names who speaks an item, in any kind of document.
SPEAKER = "character"


@dataclass(eq=False, slots=True)
class Draft:
    """One item. The root's kind is `document`, and its fields are the document's.

    `id` is a real id that the file brings. `labels` are fields, such as a scene's number, that
    say nothing of which item this is. `uploads` fills slots with media from `Source.keep`.

    `suggested` names the labels that a rule chose, not the file: a hand edit outlasts a change to
    one. A root's `for_document` gives the draft to merge into a document that exists already.
    """

    kind: str = ROOT_KIND
    fields: dict[str, Any] = field(default_factory=dict)
    children: list["Draft"] = field(default_factory=list)
    id: str | None = None
    labels: dict[str, Any] = field(default_factory=dict)
    uploads: dict[str, Media] = field(default_factory=dict)
    suggested: Collection[str] = ()
    for_document: Callable[["Document"], "Draft"] | None = None

    def walk(self) -> Iterator["Draft"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def fingerprint(self) -> str:
        """A hash of everything that was read, whatever the file's encoding or layout."""
        return digest(
            [
                (each.kind, each.id, each.fields, each.labels, each.hashes, len(each.children))
                for each in self.walk()
            ]
        )

    @property
    def hashes(self) -> dict[str, str]:
        return {slot: media.sha256 for slot, media in self.uploads.items()}


def given(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value not in (None, "", {}, [])}
