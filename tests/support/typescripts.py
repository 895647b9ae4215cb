"""Scripts as PDF and Word files."""

import io
import zipfile
from xml.sax.saxutils import escape

from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def _names(**entries):
    return DictionaryObject(
        {
            NameObject(f"/{key}"): NameObject(f"/{value}") if isinstance(value, str) else value
            for key, value in entries.items()
        }
    )


def _font(name):
    return _names(Type="Font", Subtype="Type1", BaseFont=name, Encoding="WinAnsiEncoding")


def typed(page):
    """Drawing commands for a page whose first column and line are an inch and half an inch in.

    A line that ends in `@` is bold.
    """
    for number, line in enumerate(page.split("\n")):
        font, text = "B" if line.endswith("@") else "R", line.removesuffix("@").strip()
        x, y = 72 + 7.2 * (len(line) - len(line.lstrip())), 747 - 12 * number
        yield f"BT /{font} 12 Tf {x} {y} Td <{text.encode('cp1252').hex()}> Tj ET\n"


def pdf(*pages, stamp="", password=None, turned=False):
    """`stamp` is drawn on every page."""
    writer = PdfWriter()
    for text in pages:
        page = writer.add_blank_page(*((792, 612) if turned else (612, 792)))
        fonts = _names(R=_font("Courier"), B=_font("Courier-Bold"))
        page[NameObject("/Resources")] = _names(Font=fonts)
        content = DecodedStreamObject()
        turn = "0 1 -1 0 792 0 cm\n" if turned else ""
        content.set_data(f"{turn}q {stamp} Q\n{''.join(typed(text))}".encode())
        page.replace_contents(content.flate_encode())
    if password is not None:
        writer.encrypt(password, "owner")
    writer.write(data := io.BytesIO())
    return data.getvalue()


def paragraph(text="", style=None, indent=None, more=""):
    """`indent` is in inches. Text that starts with `<` is the paragraph's own XML."""
    more += f'<w:pStyle w:val="{style}"/>' if style else ""
    more += f'<w:ind w:left="{round(indent * 1440)}"/>' if indent else ""
    return f"<w:p><w:pPr>{more}</w:pPr>{text if text.startswith('<') else run(text)}</w:p>"


def run(text):
    parts = (f'<w:t xml:space="preserve">{escape(each)}</w:t>' for each in text.split("\t"))
    return f"<w:r>{'<w:tab/>'.join(parts)}</w:r>"


def row(*cells):
    return f"<w:tbl><w:tr>{''.join(f'<w:tc>{each}</w:tc>' for each in cells)}</w:tr></w:tbl>"


def listed(level=0):
    return f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="1"/></w:numPr>'


def docx(*body, styles=None, labels=()):
    """`styles` gives each name its paragraph settings, and `labels` the levels of one list."""
    defined = "".join(
        f'<w:style w:type="paragraph" w:styleId="{name}"><w:name w:val="{name}"/>'
        f"<w:pPr>{settings}</w:pPr></w:style>"
        for name, settings in (styles or {}).items()
    )
    levels = "".join(f'<w:lvl><w:lvlText w:val="{label}"/></w:lvl>' for label in labels)
    parts = {
        "document": f"<w:body>{''.join(body)}</w:body>",
        "styles": defined,
        "numbering": f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>',
    }
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, xml in parts.items():
            archive.writestr(f"word/{name}.xml", f'<w:{name} xmlns:w="{WORD}">{xml}</w:{name}>')
    return data.getvalue()
