"""A small screenplay in a workspace whose frames the stage draws."""

from support.boards import Board

from cueline.stage.engine import Stage
from cueline.testing import ScriptedEngine

SCRIPT = """Resolution: 180

INT. WAREHOUSE - DAY

ADA and BEN wait.

ADA
Well?

BEN
Not yet.

EXT. STREET - DAY

CLEO runs.

CLEO
Stop!
"""


class StageInProcess(Stage):
    isolated = False


def drawn_board(open_workspace, script=SCRIPT, **options):
    engines = {"stage": StageInProcess(), "voice": ScriptedEngine("speech")}
    board = Board(open_workspace(engines=engines | options.pop("engines", {}), **options))
    board.save(script)
    return board


def shot_of(board, text):
    """The id of the shot in which this is said."""
    return next(line.parent.id for line in board.all("line") if line["text"] == text)
