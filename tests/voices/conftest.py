import pytest
from support.boards import Board

from cueline.engines import kokoro_voices
from cueline.engines.piper import DEFAULT_VOICES
from cueline.testing import ScriptedEngine, Stepper


@pytest.fixture
def draft():
    """It offers what Piper does, and so is cast as Piper is."""
    return ScriptedEngine("speech", models=["piper"], voices=DEFAULT_VOICES)


@pytest.fixture
def better():
    return ScriptedEngine(
        "speech", models=[kokoro_voices.MODEL], voices=kokoro_voices.ENGLISH_VOICES
    )


@pytest.fixture
def board(open_workspace, clock, draft, better):
    engines = {"piper": draft, "kokoro": better, "painter": ScriptedEngine("image")}
    workspace = open_workspace(clock=clock, engines=engines)
    yield Board(workspace)
    assert workspace.check() == []


@pytest.fixture
def render(board):
    """Renders the board, and returns how many runs that took."""
    stepper = Stepper(board.workspace)

    def render_():
        board.workspace.render("film")
        return stepper.drain()

    return render_
