"""A long PDF, typeset in parts."""

import io
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

from pypdf import PdfWriter

from cueline.media import typesetter

T = TypeVar("T")


class Binder:
    """typst keeps all its work on its last ten documents, so short parts bound its memory."""

    def __init__(self, template: Path, title: str, author: str) -> None:
        self._template = template
        self._book = PdfWriter()
        self._book.add_metadata({"/Title": title, "/Author": author})

    @property
    def pages(self) -> int:
        return len(self._book.pages)

    def add(self, data: Any, pictures: typesetter.Pictures) -> None:
        self._book.append(io.BytesIO(typesetter.pdf(self._template, data, pictures)))

    def write(self, path: Path) -> None:
        self._book.write(path)


def in_parts(things: Sequence[T], length: int) -> Iterator[Sequence[T]]:
    return (things[start : start + length] for start in range(0, len(things), length))
