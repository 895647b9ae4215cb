"""Reads back what was printed."""

import re
from contextlib import closing

import pypdfium2


def texts(path):
    """Each page's text, on one line."""
    with closing(pypdfium2.PdfDocument(path)) as pdf:
        return [" ".join(page.get_textpage().get_text_bounded().split()) for page in pdf]


def picture(path, index):
    """A page at one pixel to the point."""
    with closing(pypdfium2.PdfDocument(path)) as pdf:
        return pdf[index].render().to_pil().convert("RGB").copy()


def extent(path, index, words):
    """The left, top, right and bottom of some words on a page, and their tallest letter."""
    with closing(pypdfium2.PdfDocument(path)) as pdf:
        page = pdf[index]
        text = page.get_textpage()
        found = re.search(r"\s+".join(map(re.escape, words.split())), text.get_text_range())
        boxes = [text.get_charbox(at) for at in range(*found.span()) if found.string[at].strip()]
        lefts, bottoms, rights, tops = zip(*boxes, strict=True)
        height = page.get_height()
        tallest = max(top - bottom for _, bottom, _, top in boxes)
        return (min(lefts), height - max(tops), max(rights), height - min(bottoms)), tallest


def bookmarks(path):
    with closing(pypdfium2.PdfDocument(path)) as pdf:
        return [(each.get_title(), each.get_dest().get_index()) for each in pdf.get_toc()]


def is_near(colour, wanted):
    return all(abs(one - other) <= 8 for one, other in zip(colour, wanted, strict=True))
