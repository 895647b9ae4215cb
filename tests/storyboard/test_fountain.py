import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.boards import SCRIPT

from cueline.apps.storyboard.importers.fountain import read
from cueline.apps.storyboard.kind import frame_size
from cueline.errors import InvalidInput, TooLarge
from cueline.formats.source import Source


def parse(text):
    source = Source("film.fountain", "film", None)
    source.data = text.encode()
    return read(source)


def fields(text, kind):
    return [each.fields | each.labels for each in parse(text).walk() if each.kind == kind]


def speeches(text):
    return [(line.get("character"), line.get("text")) for line in fields(text, "line")]


@pytest.mark.parametrize(
    ("line", "heading"),
    [
        *((same, same) for same in ("INT. A", "EXT A", "I./E. A", "INT./EXT. A", "est. a - day")),
        (".SNIPER SCOPE", "SNIPER SCOPE"),
        ("**INT. BOLD - DAY**", "INT. BOLD - DAY"),
        ("INT. A - DAY\nAction with no blank line above it.", "INT. A - DAY"),
        *((line, None) for line in ("ESTABLISHING", "... not", ". NOT", "!INT. A", "INTO THE SEA")),
    ],
)
def test_headings(line, heading):
    assert [scene.get("heading") for scene in fields(line, "scene")] == [heading]


def test_a_scene_number_is_a_label():
    (scene,) = parse("INT. A (1944) #110A#").children
    assert (scene.fields, scene.labels) == ({"heading": "INT. A (1944)"}, {"number": "110A"})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("R2D2\nBleep.", [("R2D2", "Bleep.")]),
        ("@de Witt\nHello.", [("de Witt", "Hello.")]),
        ("McCOY\nHe's gone.", [("McCOY", "He's gone.")]),
        ("@王\n你好。", [("王", "你好。")]),
        ("\t\tÉVA (cont'd)\n\tIndented.", [("ÉVA", "Indented.")]),
        ("ADA\nOne\n  \ntwo.", [("ADA", "One\ntwo.")]),
        ("ADA\nOne.\n  \nBEN\nTwo.", [("ADA", "One."), ("BEN", "Two.")]),
        ("ADA\nOne.\n  \nNO!", [("ADA", "One.\nNO!")]),
        ("ADA\nOne.\n  \nI SAID NO.\n\nShe sits.", [("ADA", "One.\nI SAID NO.")]),
        ("ADA\n~La la\n**loud** 2 \\* 3", [("ADA", "La la\nloud 2 * 3")]),
        ("ADA\n[[a note]]\nStill [[two\nlines]] mine.", [("ADA", "Still mine.")]),
        ("ADA\n/* cut\n\nBEN\nGone. */\nKept.", [("ADA", "Kept.")]),
        ("A /* never closed\n\nADA\nKept.", [("ADA", "Kept.")]),
        ("A [[ never closed\n\nADA\nKept. ]]", [("ADA", "Kept. ]]")]),
        ("# Act one\nINT. A\nADA\nNo blanks.", [("ADA", "No blanks.")]),
        ("ADA\n#1 fan.\n= and equals", [("ADA", "#1 fan.\n= and equals")]),
        ("ADA: Hello.\n\nADA\n(nods)", [("ADA", None)]),
        ("23 (O.S.)\nNeeds a letter.", []),
        ("BANG!\nThe door flies open.", []),
        ("!ADA\nForced action.", []),
    ],
)
def test_speeches(text, expected):
    assert speeches(text) == expected


def test_a_speech_is_one_line_with_its_directions():
    text = "ADA (V.O.) (CONT'D)\n(softly)\nOne.\n(turns)\nTwo.\n\nBEN ^\nThree."
    assert fields(text, "line") == [
        {"character": "ADA", "text": "One.\nTwo.", "direction": "softly; turns"}
        | {"extension": "V.O."},
        {"character": "BEN", "text": "Three.", "dual": True},
    ]


def test_a_direction_between_sentences_is_not_spoken_and_an_aside_within_one_is():
    (line,) = fields("ADA\n(whispering) Ben? (turns) He is (as ever) late. (I think.)", "line")
    assert line["text"] == "Ben? He is (as ever) late. (I think.)"
    assert line["direction"] == "whispering; turns"


def test_no_break_spaces_are_spaces():
    script = "FADE IN:\n\nINT HALL\n\nCLOSE ON A KEY\n\nOLD ADA\nNot mine."
    assert [fields(script.replace(" ", "\xa0"), kind) for kind in ("scene", "shot", "line")] == [
        fields(script, kind) for kind in ("scene", "shot", "line")
    ]


def test_shots_follow_action_and_whoever_is_seen_to_speak():
    script = (
        "FADE IN:\n\nINT. A\n\n= They meet.\n\nA room.\n\nADA\nOne.\n\nBEN (O.S.)\nTwo.\n\n"
        "BEN\nThree.\n\nADA ^\nFour.\n\nCLOSE ON THE KEY\n\nIt turns. [[Slowly]]\n\n"
        "CUT TO:\n\nEXT. B"
    )
    first, second = parse(script).children
    assert first.fields["synopsis"] == "They meet."
    assert [(shot.fields | shot.labels, len(shot.children)) for shot in first.children] == [
        (
            {"description": "A room.", "framing": "Wide shot", "notes": "FADE IN:"}
            | {"transition": "fade"},
            2,
        ),
        ({"framing": "Over the shoulder"}, 2),
        (
            {"description": "CLOSE ON THE KEY.\nIt turns.", "framing": "Close-up"}
            | {"notes": "Slowly\nCUT TO:"},
            0,
        ),
    ]
    assert len(second.children) == 1


def test_the_title_page_sets_the_document(board):
    page = (
        "Title:\n  _**Low Tide**_\nAuthors: A\nAspect: 9:16\nFPS: 25\nNarration: off\nDate: May\n"
    )
    board.save(f"{page}Pronunciations:\n  Ada = Ay-da\n\n{SCRIPT}")
    root = board.item("")
    assert (root["title"], root["author"], root["fps"]) == ("Low Tide", "A", 25)
    assert (root["narration"], frame_size(root)) == (False, (720, 1280))
    assert (root["pronunciations"], root["extra"]) == ({"Ada": "Ay-da"}, {"date": "May"})


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_script_saved_on_windows_is_the_same_board(board, encoding):
    script = SCRIPT.replace("the post", "the café’s post — slowly")
    board.save(script)
    assert board.save(script.replace("\n", "\r\n").encode(encoding)).unchanged


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b" \n", "is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x81", "not a text file"),
        (b"Title: Only this\n", "no scenes"),
        (b"Aspect: wide\n\nINT. A", "aspect: write it as 16:9"),
        (b"Pronunciations: Ada\n\nINT. A", "WORD = SOUND"),
    ],
)
def test_a_bad_file_is_refused_and_changes_nothing(board, content, message):
    board.save(SCRIPT)
    with pytest.raises(InvalidInput, match=message):
        board.save(content)
    assert len(board.all("scene")) == 3


def test_too_many_parts_are_refused():
    with pytest.raises(TooLarge):
        parse("a\n\n" * 1_000_000)


@settings(deadline=None, max_examples=150)
@given(st.lists(st.text("INT.EXADa ()^@!~>=#*_[]\n:", max_size=12), min_size=1, max_size=6))
def test_nothing_around_a_speech_drops_it(noise):
    text = "".join(f"{each}\n\nZED\nWord {n}.\n\n" for n, each in enumerate(noise))
    said = [words for name, words in speeches(text) if name == "ZED"]
    assert said == [f"Word {n}." for n in range(len(noise))]
