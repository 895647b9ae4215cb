"""A book as a PDF, with its lettering as real text."""

from cueline.comic.exporters.book import sheets_of, title_of
from cueline.comic.lettering import BOOK, book_data
from cueline.formats.exporting import Export
from cueline.media import typesetting
from cueline.media.parallel import in_parallel
from cueline.media.prints import printables


def export(export: Export) -> None:
    sheets, files = sheets_of(export), export.ledger.files
    jpegs = in_parallel(lambda sheet: sheet.art.jpeg(files), sheets, export.progress)
    with printables(jpegs) as pictures:
        data = [sheet.to_data(name) for sheet, name in zip(sheets, pictures, strict=True)]
        book = book_data(data, title_of(export.document), export.document["author"])
        export.partial.write_bytes(typesetting.pdf(BOOK, book, pictures))
