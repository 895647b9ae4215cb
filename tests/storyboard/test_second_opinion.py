import json

import pytest
from support.boards import SCRIPT, Board
from support.command import Command

from cueline.apps.storyboard.breakdown.board import answers
from cueline.apps.storyboard.breakdown.second_opinion import accept
from cueline.errors import InvalidInput, NotFound

SHOT = "scene 1 shot 2"
GOOD = {"present": ["ADA", "BEN"], "subject": ["ADA"], "framing": "Close-up"}


@pytest.fixture
def ask(board, engine, stepper):
    board.save(SCRIPT)

    def ask_(answer):
        engine.then(answer)
        with board.edit() as editor:
            editor.render(SHOT, "breakdown")
        stepper.drain()

    return ask_


@pytest.mark.parametrize("wrapper", ["{}", "```json\n{}\n```"])
def test_only_what_differs_is_set_and_only_when_accepted(board, engine, ask, wrapper):
    before = answers(board.item(SHOT))
    ask(wrapper.format(json.dumps(GOOD)))
    [asked] = [recipe.params for recipe in engine.rendered]
    assert "ADA sorts the post." in asked["prompt"]
    assert asked["prompt"].endswith("Last shot: BEN: Look under the mat.")
    assert asked["schema"]["properties"]["present"]["items"]["enum"] == ["BEN", "ADA"]
    assert answers(board.item(SHOT)) == before

    with board.edit() as editor:
        assert accept(editor, SHOT) == {"subject": "ADA", "framing": "Close-up"}
    assert answers(board.item(SHOT)) == before | {"subject": "ADA", "framing": "Close-up"}
    assert board.item(SHOT)["present"] == ""
    assert board.stale() == set()
    board.save(SCRIPT.replace("bucket", "pail"))
    assert board.item(SHOT)["subject"] == "ADA"


@pytest.mark.parametrize(
    "answer",
    [
        "Ben is there.",
        json.dumps(GOOD)[:-5],
        json.dumps(GOOD | {"present": ["ZED"]}),
        json.dumps(GOOD | {"subject": "ADA"}),
        json.dumps(GOOD | {"framing": ["Nice"]}),
    ],
)
def test_a_bad_answer_changes_nothing(board, ask, answer):
    before = board.item(SHOT).fields
    ask(answer)
    with pytest.raises(InvalidInput, match="Ask for another"), board.edit() as editor:
        accept(editor, SHOT)
    assert board.item(SHOT).fields == before


def test_there_is_nothing_to_accept_before_it_is_asked_for(board, ask):
    with pytest.raises(NotFound), board.edit() as editor:
        accept(editor, SHOT)


def test_the_command_shows_it_and_sets_it_when_told_to(open_workspace, tmp_path):
    board = Board(open_workspace())
    board.save(SCRIPT)
    (file := tmp_path / "answer.txt").write_text(json.dumps(GOOD))
    board.workspace.upload("film", SHOT, "breakdown", file)
    cueline = Command(board.workspace.folder)
    assert cueline("breakdown", "film", SHOT).stdout == "framing = Close-up\nsubject = ADA\n"
    assert board.item(SHOT)["subject"] == ""
    cueline("breakdown", "film", SHOT, "--accept")
    assert board.item(SHOT)["subject"] == "ADA"
