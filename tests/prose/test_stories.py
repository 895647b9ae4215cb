import pytest
from support.imports import of_kind, put
from support.typescripts import docx, paragraph

from cueline.apps.storyboard.importers.elements import Action, Heading, Speech
from cueline.apps.storyboard.prose.scenes import story_elements
from cueline.apps.storyboard.prose.story import is_script, is_story, read_story
from cueline.errors import InvalidInput

STORY = """The Night Bus

by A. Writer

Chapter 1

Nora waited under the shelter while the rain came sideways off the harbour, and
the timetable flapped on its one remaining pin.

“Is it always this late?” she asked.

“Only on weekdays,” said Mr. Pell, folding his paper.

“It is Sunday.”

* * *

The bus came at last. “All aboard!” somebody called.
"""
SPEECHES = [
    ("NORA", "Is it always this late?"),
    ("MR. PELL", "Only on weekdays."),
    ("NORA", "It is Sunday."),
]


def speakers(*paragraphs):
    story = read_story("\n\n".join(["It was late.", *paragraphs]))
    return [each.speaker for paragraph in story.paragraphs for each in paragraph.quotations]


def said(workspace, name="bus"):
    return [(e["character"], e["text"]) for e in of_kind(workspace.document(name), "line")]


@pytest.mark.parametrize(
    ("paragraphs", "expected"),
    [
        (['"Go," said Nora.'], ["NORA"]),
        (['"Go!" Mr Pell shouted.'], ["MR. PELL"]),
        (['"Go," said Mr M’Bride.'], ["MR. M’BRIDE"]),
        (["‘Don’t go,’ said the old porter. ‘It isn’t safe.’"], ["OLD PORTER"] * 2),
        (["'Give 'em here', said Nora."], ["NORA"]),
        (['Nora turned and said, "Go."'], ["NORA"]),
        (["Nora said:", '"Go."'], ["NORA"]),
        (['Nora shut the door. "Go."'], ["NORA"]),
        (['"Go," I said.'], ["NARRATOR"]),
        (["Nora met Mr. Pell.", '"Go," she said.', '"No," he said.'], ["NORA", "MR. PELL"]),
        (['"Go," said Nora.', '"No," said Tom.', '"Why?"', '"Because."'], ["NORA", "TOM"] * 2),
        (['"It began," said Nora, "in May.', '"It ended in June."'], ["NORA"] * 3),
        (['"Go," said Tom Pell.', '"Go," said Tom.', '"Now," said Tom.'], ["TOM"] * 3),
        # Each of these leaves more than one choice.
        (["Nora met Alice.", '"Go," she said.'], [None]),
        (['He looked at Tom. "Go," he said.'], [None]),
        (['"Who is it?" Nora said nothing.'], [None]),
        (['"Go." Nora asked Tom to stay.'], [None]),
        (['Nora listened. "Go."'], [None]),
        (['"Go," said the other.'], [None]),
        (['"Go," said Nora.', '"No," said Tom.', '"Nora!"'], ["NORA", "TOM", None]),
        (
            ['"A," said Ann.', '"B," said Nora.', '"C," said Tom.', '"D."'],
            ["ANN", "NORA", "TOM", None],
        ),
        (['"Go," said Nora, and Tom answered, "No."'], ["NORA", "TOM"]),
        (['"Go," said Nora. Tom sat down again. "No."'], ["NORA", None]),
        (['The jar was marked "plums" in pencil.'], []),
    ],
)
def test_who_speaks(paragraphs, expected):
    assert speakers(*paragraphs) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"Well," said Nora, "come in."', [("NORA", "Well, come in.", "")]),
        ('"Hush," Nora whispered.', [("NORA", "Hush.", "whispering")]),
        ('"Hush," said Nora softly. She left.', [("NORA", "Hush.", "softly"), "She left."]),
        ('"Odd," thought Nora.', [("NORA (V.O.)", "Odd.", "")]),
        (
            '"Well," said Nora, who had been up all night with the lambs, "come in."',
            [
                ("NORA", "Well, come in.", ""),
                "Nora said, who had been up all night with the lambs.",
            ],
        ),
        ('"Go," said one of them.', ['"Go," said one of them.']),
        ('"Go," I said.', [("", "Go.", "")]),
    ],
)
def test_what_is_said_and_what_is_narrated(text, expected):
    elements = list(story_elements(read_story(text)))[1:]
    shown = [e.text if isinstance(e, Action) else (e.cue, e.text, e.direction) for e in elements]
    assert shown == expected


def test_a_long_paragraph_is_several_shots_and_loses_no_word():
    text = " ".join(f"The tide went out past buoy {n}, and Dr. Ames saw it go." for n in range(12))
    actions = [e.text for e in story_elements(read_story(text)) if isinstance(e, Action)]
    assert len(actions) == 4
    assert " ".join(actions) == text


@pytest.mark.parametrize(
    "text",
    [
        'INT. HALL - DAY\n\n"Go," said the sign.\n\n"Stop," said Nora.',
        'NORA\n"Go," said Tom.\n\nTOM\nI did not.',
        '.THE HALL\n\n"Go," said Nora.',
        'PAGE ONE\n\nPanel 1. "Go," says Nora.\n\nNORA: Go.',
        "A ferry in fog.\n\nNora at the rail.\n\nA gull lands.",
    ],
)
def test_these_are_no_stories(text):
    assert is_script(text) or not is_story(read_story(text))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("bus.txt", STORY),
        ("bus.txt", STORY.replace("\n\n", "\r\n").encode("cp1252")),
        ("bus.txt", STORY.replace("“", '"').replace("”", '"').encode("utf-16")),
        ("bus.md", "# " + STORY.replace("Chapter", "## Chapter").replace("Sunday", "*Sunday*")),
        ("bus.docx", docx(*(paragraph(" ".join(each.split())) for each in STORY.split("\n\n")))),
    ],
    ids=["wrapped", "no blank lines", "straight", "markdown", "word"],
)
def test_a_story_is_imported_however_it_was_saved(open_workspace, tmp_path, name, content):
    workspace = open_workspace()
    (report,) = workspace.import_file(put(tmp_path / name, content))
    board = workspace.document("bus")
    assert (board.root["title"], board.root["author"]) == ("The Night Bus", "A. Writer")
    assert [scene["heading"] for scene in board.children()] == ["Chapter 1", ""]
    assert said(workspace) == SPEECHES
    assert not board.children("locations")
    shots = [shot["description"] for shot in of_kind(board, "shot")]
    assert "harbour, and the timetable" in shots[0]
    assert "All aboard!" in shots[-1]
    assert "1 of 4 speeches" in report.notes[0]
    assert workspace.import_file(tmp_path / name)[0].unchanged


def test_a_board_that_was_cut_as_a_script_is_recut_only_when_asked(open_workspace, tmp_path):
    workspace, file = open_workspace(), put(tmp_path / "bus.txt", STORY)
    workspace.import_file(file, options={"as": "script"})
    (report,) = workspace.import_file(file)
    assert report.unchanged
    assert "as=story" in report.notes[0]
    workspace.import_file(file, options={"as": "story"})
    assert said(workspace) == SPEECHES
    assert workspace.import_file(file)[0].unchanged
    with pytest.raises(InvalidInput, match="story or script"):
        workspace.import_file(file, options={"as": "poem"})


def test_in_word_a_chapter_in_capitals_is_no_speaker_and_a_cue_is(open_workspace, tmp_path):
    workspace = open_workspace()
    story = [text for n in ("ONE", "TWO", "SIX") for text in (f"CHAPTER {n}", '"Go," said Nora.')]
    script = ["NORA", '"Go," said Tom.', "TOM", "I did not.", "NORA", "You did."]
    for name, texts in {"story": story, "script": script}.items():
        workspace.import_file(put(tmp_path / f"{name}.docx", docx(*map(paragraph, texts))))
    assert said(workspace, "story") == [("NORA", "Go.")] * 3
    assert [cue for cue, _ in said(workspace, "script")] == ["NORA", "TOM", "NORA"]


def test_a_story_gives_the_elements_of_a_screenplay():
    kinds = [type(each) for each in story_elements(read_story(STORY))]
    assert kinds == [Heading, Action, Speech, Speech, Speech, Heading, Action]
