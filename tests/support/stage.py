from cueline.stage.engine import Stage


class StageHere(Stage):
    """It draws in the test's own process."""

    isolated = False
