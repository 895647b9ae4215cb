"""Says which old item each item of a file is: by real id, then content, then position. Pure."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import count

from rapidfuzz.distance import LCSseq

from cueline.core.documents.ids import ROOT
from cueline.core.renders.recipes import digest
from cueline.formats.baseline import Baseline, Entry
from cueline.formats.drafts import Draft

# The share of their words that two items must have in common to be one item, reworded.
LIKENESS = 0.45
# Each item is compared with this many on either side, so that a rewrite costs linear time.
_NEIGHBOURS = 60
# Scripts without spaces are compared character by character.
_WORD = re.compile(r"[^\W\u0e00-\u0eff\u2e80-\u9fff]+|\w")


@dataclass(frozen=True, slots=True)
class Matches:
    """`guessed` are the drafts that were matched by position alone."""

    entries: dict[Draft, Entry]
    guessed: set[Draft]
    contents: dict[Draft, str]


def content_hashes(root: Draft) -> dict[Draft, str]:
    hashes: dict[Draft, str] = {}
    for draft in reversed(list(root.walk())):
        below = [hashes[child] for child in draft.children]
        hashes[draft] = digest([draft.kind, draft.fields, draft.hashes, below])[:16]
    return hashes


def match(root: Draft, baseline: Baseline) -> Matches:
    return _Matcher(root, baseline).run()


class _Matcher:
    def __init__(self, root: Draft, baseline: Baseline) -> None:
        self._root = root
        self._baseline = baseline
        self._contents = content_hashes(root)
        self._entries = {root: baseline[ROOT]}
        self._taken = {ROOT}
        self._guessed: set[Draft] = set()
        self._old_children = defaultdict[str | None, list[Entry]](list)
        for entry in sorted(baseline.values(), key=lambda entry: entry.place or []):
            self._old_children[entry.parent_id].append(entry)
        self._old_words = cache(self._words_below)

    def run(self) -> Matches:
        self._by_real_id()
        # Each parent, with the top-level item that it is in.
        level = [(self._root, self._root)]
        while level:
            self._match_children(level)
            level = [
                (child, child if top is self._root else top)
                for parent, top in level
                for child in parent.children
                if child.children
            ]
        return Matches(self._entries, self._guessed, self._contents)

    def _match_children(self, level: Sequence[tuple[Draft, Draft]]) -> None:
        families = [
            (parent.children, self._old_children[self._entries[parent].id])
            for parent, _ in level
            if parent in self._entries
        ]
        for new, old in families:
            self._equal_in_order(new, [entry for entry in old if entry.in_file])
            self._equal(new, old)

        by_top = defaultdict[Draft, list[Draft]](list)
        for parent, top in level:
            by_top[top] += self._free(parent.children)
        for top, new in by_top.items():
            if new and top in self._entries and top is not self._root:
                self._equal(new, self._below(self._entries[top]))
        if moved := self._free(draft for new in by_top.values() for draft in new):
            self._equal(moved, self._baseline.values(), only_unique=True)

        for new, old in families:
            self._alike(self._free(new), self._unclaimed(old))
            self._by_position(new, [entry for entry in old if entry.in_file])

    def _by_real_id(self) -> None:
        known = {(e.kind, e.real_id or e.id): e for e in self._baseline.values()}
        for draft in self._root.walk():
            entry = known.get((draft.kind, draft.id)) if draft.id else None
            if entry and entry.id not in self._taken:
                self._pair(draft, entry)

    def _equal_in_order(self, drafts: Iterable[Draft], entries: Iterable[Entry]) -> None:
        """Of several equal items, each is the one with the same neighbours."""
        new, old = self._free(drafts), self._unclaimed(entries)
        numbers = defaultdict[Hashable, int](count().__next__)
        new_keys = [numbers[self._contents[draft]] for draft in new]
        old_keys = [numbers[entry.contents[0] if entry.contents else entry] for entry in old]
        for start, old_start, size in LCSseq.editops(new_keys, old_keys).as_matching_blocks():
            for offset in range(size):
                self._pair(new[start + offset], old[old_start + offset])

    def _equal(
        self, drafts: Iterable[Draft], entries: Iterable[Entry], *, only_unique: bool = False
    ) -> None:
        if not (new := self._free(drafts)):
            return
        by_content = defaultdict[str, deque[Entry]](deque)
        versions = [
            (age, not entry.in_file, index, content, entry)
            for index, entry in enumerate(self._unclaimed(entries))
            for age, content in enumerate(entry.contents)
        ]
        for *_, content, entry in sorted(versions):
            by_content[content].append(entry)
        for draft in new:
            equals = by_content[self._contents[draft]]
            while equals and equals[0].id in self._taken:
                equals.popleft()
            if equals and not (only_unique and len(equals) > 1):
                self._pair(draft, equals.popleft())

    def _alike(self, new: Sequence[Draft], old: Sequence[Entry]) -> None:
        scored = []
        for index, draft in enumerate(new if old else ()):
            words = _words(each.fields for each in draft.walk())
            centre = index * len(old) // len(new)
            for at in range(max(centre - _NEIGHBOURS, 0), min(centre + _NEIGHBOURS, len(old))):
                if old[at].kind == draft.kind:
                    likeness = max(_likeness(words, each) for each in self._old_words(old[at]))
                    if likeness >= LIKENESS:
                        scored.append((-likeness, not old[at].in_file, abs(at - centre), index, at))
        for *_, index, at in sorted(scored):
            if new[index] not in self._entries and old[at].id not in self._taken:
                self._pair(new[index], old[at])

    def _by_position(self, new: Sequence[Draft], old: Sequence[Entry]) -> None:
        """What is left pairs up in order, where it follows the same matched sibling."""
        gaps = defaultdict[tuple[str | None, str], deque[Entry]](deque)
        anchor = None
        for entry in old:
            if entry.id in self._taken:
                anchor = entry.id
            else:
                gaps[anchor, entry.kind].append(entry)
        anchor, siblings = None, {entry.id for entry in old}
        for draft in new:
            if draft in self._entries:
                anchor = self._entries[draft].id if self._entries[draft].id in siblings else anchor
            elif (gap := gaps[anchor, draft.kind]) and not (draft.id and gap[0].real_id):
                self._pair(draft, gap.popleft())
                self._guessed.add(draft)

    def _pair(self, draft: Draft, entry: Entry) -> None:
        self._entries[draft] = entry
        self._taken.add(entry.id)

    def _free(self, drafts: Iterable[Draft]) -> list[Draft]:
        return [draft for draft in drafts if draft not in self._entries]

    def _unclaimed(self, entries: Iterable[Entry]) -> list[Entry]:
        return [entry for entry in entries if entry.id not in self._taken]

    def _below(self, entry: Entry, keep: Callable[[Entry], bool] = bool) -> list[Entry]:
        children = filter(keep, self._old_children[entry.id])
        return [entry, *(each for child in children for each in self._below(child, keep))]

    def _words_below(self, entry: Entry) -> tuple[set[str], set[str]]:
        """As the file last had it, and with all that it ever held."""
        lately = self._below(entry, lambda each: each.in_file)
        return _words(e.fields for e in lately), _words(e.fields for e in self._below(entry))


def _words(fields: Iterable[dict[str, object]]) -> set[str]:
    text = " ".join(value for each in fields for value in each.values() if isinstance(value, str))
    return set(_WORD.findall(text.casefold()))


def _likeness(one: set[str], other: set[str]) -> float:
    return 2 * len(one & other) / (len(one) + len(other) or 1)
