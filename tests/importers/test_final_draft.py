import pytest
from support.imports import given, of_kind, put, tree

from cueline.errors import InvalidInput


def paragraph(style, text, attributes="", inside=""):
    return f'<Paragraph Type="{style}" {attributes}>{inside}<Text>{text}</Text></Paragraph>\n'


def script(*paragraphs, after=""):
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<FinalDraft DocumentType="Script">\n'
        f"<Content>\n{''.join(paragraphs)}</Content>{after}</FinalDraft>"
    )


def speech(cue, text):
    return paragraph("Character", cue) + paragraph("Dialogue", text)


HALL = paragraph("Scene Heading", "Int. Hall - Day", 'Number="4A"')
NOTE = f"<ScriptNote>{paragraph('Dialogue', 'Cut this?')}</ScriptNote>"


def test_it_makes_the_board_that_the_same_fountain_script_does(imported):
    summary = f"<SceneProperties><Summary>{paragraph('', 'She waits.')}</Summary></SceneProperties>"
    centred = ("The Pier", "", "Written by", "Ada Vale")
    title_page = "".join(paragraph("Text", line, 'Alignment="Center"') for line in centred)
    fdx = script(
        paragraph("Scene Heading", "Int. Hall - Day", 'Number="4A"', summary),
        paragraph("Action", 'Rain </Text><Text Style="Bold">&amp; hail</Text><Text> at the café.'),
        paragraph("Character", "Ada (V.O.) (CONT'D)"),
        paragraph("Parenthetical", "(softly)"),
        paragraph("Dialogue", "Come in."),
        paragraph("Shot", "Close on the key"),
        paragraph("Transition", "CUT TO:"),
        after=f"<TitlePage><Content>{title_page}</Content></TitlePage>",
    )
    fountain = (
        "Title: The Pier\nAuthor: Ada Vale\n\nINT. HALL - DAY #4A#\n\n= She waits.\n\n"
        "Rain & hail at the café.\n\nADA (V.O.)\n(softly)\nCome in.\n\n"
        "CLOSE ON THE KEY\n\nCUT TO:\n"
    )
    expected = tree(imported("a.fountain", fountain).root)
    assert tree(imported("b.fdx", fdx).root) == expected
    assert tree(imported("c.fdx", fdx.encode("utf-16")).root) == expected


@pytest.mark.parametrize("wrapper", ["<Paragraph>{}</Paragraph>", "{}"])
def test_dual_dialogue(imported, wrapper):
    pair = f"<DualDialogue>{speech('ADA', 'Yes.')}{speech('BEN', 'No.')}</DualDialogue>"
    board = imported("a.fdx", script(HALL, wrapper.format(pair), speech("ADA", "Well.")))
    lines = [(line["text"], line["dual"]) for line in of_kind(board, "line")]
    assert lines == [("Yes.", False), ("No.", True), ("Well.", False)]


def test_notes_and_outlines_are_left_out(imported):
    noted = script(
        paragraph("Outline 1", "Act one"),
        HALL,
        paragraph("Character", "ADA", inside=NOTE),
        paragraph("Note", "Louder?"),
        paragraph("Dialogue", "Yes.", inside=NOTE),
        after=f"<ScriptNotes>{NOTE}</ScriptNotes>",
    )
    clean = script(HALL, speech("ADA", "Yes."))
    assert tree(imported("a.fdx", noted).root) == tree(imported("b.fdx", clean).root)


def test_dialogue_with_no_cue_is_kept(imported):
    board = imported("a.fdx", script(HALL, paragraph("Dialogue", "Who is there?")))
    assert [given(line) for line in of_kind(board, "line")] == [{"text": "Who is there?"}]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (script(HALL, "<Paragraph>"), "a.fdx, line 5: mismatched tag"),
        ("\n\n" + script(HALL, "<Paragraph>"), "a.fdx, line 7: mismatched tag"),
        ("INT. HALL - DAY", "line 1: syntax error"),
        ("<html/>", "not a Final Draft script"),
        (script(), "no scenes, action or dialogue"),
    ],
)
def test_a_bad_script_is_named_and_changes_nothing(imported, studio, text, message):
    with pytest.raises(InvalidInput, match=message):
        imported("a.fdx", text)
    assert studio.names() == []


def test_an_entity_cannot_read_another_file(imported, tmp_path):
    secret = put(tmp_path / "secret.txt", "secret")
    doctype = f'<!DOCTYPE FinalDraft [<!ENTITY x SYSTEM "{secret.as_uri()}">]><FinalDraft '
    with pytest.raises(InvalidInput, match="DOCTYPE"):
        imported("a.fdx", script(paragraph("Action", "&x;")).replace("<FinalDraft ", doctype))
