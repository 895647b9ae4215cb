"""Text as it stands on printed pages. Lengths across are in typewriter columns, ten to the inch."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

# Two spaces may follow a full stop, so only more than that sets words apart.
_APART = 2.5
_WORD = re.compile(r"\S+")
_PAGE_NUMBER = re.compile(
    r"[-(]? ?(?:[Pp]\.? ?)?\d{1,3}[A-Z]?(?:[-/]\d{1,3}[A-Z]?)? ?[-.)]?|[ivx]+\."
)
_RIGHT_SIDE = 45


class Word(NamedTuple):
    left: float
    right: float
    text: str


@dataclass(slots=True)
class Line:
    """`spaced` says that there is a blank line above it. It is None at the top of a page."""

    words: Sequence[Word]
    spaced: bool | None = False
    spaced_twice: bool = False
    font: str = ""
    text: str = field(init=False)

    def __post_init__(self) -> None:
        self.text = " ".join([word.text for word in self.words])

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right

    def cells(self, apart: float = _APART) -> list["Line"]:
        """The groups of words that stand apart from each other."""
        groups = [[self.words[0]]]
        for word in self.words[1:]:
            if word.left - groups[-1][-1].right >= apart:
                groups.append([])
            groups[-1].append(word)
        return [Line(group, self.spaced) for group in groups]


Page = list[Line]


def is_page_number(text: str) -> bool:
    return bool(_PAGE_NUMBER.fullmatch(text))


def pages_of_text(text: str) -> list[Page]:
    """Plain text has pages where it has form feeds, or a page number on the right."""
    pages: list[Page] = []
    for sheet in text.split("\f"):
        pages.append([])
        blanks = 0
        for row in sheet.expandtabs().split("\n"):
            words = [Word(*found.span(), found[0]) for found in _WORD.finditer(row)]
            if words and _is_head(Line(words)):
                pages.append([])
            elif words:
                pages[-1].append(Line(words, blanks > 0 if pages[-1] else None, blanks > 1))
            blanks = 0 if words else blanks + 1
    return [page for page in pages if page]


def as_text(pages: Iterable[Page]) -> str:
    lines = [line for page in pages for line in page]
    margin = min((line.left for line in lines), default=0)
    return "\n".join(
        "\n" * bool(line.spaced) + " " * round(line.left - margin) + line.text for line in lines
    )


def _is_head(line: Line) -> bool:
    """A scene's number stands on the right too, but on the left as well, or with no full stop."""
    if line.words[-1].left < _RIGHT_SIDE:
        return False
    *others, last = line.cells()
    if last.left < _RIGHT_SIDE or not is_page_number(last.text):
        return False
    return not others or (last.text.endswith(".") and not is_page_number(line.words[0].text))
