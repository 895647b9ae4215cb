"""A book as a CBZ: a JPEG of each sheet, and ComicInfo.xml."""

import io
import re
from collections.abc import Sequence
from xml.etree import ElementTree
from zipfile import ZipFile

from PIL import Image

from cueline.apps.comic.exporters.book import Sheet, sheets_of, title_of
from cueline.apps.comic.letterer import BOOK
from cueline.apps.comic.parts import is_right_to_left
from cueline.core.documents.document import Document
from cueline.formats.exporting import Export
from cueline.media import typesetter
from cueline.media.parallel import in_parallel
from cueline.media.prints import jpeg
from cueline.store.files import Files

# Pixels to the point, so that small lettering is sharp over coarse art.
_LEAST_SCALE = 2.5
_COVER_TYPES = {"front": "FrontCover", "back": "BackCover"}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def export(export: Export) -> None:
    sheets, files = sheets_of(export), export.files
    pictures = in_parallel(lambda sheet: _flattened(sheet, files), sheets, export.progress)
    digits = max(3, len(str(len(sheets))))
    with ZipFile(export.partial, "w") as archive:
        for number, picture in enumerate(pictures):
            archive.writestr(f"{number:0{digits}}.jpg", picture)
        archive.writestr("ComicInfo.xml", _comic_info(export.document, sheets))


def _flattened(sheet: Sheet, files: Files) -> bytes:
    data = sheet.to_data()
    art, (width, height) = sheet.art.picture(files), data["paper"]
    if art.width < int(width * _LEAST_SCALE):
        art = art.resize((round(width * _LEAST_SCALE), round(height * _LEAST_SCALE)))
    book = {"sheets": [data]}
    lettering = Image.open(io.BytesIO(typesetter.pngs(BOOK, book, ppi=72 * art.width / width)[0]))
    art.paste(lettering, mask=lettering)
    return jpeg(art)


def _comic_info(document: Document, sheets: Sequence[Sheet]) -> bytes:
    """The schema fixes the order of its elements."""
    number, is_volume = document["number"], document.kind.name == "volume"
    blurbs = (item["text"] for item in document.children() if item.kind == "cover")
    facts = {
        "Title": title_of(document),
        "Series": document["series"] or title_of(document),
        "Number": "" if is_volume else number,
        "Volume": number if is_volume and re.fullmatch("[0-9]{1,9}", number) else "",
        "Summary": "\n".join(filter(None, blurbs)),
        "Writer": document["author"],
        "PageCount": str(len(sheets)),
        "LanguageISO": document["language"],
        "Manga": "YesAndRightToLeft" if is_right_to_left(document.root) else "",
    }
    info = ElementTree.Element("ComicInfo")
    for name, value in facts.items():
        if value:
            ElementTree.SubElement(info, name).text = _NOT_XML.sub("", value)
    pages = ElementTree.SubElement(info, "Pages")
    for index, sheet in enumerate(sheets):
        page = ElementTree.SubElement(pages, "Page", Image=str(index))
        page.set("Type", _page_type(document, sheet))
        if sheet.bookmark:
            page.set("Bookmark", _NOT_XML.sub("", sheet.bookmark))
    ElementTree.indent(info)
    return bytes(ElementTree.tostring(info, "utf-8", xml_declaration=True))


def _page_type(book: Document, sheet: Sheet) -> str:
    item = sheet.art.sheet
    if item.kind != "cover":
        return "Story"
    return _COVER_TYPES[item["side"]] if item.document is book else "InnerCover"
