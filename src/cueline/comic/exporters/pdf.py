"""A book as a PDF, with its lettering as real text."""

from pathlib import Path
from tempfile import TemporaryDirectory

from cueline.comic.exporters.book import Sheet, sheets_of, title_of
from cueline.comic.lettering import BOOK
from cueline.formats.exporting import Export
from cueline.media import typesetting
from cueline.media.prints import in_parallel, jpeg


def export(export: Export) -> None:
    sheets, files = sheets_of(export), export.ledger.files

    with TemporaryDirectory(prefix="cueline-") as scratch:

        def printable(numbered: tuple[int, Sheet]) -> Path:
            number, sheet = numbered
            if pasted := sheet.art.pasted(files):
                return pasted
            path = Path(scratch, str(number))
            path.write_bytes(jpeg(sheet.art.picture(files)))
            return path

        paths = in_parallel(printable, list(enumerate(sheets)), export.progress)
        pictures = {f"{number}.jpg": path for number, path in enumerate(paths)}
        book = {
            "title": title_of(export.document),
            "author": export.document["author"],
            "sheets": [sheet.to_data(name) for sheet, name in zip(sheets, pictures, strict=True)],
        }
        export.partial.write_bytes(typesetting.pdf(BOOK, book, pictures))
