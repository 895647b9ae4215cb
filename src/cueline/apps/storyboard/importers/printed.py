"""Reads a screenplay by where its lines stand on the page."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, pairwise

from cueline.apps.storyboard.importers.elements import (
    Action,
    Centred,
    Element,
    Heading,
    Shot,
    Transition,
    is_camera_direction,
    looks_like_a_cue,
    read_cue,
    speech,
)
from cueline.apps.storyboard.importers.headings import heading
from cueline.apps.storyboard.importers.page_margins import (
    INDENT,
    Margins,
    heading_look,
    near,
    printed_heading,
    without_marks,
)
from cueline.apps.storyboard.script_terms import change_of, is_more, times_in
from cueline.formats.printed_pages import Line, Page

# In columns.
_CUE_INDENT = 6
_RIGHT_ALIGNED = 38
_WIDEST_DUAL_INDENT = 18
_ENDS_A_SENTENCE = re.compile(r"(?:[.!?:…。！？—]|--)[\"'”’)»]*$")
_NO_HEADING = re.compile(r"[.!?,-]$|:|^(?:THE END|END OF|ACT )")
# Chinese and Japanese wrap anywhere.
_UNSPACED = re.compile("[\u3000-\u9fff\uff00-\uffef]+")
_ENDS_IN_A_HYPHEN = re.compile(r"[^\s-]-$")


@dataclass(slots=True)
class _Paragraph:
    """With a `cue` it is a speech. Lines that reach `end` were wrapped."""

    end: float
    lines: list[Line] = field(default_factory=list)
    cue: str | None = None
    dual: bool = False
    centred: bool = False

    def element(self) -> Element:
        texts = _unwrapped(self.lines, self.end, is_speech=self.cue is not None)
        if self.cue is not None:
            return speech(self.cue, texts, dual=self.dual) if texts else Action(self.cue)
        return (Centred if self.centred else Action)("\n".join(texts))


def printed_elements(pages: Sequence[Page]) -> list[Element]:
    lines = list(without_marks(chain.from_iterable(pages)))
    return _PrintedReader(lines).read() if lines else []


class _PrintedReader:
    def __init__(self, lines: Sequence[Line]) -> None:
        self._lines, self._next = lines, 0
        self._margins = Margins.of(lines)
        self._has_heading_look = heading_look(lines, self._margins.action)
        self._parts: list[Element | _Paragraph] = []
        self._open: _Paragraph | None = None
        # Speeches that end in `(MORE)`, by speaker.
        self._cut: dict[str, _Paragraph] = {}

    def read(self) -> list[Element]:
        while line := self._peek():
            self._next += 1
            self._take(line)
        return [each.element() if isinstance(each, _Paragraph) else each for each in self._parts]

    def _peek(self) -> Line | None:
        return self._lines[self._next] if self._next < len(self._lines) else None

    def _take(self, line: Line) -> None:
        text, indent = line.text, line.left - self._margins.action
        if self._open and self._open.cue and self._is_spoken(line):
            self._say(self._open, line)
        elif found := self._heading(line):
            self._add(found)
        elif self._open and self._open.cue is None and self._runs_on(self._open, line):
            self._open.lines.append(line)
        elif change_of(text):
            self._add(Transition(text))
        elif cues := self._dual_cues(line):
            self._read_dual(*cues)
        elif indent >= _CUE_INDENT and self._is_cue(line):
            self._open = self._speech(self._whole_cue(text), self._margins.speech_end)
        elif indent >= _RIGHT_ALIGNED and text.isupper():
            self._add(Transition(text))
        elif is_camera_direction(text) and not self._is_full(line):
            self._add(Shot(text))
        elif indent < INDENT and self._is_forced_heading(line):
            self._add(Heading(text))
        else:
            centred = self._margins.is_centred(line)
            self._add(paragraph := _Paragraph(self._margins.action_end, [line], centred=centred))
            self._open = paragraph

    def _add(self, part: Element | _Paragraph) -> None:
        self._parts.append(part)
        self._open, self._cut = None, {}

    def _heading(self, line: Line) -> Heading | None:
        if not (found := printed_heading(line, self._margins.action)):
            return self._heading_on_two_lines(line)
        whole, own = found
        is_prose = not whole.number and not whole.text[:3].isupper()
        if is_prose and (line.spaced is False or self._is_followed()):
            return None
        while (under := self._peek()) and self._is_followed() and self._wraps(own, under):
            whole, own = Heading(f"{whole.text} {under.text}", whole.number), under
            self._next += 1
        return whole

    def _heading_on_two_lines(self, line: Line) -> Heading | None:
        """One that has its setting last, after a long place."""
        if not (line.text[0].isdigit() and (under := self._peek()) and self._is_followed()):
            return None
        if found := heading(f"{line.text} {under.text}"):
            self._next += 1
        return found

    def _is_forced_heading(self, line: Line) -> bool:
        """One with no `INT.` or number, such as `OPENING TITLES` or `THE MOON - NIGHT`."""
        text = line.text
        if self._is_followed() or not text.isupper() or _NO_HEADING.search(text):
            return False
        return self._has_heading_look(line) or (" - " in text and bool(times_in(text)))

    def _wraps(self, above: Line, under: Line) -> bool:
        if not (under.text.isupper() and near(under.left, above.left)) or printed_heading(under):
            return False
        return self._is_full(above) or not times_in(above.text)

    def _is_followed(self) -> bool:
        return bool((under := self._peek()) and under.spaced is False)

    def _is_full(self, line: Line) -> bool:
        under, end = self._peek(), self._margins.action_end
        return under is not None and self._is_followed() and _was_wrapped(line, under, end)

    def _runs_on(self, paragraph: _Paragraph, line: Line) -> bool:
        """Over a page's end, only a sentence shows that its paragraph goes on."""
        last = paragraph.lines[-1]
        if line.spaced is None:
            unfinished = not _ENDS_A_SENTENCE.search(last.text) and not line.text.isupper()
            return unfinished and near(line.left, last.left) and not last.text.isupper()
        if line.spaced or paragraph.centred:
            return not line.spaced and self._margins.is_centred(line)
        far_in = line.left - last.left >= _CUE_INDENT
        return not (far_in and (change_of(line.text) or self._is_cue(line)))

    def _is_cue(self, line: Line) -> bool:
        margins, under = self._margins, self._peek()
        if under is None or under.left < margins.action + INDENT:
            return False
        in_place = near(line.left, margins.cue)
        said = near(under.left, margins.speech) or under.text.startswith("(")
        if under.spaced is not False:
            return in_place and said and looks_like_a_cue(line.text)
        if in_place and said and not near(line.left, margins.speech):
            return True
        # Lines of a title are centred too, but do not alternate with capitals.
        title = margins.is_centred(line) and margins.is_centred(under) and under.text.isupper()
        return looks_like_a_cue(line.text) and (said or not title)

    def _whole_cue(self, text: str) -> str:
        """A long one wraps inside its brackets."""
        if text.count("(") > text.count(")") and (under := self._peek()) and ")" in under.text:
            self._next += 1
            return f"{text} {under.text}"
        return text

    def _is_spoken(self, line: Line) -> bool:
        margins, speaking = self._margins, self._open
        if line.left < margins.action + INDENT or speaking is None:
            return False
        if not speaking.lines or is_more(line.text):
            return True
        if line.spaced is False:
            is_new = line.left - speaking.lines[-1].left >= _CUE_INDENT and line.text[0] != "("
            return not (is_new and (change_of(line.text) or self._is_cue(line)))
        if line.text.startswith("(") and line.left < margins.action + _RIGHT_ALIGNED:
            return line.spaced is None or not margins.is_centred(line) or self._is_followed()
        if not near(line.left, margins.speech) or self._dual_cues(line):
            return False
        if self._is_cue(line):
            return False
        return line.spaced is None or line.right <= margins.speech_end + INDENT

    def _speech(self, cue: str, end: float, *, dual: bool = False) -> _Paragraph:
        if resumed := self._cut.pop(read_cue(cue)[0], None):
            return resumed
        self._add(paragraph := _Paragraph(end, cue=cue, dual=dual))
        return paragraph

    def _say(self, paragraph: _Paragraph, line: Line) -> None:
        if is_more(line.text):
            self._cut[read_cue(paragraph.cue or "")[0]] = paragraph
            self._open = None
        else:
            paragraph.lines.append(line)

    def _dual_cues(self, line: Line) -> tuple[Line, Line] | None:
        if not (self._is_followed() and len(cells := line.cells()) == 2):
            return None
        left, right = cells
        apart = left.left >= self._margins.action + INDENT and right.left - left.left > 15
        return (left, right) if apart and all(looks_like_a_cue(c.text) for c in cells) else None

    def _read_dual(self, left: Line, right: Line) -> None:
        lines = []
        while (line := self._peek()) and self._is_followed():
            lines.append(line)
            self._next += 1
        gutter = _gutter(lines, max(left.right, right.left - _WIDEST_DUAL_INDENT), right.left)
        both = self._speech(left.text, 0), self._speech(right.text, 0, dual=True)
        for line in lines:
            for side, paragraph in enumerate(both):
                if words := [word for word in line.words if (word.left >= gutter) == side]:
                    self._say(paragraph, Line(words))
        self._open = None


def _gutter(lines: Sequence[Line], least: float, most: float) -> float:
    """Where the second column starts: the first place that is set apart, and uncrossed."""
    words = [word for line in lines for word in line.words]
    for apart in (2.5, 0):
        starts = {round(cell.left, 1) - 0.3 for line in lines for cell in line.cells(apart)}
        for start in sorted(each for each in starts if least < each <= most):
            if not any(word.left < start < word.right for word in words):
                return start
    return most - 0.3


def _was_wrapped(line: Line, under: Line, end: float) -> bool:
    first = under.words[0]
    return line.right + 1 + first.right - first.left > end - 2


def _unwrapped(lines: Sequence[Line], end: float, *, is_speech: bool) -> list[str]:
    parts = [lines[0].text] if lines else []
    for above, line in pairwise(lines):
        parts += [_joint(above, line, end, is_speech), line.text]
    return "".join(parts).splitlines()


def _joint(above: Line, line: Line, end: float, is_speech: bool) -> str:
    """What stood between two lines before they were wrapped."""
    before, after = above.text, line.text
    moved = not near(line.left, above.left)
    if is_speech and (_opens_aside(after, moved) or _closes_aside(before, moved)):
        return "\n"
    if _ENDS_IN_A_HYPHEN.search(before) or (before.endswith(" -") and after.startswith("- ")):
        return ""
    goes_on = after[0].islower() and not _ENDS_A_SENTENCE.search(before)
    if line.spaced or not (goes_on or _was_wrapped(above, line, end)):
        return "\n"
    return "" if _UNSPACED.fullmatch(before[-1] + after[0]) else " "


def _opens_aside(text: str, moved: bool) -> bool:
    return text.startswith("(") and (moved or text.endswith(")"))


def _closes_aside(text: str, moved: bool) -> bool:
    return text.endswith(")") and (moved or text.startswith("("))


def cue_lines(lines: Sequence[Line]) -> Iterator[tuple[Line, Line]]:
    """Each line in capitals that has words straight under it, with those."""
    for line, under in pairwise(lines):
        if line.spaced is not False and under.spaced is False and looks_like_a_cue(line.text):
            if len(line.cells()) == 1 and not printed_heading(line):
                yield line, under
