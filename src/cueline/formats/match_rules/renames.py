"""Finds the characters whom a draft has renamed, so that their lines still read as the same."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from cueline.formats.match_rules.outline import Node

# A shorter speech counts only with what is written before or after it.
_OWN_WORDS = 5
# A speech that more characters than this have made is a stock phrase.
_MOST_SPEAKERS = 3


def find_renames(new: Sequence[Node], old: Sequence[Node]) -> dict[str, str]:
    """Each name that has gone, with the new name that has at least half of its speeches."""
    before, after = (Counter(n.speaker for n in side if n.speaker) for side in (old, new))
    gone, come = before.keys() - after.keys(), after.keys() - before.keys()
    if not (gone and come):
        return {}
    unnamed = dict.fromkeys(gone | come, "")
    speakers = defaultdict[tuple[str, ...], set[str]](set)
    for speaker, clues in _speeches(old, gone, unnamed):
        for clue in clues:
            speakers[clue].add(speaker)
    votes = Counter[tuple[str, str]]()
    for speaker, clues in _speeches(new, come, unnamed):
        said = (speakers[clue] for clue in clues if len(speakers[clue]) <= _MOST_SPEAKERS)
        votes.update((was, speaker) for was in sorted(set[str]().union(*said)))
    renames: dict[str, str] = {}
    for (was, now), count in votes.most_common():
        enough = 2 * count >= min(before[was], after[now]) and 5 * count >= before[was]
        if enough and was not in renames and now not in renames.values():
            renames[was] = now
    return renames


def apply_renames(nodes: Iterable[Node], renames: Mapping[str, str]) -> None:
    """For both sides, since a name such as Will is also a word."""
    pattern = _any_of(renames)
    for node in nodes:
        node.speaker = renames.get(node.speaker, node.speaker)
        node.text = pattern.sub(lambda found: renames[found[0]], node.text)


def _speeches(
    nodes: Sequence[Node], speakers: Collection[str], unnamed: Mapping[str, str]
) -> Iterable[tuple[str, list[tuple[str, ...]]]]:
    pattern = _any_of(unnamed)

    def text(at: int) -> str:
        return pattern.sub("", nodes[at].text) if 0 <= at < len(nodes) else "."

    for at, node in enumerate(nodes):
        if node.speaker in speakers:
            own, before, after = text(at), text(at - 1), text(at + 1)
            if node.weight >= _OWN_WORDS:
                yield node.speaker, [(own,), (before, "", after)]
            else:
                yield node.speaker, [("after", before, own), ("before", own, after)]


def _any_of(names: Iterable[str]) -> re.Pattern[str]:
    longest_first = sorted(names, key=len, reverse=True)
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, longest_first))})\b")
