"""Reads a comic script from Word or from a PDF."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from cueline.apps.comic.importers import script
from cueline.apps.comic.importers.lines import cue, heading
from cueline.formats.importing import DraftImporter
from cueline.formats.pdf_pages import pdf_pages
from cueline.formats.printed_pages import as_text
from cueline.formats.source import Source
from cueline.formats.word_files import Paragraph, word_paragraphs
from cueline.formats.word_text import typed_out

_ROLES = {
    "page": r"(?:comic )?page(?: head\w*| title)?",
    "panel": r"(?:comic )?panel(?: head\w*)?",
    "speaker": r".*(?:character|speaker)(?: name)?",
    "CAPTION": r"(?:comic )?caption",
    "SFX": r"sfx|sound effects?",
}


def _word_text(source: Source) -> str:
    paragraphs = source.read_once(word_paragraphs)
    return typed_out(list(_labelled(paragraphs)), _is_cue).replace("\f", "")


def _pdf_text(source: Source) -> str:
    return as_text(source.read_once(pdf_pages))


def _importer(text_of: Callable[[Source], str]) -> DraftImporter:
    return DraftImporter(
        "comic",
        lambda source: script.read_text(source.read_once(text_of), source),
        lambda source: script.is_a_comic(source.read_once(text_of)),
    )


WORD_IMPORTER = _importer(_word_text)
PDF_IMPORTER = _importer(_pdf_text)


def _is_cue(line: str) -> bool:
    return bool((said := cue(line)) and not said.text)


def _labelled(paragraphs: Sequence[Paragraph]) -> Iterator[Paragraph]:
    """Writes out what a style or a table says, as it would be typed. Indents say nothing here."""
    roles = {
        style: next((role for role, names in _ROLES.items() if re.fullmatch(names, style)), "")
        for style in {each.style for each in paragraphs}
    }
    pages = 0
    for each in paragraphs:
        role, text = roles[each.style], " ".join(filter(None, [each.label, each.text.strip()]))
        pages += role == "page"
        if text and role in ("page", "panel") and not heading(text):
            text = f"{role} {pages if role == 'page' else 1}: {each.text.strip()}"
        elif text and role.isupper() and not ((said := cue(text)) and said.has_colon):
            text = f"{role}: {text}"
        elif role == "speaker" or (each.column == 1 and _is_cue(text)):
            text = text if not text or ":" in text else f"{text}:"
        elif (found := text.partition("\t"))[2] and ":" not in found[0] and _is_cue(found[0]):
            text = f"{found[0]}: {found[2]}"
        yield replace(each, text=text, label="", indent=0, align="")
