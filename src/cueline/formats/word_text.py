"""Sets a Word document's paragraphs out as plain text, as a typist would."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from cueline.formats.word_files import Paragraph

_WIDTH = 60
_LEAST_INDENT = 5
# Word's tab stops are half an inch apart.
_TAB = 5
_TAB_AFTER_A_WORD = re.compile(r"(?<=\S)\t")


def typed_out(paragraphs: Sequence[Paragraph], is_cue: Callable[[str], bool]) -> str:
    """Space between paragraphs becomes a blank line, except between a speaker and their words."""
    written = [each for each in paragraphs if each.text.strip()]
    margin = min((each.indent for each in written), default=0)
    # With no space anywhere, each paragraph stands alone.
    gaps = sum(
        bool(b.text.strip()) and (b.spaced or not a.text.strip()) for a, b in pairwise(paragraphs)
    )
    is_tight = gaps < len(written) / 5
    lines: list[str] = []
    leads_on = False
    for paragraph in paragraphs:
        text = paragraph.text.strip()
        if paragraph.starts_page:
            lines.append("\f")
        joined = leads_on or (text.startswith("(") and text.endswith(")"))
        if text and (paragraph.spaced or is_tight) and not joined:
            lines.append("")
        lines += _lines(paragraph, margin)
        last = text.rpartition("\n")[2].strip()
        leads_on = bool(text) and (is_cue(last) or (joined and last.startswith("(")))
    return "\n".join(lines)


def _lines(paragraph: Paragraph, margin: float) -> Iterator[str]:
    for line in f"{paragraph.label} {paragraph.text}".removeprefix(" ").split("\n"):
        room = _WIDTH - len(line.strip())
        if paragraph.align in ("center", "right", "end"):
            indent = room // 2 if paragraph.align == "center" else room
            yield " " * max(indent, _LEAST_INDENT) + line.strip()
        else:
            apart = _TAB_AFTER_A_WORD.sub(" \t", line)
            yield (" " * round(paragraph.indent - margin) + apart).expandtabs(_TAB)
