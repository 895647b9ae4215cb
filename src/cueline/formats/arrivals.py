"""Matches a file with items that a peer has already imported, so that none is added twice."""

import re
from dataclasses import replace

from cueline.core.documents.document import Document
from cueline.core.documents.items import DELETED, PLACE, UNDONE
from cueline.formats.baseline import Baseline, Entry, Standing
from cueline.formats.drafts import Draft
from cueline.formats.matcher import Matches, content_hashes, match
from cueline.formats.old_cuts import old_cuts

# The id that a later import gives an item: its kind, and the start of its content's hash.
_BY_CONTENT = re.compile(r".+-([0-9a-f]{10})(-\d+)?")


def match_with_arrivals(root: Draft, baseline: Baseline, document: Document) -> Matches:
    """The arrivals that the file turns out to have are added to `baseline`."""
    arrivals = _arrivals(root, baseline, document)
    matches = match(root, baseline | arrivals)
    undone = {key for key in arrivals if document.stored(key).values.get(DELETED) == UNDONE}
    if any(entry.id in undone for entry in matches.entries.values()):
        # An import that was undone is no sign that its file belongs to this document.
        rest = match(root, baseline | {k: v for k, v in arrivals.items() if k not in undone})
        matches = replace(matches, shared=rest.shared, kept=rest.kept)
    for draft, entry in matches.entries.items():
        if entry.id in arrivals:
            # Where the two differ, neither is known to be newer, so that must be a conflict.
            held = entry.fields
            entry.fields = {name: v for name, v in draft.fields.items() if held.get(name) == v}
            baseline[entry.id] = entry
    return matches


def _arrivals(root: Draft, baseline: Baseline, document: Document) -> Baseline:
    known = baseline.keys() | old_cuts(document)
    found = [
        (item, named[1])
        for item in document.everything()
        if item.id not in known and (named := _BY_CONTENT.fullmatch(item.id))
    ]
    hashes = {each[:10]: [each] for each in content_hashes(root).values()} if found else {}
    return {
        item.id: Entry(
            item.id,
            item.kind,
            item.values[PLACE],
            {name: value for name, value in item.values.items() if name in item.spec.fields},
            contents=hashes.get(start, []),
            standing=Standing.FROM_A_PEER,
        )
        for item, start in found
    }
