"""Pairs items that hold others, such as scenes and shots, by where their contents went."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise

from cueline.formats.match_rules.changed_words import NEARBY, Likeness
from cueline.formats.match_rules.gaps import only_equals
from cueline.formats.match_rules.outline import Node, Outline, Pair


def tops_by_contents(new: Outline, old: Outline, *, same_heading: bool) -> list[Pair]:
    """The best first. Of a split or a merge, that is the part with the heading, or the opening."""
    shared = Counter[Pair]()
    opening: dict[Node, Node] = {}
    for node in new.written:
        if node.partner and not (node.top.partner or node.partner.top.partner):
            shared[node.top, node.partner.top] += 1
    for passage in (*new.passages, *old.passages):
        opening[passage[0]] = next((node for node in passage[1:] if node.partner), passage[0])
    size = {passage[0]: len(passage) - 1 for passage in (*new.passages, *old.passages)}
    ranked = []
    for (one, other), count in shared.items():
        if one.kind != other.kind or other not in size:
            continue
        equal, much = one.text == other.text, 2 * count >= min(size[one], size[other])
        leads = opening[one].partner is opening[other]
        if (equal and (much or (leads and one.text))) or (much and not same_heading):
            ranked.append(((equal, much, leads, count), (one, other)))
    return [pair for _, pair in sorted(ranked, key=lambda each: each[0], reverse=True)]


def tops_by_heading(new: Outline, old: Outline, likeness: Likeness) -> Iterator[Pair]:
    """The last two with one heading, if they are alike though nothing in them is the same."""
    passages = {passage[0]: passage[1:] for passage in (*new.passages, *old.passages)}
    free = ([top for top in side.tops if top.text and not top.partner] for side in (new, old))
    for pair in only_equals(next(free), next(free), lambda top: top.key):
        whole = (replace(top, text=" ".join(n.text for n in passages[top])) for top in pair)
        if likeness(*whole) >= NEARBY:
            yield pair


def by_children(
    new: Outline, old: Outline, likeness: Likeness, doubtful: Container[Node]
) -> Iterator[Pair]:
    """An item with no words of its own follows its first child, or failing that any other.

    One with words does so only if they are still alike, or if it has not moved.
    """
    previous = cache(lambda: _previous(new.passages) | _previous(old.passages))
    for firsts_only in (True, False):
        for holder in reversed(new.nodes):
            for child in holder.children[: 1 if firsts_only else None]:
                other = child.partner.parent if child.partner else None
                if holder.partner or holder.top is holder or not other or other.top is other:
                    continue
                if firsts_only and other.children[0] is not child.partner:
                    continue
                if other in doubtful:
                    continue
                if not other.text:
                    # A first child that is missing may be in the other part of a split scene.
                    first, stayed = other.children[0], holder.top.partner is other.top
                    if first.partner or (stayed and first not in doubtful):
                        yield holder, other
                elif likeness(holder, other) >= NEARBY:
                    yield holder, other
                elif not holder.text and firsts_only:
                    before = previous().get(child)
                    if before and other in previous() and before.partner is previous()[other]:
                        yield holder, other


def _previous(passages: Sequence[Sequence[Node]]) -> dict[Node, Node]:
    return {b: a for passage in passages for a, b in pairwise(passage)}
