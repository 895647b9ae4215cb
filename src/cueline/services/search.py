"""Finds words anywhere in a document, whatever their case and accents."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from cueline.core.documents.document import Document
from cueline.core.documents.items import Item

_LEAD, _EXCERPT = 24, 110
_QUOTES = str.maketrans("‘’“”", "''\"\"")


@dataclass(frozen=True, slots=True)
class Match:
    item: Item
    field: str
    excerpt: str


def search(document: Document, query: str) -> Iterator[Match]:
    """The first field of each item that holds `query`, in reading order."""
    if not (wanted := _folded(query)):
        return
    for top in document.load_all().children():
        for item in top.walk():
            for field, text in item.fields.items():
                if isinstance(text, str) and (at := _folded(text).find(wanted)) >= 0:
                    yield Match(item, field, _excerpt(text, at))
                    break


def _folded(text: str) -> str:
    text = " ".join(text.casefold().split())
    if text.isascii():
        return text
    letters = unicodedata.normalize("NFD", text.translate(_QUOTES))
    return "".join(each for each in letters if not unicodedata.combining(each))


def _excerpt(text: str, at: int) -> str:
    text = " ".join(text.split())
    start = text.rfind(" ", 0, max(at - _LEAD, 0)) + 1
    end = start + _EXCERPT
    return "…" * (start > 0) + text[start:end] + "…" * (end < len(text))
