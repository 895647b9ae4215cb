"""How one writer sets out a comic script, which decides what a doubtful line is. Pure."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import dropwhile

from cueline.apps.comic.importers.lines import BalloonCue, cue, headings, numbered, unmarked

# Habits show early, and a long file need not be read twice.
_SAMPLE = 5000
_LINES_BEFORE_A_PANEL = 3
_DESCRIBES = re.compile(r"(?:an?|the) ")
_SETTING = re.compile(r"(?:INT|EXT)\b")


@dataclass(frozen=True, slots=True)
class Habits:
    """`any_case`: its speakers are not in capitals. `speakers` are those who speak for certain."""

    numbers_panels: bool
    any_case: bool
    speakers: frozenset[str]

    @classmethod
    def of(cls, lines: Sequence[str]) -> "Habits":
        sample = [unmarked(line) for line in lines[:_SAMPLE]]
        story = dropwhile(lambda line: not _is_heading(line, "page"), sample)
        cues = (cue(line, any_case=True) for line in story if not any(headings(line)))
        said = [each for each in cues if each and each.has_colon and "character" in each.fields]
        capitals = Counter(each.fields["character"].isupper() for each in said)
        sure = (each for each in said if not _DESCRIBES.match(each.text))
        has_panel_headings = any(_is_heading(line, "panel") for line in sample)
        return cls(
            not has_panel_headings and any(map(_describes_a_panel, lines[:_SAMPLE])),
            capitals[False] > capitals[True],
            frozenset(each.fields["character"].casefold() for each in sure),
        )

    def cue(self, line: str) -> BalloonCue | None:
        """`Sky: a deep red` is a description, unless Sky speaks elsewhere."""
        if strict := cue(line):
            return strict
        if not (said := cue(line, any_case=True)):
            return None
        is_known = said.fields["character"].casefold() in self.speakers
        return said if self.any_case and (is_known or not _DESCRIBES.match(said.text)) else None


def has_numbered_panels(lines: Sequence[str]) -> bool:
    """Whether a page starts with `1.`. A screenplay may have `Page 1` above its first scene."""
    written = [line for line in lines[:_SAMPLE] if line.strip()]
    for at, line in enumerate(written):
        for page in (each for each in headings(unmarked(line)) if each.kind == "page"):
            under = filter(None, map(numbered, written[at + 1 : at + 1 + _LINES_BEFORE_A_PANEL]))
            number, words = next(under, (0, ""))
            if number == 1 and not (page.number.isdigit() and _SETTING.match(words)):
                return True
    return False


def _is_heading(line: str, kind: str) -> bool:
    return any(each.kind == kind for each in headings(line))


def _describes_a_panel(line: str) -> bool:
    found = numbered(line)
    return found is not None and not ((said := cue(found[1], any_case=True)) and said.has_colon)
