import pytest
from support.imports import given, of_kind, tree

from cueline.errors import InvalidInput, TooLarge


@pytest.fixture
def read(studio):
    def read_(script, **options):
        return studio.workspace.document(studio.load(script, **options).name)

    return read_


def said(document):
    return [given(balloon) for balloon in of_kind(document, "balloon")]


def described(document):
    return [panel["description"] for panel in of_kind(document, "panel")]


def test_a_script_becomes_covers_pages_panels_and_balloons(studio, read):
    comic = read(studio.script)
    assert (comic["title"], comic["author"], comic["number"]) == ("Low Tide", "The Keepers", "2")
    assert [item.id for item in comic.children()] == [
        *("front-cover", "page-01", "page-02", "back-cover")
    ]
    assert comic.item("front-cover")["description"] == "A lighthouse in fog."
    assert comic.item("page-01.panel-02.balloon-01")["type"] == "whisper"
    assert [each["name"] for each in comic.children("cast")] == ["MARA", "TOM"]


@pytest.mark.parametrize(
    "headings",
    [
        "PAGE ONE\nPanel 1\n",
        "Page 1\nPanel 1: ",
        "## Page 1\n### Panel 1\n",
        "**PAGE 1**\n\n**Panel 1.** ",
        "PAGE TWENTY-THREE (five panels)\nPANEL ONE - ",
        "Page 1 - 5 panels\nPanel 1.1 ",
        "PAGE 1, PANEL 1: ",
        "Page 1 - Panel 1\n",
        "# PAGE 1:\n---\n- *Panel 1*\n**Description:** ",
        "Pg. 1\nPnl 1: ",
        "PAGE ONE HUNDRED AND TWELVE\nPanel 1\n",
        "## Page 1\n<!-- redo -->\n1. **Panel 1:** ",
        "\tPAGE\u00a01\n\tPanel\u00a01\n\t",
    ],
)
def test_headings_as_writers_type_them(read, headings):
    comic = read(f"{headings}A door.\nADA: Hello.\n")
    [page] = of_kind(comic, "page")
    assert (page["description"], described(comic)) == ("", ["A door."])
    assert said(comic) == [{"character": "ADA", "text": "Hello."}]


@pytest.mark.parametrize(
    ("typed", "fields"),
    [
        ("ADA (whisper): Hi.", {"character": "ADA", "type": "whisper", "direction": "whisper"}),
        ("ADA: (thinking) Hi.", {"character": "ADA", "type": "thought", "direction": "thinking"}),
        ("ADA\n(yells)\nHi.", {"character": "ADA", "type": "shout", "direction": "yells"}),
        ("ADA (OFF): Hi.", {"character": "ADA", "off_panel": True, "direction": "OFF"}),
        ("ADA (CAP): Hi.", {"character": "ADA", "type": "caption", "direction": "CAP"}),
        ("3. DR. O'HARA: Hi.", {"character": "DR. O'HARA"}),
        ("**Ada:** Hi.", {"character": "Ada"}),
        ("**ADA** (sadly): Hi.", {"character": "ADA", "direction": "sadly"}),
        ("- **Ada** *(sadly)*: Hi.", {"character": "Ada", "direction": "sadly"}),
        ("1. **RED CAP:** Hi.\n\n## The End", {"character": "RED CAP"}),
        ('Dialogue:\n- GUARD 2: "Hi."', {"character": "GUARD 2"}),
        ("ADA:\n\n    Hi.", {"character": "ADA"}),
        ("ミナ：「Hi.」", {"character": "ミナ"}),
        ("CAP: Hi.", {"type": "caption"}),
        ("LOCATION CAPTION: Hi.", {"type": "caption"}),
        ("ADA/CAP: Hi.", {"type": "caption"}),
        ("SIGN: Hi.", {"type": "caption"}),
        ("TITLE: Hi.", {"type": "caption"}),
        ("Caption 2:\nHi.", {"type": "caption"}),
        ("SFX: Hi.\nCaption: (none)\nNO DIALOGUE", {"type": "sfx"}),
    ],
)
def test_words_as_writers_type_them(read, typed, fields):
    comic = read(f"Page 1\nPanel 1\nA door.\n{typed}\n")
    assert said(comic) == [{**fields, "text": "Hi."}]
    assert described(comic) == ["A door."]


@pytest.mark.parametrize(
    "line",
    [
        "Page 3 of the diary lies open.",
        "CLOSE UP: her hand.",
        "Note: keep it dark.",
        "Action: They run.",
        "Characters: Ada, Tom",
        "The clock says 9:30 at night.",
        "A sign reads: KEEP OUT.",
        "EXT. DOCK - NIGHT",
        "Cover-up men arrive.",
        "Reference at https://example.org/a",
    ],
)
def test_descriptions_are_not_taken_for_speech_or_headings(read, line):
    comic = read(f"Page 1\nPanel 1\n{line}\nRain.\n")
    assert (described(comic), said(comic)) == ([f"{line} Rain."], [])


def test_wrapped_speech_is_joined_and_action_after_it_is_not(read):
    comic = read("Page 1\nPanel 1\nADA: I told you that\nTom would come.\nShe turns.\n")
    assert [each["text"] for each in said(comic)] == ["I told you that Tom would come."]
    assert described(comic) == ["She turns."]


def test_a_page_with_no_panel_heading_is_one_panel_and_a_continued_page_is_one_page(read):
    comic = read(
        "PAGE 1\nPanel 1. A.\nPAGE 1 (CONT'D)\nADA: B.\nPanel 2. C.\nPAGE 2\nThe sea.\nADA: Oh.\n"
    )
    assert [len(page.children()) for page in of_kind(comic, "page")] == [2, 1]
    assert described(comic) == ["A.", "C.", "The sea."]


def test_front_matter_cast_and_layout_hints(read):
    comic = read(
        "# Tides #3: Ebb\nWritten by The Keepers\nArt: The Painters\nDirection: right to left\n\n"
        "CAST\nADA - tall,\nand grey.\n\nPAGE 1 (1-2)\nPanel 1 (wide)\nPanel 2\nPanel 3\n"
        "BACK COVER\nGulls.\nBlurb: Read it.\n"
    )
    assert given(comic.root) == {
        **{"series": "Tides", "number": "3", "title": "Ebb", "author": "The Keepers"},
        **{"direction": "right-to-left", "extra": {"preface": "Art: The Painters"}},
    }
    assert comic.children("cast")[0]["description"] == "tall, and grey."
    assert (comic.item("page 1")["rows"], comic.item("page 1 panel 1")["size"]) == ("1-2", "wide")
    assert given(comic.item("back-cover")) == {
        **{"side": "back", "description": "Gulls.", "text": "Read it."}
    }


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_script_saved_on_windows_is_the_same_comic(studio, read, encoding):
    script = studio.script.replace("Not me.", "Café — it’s “shut”.")
    saved = script.replace("\n", "\r\n").encode(encoding)
    assert tree(read(saved, name="windows").root) == tree(read(script).root)


def test_a_text_is_a_comic_only_with_page_and_panel_headings_unless_told(studio):
    screenplay = "INT. HALL - DAY\n\nPAGE ONE\n\nA solar panel 1 metre wide.\n"
    assert studio.load(screenplay, name="a").kind == "storyboard"
    assert studio.load(screenplay, name="b", kind="comic").kind == "comic"
    assert studio.load(name="c", suffix="md").kind == "comic"
    assert studio.load(name="d", kind="storyboard").kind == "storyboard"
    with pytest.raises(InvalidInput, match="may be comic or storyboard"):
        studio.load(name="e", kind="comics")


@pytest.mark.parametrize(
    ("script", "error", "message"),
    [
        ("Tide\n\nPanel 1\nPage 1\n", InvalidInput, "line 3: this panel is on no page"),
        ("Page 1\n" + "Panel 1\n" * 37, TooLarge, "line 38: a page is limited to 36"),
        ("Page 1\nPanel 1\n" + "A: B.\n" * 41, TooLarge, "line 43: a panel is limited to 40"),
        ("Only prose.\n", InvalidInput, "no page heading"),
        ("Paper: a44\nPage 1\nPanel 1\n", InvalidInput, "Did you mean 'a4'"),
    ],
    ids=["no page", "panels", "balloons", "prose", "paper"],
)
def test_a_bad_script_is_explained_and_changes_nothing(studio, script, error, message):
    with pytest.raises(error, match=message):
        studio.load(script, kind="comic")
    assert studio.workspace.names() == []
