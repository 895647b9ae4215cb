"""Says which old item each item of a file is. Pure.

Rules are tried from the surest to the least sure, across the whole document. Each leaves alone
what it cannot tell apart, since a lost match puts work in the tray and a wrong one hides it.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from operator import attrgetter

from cueline.core.renders.recipes import digest
from cueline.formats.baseline import Baseline, Entry, Standing
from cueline.formats.drafts import SPEAKER, Draft
from cueline.formats.match_rules import changed_words, gaps, holders
from cueline.formats.match_rules.outline import (
    Node,
    Outline,
    Pair,
    baseline_tree,
    draft_tree,
    mark_tops,
)
from cueline.formats.match_rules.renames import apply_renames, find_renames

# The words that an item needs in order to be known anywhere: if it is the only one with them,
# and if it is only the last one left with them. Shorter ones are known by their neighbours.
_UNIQUE_WORDS, _LEFTOVER_WORDS = 4, 7
_ROUNDS = 3
_KEY = attrgetter("key")


@dataclass(frozen=True, slots=True)
class Matches:
    """`guessed` are the drafts that share only a position or an id with their entries.

    `renames` has the new name of each renamed speaker. `shared` is the part of its words that
    the shorter side has in the other, and `kept` the part of the old side's that remain.
    """

    entries: dict[Draft, Entry]
    guessed: set[Draft]
    contents: dict[Draft, str]
    renames: dict[str, str] = field(default_factory=dict)
    shared: float = 1
    kept: float = 1

    def without_guesses(self) -> "Matches":
        sure = {draft: entry for draft, entry in self.entries.items() if draft not in self.guessed}
        return replace(self, entries=sure, guessed=set(), renames={})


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
        self._contents = content_hashes(root)
        new, old = mark_tops(draft_tree(root)), mark_tops(baseline_tree(baseline))
        new.partner, old.partner = old, new
        self._new = Outline(new)
        self._old = Outline(old, lambda node: node.source.in_file)
        # With what has left the file too, in case it has come back.
        self._ever = Outline(old)
        self._renames = self._follow_renames()
        self._wholes = _whole_keys([*self._new.nodes, *self._old.nodes])
        self._likeness = changed_words.Likeness([*self._new.nodes, *self._ever.nodes])

    def run(self) -> Matches:
        self._by_real_id()
        self._by_words(self._new.nodes, self._old.nodes, _UNIQUE_WORDS)
        self._by_neighbours(may_return=False)
        gone = [node for node in self._ever.nodes if not node.source.in_file]
        self._by_words(self._new.free(), gone, _UNIQUE_WORDS)
        self._by_earlier_versions()
        self._by_words(self._new.free(), self._old.free(), _LEFTOVER_WORDS)
        self._pair(changed_words.split_or_joined(self._new.written, self._old.written))
        for _ in range(_ROUNDS):
            self._by_neighbours()
            if not self._by_likeness():
                break
        self._pair(holders.tops_by_contents(self._new, self._old, same_heading=False))
        self._pair(holders.tops_by_heading(self._new, self._old, self._likeness))
        self._by_position(gaps.top_gaps(self._new, self._old))
        self._by_neighbours()
        self._within_tops()
        self._by_likeness()
        self._by_position(gaps.passage_gaps(self._new, self._old))
        self._by_position(gaps.sibling_gaps(self._new, self._old))
        self._pair(holders.tops_by_contents(self._new, self._ever, same_heading=False))
        self._pair(holders.by_children(self._new, self._ever, self._likeness, self._in_doubt()))
        return self._matches()

    def _follow_renames(self) -> dict[str, str]:
        found = find_renames(self._new.written, self._old.written)
        if not found:
            return {}
        nodes = [*self._ever.nodes, *self._new.nodes]
        spelled = {node.speaker: node.source.fields[SPEAKER] for node in nodes if node.speaker}
        apply_renames(nodes, found)
        return {spelled[was]: spelled[now] for was, now in found.items()}

    def _by_real_id(self) -> None:
        known = {(n.kind, n.source.real_id or n.source.id): n for n in self._ever.nodes}
        named = ((node, known.get((node.kind, node.source.id))) for node in self._new.nodes)
        self._pair((node, old) for node, old in named if old)

    def _by_words(self, new: Sequence[Node], old: Sequence[Node], least: int) -> None:
        """Items that are alone in having their words, and then those with all that they hold."""
        self._pair(pair for pair in gaps.only_equals(new, old, _KEY) if pair[0].weight >= least)
        new, old = ([n for n in side if n.children and n in self._wholes] for side in (new, old))
        for one, other in gaps.only_equals(new, old, self._wholes.__getitem__):
            unknown = not any(node.partner for node in one.walk())
            if unknown and sum(node.weight for node in one.walk()) >= _LEFTOVER_WORDS:
                inside = (node for node in other.walk() if node.source.in_file)
                self._pair(zip(one.walk(), inside, strict=True))

    def _by_earlier_versions(self) -> None:
        """The file has gone back to what it said before, or caught up with a peer's."""
        earlier = {
            content: node
            for node in self._ever.free()
            for content in node.source.contents[node.source.standing != Standing.FROM_A_PEER :]
        }
        for node in self._new.free() if earlier else ():
            if old := earlier.get(self._contents[node.source]):
                if node.weight >= _UNIQUE_WORDS or old.source.standing == Standing.FROM_A_PEER:
                    self._pair([(node, old)])

    def _by_neighbours(self, *, may_return: bool = True) -> None:
        has_past = may_return and len(self._ever.nodes) > len(self._old.nodes)
        for _ in range(_ROUNDS):
            found = sum(self._pair(pairs) for pairs in self._equal_neighbours(self._old))
            for pairs in self._equal_neighbours(self._ever) if has_past else ():
                found += self._pair(pair for pair in pairs if not pair[1].source.in_file)
            if not found:
                break

    def _equal_neighbours(self, old: Outline) -> Iterator[Iterable[Pair]]:
        """Each lot is to be paired before the next is worked out."""
        new = self._new
        yield holders.tops_by_contents(new, old, same_heading=True)
        yield gaps.equals(gaps.top_gaps(new, old), lambda node: self._wholes.get(node, node))
        closed = [gap for gap in gaps.top_gaps(new, old) if gap.closed]
        yield filter(_may_be_one, gaps.next_to_a_match(closed, _KEY))
        yield gaps.equals(gaps.passage_gaps(new, old), _KEY)

    def _in_doubt(self) -> set[Node]:
        """The items whose very words are unmatched on the other side, so may only have moved."""
        new, old = (
            [node for node in side.written if not node.partner] for side in (self._new, self._old)
        )
        both = {node.key for node in new} & {node.key for node in old}
        return {node for node in (*new, *old) if node.key in both and node.text}

    def _within_tops(self) -> None:
        """Short items that have changed places in their scene, if nothing else in it is unknown."""
        passages = {passage[0]: passage for passage in self._old.passages}
        for passage in self._new.passages:
            if top := passage[0].partner:
                new, old = (
                    [n for n in s if not n.partner] for s in (passage, passages.get(top, ()))
                )
                if len(found := gaps.only_equals(new, old, _KEY)) == len(new) == len(old):
                    self._pair(found)

    def _by_likeness(self) -> int:
        new, old = self._new, self._old
        tops = [gap for gap in gaps.top_gaps(new, old) if not any(n.children for n in gap.new)]
        nearby = [*gaps.passage_gaps(new, old), *tops]
        return self._pair(
            changed_words.reworded(nearby, new.free(), self._ever.free(), self._likeness)
        )

    def _by_position(self, found: Iterable[gaps.Gap]) -> None:
        pairs, doubtful = gaps.uncontested(gaps.one_for_one(found)), self._in_doubt()
        self._pair(
            (new, old)
            for new, old in pairs
            if _may_be_one((new, old))
            and doubtful.isdisjoint((new, old))
            and not (new.source.id and old.source.real_id)
        )

    def _pair(self, pairs: Iterable[Pair]) -> int:
        made = 0
        for new, old in pairs:
            if new.kind == old.kind and not (new.partner or old.partner):
                new.partner, old.partner = old, new
                made += 1
        return made

    def _matches(self) -> Matches:
        entries, guessed, common = {}, set(), 0.0
        for node in (self._new.root, *self._new.nodes):
            if old := node.partner:
                entries[node.source] = old.source
                if node.parent and self._likeness(node, old) < changed_words.NEARBY:
                    guessed.add(node.source)
                else:
                    common += min(_substance(node), _substance(old))
        now, before = (sum(map(_substance, side.nodes)) for side in (self._new, self._old))
        shared = common / min(now, before) if now and before else float(not before)
        kept = common / before if before else 1
        return Matches(entries, guessed, self._contents, self._renames, shared, kept)


def _substance(node: Node) -> float:
    """Headings, stock phrases and the cast are what any two episodes have in common."""
    if not node.parent or (node.top is node and (node.children or not node.has_prose)):
        return 0
    return node.weight if node.weight >= _UNIQUE_WORDS else node.weight / 4


def _may_be_one(pair: Pair) -> bool:
    """Not two scenes, if they have nothing in common, or either is known to be elsewhere."""
    mine, theirs = ({n.key for n in top.walk() if n.text and n is not top} for top in pair)
    if pair[0].top is pair[0] and min(len(mine), len(theirs)) > 2 and mine.isdisjoint(theirs):
        return False
    for node, other in (pair, pair[::-1]):
        written = [each for each in node.walk() if each.text and each is not node]
        went = [each.partner.top for each in written if each.partner]
        if node.top is node and went and 2 * len(went) >= len(written) and other not in went:
            return False
    return True


def _whole_keys(nodes: Sequence[Node]) -> dict[Node, int]:
    """A number for each item with all that it holds. `nodes` are in reading order."""
    numbers = defaultdict[Hashable, int](count().__next__)
    keys: dict[Node, int] = {}
    for node in reversed(nodes):
        keys[node] = numbers[node.key, *(keys[child] for child in node.children if child in keys)]
    return keys
