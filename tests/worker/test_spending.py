"""Nothing that costs money is sent unless someone wants it, or in bulk without a yes."""

import pytest
from support.notes import NOTES, add_notes

from cueline import ROOT
from cueline.engines.faults import Failed, Lost, Rejected, Unavailable
from cueline.errors import NeedsConfirmation
from cueline.services.costs import Cost
from cueline.services.render import require_affordable
from cueline.testing import ScriptedEngine, Stepper


@pytest.fixture
def engine(monkeypatch):
    monkeypatch.setenv("PEN_KEY", "made-up")
    return ScriptedEngine("text", api_key_env="PEN_KEY")


def notes(workspace, count, **options):
    return add_notes(workspace, *(f"n{number}" for number in range(count)), **options)


def failing(engine, clock, fault):
    """The times at which it is called, for a render or a sample."""
    calls = []

    def fail(_job):
        calls.append(clock())
        raise fault

    engine.otherwise = fail
    return calls


def run_for(stepper, clock, seconds, step):
    for _ in range(seconds // step):
        stepper.drain()
        clock.advance(step)


def test_the_limit_is_on_all_paid_engines_together():
    require_affordable([Cost("image", "a", 20, True), Cost("speech", "free", 500)])
    with pytest.raises(NeedsConfirmation, match="20 runs on a and 1 run on b"):
        require_affordable([Cost("image", "a", 20, True), Cost("speech", "b", 1, True)])


def test_what_was_queued_before_a_paid_engine_was_at_work_is_counted(workspace):
    notes(workspace, 21)
    with pytest.raises(NeedsConfirmation, match="21 runs on pen"):
        workspace.render("doc")


def test_only_what_is_added_to_a_working_queue_is_counted(workspace, stepper):
    stepper.start()
    notes(workspace, 21, ask=None)
    with pytest.raises(NeedsConfirmation, match="21 runs on pen"):
        workspace.render("doc")
    assert workspace.renders() == []
    assert len(workspace.render("doc", confirm=True)) == 21
    add_notes(workspace, "one-more", ask=None)
    assert len(workspace.render("doc")) == 22


def test_renders_that_await_inputs_are_counted(workspace, voice):
    voice.api_key_env = "PEN_KEY"
    notes(workspace, 11, ask=None)

    def read_all(write):
        editor = write.editor("doc")
        return [editor.render(note, "reading") for note in editor.document.children()]

    with pytest.raises(NeedsConfirmation, match=r"(?=.*11 runs on pen).*11 runs on voice"):
        workspace.spend(read_all)
    assert workspace.document("doc").item("n0").takes("words") == []


def test_a_retry_is_counted(workspace, stepper, engine):
    engine.otherwise = Rejected("no")
    notes(workspace, 21)
    stepper.drain()
    with pytest.raises(NeedsConfirmation):
        workspace.retry()
    assert len(workspace.retry(confirm=True)) == 21


@pytest.mark.parametrize("fault", [Lost("HTTP 504"), Unavailable("HTTP 503"), Failed("garbage")])
def test_the_pause_between_calls_that_come_to_nothing_grows(open_workspace, engine, clock, fault):
    workspace, calls = (
        open_workspace(clock=clock, engines={"pen": engine}),
        failing(engine, clock, fault),
    )
    notes(workspace, 3)
    run_for(Stepper(workspace), clock, 600, step=5)
    assert len(calls) <= 13
    assert calls[-1] - calls[-2] > 120


def test_a_paid_engine_is_sampled_only_while_a_render_waits(workspace, stepper, engine, clock):
    healthy, calls = engine.otherwise, failing(engine, clock, Failed("garbage"))
    notes(workspace, 4)
    stepper.drain()
    with workspace.edit("doc") as editor:
        editor.delete(ROOT)
    calls.clear()
    run_for(stepper, clock, 3000, step=1000)
    assert calls == []

    engine.otherwise = healthy
    with workspace.edit("new", NOTES) as editor:
        slot = editor.render(editor.add("note", {"text": "wanted"}).id, "words")
    stepper.drain()
    assert workspace.status(slot).state == "ready"


def test_a_switch_that_takes_the_queue_to_a_paid_engine_is_counted(workspace):
    notes(workspace, 21, ask=None)
    with workspace.edit("doc") as editor:
        editor.change(ROOT, {"text_model": "one that is gone"})
        editor.render_all()
    with pytest.raises(NeedsConfirmation, match="21 runs on pen"):
        workspace.switch("doc")
    assert workspace.document("doc")["text_model"] == "one that is gone"
    assert [each.name for each in workspace.switch("doc", confirm=True)] == ["pen"]
    assert workspace.switch("doc") == []
