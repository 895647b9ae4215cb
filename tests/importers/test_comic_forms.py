"""One comic, as different writers set it out."""

import pytest
from support.imports import of_kind
from support.typescripts import docx, listed, paragraph, pdf, row

PANELS = [
    ("Mara climbs. Behind her: a door.", [("", "Midnight."), ("MARA", "Who is there?")]),
    ("Sky: a deep red.", [("OLD MAN", "urgh"), ("", "BOOM")]),
]
ORDINARY = """PAGE ONE
{} Mara climbs.
Behind her: a door.
Caption: Midnight.
Mara: Who is there?
{}
Sky: a deep red.
Old man: urgh
FX: BOOM
"""
PLAIN = ORDINARY.format("Panel 1:", "Panel 2:")
STYLED = [
    *(("Page", "The stairs"), ("Panel", PANELS[0][0]), ("Caption", "Midnight.")),
    *(("Character", "Mara"), ("Dialogue", "Who is there?"), ("Panel", PANELS[1][0])),
    *(("Character", "Old man"), ("Dialogue", "urgh"), ("SFX", "BOOM")),
]
FORMS = {
    "ordinary case.txt": PLAIN,
    "numbered.txt": ORDINARY.format("1.", "2."),
    "numbered.md": "# " + ORDINARY.format("**1)**", "**2)**"),
    "numbered balloons too.txt": ORDINARY.format("1.", "2.")
    .replace("Caption", "1. Caption")
    .replace("Mara:", "2. Mara:"),
    "plain.docx": docx(*map(paragraph, PLAIN.splitlines())),
    "styled.docx": docx(
        *(paragraph(text, style) for style, text in STYLED),
        styles={style: "" for style, _ in STYLED},
    ),
    "counted, with tables.docx": docx(
        paragraph(more=listed()),
        paragraph(PANELS[0][0], more=listed(1)),
        row(paragraph("CAPTION"), paragraph("Midnight.")),
        row(paragraph("MARA"), paragraph("Who is there?")),
        paragraph(PANELS[1][0], more=listed(1)),
        paragraph("OLD MAN\turgh"),
        paragraph("SFX", indent=2),
        paragraph("BOOM", indent=1),
        labels=["PAGE %1", "%2."],
    ),
    "printed.pdf": pdf("\n\n\n" + PLAIN),
}


@pytest.mark.parametrize("name", FORMS)
def test_each_form_gives_the_same_panels(imported, name):
    comic = imported(name, FORMS[name])
    assert [
        (panel["description"], [(b["character"].upper(), b["text"]) for b in panel.children()])
        for panel in of_kind(comic, "panel")
    ] == PANELS


def test_where_speakers_are_in_capitals_a_label_is_description(imported):
    comic = imported("a.txt", "PAGE 1\nPanel 1\nResult: chaos\nMARA: Oh.\nTOM: Ah.")
    assert of_kind(comic, "panel")[0]["description"] == "Result: chaos"


def test_a_screenplay_with_page_numbers_is_no_comic(imported):
    assert imported("a.txt", "Page 1\n\n1. INT. HALL - DAY\n\nRain.").kind.name == "storyboard"
