from itertools import count

import pytest
from support.notes import NOTES

from cueline.testing import ManualClock, ScriptedEngine, Stepper


@pytest.fixture
def new_peer(open_workspace, tmp_path):
    """Opens workspaces, each with its own clock, engines and worker. All must pass the audit."""
    opened, numbers = [], count()

    def open_(
        skew=0.0, *, folder=None, kinds=(NOTES,), model="scripted", voices=None, art=None, **options
    ):
        clock = ManualClock()
        clock.advance(skew)
        engines = {
            "pen": ScriptedEngine("text"),
            "voice": ScriptedEngine("speech", models=[model], voices=voices),
        }
        if art:
            engines["art"] = art
        folder = folder or tmp_path / f"peer-{next(numbers)}"
        peer = open_workspace(folder, kinds=kinds, clock=clock, engines=engines, **options)
        peer.clock, peer.stepper = clock, Stepper(peer)
        peer.pen, peer.voice = engines["pen"], engines["voice"]
        opened.append(peer)
        return peer

    yield open_
    for peer in opened:
        assert peer.check(deep=True) == []
