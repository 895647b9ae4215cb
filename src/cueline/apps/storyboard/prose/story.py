"""Takes a story apart into its title, chapters and paragraphs, and tells it from a script."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from cueline.apps.storyboard.importers.elements import is_camera_direction, looks_like_a_cue
from cueline.apps.storyboard.importers.headings import heading
from cueline.apps.storyboard.importers.title_page import is_credit, title_and_author
from cueline.apps.storyboard.prose.quotations import StoryParagraph, quoting_style, with_quotations
from cueline.apps.storyboard.prose.speakers import People, attribute
from cueline.apps.storyboard.script_terms import change_of
from cueline.speech.markup import plain_text

_BLANK_LINE = re.compile(r"\n[ \t\f]*\n")
_BREAK = re.compile(r"(?:[*#~=_•§⁂—–-][ \t]*)+")
_MARKDOWN_HEADING = re.compile(r"#{1,6} +(.*)")
_NUMERAL = r"(?:\d{1,3}|[IVXLC]{1,7})"
_CHAPTER = re.compile(
    rf"(?i:chapter|part|book|cap[ií]tulo|chapitre|kapitel|capitolo) (?:{_NUMERAL}|[A-Z][\w-]+)"
    rf"(?:[.:]|[.:]? .*[^.,\"”]|)|{_NUMERAL}\.?|{_NUMERAL}\. [A-Z].*[^.,\"”]|(?i:prologue|epilogue)"
)
_SETTING = re.compile(r"(title|author): *(.*)", re.I)
_ENDS_A_SENTENCE = re.compile(r"[.,!?:;…—\"'”’»)。」-]$")
# Fountain's own marks, a comic's panels, and a play's `ADA: Hello.`
_SCRIPT_MARK = re.compile(r"[@.][^\W\d]|(?i:panel) \d|[A-Z][A-Z .]{1,24}(?:\([^()]*\))?: \S")
_LONGEST_HEADING = 80
_LONGEST_LEAD = 3000
_OPENING_MARKS = "\"“'‘«„"
_WIDEST_WRAP = 100
_WORDS_IN_A_LONG_PARAGRAPH = 60


@dataclass(slots=True)
class Section:
    """A chapter, or what follows a break in one, which has no `title`."""

    title: str
    paragraphs: list[StoryParagraph] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Story:
    fields: dict[str, Any]
    sections: list[Section]

    @property
    def paragraphs(self) -> list[StoryParagraph]:
        return [paragraph for section in self.sections for paragraph in section.paragraphs]


def read_story(text: str) -> Story:
    blocks = _with_speeches_joined(_blocks(text))
    fields = _front_matter(blocks)
    parts: list[tuple[str, list[str]]] = [("", [])]
    for block in blocks:
        if (title := _title_in(block)) is None:
            parts[-1][1].append(plain_text(block.removeprefix("> ")))
        elif parts[-1][1]:
            parts.append((title, []))
        else:
            parts[-1] = (" - ".join(filter(None, (parts[-1][0], title))), [])
    style = quoting_style([each for _, texts in parts for each in texts])
    sections = [Section(title, list(with_quotations(texts, style))) for title, texts in parts]
    story = Story(fields, [each for each in sections if each.title or each.paragraphs])
    people = People(story.paragraphs)
    for section in story.sections:
        attribute(section.paragraphs, people)
    return story


def is_script(text: str) -> bool:
    """One scene heading settles it. Speakers' names and other marks do if they are common."""
    paragraphs = [found for each in _BLANK_LINE.split(text) if (found := _lines(each))]
    lines = [plain_text(line.lstrip("# ")) for each in paragraphs for line in each]
    if any(line[:3].isupper() and heading(line) for line in lines):
        return True
    signs = sum(
        bool(_SCRIPT_MARK.match(line) or change_of(line) or is_camera_direction(line))
        for line in lines
    )
    signs += sum(
        bool(heading(first)) and not _ENDS_A_SENTENCE.search(first) for first, *_ in paragraphs
    )
    cues = [each[0] for each in paragraphs if each[1:] and not is_credit(each[1])]
    signs += sum(
        looks_like_a_cue(cue) and not (_CHAPTER.fullmatch(cue) or cue[0] in f"#{_OPENING_MARKS}")
        for cue in cues
    )
    return signs > len(paragraphs) / 20


def is_story(story: Story) -> bool:
    """A list of shots has short paragraphs, and nobody in it talks."""
    paragraphs = story.paragraphs
    quotations = [each for paragraph in paragraphs for each in paragraph.quotations]
    words = sum(len(paragraph.text.split()) for paragraph in paragraphs)
    talks = any(each.tag for each in quotations) or sum(not each.start for each in quotations) > 1
    return talks or words > len(paragraphs) * _WORDS_IN_A_LONG_PARAGRAPH


def _lines(block: str) -> list[str]:
    return [line for each in block.split("\n") if (line := " ".join(each.split()))]


def _blocks(text: str) -> Iterator[str]:
    """A paragraph is a line, unless the text is wrapped."""
    for block in _BLANK_LINE.split(text.lstrip("\ufeff")):
        raw = [line for line in block.split("\n") if line.strip()]
        lines = _lines(block)
        width = max(map(len, lines), default=0)
        unended = sum(not _ENDS_A_SENTENCE.search(line) and len(line) > 40 for line in lines[:-1])
        is_wrapped = width <= _WIDEST_WRAP and unended >= len(lines) // 4 and unended > 0
        paragraph: list[str] = []
        for index, line in enumerate(lines):
            indented = raw[index][0].isspace() and not raw[index - 1][0].isspace()
            if paragraph and not _runs_on(paragraph[-1], line, is_wrapped and not indented, width):
                yield " ".join(paragraph)
                paragraph = []
            paragraph.append(line)
        if paragraph:
            yield " ".join(paragraph)


def _with_speeches_joined(blocks: Iterable[str]) -> list[str]:
    """Some writers start a new paragraph after `Ada said:`."""
    joined: list[str] = []
    for block in blocks:
        leads_on = joined and joined[-1].rstrip("-— ").endswith((":", ","))
        if leads_on and block[0] in _OPENING_MARKS and len(joined[-1]) < _LONGEST_LEAD:
            joined[-1] += f" {block}"
        else:
            joined.append(block)
    return joined


def _runs_on(above: str, line: str, is_wrapped: bool, width: int) -> bool:
    if _SETTING.match(line) or any(map(_is_marked, (above, line))) or is_credit(line):
        return False
    is_full = len(above) + len(line.split()[0]) > width * 0.85
    is_open = above.count('"') % 2 or above.count("“") > above.count("”")
    return line[0].islower() or above.endswith(",") or (is_wrapped and is_full) or bool(is_open)


def _is_marked(line: str) -> bool:
    return bool(_BREAK.fullmatch(line) or _MARKDOWN_HEADING.fullmatch(line))


def _title_in(block: str) -> str | None:
    """It is "" for a break with no title."""
    if _BREAK.fullmatch(block):
        return ""
    if found := _MARKDOWN_HEADING.fullmatch(block):
        return plain_text(found[1].strip("# "))
    line = plain_text(block)
    if len(line) > _LONGEST_HEADING:
        return None
    is_capitals = line.isupper() and not _ENDS_A_SENTENCE.search(line) and line != "THE END"
    return line if is_capitals or _CHAPTER.fullmatch(line) else None


def _front_matter(blocks: list[str]) -> dict[str, Any]:
    """Takes it off the top of the blocks."""
    fields: dict[str, Any] = {}
    if top := [at for at, block in enumerate(blocks[:6]) if _SETTING.fullmatch(block)]:
        for at in reversed(top):
            name, _, value = blocks.pop(at).partition(":")
            fields[name.lower()] = value.strip().strip('"')
    elif count := _title_lines([plain_text(block.lstrip("# ")) for block in blocks[:3]]):
        fields = title_and_author(plain_text(block.lstrip("# ")) for block in blocks[:count])
        del blocks[:count]
    return fields


def _title_lines(top: Sequence[str]) -> int:
    if len(top) < 2 or not 0 < len(top[0]) <= _LONGEST_HEADING or _CHAPTER.fullmatch(top[0]):
        return 0
    if is_credit(top[1]) and len(top[1]) <= _LONGEST_HEADING // 2 and len(top) > 2:
        return 2
    return 0 if _ENDS_A_SENTENCE.search(top[0]) else 1
