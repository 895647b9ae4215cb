"""The lines of a PDF, without its page numbers, running heads and watermarks."""

import re
import subprocess
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from statistics import median
from typing import Any, NamedTuple

import orjson

from cueline.errors import InvalidInput, TooLarge
from cueline.formats import pdf_limits as limits
from cueline.formats.pdf_limits import Refusal
from cueline.formats.printed_pages import Line, Page, Word, is_page_number
from cueline.formats.source import Source

# In font sizes.
_COLUMN = 0.6
_SAME_LINE = 0.4
_SPACE = 0.15
# As shares of a page's height: an inch, and three quarters of one.
_HEAD, _FOOT = 0.092, 0.93
_OVERSIZE = 1.3
_BLANK_LINE = 1.4
_NAMED_IN_A_NOTE = 3
_DIGITS = re.compile(r"\d+")
_TRAILING_NUMBER = re.compile(r" \d{1,3}\.?$")
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_PAGE_WORD = re.compile(r"(?i:page|p[aá]g(?:ina)?\.?|seite) (?=\d)| (?:of|/) \d+$")


class _Mark(NamedTuple):
    left: float
    right: float
    baseline: float
    size: float
    angle: int
    is_pale: bool
    font: str
    text: str


@dataclass(slots=True)
class _Row:
    """`depth` is its share of the way down the page."""

    line: Line
    baseline: float
    depth: float


def pdf_pages(source: Source) -> list[Page]:
    name = source.path.name
    sheets = _sheets(source.data, name)
    marks = [list(map(_Mark._make, sheet["words"])) for sheet in sheets]
    if sum(map(_is_right_to_left, chain(*marks))) > sum(map(len, marks)) / 4:
        raise InvalidInput(
            f"{name} runs from right to left, and a PDF does not keep such words in order. Import "
            "the file that it was made from."
        )
    size = median([mark.size for page in marks for mark in page] or [1])
    stamps = _stamps(marks, size)
    rows, left_out = [], []
    for sheet, page in zip(sheets, marks, strict=True):
        kept = [m for m in page if m.angle == sheet["angle"] and _place(m) not in stamps]
        if len(kept) < len(page):
            printed = set(kept)
            left_out.append(" ".join(mark.text.strip() for mark in page if mark not in printed))
        rows.append(_rows(kept, sheet["box"], size))
    pitch = _line_pitch(rows, size)
    left_out += _remove_heads(rows, pitch)

    pictured = [at for at, sheet in enumerate(sheets) if sheet["has_picture"] and not rows[at]]
    if not any(rows) or len(pictured) > len(sheets) / 2:
        raise InvalidInput(
            f"{name} has no text to read, so it is probably a scan. Run text recognition (OCR) on "
            "it, or export the script again from the program that it was written in."
        )
    if pictured:
        numbers = ", ".join(str(at + 1) for at in pictured)
        source.notes.append(f"Pages that are only a picture were not read: {numbers}.")
    if named := [text for text, _ in Counter(left_out).most_common(_NAMED_IN_A_NOTE) if text]:
        quoted = ", ".join(repr(text[:60]) for text in named)
        source.notes.append(f"Running heads and watermarks were left out: {quoted}.")
    return [_lines(page, pitch) for page in rows if page]


def _sheets(data: bytes, name: str) -> list[dict[str, Any]]:
    command = [sys.executable, "-P", "-m", "cueline.formats.pdf_words"]
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=limits.MAX_SECONDS)
    except subprocess.TimeoutExpired:
        raise TooLarge(f"{name} took over the limit of {limits.MAX_SECONDS} s to read.") from None
    if done.returncode:
        raise TooLarge(
            f"{name} is damaged, or needs over the limit of {limits.MAX_MEMORY_BYTES >> 20} MB of "
            "memory to read. Export it again."
        )
    match orjson.loads(done.stdout):
        case list(sheets):
            return sheets
        case Refusal.PAGES:
            raise TooLarge(f"{name} is over the limit of {limits.MAX_PAGES:,} pages.")
        case Refusal.CHARACTERS:
            raise TooLarge(f"{name} is over the limit of {limits.MAX_CHARACTERS:,} characters.")
        case Refusal.PASSWORD:
            raise InvalidInput(f"{name} needs a password. Open it, and save a copy without one.")
    raise InvalidInput(f"{name} is damaged, or is not a PDF. Export it again.")


def _is_right_to_left(mark: _Mark) -> bool:
    return unicodedata.bidirectional(mark.text[-1]) in ("R", "AL")


def _place(mark: _Mark) -> tuple[str, int, int]:
    return mark.text, round(mark.left), round(mark.baseline)


def _stamps(pages: Sequence[Sequence[_Mark]], size: float) -> set[tuple[str, int, int]]:
    """A level watermark is large or pale, and is in the same place on most pages."""
    if sum(mark.is_pale for page in pages for mark in page) > sum(map(len, pages)) / 2:
        pages = [[mark._replace(is_pale=False) for mark in page] for page in pages]
    odd = ({_place(m) for m in page if m.is_pale or m.size > size * _OVERSIZE} for page in pages)
    seen = Counter(place for places in odd for place in places)
    pale = {_place(mark) for mark in pages[0] if mark.is_pale} if len(pages) == 1 else set()
    return pale | {place for place, count in seen.items() if count >= max(len(pages) / 2, 2)}


def _rows(marks: Iterable[_Mark], box: Sequence[float], size: float) -> list[_Row]:
    left, _, top, bottom = box
    groups: list[list[_Mark]] = []
    for mark in sorted(marks, key=lambda mark: mark.baseline):
        if not groups or mark.baseline - groups[-1][0].baseline > size * _SAME_LINE:
            groups.append([])
        groups[-1].append(mark)
    height = max(bottom - top, 1)
    rows = []
    for group in groups:
        fonts, baseline = (
            {mark.font for mark in group if mark.text[-1].isalpha()},
            group[0].baseline,
        )
        line = Line(_words(group, left, size), font=fonts.pop() if len(fonts) == 1 else "")
        rows.append(_Row(line, baseline, (baseline - top) / height))
    return rows


def _words(marks: Iterable[_Mark], edge: float, size: float) -> list[Word]:
    """A change of font cuts a word in two, and some programs print bold text twice."""
    words: list[Word] = []
    column = size * _COLUMN
    for mark in sorted(marks):
        word = Word((mark.left - edge) / column, (mark.right - edge) / column, mark.text.lstrip())
        if not word.text.isascii():
            word = word._replace(text=unicodedata.normalize("NFC", word.text.translate(_LIGATURES)))
        last = words[-1] if words else None
        if last and word.text == last.text and (word.left - last.left) * _COLUMN < _SPACE:
            continue
        if last is None or mark.text[0] == " " or (word.left - last.right) * _COLUMN > _SPACE:
            words.append(word)
        else:
            words[-1] = Word(last.left, word.right, last.text + word.text)
    return words


def _line_pitch(pages: Iterable[Sequence[_Row]], size: float) -> float:
    steps = (b.baseline - a.baseline for page in pages for a, b in pairwise(page))
    return median([step for step in steps if 0.7 * size < step < 1.7 * size] or [size])


def _remove_heads(pages: Sequence[list[_Row]], pitch: float) -> list[str]:
    """Rows in a page's top or bottom margin that hold its number, or that other pages have too."""
    margins = [(_edge(page, pitch), _edge(page[::-1], pitch)) for page in pages]
    seen = Counter(_pattern(row) for head, foot in margins for row in (*head, *foot))
    removed = []
    for page, (head, foot) in zip(pages, margins, strict=True):
        for edge in (head, foot):
            # Whatever is nearer to the paper's edge goes with it.
            while edge and seen[_pattern(edge[-1])] < 2 and not _is_numbered(edge[-1].line):
                edge.pop()
        gone = {id(row): row for row in (*head, *foot)}
        page[:] = [row for row in page if id(row) not in gone]
        cells = (cell.text for row in gone.values() for cell in row.line.cells())
        texts = (_TRAILING_NUMBER.sub("", text) for text in cells if not _is_number(text))
        removed += [text for text in texts if text.strip(".") and "CONT" not in text]
    return removed


def _edge(rows: Sequence[_Row], pitch: float) -> list[_Row]:
    """The first rows, as far as they are in a margin and apart from the rest."""
    count = next((at for at, row in enumerate(rows) if _HEAD < row.depth < _FOOT), len(rows))
    while 0 < count < len(rows):
        last, following = rows[count - 1], rows[count]
        is_apart = abs(following.baseline - last.baseline) > pitch * _BLANK_LINE
        if is_apart or _is_numbered(last.line):
            break
        count -= 1
    # A page number alone may stand lower.
    if not count and rows and rows[0].line.left > 35 and _is_number(rows[0].line.text):
        count = 1
    return list(rows[:count])


def _pattern(row: _Row) -> tuple[str, int]:
    return _DIGITS.sub("", row.line.text).strip(". "), round(row.depth * 50)


def _is_numbered(line: Line) -> bool:
    """A number in both margins is a scene's."""
    first, *rest = line.cells()
    if not rest:
        return _is_number(first.text)
    return _is_number(rest[-1].text) and not _is_number(first.text)


def _is_number(text: str) -> bool:
    return is_page_number(_PAGE_WORD.sub("", text))


def _lines(rows: Sequence[_Row], pitch: float) -> Page:
    rows[0].line.spaced = None
    for above, row in pairwise(rows):
        row.line.spaced = row.baseline - above.baseline > pitch * _BLANK_LINE
        row.line.spaced_twice = row.baseline - above.baseline > pitch * (_BLANK_LINE + 1.2)
    return [row.line for row in rows]
