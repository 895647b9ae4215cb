"""Has an engine make one real sample, with no worker, under the same watchdog."""

import time
from collections.abc import Callable
from concurrent.futures import Future, wait

from cueline.core.renders.recipes import Recipe
from cueline.engines.base import Engine
from cueline.engines.capabilities import MEDIA_OF
from cueline.engines.faults import EngineFault, Failed
from cueline.engines.job import Job, Progress
from cueline.errors import RenderFailed
from cueline.media.intake import keep
from cueline.store.files import Files, Media
from cueline.worker.causes import shown_fault
from cueline.worker.health import overdue
from cueline.worker.runner import Runner
from cueline.worker.threads import Threads


def render_sample(
    files: Files,
    name: str,
    engine: Engine,
    report: Callable[[Progress], None] = lambda _progress: None,
    is_cancelled: Callable[[], bool] = lambda: False,
    *,
    recipe: Recipe | None = None,
) -> Media:
    """Of `recipe`, or else of the engine's own sample."""
    if not engine.enabled:
        raise RenderFailed(f"{name} is disabled (enabled = false).")
    trial = _Trial(files, Runner(engine), report, recipe)
    try:
        if media := trial.watched(is_cancelled):
            return media
    except Exception as error:
        fault = shown_fault(error, engine)
        raise RenderFailed(f"{name} made no sample ({fault.outcome}): {fault}") from None
    raise RenderFailed(f"{name} declares no sample.")


class _Trial:
    def __init__(
        self,
        files: Files,
        runner: Runner,
        report: Callable[[Progress], None],
        recipe: Recipe | None,
    ) -> None:
        self._recipe = recipe
        self._files, self._runner, self._report = files, runner, report
        self._job: Job | None = None
        self._loading_since: float | None = None
        self._heard_at = time.monotonic()
        self._end = Future[Media | None]()

    def watched(self, is_cancelled: Callable[[], bool]) -> Media | None:
        Threads().spawn(self._run)
        try:
            while not wait([self._end], timeout=0.1).done:
                if is_cancelled():
                    raise Failed("it was cancelled")
                times = self._loading_since, self._heard_at, time.monotonic()
                if verdict := overdue(self._runner.engine, *times):
                    raise verdict
            return self._end.result()
        finally:
            if self._job and not self._end.done():
                self._job.stop()
            self._runner.kill()

    def _run(self) -> None:
        try:
            self._end.set_result(self._render())
        except Exception as error:
            self._end.set_exception(error)

    def _render(self) -> Media | None:
        files, runner = self._files, self._runner
        if isinstance(answer := runner.probe(), EngineFault):
            raise answer
        if not (recipe := self._recipe or runner.sample(answer or runner.engine.offer(), files)):
            return None
        inputs = {name: files.path(sha256) for name, sha256 in recipe.inputs.items()}
        self._job, self._loading_since = Job(recipe, inputs, self._hear), time.monotonic()
        runner.load(self._job)
        self._heard_at, self._loading_since = time.monotonic(), None
        return keep(files, runner.render(self._job), MEDIA_OF.get(recipe.capability))

    def _hear(self, progress: Progress) -> None:
        self._heard_at = time.monotonic()
        self._report(progress)
