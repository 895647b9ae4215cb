"""Forgets what drafts cut long ago, so that an import does not slow down with each one before it.

The items stay in the document, deleted. They only cease to be matched with what a file brings.
"""

from cueline.core.documents.clocks import stamp
from cueline.core.documents.document import Document
from cueline.core.documents.ids import ROOT
from cueline.core.documents.items import DELETED, UNPLACED, Item
from cueline.formats.baseline import Baseline

# A cut is old when it is neither among this many latest items, nor from this many latest removals.
RECENT_ITEMS, RECENT_REMOVALS = 500, 3


def old_cuts(document: Document, reach: int = 1) -> set[str]:
    """The ids of deleted items that are not recent, by `reach` times the usual measure."""
    ticks = {item.id: tick for item in document.everything() if (tick := _removed_at(item))}
    latest = sorted(ticks.values(), reverse=True)
    if not latest:
        return set()
    removals = list(dict.fromkeys(latest))
    since = min(latest[: reach * RECENT_ITEMS][-1], removals[: reach * RECENT_REMOVALS][-1])
    return {item_id for item_id, tick in ticks.items() if tick < since}


def without_old_cuts(baseline: Baseline, document: Document) -> Baseline:
    """What has work in the tray, or an id of the file's own, is kept, with what holds it."""
    # Well past `old_cuts`, so that restoring a few items cannot make a forgotten one recent.
    if not (forgotten := old_cuts(document, reach=2)):
        return baseline
    for entry in baseline.values():
        stays = entry.id not in forgotten or entry.in_file or entry.real_id
        if stays or UNPLACED in document.stored(entry.id).values:
            holder: str | None = entry.id
            while holder in baseline:
                forgotten.discard(holder)
                holder = baseline[holder].parent_id
    return {item_id: entry for item_id, entry in baseline.items() if item_id not in forgotten}


def _removed_at(item: Item) -> int | None:
    while item.id != ROOT:
        if deleted := item.values.get(DELETED):
            return stamp(item.clocks.get(DELETED, {}))[0] if deleted is True else None
        item = item.parent
    return None
