import re

import pytest
from support.imports import png
from support.prints import bookmarks, is_near, picture, texts

from cueline.errors import InvalidInput, RenderFailed

RED = (200, 0, 0)
ACTION = "She crosses the wet yard with a lantern, and stops to listen at the stable door."
SPEECH = "I know that you are in there, and I have all night to wait for you."


@pytest.fixture
def board(open_workspace):
    """Two scenes of twelve shots, with frames."""
    workspace = open_workspace()
    frame = workspace.keep(png(RED))
    with workspace.edit("board", "storyboard") as editor:
        editor.change("", {"title": "The #1 Yard"})
        for heading in ("EXT. YARD - NIGHT", "INT. STABLE - NIGHT"):
            scene = editor.add("scene", {"heading": heading}).id
            for _ in range(12):
                shot = editor.add("shot", {"description": ACTION}, parent=scene).id
                editor.add("line", {"character": "ADA", "text": SPEECH}, parent=shot)
                editor.upload(shot, "frame", frame)
    return workspace


def printed(workspace, only=None, draft=False, **options):
    workspace.export("board", workspace.folder / "b.pdf", only=only, draft=draft, options=options)
    return texts(workspace.folder / "b.pdf")


def numbers(page):
    return re.findall(r"(\d\.\d+) (?:EXT|INT)", page)


@pytest.mark.parametrize("panels", [1, 2, 3, 4, 6, 8, 9, 12])
def test_a_page_has_the_chosen_number_of_panels(board, panels):
    pages = [numbers(page) for page in printed(board, panels=str(panels))]
    every = [f"{scene}.{shot}" for scene in (1, 2) for shot in range(1, 13)]
    assert pages == [every[start : start + panels] for start in range(0, 24, panels)]


def test_a_panel_shows_its_frame_and_its_words(board):
    with board.edit("board") as editor:
        fields = {"framing": "Close-up", "seconds": 2.5, "notes": '#panic("x") $'}
        editor.change("scene 1 shot 1", fields)
    first = printed(board, paper="Letter")[0]
    assert f'Close-up · 2.5 s {ACTION} ADA {SPEECH} #panic("x") $' in first
    assert "The #1 Yard" in first and len(numbers(first)) == 6
    page = picture(board.folder / "b.pdf", 0)
    assert page.size == (792, 612) and is_near(page.getpixel((100, 100)), RED)
    assert bookmarks(board.folder / "b.pdf") == [
        ("EXT. YARD - NIGHT", 0),
        ("INT. STABLE - NIGHT", 2),
    ]


def test_a_very_long_speech_runs_on_and_loses_nothing(board):
    sentences = [f"Sentence {number} ends." for number in range(600)]
    with board.edit("board") as editor:
        editor.change("scene 2 shot 2 line 1", {"text": " ".join(sentences)})
    whole = " ".join(printed(board, only="2"))
    assert set(re.findall(r"\b\d+\b", whole)) >= set(map(str, range(600)))
    assert (whole.count("ends."), len(numbers(whole))) == (600, 12)


def test_a_missing_frame_is_an_error_or_marked_in_a_draft(board):
    with board.edit("board") as editor:
        shot = editor.add("shot", {"description": "New."}, parent="scene 1").id
    with pytest.raises(RenderFailed, match=shot):
        printed(board)
    assert " ".join(printed(board, draft=True)).count("DRAFT") == 1


def test_a_missing_font_and_a_bad_option_are_explained(board, monkeypatch, tmp_path):
    with pytest.raises(InvalidInput, match="panels is one of 1, 2, 3"):
        printed(board, panels="5")
    with board.edit("board") as editor:
        editor.change("scene 1 shot 1 line 1", {"text": "雨"})
    monkeypatch.setenv("CUELINE_FONTS", str(tmp_path / "none"))
    with pytest.raises(InvalidInput, match="Noto Sans CJK"):
        printed(board)


def test_a_board_that_is_set_in_parts_reads_as_one(board, monkeypatch):
    whole = printed(board), bookmarks(board.folder / "b.pdf")
    monkeypatch.setattr("cueline.apps.storyboard.exporters.sheets._PANELS_A_PART", 8)
    assert (printed(board), bookmarks(board.folder / "b.pdf")) == whole
    assert is_near(picture(board.folder / "b.pdf", 3).getpixel((100, 100)), RED)
