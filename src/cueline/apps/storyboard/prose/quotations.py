"""Finds the quoted speech in a story's paragraphs, whichever marks it uses."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from cueline.apps.storyboard.prose.tags import Tag, tag_after, tag_before
from cueline.cast.names import SENTENCE_END

_APART = r"(?<![^\s(\[—–-])"
_SINGLE = rf"{_APART}[‘'](?=\S)(?!(?:em|tis|twas|till?|cause|n|\d\ds?)\b)"
# Each has the words, then the closing mark. A speech that runs over paragraphs has none.
_STYLES = [
    re.compile(rf'(?:“|{_APART}"(?=\S))([^“”"]++)([”"]|$)'),
    re.compile(rf"{_SINGLE}((?:(?!{_SINGLE}).)+?)((?<=[^\w\s])[’'](?!\w)|[’'](?=, )|$)"),
    re.compile(r"„([^„“”]++)([“”]|$)"),
    re.compile(r"(?<![\w.,!?…])«([^«»]++)(»|$)"),
    re.compile(rf"{_APART}»(?=[^\s.,;:!?])([^«»]++)(«|$)"),
    re.compile(r"[「『]([^「『」』]++)([」』]|$)"),
]
_ENDS_A_CLAUSE = re.compile(r"[.,!?;:…—–。！？-][\s\"'”’)]*$")


@dataclass(slots=True)
class Quotation:
    """`start` and `end` include its marks. `speaker` is None until one is certain."""

    words: str
    start: int
    end: int
    closed: bool = True
    before: Tag | None = None
    after: Tag | None = None
    speaker: str | None = None

    @property
    def tag(self) -> Tag | None:
        return self.after or self.before


@dataclass(slots=True)
class StoryParagraph:
    text: str
    quotations: list[Quotation]

    @property
    def narration(self) -> list[str]:
        """What stands before each quotation, and after the last."""
        edges = [0, *(at for each in self.quotations for at in (each.start, each.end)), None]
        return [self.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


def quoting_style(texts: Sequence[str]) -> re.Pattern[str]:
    """The marks that hold most of the speech. Any others are quotations within it."""

    def spoken(style: re.Pattern[str]) -> int:
        found = (each for text in texts for each in style.finditer(text))
        closed = ((e[1], e.string[e.end() : e.end() + 1]) for e in found if e[2])
        return sum(len(words) for words, after in closed if after == "," or _ends_a_clause(words))

    return max(_STYLES, key=spoken)


def with_quotations(texts: Sequence[str], style: re.Pattern[str]) -> Iterator[StoryParagraph]:
    for index, text in enumerate(texts):
        runs_on = any(style.match(each) for each in texts[index + 1 : index + 2])
        found = [each for each in style.finditer(text) if each[2] or runs_on]
        whole = StoryParagraph(
            text, [Quotation(m[1].strip(), *m.span(), bool(m[2])) for m in found]
        )
        between = whole.narration
        spoken: list[Quotation] = []
        for each, before, after in zip(whole.quotations, between, between[1:], strict=False):
            each.after = tag_after(each.words, after)
            lead = SENTENCE_END.split(before)[-1]
            # In `"Well," said Ada, "come in."` the one tag is the first part's.
            taken = spoken[-1].after if spoken and lead == before else None
            each.before = tag_before(lead[taken.end if taken else 0 :].strip())
            if _is_speech(each, before):
                spoken.append(each)
        yield replace(whole, quotations=spoken)


def _is_speech(quotation: Quotation, before: str) -> bool:
    """A name or a sign in the middle of a sentence is not."""
    if not any(map(str.isalnum, quotation.words)):
        return False
    stands_alone = not before.strip() or _ends_a_clause(before)
    return bool(quotation.tag or (stands_alone and _ends_a_clause(quotation.words)))


def _ends_a_clause(text: str) -> bool:
    return bool(_ENDS_A_CLAUSE.search(text[-8:]))
