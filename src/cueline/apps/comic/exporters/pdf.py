"""A book as a PDF, with its lettering as real text."""

from contextlib import closing
from itertools import islice

from cueline.apps.comic.exporters.book import sheets_of, title_of
from cueline.apps.comic.letterer import BOOK
from cueline.formats.exporting import Export
from cueline.media.parallel import in_parallel
from cueline.media.pdf_merge import Binder, in_parts
from cueline.media.prints import printables

_SHEETS_A_PART = 4


def export(export: Export) -> None:
    sheets, files = sheets_of(export), export.files
    book = Binder(BOOK, title_of(export.document), export.document["author"])
    made = in_parallel(lambda sheet: sheet.art.jpeg(files), sheets, export.progress)
    with closing(made) as jpegs:
        for part in in_parts(sheets, _SHEETS_A_PART):
            with printables(islice(jpegs, len(part))) as pictures:
                named = zip(part, pictures, strict=True)
                book.add({"sheets": [sheet.to_data(name) for sheet, name in named]}, pictures)
    book.write(export.partial)
