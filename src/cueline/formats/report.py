"""What an import did, or in a dry run would do."""

from collections import Counter
from dataclasses import dataclass, field

from cueline.core.documents.conflicts import Loss
from cueline.core.view import View
from cueline.formats.unplaced import Unplaced, caption

CHANGES = ("added", "changed", "moved", "removed", "restored")


@dataclass(slots=True)
class ImportReport:
    """What an import did, by item id. `notes` tells of anything that was skipped.

    `renamed` has each renamed character's new name. A dry run's items cannot be read afterwards,
    so `captions` has a few words of each, except those inside a new one, and `counts` has how
    many of each kind a new document holds.
    """

    name: str
    kind: str
    created: bool = False
    added: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    moved: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    restored: list[str] = field(default_factory=list)
    conflicts: list[Loss] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    renamed: dict[str, str] = field(default_factory=dict)
    unplaced: list[Unplaced] = field(default_factory=list)
    captions: dict[str, str] = field(default_factory=dict)
    counts: dict[str, int] = field(default_factory=dict)

    @property
    def unchanged(self) -> bool:
        lists = (self.added, self.changed, self.moved, self.removed, self.restored)
        return not (self.created or any(lists))


def add_captions(view: View, report: ImportReport) -> None:
    if report.unchanged:
        return
    document = view.document(report.name, deleted=True)
    if report.created:
        report.counts = dict(Counter(item.kind for item in document.load_all().root.walk()))
        del report.counts[document.root.kind]
        return
    ids = [item_id for change in CHANGES for item_id in getattr(report, change)]
    document.load_items(ids)
    new = set(report.added)
    for item in map(document.stored, ids):
        if not (item.id in new and item.parent_id in new):
            report.captions[item.id] = caption(item) if item.id else ""
