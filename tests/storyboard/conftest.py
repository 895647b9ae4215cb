import pytest
from support.boards import Board

from cueline.testing import ScriptedEngine, Stepper


@pytest.fixture
def voice():
    return ScriptedEngine("speech", voices=["narrator", "alto", "bass"])


@pytest.fixture
def painter():
    return ScriptedEngine("image")


@pytest.fixture
def board(open_workspace, clock, engine, voice, painter):
    workspace = open_workspace(
        clock=clock, engines={"pen": engine, "voice": voice, "painter": painter}
    )
    yield Board(workspace)
    assert workspace.check() == []


@pytest.fixture
def stepper(board):
    return Stepper(board.workspace)


@pytest.fixture
def render(board, stepper):
    """Renders the board, and returns how many runs that took."""

    def render_():
        board.workspace.render("film")
        return stepper.drain()

    return render_
