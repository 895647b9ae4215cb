import pytest
from support.eventually import eventually
from support.servers.harness import ask, in_background

from cueline.engines import remote
from cueline.engines.faults import NeedsOperator


@pytest.fixture
def chatterbox(serve):
    return serve("chatterbox")


def test_it_is_unloaded_when_idle_and_loaded_when_needed(chatterbox, working):
    workspace = working(voice=chatterbox.table(idle_seconds=0.1))
    for text in ("one", "two"):
        workspace.wait_all(ask(workspace, "speech", text), 60)
        eventually(lambda: not chatterbox.server.loaded)
    assert len(chatterbox.server.sent("/restart_server")) == 1


def test_a_model_that_someone_else_unloaded_is_loaded_again(chatterbox, working):
    workspace = working(voice=chatterbox.table())
    workspace.wait_all(ask(workspace, "speech", "one"), 60)
    chatterbox.server.loaded = False
    workspace.wait_all(ask(workspace, "speech", "two"), 60)
    assert [render.attempts for render in workspace.renders()] == [0, 0]


@pytest.mark.parametrize("midway", [False, True])
def test_a_failed_load_is_free_and_frees_its_memory(chatterbox, working, midway):
    server, workspace = chatterbox.server, working(voice=chatterbox.table())
    workspace.wait_all(ask(workspace, "speech", *["first"] * midway), 60)
    server.loaded = server.can_load = False
    (slot,) = ask(workspace, "speech", "one")
    eventually(lambda: server.sent("/api/unload"))
    eventually(lambda: "Model reload failed" in (workspace.status(slot).reason or ""))
    server.can_load = True
    workspace.wait(slot, 60)
    assert workspace.status(slot).attempts == 0


def test_a_probe_that_times_out_may_only_mean_busy(chatterbox, monkeypatch):
    chatterbox.server.gate.clear()
    rendering = in_background(chatterbox.render, "long")
    eventually(lambda: chatterbox.server.working)
    with monkeypatch.context() as patch:
        patch.setattr(remote, "QUICK_SECONDS", 0.05)
        assert chatterbox.engine().probe() is None
    chatterbox.server.gate.set()
    assert rendering.result(60)


def test_a_configured_voice_must_exist(chatterbox):
    assert chatterbox.engine(voices=["Thomas.wav"]).probe().voices == ["Thomas.wav"]
    with pytest.raises(NeedsOperator, match="no voice 'Thomas'"):
        chatterbox.engine(voices=["Thomas"]).probe()
