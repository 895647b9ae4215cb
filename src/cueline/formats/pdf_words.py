"""A program that lists a PDF's words and where they stand. It reads the file, and writes JSON.

It runs by itself since PDFium is not safe in threads, and a small file can unpack to any size.
"""

import math
import re
import resource
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from ctypes import c_double, c_uint, create_string_buffer
from functools import partial
from typing import Any, NamedTuple

import orjson
import pypdfium2
from pypdfium2 import raw

from cueline.formats.pdf_limits import MAX_CHARACTERS, MAX_MEMORY_BYTES, MAX_PAGES, Refusal

# PDFium gives a hyphen at the end of a line as U+0002, with no line break after it.
_WORD = re.compile(r"[^\s\x00-\x1f\ufffe]+[\x02\ufffe]?")
_HYPHENS = str.maketrans("\x02\ufffe\xad", "---")
_PALE = 128


class _Style(NamedTuple):
    size: float
    angle: int
    is_pale: bool
    font: str


class _PageReader:
    """Each word is `[left, right, baseline, *style, text]`, in points.

    Its text starts with a space if one was typed before it.
    """

    def __init__(self, text_page: Any) -> None:
        self._page = text_page.raw
        self._x, self._y, self._box = c_double(), c_double(), raw.FS_RECTF()
        self._styles: dict[bytes, _Style] = {}
        codes = map(partial(raw.FPDFText_GetUnicode, self._page), range(text_page.count_chars()))
        self._text = "".join([chr(code) if code <= sys.maxunicode else "?" for code in codes])

    def words(self) -> Iterator[list[Any]]:
        for found in _WORD.finditer(self._text):
            yield from self._pieces(*found.span())

    def _pieces(self, start: int, end: int) -> Iterator[list[Any]]:
        """Letters that follow each other in the file may be far apart on the page."""
        page, box, style = self._page, self._box, self._style(start)
        left, baseline = self._origin(start, style.angle)
        if end - start > 1 and (last := self._style(end - 1)) is not style:
            across, down = self._origin(end - 1, style.angle)
            is_near = 0 <= across - left <= style.size * (end - start)
            if not (last == style and is_near and abs(down - baseline) < style.size / 4):
                yield from self._pieces(start, middle := (start + end) // 2)
                yield from self._pieces(middle, end)
                return
        raw.FPDFText_GetLooseCharBox(page, end - 1, box)
        one, _ = _upright(box.left, box.bottom, style.angle)
        other, _ = _upright(box.right, box.top, style.angle)
        if not (text := self._text[start:end].translate(_HYPHENS)).isascii():
            # Past U+FFFF, a character comes as two halves.
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        if start and self._text[start - 1] == " " and not raw.FPDFText_IsGenerated(page, start - 1):
            text = f" {text}"
        if math.isfinite(left + one + other + baseline + style.size) and style.size > 0:
            yield [left, max(one, other), baseline, *style, text]

    def _style(self, index: int) -> _Style:
        """Letters that were drawn together share one, so it is looked up once."""
        drawn = bytes(raw.FPDFText_GetTextObject(self._page, index))
        if drawn not in self._styles:
            self._styles[drawn] = _style_at(self._page, index)
        return self._styles[drawn]

    def _origin(self, index: int, angle: int) -> tuple[float, float]:
        raw.FPDFText_GetCharOrigin(self._page, index, self._x, self._y)
        return _upright(self._x.value, self._y.value, angle)


def _style_at(page: Any, index: int) -> _Style:
    raw.FPDFText_GetMatrix(page, index, matrix := raw.FS_MATRIX())
    raw.FPDFText_GetFillColor(page, index, *(colour := [c_uint() for _ in range(4)]))
    raw.FPDFText_GetFontInfo(page, index, font := create_string_buffer(80), len(font), None)
    *light, alpha = [each.value for each in colour]
    return _Style(
        abs(raw.FPDFText_GetFontSize(page, index)) * math.hypot(matrix.c, matrix.d),
        round(math.degrees(math.atan2(matrix.b, matrix.a))) % 360,
        min(light) >= _PALE or 0 < alpha <= _PALE,
        font.value.decode(errors="replace"),
    )


def _upright(x: float, y: float, angle: int) -> tuple[float, float]:
    """Along text that is turned by `angle`, and down from it."""
    if not angle:
        return x, -y
    cosine, sine = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return x * cosine + y * sine, x * sine - y * cosine


def _page(page: Any, text_page: Any) -> dict[str, Any]:
    words = list(_PageReader(text_page).words())
    angles = Counter(word[4] for word in words if word[4] % 90 == 0)
    angle = angles.most_common(1)[0][0] if angles else 0
    left, bottom, right, top = page.get_bbox()
    across, down = zip(_upright(left, bottom, angle), _upright(right, top, angle), strict=True)
    has_picture = any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])) if len(words) < 20 else False
    box = [*sorted(across), *sorted(down)]
    return {"box": box, "angle": angle, "words": words, "has_picture": has_picture}


def _pages(data: bytes) -> list[dict[str, Any]] | Refusal:
    document = pypdfium2.PdfDocument(data)
    if len(document) > MAX_PAGES:
        return Refusal.PAGES
    pages, characters = [], 0
    for page in document:
        text_page = page.get_textpage()
        if (characters := characters + text_page.count_chars()) > MAX_CHARACTERS:
            return Refusal.CHARACTERS
        pages.append(_page(page, text_page))
        page.close()
    return pages


def main() -> None:
    # It fails where the limit is lower already, and on macOS.
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        result = _pages(sys.stdin.buffer.read())
    except pypdfium2.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        result = Refusal.PASSWORD if locked else Refusal.DAMAGED
    sys.stdout.buffer.write(orjson.dumps(result))


if __name__ == "__main__":
    main()
