"""A document's draft, with the renders and the spare takes that its import adds."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from cueline.apps.portos.queue import Queue, SlotJobs
from cueline.apps.portos.records import Record, entries, given, record, rest, text
from cueline.errors import TooLarge
from cueline.formats.drafts import MAX_ITEMS, Draft
from cueline.store.files import Media


@dataclass
class Plan:
    """`asks` are slots whose job was unfinished. `spares` are takes to keep without a pin."""

    kind: str
    queue: Queue
    draft: Draft = field(default_factory=Draft)
    asks: list[tuple[Draft, str]] = field(default_factory=list)
    spares: list[tuple[Draft, str, Media]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    _items: int = 0

    def add(self, parent: Draft, kind: str, fields: Record, item_id: str | None = None) -> Draft:
        self._items += 1
        if self._items > MAX_ITEMS:
            raise TooLarge(f"A record is limited to {MAX_ITEMS:,} items.")
        parent.children.append(Draft(kind, given(fields), id=item_id))
        return parent.children[-1]

    def fill(self, draft: Draft, slot: str, found: SlotJobs, *, spare: bool = False) -> None:
        if found.media and spare:
            self.spares.append((draft, slot, found.media))
        elif found.media:
            draft.uploads[slot] = found.media
        if found.unfinished and not (spare and slot in draft.uploads):
            self.asks.append((draft, slot))

    def records_in(self, holder: Record, key: str) -> Iterator[tuple[int, Record]]:
        """Each with its position from zero, which what is not a record holds too."""
        listed = entries(holder, key)
        if len(listed) > MAX_ITEMS:
            raise TooLarge(f"A record is limited to {MAX_ITEMS:,} items.")
        for position, entry in enumerate(listed):
            if isinstance(entry, dict):
                yield position, entry
            else:
                self.notes.append(f"Entry {position + 1} of {key} was skipped: it is no record.")


def issue_fields(issue: Record, series: Record, stage: str, *used: str) -> dict[str, Any]:
    """`used` are the fields of the stage that became items."""
    left = rest(record(issue, "stages", stage), *used)
    extra = rest(issue, "title", "stages", "deleted") | given({"stage": left})
    return series_fields(series) | given({"title": text(issue, "title"), "extra": extra})


def series_fields(series: Record) -> dict[str, Any]:
    negative = _influences(series, "avoid")
    return given({"author": text(series, "author"), "style": _style(series), "negative": negative})


def _style(series: Record) -> str:
    """In the order in which PortOS puts the parts in a prompt."""
    own, inherited = text(series, "stylePromptOverride"), _influences(series, "embrace")
    mode = text(series, "stylePromptOverrideMode")
    if own and mode == "override":
        inherited = ""
    parts = [inherited, own] if mode == "append" else [own, inherited]
    *first, last = [part for part in (*parts, text(series, "styleNotes")) if part] or [""]
    return ". ".join([*(part.rstrip(".") for part in first), last])


def _influences(series: Record, key: str) -> str:
    listed = entries(record(series, "universe", "influences"), key)
    return ", ".join(each.strip() for each in listed if isinstance(each, str) and each.strip())
