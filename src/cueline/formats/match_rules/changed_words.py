"""Pairs items whose words have changed: reworded, split in two, or joined."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import accumulate, chain, pairwise

from cueline.formats.match_rules.gaps import Gap, uncontested
from cueline.formats.match_rules.outline import Key, Node, Pair

# The likeness that makes two items one, in the same gap and anywhere in the document.
NEARBY, ANYWHERE = 0.45, 0.6
# By how much a pair must beat any other that one of its items could be in.
_MARGIN = 0.12
_SHORT, _WORDS_TO_TRAVEL = 3, 6
# These bound the comparisons for each item, so that a rewrite costs linear time.
_REACH, _COMMON_PHRASE, _CANDIDATES = 12, 8, 4
_LONGEST_PART = 200


class Likeness:
    """The share of their words that two items have in common. Rare words count for more."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        uses = Counter(chain.from_iterable(set(node.text.split()) for node in nodes))
        # The constant keeps a short document's few words from all seeming common.
        self._worth = {word: math.log(1 + (len(nodes) + 200) / n) for word, n in uses.items()}
        self._words = cache(self._weighed)

    def __call__(self, one: Node, other: Node) -> float:
        if one.text == other.text:
            return 1.0
        (mine, my_total), (theirs, their_total) = self._words(one), self._words(other)
        shared = mine & theirs
        return 2 * self._total(shared) / (my_total + their_total) if shared else 0.0

    def _weighed(self, node: Node) -> tuple[frozenset[str], float]:
        words = frozenset(node.text.split())
        return words, self._total(words)

    def _total(self, words: Iterable[str]) -> float:
        # Exact, so that the order of a set cannot make two workspaces disagree.
        return math.fsum(map(self._worth.__getitem__, words))


def reworded(
    gaps: Iterable[Gap], new: Sequence[Node], old: Sequence[Node], likeness: Likeness
) -> list[Pair]:
    scores: dict[Pair, float] = {}
    for pairs, least in ((_nearby(gaps), NEARBY), (_sharing_phrases(new, old), ANYWHERE)):
        for pair in pairs:
            if (score := likeness(*pair)) >= least:
                scores[pair] = score
    return _clear_winners(scores)


def split_or_joined(new: Sequence[Node], old: Sequence[Node]) -> list[Pair]:
    """A paragraph or a speech that became two is its first part, and likewise the other way."""
    joined = [(whole, part) for part, whole in _first_parts(old, new)]
    return uncontested([*_first_parts(new, old), *joined])


def _first_parts(parts: Sequence[Node], wholes: Sequence[Node]) -> Iterator[Pair]:
    free = defaultdict[Key, list[Node]](list)
    for node in parts:
        if not node.partner:
            free[node.key].append(node)

    def openings(whole: Node, words: Sequence[str]) -> Iterator[tuple[int, list[Node]]]:
        texts = accumulate(words[:_LONGEST_PART], "{} {}".format)
        for count, text in enumerate(texts, 1):
            if found := free.get((whole.kind, whole.speaker, text)):
                yield count, found

    for whole in wholes:
        words = [] if whole.partner or whole.weight < _SHORT else whole.text.split()
        for count, firsts in openings(whole, words):
            rest = words[count:]
            if any(more > _SHORT or more == len(rest) for more, _ in openings(whole, rest)):
                yield from ((first, whole) for first in firsts[:2])


def _nearby(gaps: Iterable[Gap]) -> Iterator[Pair]:
    for gap in gaps:
        steady = gap.closed and len(gap.new) == len(gap.old)
        for at, new in enumerate(gap.new):
            centres = {at} if gap.same_start else set()
            centres |= {at + len(gap.old) - len(gap.new)} if gap.same_end else set()
            near = {i for c in centres for i in range(max(c - _REACH, 0), c + _REACH + 1)}
            for there in sorted(each for each in near if each < len(gap.old)):
                old = gap.old[there]
                comparable = (new.kind, new.speaker) == (old.kind, old.speaker) and new.text
                # Short lines are alike by chance, so each is compared only with its opposite.
                telling = min(new.weight, old.weight) > _SHORT or (steady and at == there)
                if comparable and telling:
                    yield new, old


def _sharing_phrases(new: Sequence[Node], old: Sequence[Node]) -> Iterator[Pair]:
    holders = {phrase: list[Node]() for node in new for phrase in _phrases(node)}
    for node in old if holders else ():
        for phrase in holders.keys() & _phrases(node):
            holders[phrase].append(node)
    for node in new:
        found = (holders[phrase] for phrase in _phrases(node))
        rare = (each for some in found if len(some) <= _COMMON_PHRASE for each in some)
        shared = Counter(each for each in rare if each.kind == node.kind)
        yield from ((node, each) for each, _ in shared.most_common(_CANDIDATES))


def _phrases(node: Node) -> Iterable[tuple[str, str]]:
    if node.weight < _WORDS_TO_TRAVEL:
        return ()
    return dict.fromkeys(pairwise(node.text.split()))


def _clear_winners(scores: Mapping[Pair, float]) -> list[Pair]:
    best = defaultdict[Node, float](float)
    for pair, score in scores.items():
        for node in pair:
            best[node] = max(best[node], score)
    rivals = Counter(
        node for pair, score in scores.items() for node in pair if score > best[node] - _MARGIN
    )
    return [
        pair
        for pair, score in scores.items()
        if all(score == best[node] and rivals[node] == 1 for node in pair)
    ]
