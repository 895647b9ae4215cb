"""Imports a screenplay that has a printed script's layout, from a PDF or from plain text."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from cueline.apps.storyboard.importers.elements import Heading, Speech
from cueline.apps.storyboard.importers.page_margins import INDENT, printed_heading, without_marks
from cueline.apps.storyboard.importers.printed import cue_lines, printed_elements
from cueline.apps.storyboard.importers.screenplay import board
from cueline.apps.storyboard.importers.title_page import is_credit, title_page
from cueline.apps.storyboard.script_terms import change_of
from cueline.errors import InvalidInput
from cueline.formats.drafts import Draft
from cueline.formats.importing import DraftImporter
from cueline.formats.pdf_pages import pdf_pages
from cueline.formats.printed_pages import Line, Page, pages_of_text
from cueline.formats.source import Source

_MOST_LINES_ON_A_TITLE_PAGE = 40
_SAMPLE_CHARACTERS = 50_000
# Fountain may be indented too, and then its marks must still be read.
_FOUNTAIN = re.compile(
    r"\A\s*(?:Title|Authors?|Credit):|\[\[.*\]\]|^[ \t]*(?:[@>!~][^\W\d]|> |\.[^\W\d]|/\*|=+ )|#$",
    re.M | re.I,
)
_LIST_TITLE = re.compile(
    r"(?:CAST|CHARACTER|SET|LOCATION)S?(?: LIST| OF CHARACTERS)?:?|REVISION HISTORY:?", re.I
)


def read_pdf(source: Source) -> Draft:
    return _board(source.read_once(pdf_pages), source, must_be_one=True)


def read_printed(text: str, source: Source) -> Draft:
    return _board(pages_of_text(text), source, must_be_one=False)


def has_printed_layout(text: str) -> bool:
    """Whether its speakers and their words are indented."""
    sample = text[:_SAMPLE_CHARACTERS]
    lines = list(without_marks(line for page in pages_of_text(sample) for line in page))
    if not lines or _FOUNTAIN.search(sample):
        return False
    margin = min(found[1].left if (found := printed_heading(ln)) else ln.left for ln in lines)
    indented = [min(cue.left, words.left) >= margin + INDENT for cue, words in cue_lines(lines)]
    return sum(indented) > len(indented) / 2


PDF_IMPORTER = DraftImporter("storyboard", read_pdf)


def _board(pages: Sequence[Page], source: Source, *, must_be_one: bool) -> Draft:
    fields, pages = _without_title(pages)
    while len(pages) > 1 and (title := _list_title(pages[0])):
        source.notes.append(f"The page headed {title!r} was left out.")
        pages = pages[1:]
    elements = printed_elements(pages)
    signs = sum(isinstance(each, Heading | Speech) for each in elements)
    if must_be_one and signs < max(len(pages) / 2, 1):
        raise InvalidInput(
            f"{source.path.name} is not laid out as a screenplay: it has few or no scene headings "
            "and speeches. If it is one, import the file that it was made from."
        )
    return board(elements, fields, source.path.name)


def _without_title(pages: Sequence[Page]) -> tuple[dict[str, Any], Sequence[Page]]:
    """A title has the first page to itself, or stands above the script with its credit."""
    first = pages[0] if pages else []
    top = list(takewhile(lambda line: not (printed_heading(line) or change_of(line.text)), first))
    margin = min((line.left for page in pages[:3] for line in page), default=0)
    centred = [line for line in top if _is_mid_page(line, margin)]
    credited = any(is_credit(line.text) for line in top[:12])
    alone = len(pages) > 1 and len(top) == len(first) <= _MOST_LINES_ON_A_TITLE_PAGE
    if alone and (credited or (centred and not _tells_a_story(top))):
        return title_page(_texts(top), _texts(centred)), pages[1:]
    block = list(takewhile(lambda line: _is_mid_page(line, margin), top)) or top[:2]
    if any(is_credit(line.text) for line in block):
        return title_page(_texts(block)), [first[len(block) :], *pages[1:]]
    return {}, pages


def _texts(lines: Sequence[Line]) -> list[str]:
    return [line.text for line in lines]


def _is_mid_page(line: Line, margin: float) -> bool:
    return line.left > margin + INDENT and 22 <= (line.left + line.right) / 2 - margin <= 42


def _tells_a_story(lines: Sequence[Line]) -> bool:
    return sum(line.text.endswith((".", "?", "!")) for line in lines) >= max(len(lines) / 4, 2)


def _list_title(page: Page) -> str | None:
    return next((line.text for line in page[:4] if _LIST_TITLE.fullmatch(line.text)), None)
