import pytest
from support.films import Studio

from cueline.testing import ScriptedEngine


@pytest.fixture
def studio(open_workspace):
    return Studio(open_workspace(engines={"voice": ScriptedEngine("speech")}))
