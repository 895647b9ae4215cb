"""Finds where a printed screenplay's parts stand, and clears what is printed around them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from cueline.apps.storyboard.importers.elements import Heading, looks_like_a_cue
from cueline.apps.storyboard.importers.headings import heading
from cueline.apps.storyboard.script_terms import change_of, is_continued
from cueline.formats.printed_pages import Line

# In columns.
INDENT = 3
_NEAR = 1.5
_PAGE_WIDTH = 60
# In a margin there is no doubt, so any number will do, such as `130L12`.
_IN_A_MARGIN = r"[A-Z]{0,2}\d(?:[\dA-Z.-]{0,7}[\dA-Z])?"
_NUMBER = re.compile(rf"({_IN_A_MARGIN})\.?")
_REVISED = re.compile(r"\*{1,3}")
_PAGE_TURN = re.compile(
    rf"(?:{_IN_A_MARGIN}\.? )?\(?([^\W\d][\w']*)\)?:?(?: ?\(\d+\))?(?: {_IN_A_MARGIN}\.?)?"
)


@dataclass(frozen=True, slots=True)
class Margins:
    """Where each part usually starts, and where the lines of action and of speech are full."""

    action: float
    cue: float | None
    speech: float | None
    action_end: float
    speech_end: float

    @classmethod
    def of(cls, lines: Sequence[Line]) -> "Margins":
        action = _action_margin(lines)
        indented = [
            (line, under)
            for line, under in pairwise(lines)
            if min(line.left, under.left) >= action + INDENT and _may_be_a_cue(line, under)
        ]
        pairs = [(a, b) for a, b in indented if not change_of(a.text) and b.left < a.left + 1]
        speech = _commonest(under.left for _, under in pairs if under.text[0] != "(")
        cue = _commonest(line.left for line, _ in pairs)
        action_end = _end((line for line in lines if near(line.left, action)), action + 50)
        speech_end = _end((line for line in lines if near(line.left, speech)), (speech or 0) + 30)
        return cls(action, cue, speech, action_end, speech_end)

    def is_centred(self, line: Line) -> bool:
        """Programs centre on the paper or between the margins, which are 2.5 columns apart."""
        middle = (line.left + line.right) / 2 - self.action
        return line.left >= self.action + INDENT and _PAGE_WIDTH / 2 - 4 <= middle <= 33


def near(one: float, other: float | None) -> bool:
    return other is not None and abs(one - other) <= _NEAR


def without_marks(lines: Iterable[Line]) -> Iterator[Line]:
    """Drops the asterisks of revised lines, and `CONTINUED` at the ends of pages."""
    spaced: bool | None = False
    for line in lines:
        words = line.words
        if _REVISED.fullmatch(words[-1].text) and words[-1].left > _PAGE_WIDTH:
            words = words[:-1]
        # A revised blank line has an asterisk too.
        spaced = None if None in (spaced, line.spaced) else spaced or line.spaced
        if words and not _is_page_turn(Line(words)):
            yield replace(line, words=words, spaced=spaced)
            spaced = False
        elif spaced is not None:
            spaced = None if words else True


def heading_look(lines: Sequence[Line], margin: float) -> Callable[[Line], bool]:
    """Tells a line that is set as only this script's headings are: in their font, or well apart."""
    starts = [line for line in lines if line.spaced and line.left < margin + INDENT]
    looks: dict[bool, Counter[tuple[str, bool]]] = {True: Counter(), False: Counter()}
    for line in starts:
        if (is_heading := bool(printed_heading(line))) or not line.text.isupper():
            looks[is_heading][line.font, line.spaced_twice] += 1
    own = {
        look
        for look, count in looks[True].items()
        if count > looks[True].total() / 2 and looks[False][look] < looks[False].total() / 20
    }
    return lambda line: (line.font, line.spaced_twice) in own


def printed_heading(line: Line, margin: float | None = None) -> tuple[Heading, Line] | None:
    """A heading, and its line without the numbers that stand in the margins."""
    first, last = line.words[0], line.words[-1]
    if not (first.text[:1].isupper() or first.text[:1].isdigit() or last.text[-1].isdigit()):
        return None
    words, number = line.words, None
    before = len(words) > 1 and _NUMBER.fullmatch(first.text)
    after = len(words) > 1 and _NUMBER.fullmatch(last.text)
    if after:
        gap, is_twice = last.left - words[-2].right, before and before[1] == after[1]
        if (is_twice or gap > 2.5) if last.left > _PAGE_WIDTH else (is_twice and gap > 1.5):
            words, number = words[:-1], after[1]
    if before and len(words) > 1:
        outside = margin is not None and first.right < margin and near(words[1].left, margin)
        if outside or number == before[1]:
            found = heading(Line(words[1:]).text)
            return Heading(found.text if found else Line(words[1:]).text, before[1]), Line(
                words[1:]
            )
    if not (found := heading(Line(words).text)):
        return None
    unnumbered = words[1:] if before and found.number else words
    return Heading(found.text, found.number or number), Line(unnumbered)


def _may_be_a_cue(line: Line, under: Line) -> bool:
    """In an alphabet with no capitals, a name is only short and further in."""
    if (text := line.text).upper() == text.lower():
        return len(text) <= 12 and text.isalpha() and line.left - under.left >= INDENT
    return looks_like_a_cue(text)


def _is_page_turn(line: Line) -> bool:
    """`(CONTINUED)` on the right, or `12 CONTINUED: (2) 12`."""
    found = len(line.words) <= 4 and _PAGE_TURN.fullmatch(line.text)
    if not (found and found[1].isupper() and is_continued(found[1])):
        return False
    return "(" not in line.words[0].text or line.left > 50 or found[1] == "CONTINUED"


def _action_margin(lines: Sequence[Line]) -> float:
    """The leftmost that is common. Headings may hang out of it, or may be all that is there."""
    headings, others = [], Counter[int]()
    for line in lines:
        if found := printed_heading(line):
            headings.append(found[1].left)
        else:
            others[round(line.left)] += 1
    common = [left for left, count in others.items() if count >= others.total() / 25]
    leftmost, headed = min(common or others or [0]), _commonest(headings)
    return leftmost if headed is None or leftmost - headed < 2 * INDENT else headed


def _commonest(lefts: Iterable[float]) -> float | None:
    counted = Counter(map(round, lefts)).most_common(1)
    return counted[0][0] if counted else None


def _end(lines: Iterable[Line], least: float) -> float:
    rights = sorted(line.right for line in lines)
    return max(rights[len(rights) * 19 // 20] if rights else 0, least)
