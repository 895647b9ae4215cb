"""Reads a screenplay from Word: by its styles, else by its indents, else as Fountain."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any

from cueline.apps.storyboard.importers import fountain
from cueline.apps.storyboard.importers.elements import looks_like_a_cue
from cueline.apps.storyboard.importers.headings import heading
from cueline.apps.storyboard.importers.printed_script import has_printed_layout, read_printed
from cueline.apps.storyboard.importers.screenplay import board
from cueline.apps.storyboard.importers.styled import Styled, styled_elements
from cueline.apps.storyboard.importers.title_page import is_credit, title_page
from cueline.apps.storyboard.script_terms import change_of, folded
from cueline.formats.drafts import Draft
from cueline.formats.importing import DraftImporter
from cueline.formats.source import Source
from cueline.formats.word_files import Paragraph, word_paragraphs
from cueline.formats.word_text import typed_out

_LONGEST_TITLE_PAGE = 600
# Templates name their styles in many ways. The first that matches counts.
_STYLES = {
    "parenthetical": r"PARENT|WRYL|ACOTACION|DIDASCAL|RUBRICA|KLAMMER",
    "scene heading": r"SCENE ?HEAD|SLUG|^SCENE$|ENCABEZADO DE ESCENA|INTITULE|SZENE|CABECALHO DE",
    "character": r"CHARACTER(?! ?(?:LIST|DESC))|SPEAKER|\bCUE\b|PERSON+A[GJ]|FIGUR\b|ROLLE",
    "dialogue": r"DIALOG|SPEECH|LYRIC",
    "transition": r"TRANS(?:I[TCZ]| ?IN| ?OUT)|UBERGANG",
    "shot": r"\bSHOT\b|CAMERA",
}


def read(source: Source) -> Draft:
    paragraphs = source.read_once(word_paragraphs)
    styles = {name: _style(name) for name in {each.style for each in paragraphs}}
    fields, script = _without_title([replace(p, style=styles[p.style]) for p in paragraphs])
    written = [each for each in script if each.text.strip()]
    if {"character", "dialogue"} <= {each.style for each in written}:
        return board(styled_elements(_styled(written)), fields, source.path.name)
    # A table has no indents of its own.
    text = typed_out([replace(p, indent=p.indent + 10) if p.column else p for p in script], _is_cue)
    if has_printed_layout(text):
        draft = read_printed(text, source)
    else:
        draft = fountain.read_text(text.replace("\f", ""), source)
    draft.fields |= {name: value for name, value in fields.items() if value}
    return draft


IMPORTER = DraftImporter("storyboard", read)


def _style(name: str) -> str:
    return next((style for style, words in _STYLES.items() if re.search(words, folded(name))), "")


def _is_cue(line: str) -> bool:
    return looks_like_a_cue(line) and not (heading(line) or change_of(line) or line.endswith("."))


def _without_title(paragraphs: Sequence[Paragraph]) -> tuple[dict[str, Any], Sequence[Paragraph]]:
    top = list(takewhile(_may_be_front_matter, paragraphs))
    ends = [at for at, each in enumerate(paragraphs[: len(top) + 1]) if at and each.starts_page]
    centred = list(takewhile(lambda each: each.align == "center" or not each.text.strip(), top))
    page = top[: ends[0]] if ends else centred
    lines = [line for each in page for line in each.text.split("\n")]
    is_short = sum(map(len, lines)) <= _LONGEST_TITLE_PAGE
    if is_short and (any(map(is_credit, lines)) or (ends and any(p.text for p in centred))):
        return title_page(lines), paragraphs[len(page) :]
    return {}, paragraphs


def _may_be_front_matter(paragraph: Paragraph) -> bool:
    text = paragraph.text.strip()
    return not (text and (paragraph.style or heading(text) or change_of(text)))


def _styled(paragraphs: Sequence[Paragraph]) -> Iterator[Styled]:
    """Dual dialogue is a table. A heading that lost its style is still a heading."""
    for each in paragraphs:
        text = each.text.strip()
        style = each.style or ("scene heading" if text.isupper() and heading(text) else "")
        number = each.label.strip(".):") or None
        yield Styled(style, text, number, each.column > 1, each.align == "center")
