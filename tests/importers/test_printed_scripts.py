"""A PDF, a Word file or printed plain text gives the board that its Fountain twin does."""

import io

import pytest
import typst
from PIL import Image
from pypdf import PdfWriter
from support.imports import given, of_kind, put, tree
from support.typescripts import docx, listed, paragraph, pdf, row, run

from cueline.apps.storyboard.importers.elements import Speech
from cueline.apps.storyboard.importers.printed import printed_elements
from cueline.errors import InvalidInput
from cueline.formats.printed_pages import pages_of_text

FOUNTAIN = """Title: Slack Water
Author: Ada Vale

FADE IN:

INT. FERRY CABIN - NIGHT #1#

A lamp swings over a chart that has been folded and half-burnt. INES watches it.

INES (V.O.)
(to herself, and not for the first time)
We should have turned back at the second buoy. I said so twice. Nobody listened.

PILOT
Hold on.

INES ^
To what?

DISSOLVE TO:

EXT. CAFÉ - DAWN #2A#

CLOSE ON THE ROPE

It parts.

> THE END <
"""
TITLE = (
    "\n" * 18 + " " * 27 + "Slack Water\n\n" + " " * 28 + "written by\n\n" + " " * 29 + "Ada Vale"
)
FIRST = """                    Blue draft 3/4/31                          1.


     FADE IN:

1    INT. FERRY CABIN - NIGHT                                    1  *

     A lamp swings over a chart that has been folded and half-      *
     burnt. INES watches it.
                                                                    *
                         INES (V.O.)
                    (to herself, and not for
                     the first time)
               We should have turned back at the
               second buoy. I said so twice.
                         (MORE)

                                                     (CONTINUED)
"""
SECOND = """                    Pink draft 5/4/31                          2.
1    CONTINUED:                                                  1

                         INES (V.O.) (CONT'D)
               Nobody listened.

               PILOT                         INES
     Hold on.                      To what?

                                                     DISSOLVE TO:

2A   EXT. CAFÉ - DAWN                                            2A

     CLOSE ON THE ROPE

     It parts.

                               THE END
"""
STAMPS = {
    "none": "",
    "slanted": "BT /R 60 Tf 0.7 0.7 -0.7 0.7 150 400 Tm (PRIVATE) Tj ET",
    "large": "BT /R 60 Tf 150 627 Td (PRIVATE) Tj ET",
    "pale": "0.8 g BT /R 12 Tf 200 627 Td (PRIVATE) Tj ET",
}
CENTRED = '<w:jc w:val="center"/>'
TITLE_PAGE = [
    *(paragraph(text, more=CENTRED) for text in ("Slack Water", "by", "Ada Vale")),
    paragraph('<w:r><w:br w:type="page"/></w:r>'),
]
ACTION = "A lamp swings over a chart that has been folded and half-burnt. INES watches it."
WORDS = "We should have turned back at the second buoy. I said so twice. Nobody listened."
SOLO = FOUNTAIN.replace("INES ^", "INES")
PARTS = [
    ("Transition", 0, "FADE IN:"),
    ("Scene Heading", 0, "1\tINT. FERRY CABIN - NIGHT\t1"),
    ("Action", 0, ACTION),
    ("Character", 2.2, "INES (V.O.)"),
    ("Parenthetical", 1.6, "(to herself, and not for the first time)"),
    ("Dialogue", 1, WORDS),
    *(("Character", 2.2, "PILOT"), ("Dialogue", 1, "Hold on.")),
    *(("Character", 2.2, "INES"), ("Dialogue", 1, "To what?")),
    ("Transition", 4.5, "DISSOLVE TO:"),
    ("Scene Heading", 0, "2A. EXT. CAFÉ - DAWN"),
    ("Shot", 0, "CLOSE ON THE ROPE"),
    ("Action", 0, "It parts."),
]
STYLES = {style: "" for style, _, _ in PARTS}
END = paragraph("THE END", more=CENTRED)


@pytest.fixture
def twin(imported):
    return lambda text=FOUNTAIN: tree(imported("twin.fountain", text).root)


@pytest.mark.parametrize("stamp", STAMPS)
def test_a_pdf_is_its_twin(studio, files, twin, stamp):
    [report] = studio.import_file(
        put(files / "a.pdf", pdf(TITLE, FIRST, SECOND, stamp=STAMPS[stamp]))
    )
    assert tree(studio.document("a").root) == twin()
    assert "Blue draft" in report.notes[0]
    assert ("PRIVATE" in report.notes[0]) == (stamp != "none")


def test_a_pdf_that_is_turned_or_only_protected_from_changes(imported, twin):
    assert (
        tree(imported("a.pdf", pdf(TITLE, FIRST, SECOND, turned=True, password="")).root) == twin()
    )


@pytest.mark.parametrize("page_break", ["\f", "\n"])
def test_printed_plain_text_is_its_twin(imported, twin, page_break):
    assert tree(imported("a.txt", page_break.join([TITLE, FIRST, SECOND])).root) == twin()


def test_the_rest_of_a_title_page_is_kept(imported):
    board = imported("a.pdf", pdf(f"{TITLE}\n\n\n     4 Quay Street", FIRST, SECOND))
    assert board["extra"] == {"title page": "4 Quay Street"}


def test_indented_fountain_is_still_fountain(imported):
    text = "INT. HALL\n\n[[Check.]]\n\n\t\tADA\n\t*Now.*\n"
    assert tree(imported("a.txt", text).root) == tree(imported("b.fountain", text).root)


def test_lines_that_repeat_on_every_page_are_kept(imported):
    page = "\n\n\n     Rain.\n\n     INT. HALL - DAY\n\n" + " " * 25 + "ADA\n" + " " * 15 + "Again."
    board = imported("a.pdf", pdf(page, page, page))
    assert [line["text"] for line in of_kind(board, "line")] == ["Again."] * 3
    assert [shot["description"] for shot in of_kind(board, "shot")].count("Rain.") == 3


def test_a_heading_without_a_setting_is_known_by_its_look(imported):
    lines = [
        "INT. HALL - DAY@",
        "Rain.",
        "SILENCE",
        "EXT. YARD@",
        "Mud.",
        "TITLES@",
        "THE MOON - NIGHT",
    ]
    board = imported("a.pdf", pdf("\n\n\n     " + "\n\n     ".join(["FADE IN:", *lines])))
    assert [scene["heading"] for scene in board.children()] == [
        *("INT. HALL - DAY", "EXT. YARD", "TITLES", "THE MOON - NIGHT")
    ]


def test_speakers_in_an_alphabet_with_no_capitals():
    lines = ["INT. 駅 - NIGHT", "", " " * 20 + "花子", " " * 10 + "あ" * 32, " " * 10 + "です。"]
    assert printed_elements(pages_of_text("\n".join(lines)))[1:] == [
        Speech("花子", "あ" * 32 + "です。")
    ]


def scan():
    Image.new("L", (85, 110), "white").save(data := io.BytesIO(), "PDF")
    return data.getvalue()


def test_a_scanned_page_among_others_is_listed(studio, files):
    writer = PdfWriter(clone_from=io.BytesIO(pdf(FIRST, SECOND)))
    writer.append(io.BytesIO(scan()))
    writer.write(data := io.BytesIO())
    [report] = studio.import_file(put(files / "a.pdf", data.getvalue()))
    assert "Pages that are only a picture were not read: 3." in report.notes


@pytest.mark.parametrize(
    ("name", "make", "message"),
    [
        ("a.pdf", scan, "probably a scan"),
        ("a.pdf", lambda: pdf(FIRST, password="secret"), "needs a password"),
        ("a.pdf", lambda: pdf(FIRST)[:200], "damaged, or is not a PDF"),
        ("a.pdf", lambda: b"", "damaged, or is not a PDF"),
        (
            "a.pdf",
            lambda: pdf("\n\n\nDear Ada,\n\nThe rent is due."),
            "not laid out as a screenplay",
        ),
        ("a.pdf", lambda: typst.compile("שלום עולם".encode()), "right to left"),
        ("a.docx", lambda: b"\xd0\xcf\x11\xe0 locked, or a .doc", "with no password"),
        ("a.docx", lambda: docx("<w:p>"), "not a Word document"),
        ("a.docx", lambda: docx(paragraph()), "has no text"),
    ],
)
def test_what_cannot_be_read_is_named_and_changes_nothing(imported, studio, name, make, message):
    with pytest.raises(InvalidInput, match=message):
        imported(name, make())
    assert studio.names() == []


def by_style(style, _indent, text):
    return paragraph(text, style)


def by_indent(_style, indent, text):
    return paragraph(text, indent=indent)


def by_spaced_indent(_style, indent, text):
    return paragraph(text, indent=indent + 0.5, more='<w:spacing w:after="160"/>')


def by_tabs(style, indent, text):
    blank = paragraph() * (style not in ("Parenthetical", "Dialogue"))
    return blank + paragraph("\t" * round(indent * 2) + text)


def by_centring(style, indent, text):
    return paragraph(text, more=CENTRED * (0 < indent < 4))


def by_nothing(_style, _indent, text):
    return paragraph(text)


@pytest.mark.parametrize(
    "setter", [by_style, by_indent, by_spaced_indent, by_tabs, by_centring, by_nothing]
)
def test_a_word_file_is_its_twin(imported, twin, setter):
    body = [setter(*part) for part in PARTS]
    board = imported("a.docx", docx(*TITLE_PAGE, *body, paragraph(), END, styles=STYLES))
    assert tree(board.root) == twin(SOLO)


def test_word_s_own_numbers_tables_and_tracked_changes(imported, twin):
    deleted = "<w:del><w:r><w:delText>holds</w:delText></w:r></w:del>"
    changed = f"{run('It ')}{deleted}<w:ins>{run('parts.')}</w:ins>"
    hidden = "<w:r><w:rPr><w:vanish/></w:rPr><w:t> Ask Ben.</w:t></w:r>"
    speeches = [
        paragraph(name, "Character") + paragraph("Go.", "Dialogue") for name in ("Al", "Bo")
    ]
    body = [paragraph("int. pier", "Slugline"), paragraph(changed + hidden), row(*speeches)]
    styles = STYLES | {"Slugline": listed()}
    board = imported("a.docx", docx(*body, styles=styles, labels=["%1."]))
    assert tree(board.root) == twin("INT. PIER #1#\n\nIt parts.\n\nAL\nGo.\n\nBO ^\nGo.")


def test_numbered_headings_and_other_languages_in_fountain(imported):
    text = """1   INT. COCINA - NOCHE   1
Ana friega.

ANA (F.C.)
(sin volverse, mientras
seca un plato)
Llegas tarde.

CORTE A:

ESCENA 2

PATIO - EXTERIOR/DÍA

Llueve.
"""
    first, second = imported("a.txt", text).children()
    assert tree(first) == (
        {"heading": "INT. COCINA - NOCHE", "number": "1"},
        [
            (
                {"description": "Ana friega.", "framing": "Wide shot", "notes": "CORTE A:"},
                [
                    (
                        {"character": "ANA", "extension": "F.C.", "text": "Llegas tarde."}
                        | {"direction": "sin volverse, mientras seca un plato"},
                        [],
                    )
                ],
            )
        ],
    )
    assert given(second) == {"heading": "PATIO - EXTERIOR/DÍA", "number": "2"}
