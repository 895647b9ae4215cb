from support.notes import NOTES, add_notes

from cueline import Offer
from cueline.core.queue.demand import Demand, declare_demand
from cueline.core.queue.scheduler import OLDEST_EVERY
from cueline.core.renders.recipes import Lane
from cueline.testing import ScriptedEngine, Stepper


def texts(engine):
    return [recipe.params["text"] for recipe in engine.rendered]


def test_urgency_then_deadline_then_age(workspace, stepper, engine, clock):
    add_notes(workspace, "background", urgency="background")
    add_notes(workspace, "old", "young")
    add_notes(workspace, "due", deadline=clock() + 60)
    add_notes(workspace, "soon", urgency="soon")
    stepper.drain()
    assert texts(engine) == ["soon", "due", "old", "young", "background"]


def test_interleaved_models_load_once_each(workspace, stepper, engine):
    engine.offered = Offer(["x", "y", "z"])
    with workspace.edit("doc", NOTES) as editor:
        for number in range(30):
            editor.add("note", {"text": str(number), "model": "xyz"[number % 3]})
        editor.render_all()
    assert stepper.drain() == 30
    assert engine.loads == ["x", "y", "z"]


def test_nothing_starves(workspace, stepper, engine, clock):
    add_notes(workspace, "patient", urgency="background")
    clock.advance(1)
    add_notes(workspace, *map(str, range(OLDEST_EVERY + 5)), urgency="soon")
    stepper.drain()
    assert texts(engine).index("patient") == OLDEST_EVERY


def test_now_preempts_with_nothing_counted(workspace, stepper, engine):
    (slow,) = add_notes(workspace, "slow")
    stepper.start()
    add_notes(workspace, "urgent", urgency="now")
    stepper.drain()
    assert texts(engine) == ["urgent", "slow"]
    assert (workspace.status(slow).state, workspace.status(slow).attempts) == ("ready", 0)


def test_engines_on_one_device_take_turns_and_unload(workspace, stepper, engine, voice):
    engine.device = voice.device = "cuda:0"
    add_notes(workspace, "a", "b", ask="reading")
    while held := stepper.start():
        assert held == 1
        stepper.finish()
    assert (len(engine.loads), engine.unloads, len(voice.loads)) == (1, 1, 1)


def test_engines_of_one_model_share_the_load(open_workspace):
    engines = {"one": ScriptedEngine(), "two": ScriptedEngine()}
    workspace = open_workspace(engines=engines)
    add_notes(workspace, *"abcd")
    Stepper(workspace).drain()
    assert [len(engine.rendered) for engine in engines.values()] == [2, 2]


def test_idle_unload_follows_a_cancel_too(workspace, stepper, engine, clock):
    def cancelled_midway(job):
        workspace.cancel()
        stepper.start()
        job.check()

    engine.then(cancelled_midway)
    add_notes(workspace, "a")
    stepper.drain()
    assert engine.unloads == 0
    clock.advance(engine.idle_seconds + 1)
    stepper.start()
    assert engine.unloads == 1


def test_the_watchdog_measures_silence(workspace, stepper, engine, clock):
    def working(reporting):
        def render(job):
            for _ in range(5):
                clock.advance(3)
                stepper.start()
                job.progress(0.5) if reporting else job.check()
            return "done"

        return render

    engine.silence_seconds = 5
    engine.then(working(reporting=True), working(reporting=False))
    talker, mute = add_notes(workspace, "talker", "mute")
    stepper.step()
    stepper.step()
    assert workspace.status(talker).state == "ready"
    assert workspace.status(mute).attempts == 1
    assert "silent for 5 s" in workspace.status(mute).reason


def test_a_load_over_its_budget_is_free(workspace, stepper, engine, clock):
    def slow_load(job):
        clock.advance(6)
        stepper.start()

    engine.load, engine.load_seconds, engine.silence_seconds = slow_load, 5, 1
    (slot,) = add_notes(workspace, "a")
    stepper.step()
    assert workspace.status(slot).attempts == 0
    assert "loading took over 5 s" in workspace.status(slot).reason


def test_demand_warms_holds_and_releases_a_model(workspace, stepper, voice, clock):
    def declare(wanted):
        with workspace.write() as write:
            declare_demand(write, "station", Demand(Lane("speech", ""), wanted), 9999)
        stepper.start()

    heard = []
    voice.on_demand = heard.append
    declare(True)
    clock.advance(voice.idle_seconds * 2)
    stepper.start()
    assert (len(voice.loads), voice.unloads) == (1, 0)
    declare(False)
    assert (heard, voice.unloads) == ([True, False], 1)


def test_a_reload_sends_a_run_back_for_free(workspace, stepper, engine, voice):
    (slot,) = add_notes(workspace, "a")
    closed = []
    engine.close, voice.close = lambda: closed.append("pen"), lambda: closed.append("voice")
    stepper.start()
    workspace.reload_engine("pen")
    stepper.start()
    assert workspace.engines()[0].state == "reloading"
    stepper.drain()
    assert (workspace.status(slot).state, workspace.status(slot).attempts) == ("ready", 0)
    assert closed == ["pen"]
