"""One piece of work on an engine, from its load to its stored result. Runs on its own thread."""

import base64
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

from cueline.core.policy import Outcome
from cueline.core.queue.results import Result
from cueline.core.queue.runs import Claim
from cueline.core.queue.scheduler import Assignment
from cueline.core.renders.recipes import Offer, Recipe
from cueline.core.renders.records import Address
from cueline.core.store import Store
from cueline.engines.capabilities import MEDIA_OF
from cueline.engines.faults import EngineFault, Failed, Rejected, Stopped, Unavailable
from cueline.engines.job import Job, Progress
from cueline.errors import InvalidInput, StoreUnavailable
from cueline.media.intake import keep
from cueline.store.database import Clock
from cueline.store.files import Media
from cueline.worker.causes import plain_fault, shown_fault
from cueline.worker.runner import Runner

# How long a finished result is held while the media store is out.
STORAGE_PATIENCE_SECONDS = 300.0
_PROGRESS_SECONDS = 0.1
_MAX_PREVIEW_BYTES = 64 * 1024


class Purpose(Enum):
    RENDER = auto()
    SAMPLE = auto()
    WARM = auto()


@dataclass(eq=False, slots=True)
class Task:
    """`stop_reason` is why the worker stopped it, which outranks whatever the engine then says."""

    assignment: Assignment
    purpose: Purpose
    job: Job
    heard_at: float
    claim: Claim | None = None
    slots: Sequence[Address] = ()
    loading_since: float | None = None
    passed_sample: bool = False
    # How long the engine took over it, once loaded.
    seconds: float = 0
    stop_reason: EngineFault | None = None
    abandon_at: float | None = None
    storage_fault: StoreUnavailable | None = None
    # The renders that its result was charged to.
    charged: Sequence[int] = field(default_factory=list)

    def result(self, end: Media | EngineFault) -> Result:
        assert self.claim
        if isinstance(end, Media):
            return Result(self.claim, Outcome.DONE, media=end)
        return Result(self.claim, end.outcome, end.cause or None, passed_sample=self.passed_sample)


@dataclass(slots=True)
class Execution:
    """`device_peers` share the engine's device. `changed` tells the worker to look at the task
    again, and `released` that the engine is free while the output is stored."""

    task: Task
    runner: Runner
    device_peers: Sequence[Runner]
    offer: Offer
    store: Store
    clock: Clock
    changed: Callable[[], None]
    released: Callable[[], None]
    _published_at: float = float("-inf")

    def run(self) -> Media | EngineFault | None:
        """None if all went well and there is nothing to keep."""
        self.task.job.report = self._report
        try:
            return self._perform()
        except BaseException as error:
            fault = shown_fault(error, self.runner.engine)
            if isinstance(fault, Stopped) and not self.task.job.stopped:
                return Failed("the engine stopped it unasked")
            return fault

    def _perform(self) -> Media | None:
        task = self.task
        if task.purpose is Purpose.WARM:
            self._load(task.job)
            return None
        if task.purpose is Purpose.SAMPLE:
            return self._sample()
        if task.assignment.run.alone:
            try:
                task.passed_sample = self._sample() is not None
            except Exception as error:
                raise Unavailable(f"it failed a sample: {plain_fault(error)}") from error
        output = self._render(task.job)
        if isinstance(output, bytes):
            self.released()
        media = self._store(output)
        self.runner.last_rendered = task.job.recipe
        return media

    def _sample(self) -> Media | None:
        if not (recipe := self.runner.sample(self.offer, self.store.files)):
            return None
        job = Job(recipe, report=self._report)
        with self.task.job.on_stop(job.stop):
            return self._store(self._render(job))

    def _render(self, job: Job) -> bytes | str:
        job.inputs = {name: self._input(sha256) for name, sha256 in job.recipe.inputs.items()}
        self._load(job)
        started = self.clock()
        output = self.runner.render(job)
        self.task.seconds = self.clock() - started
        return output

    def _input(self, sha256: str) -> Path:
        files = self.store.files
        # `has` tells an outage, which it raises, from a loss.
        if not (path := files.path(sha256)).is_file() and not files.has(sha256):
            raise Rejected(f"its input {sha256} is not among the media; see `cueline check`")
        return path

    def _load(self, job: Job) -> None:
        if self.runner.loaded == job.recipe.model:
            return
        task = self.task
        # Another engine that is slow to unload is not this render's silence.
        loads = self.runner.has_to_load or bool(self.device_peers)
        if loads:
            task.loading_since = self.clock()
            self.changed()
        try:
            for peer in self.device_peers:
                peer.make_way()
            self.runner.load(job)
        finally:
            task.heard_at, task.loading_since = self.clock(), None
            if loads:
                self.changed()

    def _store(self, output: bytes | str) -> Media:
        task, give_up = self.task, time.monotonic() + STORAGE_PATIENCE_SECONDS
        while True:
            try:
                return keep(self.store.files, output, MEDIA_OF.get(task.job.recipe.capability))
            except InvalidInput as error:
                raise Failed(f"its output was refused. {error}") from None
            except StoreUnavailable as error:
                task.storage_fault = error
                self.changed()
                if time.monotonic() > give_up:
                    raise
                task.job.sleep(0.5)

    def _report(self, progress: Progress) -> None:
        task = self.task
        task.heard_at = now = self.clock()
        if now - self._published_at < _PROGRESS_SECONDS and not progress.preview:
            return
        self._published_at = now
        preview = progress.preview or b""
        fits = 0 < len(preview) <= _MAX_PREVIEW_BYTES
        self.store.signals.publish(
            {
                "type": "progress",
                "engine": task.assignment.engine,
                "slots": [list(address) for address in task.slots[:100]],
                "fraction": None if progress.fraction is None else float(progress.fraction),
                "note": progress.note and self.runner.engine.redacted(progress.note),
                "downloading": progress.downloading,
                "preview": base64.b64encode(preview).decode() if fits else None,
            }
        )


def empty_job(offer: Offer, capability: str, model: str | None, voice: str | None) -> Job:
    """A job with nothing to render, for a sample or a warm-up."""
    return Job(Recipe(capability, model=model or next(iter(offer.models), ""), voice=voice))
