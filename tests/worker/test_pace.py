import pytest
from support.notes import add_notes

from cueline.core.queue.fleet import EngineState, EngineStatus
from cueline.core.renders.recipes import Offer
from cueline.services.costs import Cost, timed
from cueline.worker.pace import RUNS_REMEMBERED, with_runs


def test_a_pace_is_a_mean_in_which_old_runs_fade():
    assert with_runs((0, 0), [1, 2, 6]) == (3, 3)
    count, mean = with_runs(with_runs((0, 0), [100] * 1000), [1] * 10 * RUNS_REMEMBERED)
    assert (count, mean) == (RUNS_REMEMBERED, pytest.approx(1, abs=0.01))


def test_an_estimate_comes_from_the_engines_own_runs(workspace, stepper, engine, clock):
    def taking(seconds):
        return lambda _job: clock.advance(seconds) or "Words."

    add_notes(workspace, "a", "b", "c", "d", ask=None)
    assert [(cost.runs, cost.seconds) for cost in workspace.dry_run("doc")] == [(4, None)]
    engine.load = taking(5)
    engine.then(taking(1), taking(3))
    add_notes(workspace, "e", "f", name="other")
    stepper.drain()
    stepper.close()
    assert [(cost.runs, cost.seconds) for cost in workspace.dry_run("doc")] == [(4, 8)]


@pytest.mark.parametrize(("workers", "seconds"), [(1, 30), (2, 20), (9, 10)])
def test_runs_at_once_shorten_an_estimate(workers, seconds):
    engines = [EngineStatus("a", "t", "image", EngineState.READY, Offer([]), concurrency=2)]
    assert timed(Cost("image", "a", 5), engines * workers, {"a": 10}).seconds == seconds
