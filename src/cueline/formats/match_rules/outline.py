"""A draft or a baseline, reduced to what tells its items apart: words, speakers and order."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from cueline.core.documents.ids import ROOT
from cueline.formats.baseline import Baseline, Entry
from cueline.formats.drafts import SPEAKER, Draft

# The fields that say which item this is. Others, such as a framing, may follow from its place.
_PROSE = ("text", "description")
# Many items share a heading, so it proves nothing alone. No two share a name.
_HEADINGS = ("heading", "title")
_NAME = "name"
# A name or a picture is as telling as this many words.
_TELLING = 12
# Scripts without spaces are compared character by character.
_WORD = re.compile(r"[^\W\u0e00-\u0eff\u2e80-\u9fff]+|\w")
_CONTRACTION = re.compile(r"['’]s\b|['’]")

Key = tuple[str, str, str]


@dataclass(eq=False, slots=True)
class Node:
    """`text` is its words in lower case. `weight` is how many of them can identify it."""

    source: Any
    kind: str
    speaker: str
    text: str
    weight: int
    has_prose: bool
    children: list["Node"]
    parent: "Node | None" = None
    partner: "Node | None" = None
    top: "Node" = field(init=False)

    @property
    def key(self) -> Key:
        return self.kind, self.speaker, self.text

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()


Pair = tuple[Node, Node]


class Outline:
    """`passages` has each top-level item, followed by what is written in it, in reading order.

    An item that only holds others is in no passage. So a script reads the same however it is
    cut into shots.
    """

    def __init__(self, root: Node, keep: Callable[[Node], bool] = bool) -> None:
        self.root = root
        self.tops = list(filter(keep, root.children))
        self.nodes = [node for top in self.tops for node in filter(keep, top.walk())]
        self.passages = [
            [n for n in top.walk() if n is top or (keep(n) and (n.text or not n.children))]
            for top in self.tops
        ]
        self.written = [node for passage in self.passages for node in passage[1:]]

    def free(self) -> list[Node]:
        return [node for node in self.nodes if not node.partner]


def words_of(text: str) -> str:
    return " ".join(_WORD.findall(_CONTRACTION.sub("", text.casefold())))


def draft_tree(draft: Draft) -> Node:
    return _node(draft, draft.hashes, [draft_tree(child) for child in draft.children])


def baseline_tree(baseline: Baseline) -> Node:
    """What has left the file stands where it last stood."""
    held = defaultdict[str | None, list[Entry]](list)
    for entry in sorted(baseline.values(), key=lambda entry: entry.place or []):
        held[entry.parent_id].append(entry)

    def build(entry: Entry) -> Node:
        return _node(entry, entry.uploads, [build(child) for child in held[entry.id]])

    return build(baseline[ROOT])


def mark_tops(root: Node) -> Node:
    root.top = root
    for top in root.children:
        for node in top.walk():
            node.top = top
    return root


def _node(source: Draft | Entry, uploads: Mapping[str, str], children: list[Node]) -> Node:
    fields = {name: value for name, value in source.fields.items() if isinstance(value, str)}
    speaker = words_of(fields.pop(SPEAKER, ""))
    prose = " ".join(fields[name] for name in _PROSE if name in fields)
    heading = " ".join(fields[name] for name in _HEADINGS if name in fields)
    if _NAME in fields:
        text, weight = words_of(fields[_NAME]), _TELLING
    elif prose or heading or uploads or children:
        text = words_of(prose) or prose.strip()
        weight = len(text.split()) + _TELLING * bool(uploads and not text)
        text = " ".join(filter(None, [words_of(heading), text])) or " ".join(uploads.values())
    else:
        text = words_of(" ".join(value for _, value in sorted(fields.items())))
        weight = len(text.split()) // 2
    node = Node(source, source.kind, speaker, text, weight, bool(prose or heading), children)
    for child in children:
        child.parent = node
    return node
