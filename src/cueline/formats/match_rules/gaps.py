"""Pairs items by their neighbours: what is unmatched between the same matched items."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from cueline.core.renders.recipes import digest
from cueline.formats.match_rules.outline import Node, Outline, Pair

KeyOf = Callable[[Node], Hashable]


class UnmatchedRun(NamedTuple):
    """Unmatched items in a row. `after` is None at the end of what holds them."""

    holder: Node
    before: Node
    nodes: list[Node]
    after: Node | None


class Gap(NamedTuple):
    """Two runs that start after the same item, or end before the same item, or both."""

    new: list[Node]
    old: list[Node]
    same_start: bool
    same_end: bool

    @property
    def closed(self) -> bool:
        return self.same_start and self.same_end


def top_gaps(new: Outline, old: Outline) -> list[Gap]:
    return _gaps([[new.root, *new.tops]], [[old.root, *old.tops]])


def passage_gaps(new: Outline, old: Outline) -> list[Gap]:
    return _gaps(new.passages, old.passages)


def sibling_gaps(new: Outline, old: Outline) -> list[Gap]:
    """Within what a top-level item holds, such as the lines of one shot."""

    def families(outline: Outline) -> list[list[Node]]:
        present = set(outline.nodes)
        holders = (node for node in outline.written if node.partner and node.children)
        return [[node, *filter(present.__contains__, node.children)] for node in holders]

    return _gaps(families(new), families(old))


def equals(gaps: Sequence[Gap], key: KeyOf) -> Iterator[Pair]:
    """The surest first. Among doubles, fields that are no part of `key` may yet tell."""
    yield from next_to_a_match(gaps, key)
    yield from alone_in_a_gap(gaps, key)
    yield from next_to_a_match(gaps, lambda node: (key(node), digest(node.source.fields)))


def next_to_a_match(gaps: Iterable[Gap], key: KeyOf) -> list[Pair]:
    """Equal items that carry on from a match. One that might be its double is left."""
    pairs: dict[Pair, None] = {}
    doubled: set[Node] = set()
    for gap in gaps:
        new, old = Counter(map(key, gap.new)), Counter(map(key, gap.old))
        doubled.update(node for node in gap.new if 0 < old[key(node)] != new[key(node)])
        for step, anchored in ((1, gap.same_start), (-1, gap.same_end)):
            facing = zip(gap.new[::step], gap.old[::step], strict=False) if anchored else ()
            pairs |= dict.fromkeys(takewhile(lambda pair: key(pair[0]) == key(pair[1]), facing))
    return [pair for pair in uncontested(pairs) if pair[0] not in doubled]


def alone_in_a_gap(gaps: Iterable[Gap], key: KeyOf) -> list[Pair]:
    """Equal items further in, unless they are all that two different passages have in common."""
    pairs: dict[Pair, None] = {}
    for gap in gaps:
        found = only_equals(gap.new, gap.old, key)
        if 3 * len(found) >= min(len(gap.new), len(gap.old)):
            pairs |= dict.fromkeys(found)
    return uncontested(pairs)


def one_for_one(gaps: Iterable[Gap]) -> Iterator[Pair]:
    """A plain rewording, or pictures that were redrawn under the names that they had."""
    for gap in gaps:
        if gap.closed and len(gap.new) == len(gap.old):
            pairs = list(zip(gap.new, gap.old, strict=True))
            if len(pairs) == 1 or all(_is_redrawn(*pair) for pair in pairs):
                yield from ((n, o) for n, o in pairs if (n.kind, n.speaker) == (o.kind, o.speaker))


def only_equals(new: Iterable[Node], old: Iterable[Node], key: KeyOf) -> list[Pair]:
    """The pairs whose key each side has exactly once."""
    theirs = _singles(old, key)
    return [(node, theirs[each]) for each, node in _singles(new, key).items() if each in theirs]


def uncontested(pairs: Iterable[Pair]) -> list[Pair]:
    distinct = list(dict.fromkeys(pairs))
    claims = Counter(node for pair in distinct for node in pair)
    return [(new, old) for new, old in distinct if claims[new] == claims[old] == 1]


def _is_redrawn(new: Node, old: Node) -> bool:
    labels = new.source.labels
    return bool(new.source.uploads and not new.has_prose and labels and labels == old.source.labels)


def _singles(nodes: Iterable[Node], key: KeyOf) -> dict[Hashable, Node]:
    seen: dict[Hashable, Node | None] = {}
    for node in nodes:
        each = key(node)
        seen[each] = None if each in seen else node
    return {each: node for each, node in seen.items() if node}


def _gaps(new: Sequence[Sequence[Node]], old: Sequence[Sequence[Node]]) -> list[Gap]:
    old_runs = list(_runs(old))
    starting = {run.before: run for run in old_runs}
    ending = {(run.after or run.holder, not run.after): run for run in old_runs}
    gaps = []
    for run in _runs(new):
        start, end = run.before.partner, (run.after or run.holder).partner
        first = starting.get(start) if start else None
        last = ending.get((end, not run.after)) if end else None
        if first:
            same_end = first is last or not (run.after or first.after)
            gaps.append(Gap(run.nodes, first.nodes, True, same_end))
        if last and last is not first:
            both_open = run.before is run.holder and last.before is last.holder
            gaps.append(Gap(run.nodes, last.nodes, both_open and bool(run.after), True))
    return gaps


def _runs(passages: Iterable[Sequence[Node]]) -> Iterator[UnmatchedRun]:
    for holder, *nodes in passages:
        before, free = holder, list[Node]()
        for node in nodes:
            if not node.partner:
                free.append(node)
                continue
            if free:
                yield UnmatchedRun(holder, before, free, node)
            before, free = node, []
        if free:
            yield UnmatchedRun(holder, before, free, None)
