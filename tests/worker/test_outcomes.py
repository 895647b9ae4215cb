from dataclasses import replace

import pytest
from support.notes import NOTES, add_notes

from cueline.core.policy import LEASE_SECONDS
from cueline.engines.faults import Failed, Lost, NeedsOperator, Rejected, Unavailable
from cueline.errors import RenderFailed
from cueline.testing import ScriptedEngine, Stepper


def run_for(stepper, clock, seconds):
    for _ in range(seconds):
        stepper.drain()
        clock.advance(1)
    stepper.drain()


def state_of(workspace, name="pen"):
    return next(engine.state for engine in workspace.engines() if engine.name == name)


@pytest.mark.parametrize(
    ("fault", "state", "attempts", "engine_state"),
    [
        (Unavailable("busy"), "waiting", 0, "unreachable"),
        (NeedsOperator("busy"), "waiting", 0, "misconfigured"),
        (Lost("busy"), "waiting", 0, "unreachable"),
        (Failed("busy"), "waiting", 1, "ready"),
        (ValueError("busy"), "waiting", 1, "ready"),
        (Rejected("busy"), "failed", 1, "ready"),
    ],
)
def test_the_outcome_table(workspace, stepper, engine, clock, fault, state, attempts, engine_state):
    engine.then(fault)
    (slot,) = add_notes(workspace, "a")
    stepper.drain()
    status = workspace.status(slot)
    assert (status.state, status.attempts, state_of(workspace)) == (state, attempts, engine_state)
    assert "busy" in status.reason
    run_for(stepper, clock, 2)
    assert workspace.status(slot).state == ("failed" if state == "failed" else "ready")


def test_the_third_failure_is_final_and_a_retry_has_the_same_recipe(
    workspace, stepper, engine, clock
):
    engine.then(*[Failed("500")] * 3)
    (slot,) = add_notes(workspace, "a", ask="reading")
    run_for(stepper, clock, 5)
    with pytest.raises(RenderFailed, match="doc/a/words failed: 500"):
        workspace.wait(slot)
    assert workspace.status(slot).attempts == 0
    assert len(workspace.retry("doc")) == 2
    stepper.drain()
    assert workspace.status(slot).state == "ready"
    assert engine.rendered == [engine.rendered[0]] * 4


def test_a_render_waits_for_its_engine_to_come_up(workspace, stepper, engine, clock):
    engine.down = Unavailable("connection refused")
    (slot,) = add_notes(workspace, "a")
    run_for(stepper, clock, 30)
    assert workspace.status(slot).reason == "pen: connection refused"
    engine.down = None
    run_for(stepper, clock, 1)
    assert (workspace.status(slot).state, workspace.status(slot).attempts) == ("ready", 0)


def test_retry_after_is_honoured(workspace, stepper, engine, clock):
    engine.then(Unavailable("rate limit", retry_after=5))
    add_notes(workspace, "a")
    run_for(stepper, clock, 4)
    assert len(engine.rendered) == 1
    run_for(stepper, clock, 1)
    assert len(engine.rendered) == 2


def test_an_inconclusive_probe_lets_one_render_through(workspace, stepper, engine):
    engine.probe, engine.concurrency = lambda: None, 4
    add_notes(workspace, *"abc")
    assert stepper.start() == 1
    stepper.finish()
    assert stepper.start() == 2


def test_a_late_result_is_refused(workspace, stepper, engine, clock):
    (slot,) = add_notes(workspace, "a")
    stepper.start()
    clock.advance(LEASE_SECONDS + 1)
    engine.then("on time", "late")
    Stepper(workspace).drain()
    stepper.finish()
    assert [take.text for take in workspace.document("doc").item("a").takes("words")] == ["on time"]
    assert workspace.status(slot).attempts == 0


def test_a_cancel_as_one_finishes_leaves_the_next_alone(workspace, stepper, engine):
    def cancelled_at_the_end(job):
        workspace.cancel("doc/a")
        return "late"

    engine.then(cancelled_at_the_end)
    first, second, third = add_notes(workspace, *"abc")
    stepper.step()
    workspace.cancel("doc/c")
    stepper.drain()
    states = [workspace.status(slot).state for slot in (first, second, third)]
    assert states == ["empty", "ready", "empty"]


def test_one_out_of_memory_among_many_is_retried(workspace, stepper, engine, clock):
    engine.then("1", "2", MemoryError("out of memory"))
    slots = add_notes(workspace, *map(str, range(40)))
    run_for(stepper, clock, 1)
    assert len(workspace.wait_all(slots)) == 40
    assert sum(render.attempts for render in workspace.renders()) == 1


def test_undecodable_output_is_no_take(workspace, stepper, voice):
    voice.then(b"<html>200 OK</html>")
    (slot,) = add_notes(workspace, "a", ask="reading")
    stepper.drain()
    assert (workspace.status(slot).take, workspace.status(slot).attempts) == (None, 1)


def test_a_broken_engine_is_quarantined_and_its_attempts_refunded(
    workspace, stepper, engine, clock
):
    healthy, engine.otherwise = engine.otherwise, Failed("CUDA error")
    slots = add_notes(workspace, *"abcde")
    run_for(stepper, clock, 10)
    assert (state_of(workspace), len(engine.rendered)) == ("quarantined", 3)
    assert sum(render.attempts for render in workspace.renders()) == 0
    engine.otherwise = healthy
    run_for(stepper, clock, 10)
    assert len(workspace.wait_all(slots)) == 5


def test_bad_inputs_keep_their_attempts_when_the_sample_passes(workspace, stepper, engine):
    engine.then(*[Failed("bad")] * 3)
    add_notes(workspace, *"abcd")
    stepper.drain()
    assert state_of(workspace) == "ready"
    assert sum(render.attempts for render in workspace.renders()) == 3


def test_an_input_that_always_crashes_its_engine_fails(workspace, stepper, engine, clock):
    def crash_on_poison(job):
        if job.params.get("text") == "poison":
            raise Lost("segfault")
        return "fine"

    engine.otherwise = crash_on_poison
    poison, *others = add_notes(workspace, "poison", "a", "b")
    run_for(stepper, clock, 10)
    assert len(workspace.wait_all(others)) == 2
    assert "likely cause" in workspace.status(poison).reason
    assert workspace.status(poison).attempts == 0


def test_an_engine_that_always_crashes_blames_no_render(workspace, stepper, engine, clock):
    engine.otherwise = Lost("segfault")
    (slot,) = add_notes(workspace, "a")
    run_for(stepper, clock, 20)
    assert workspace.status(slot).state == "waiting"


def test_a_deadline_expires_a_waiting_render(workspace, stepper, engine, clock):
    engine.down = Unavailable("starting")
    (slot,) = add_notes(workspace, "a", ask="reading", deadline=clock() + 3)
    run_for(stepper, clock, 3)
    assert {render.state for render in workspace.renders()} == {"expired"}
    assert workspace.status(slot).state == "failed"


def test_with_no_engine_a_render_says_what_to_configure(open_workspace):
    workspace = open_workspace(engines={"voice": ScriptedEngine("speech")})
    (slot,) = add_notes(workspace, "a")
    Stepper(workspace).drain()
    assert "there is no text engine" in workspace.status(slot).reason


def test_a_key_never_reaches_a_reason(workspace, stepper, engine, monkeypatch):
    monkeypatch.setenv("PEN_KEY", "sk-secret")
    engine.api_key_env = "PEN_KEY"
    engine.then(Rejected("sk-secret refused at http://me:word@host/"))
    (slot,) = add_notes(workspace, "a")
    stepper.drain()
    assert workspace.status(slot).reason == "*** refused at http://***@host/"


def test_a_fill_that_raises_does_not_end_the_worker(open_workspace, engine, caplog):
    def fill(editor, _changed):
        if editor.document["text_model"]:
            raise ValueError("not that model")

    (slot,) = add_notes(open_workspace(), "a")
    workspace = open_workspace(kinds=[replace(NOTES, fill=fill)], engines={"pen": engine})
    assert Stepper(workspace).drain() == 1
    assert workspace.status(slot).state == "ready"
    assert "not that model" in caplog.text
