"""One run, as its engine sees it."""

import logging
import threading
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from cueline.core.renders.recipes import Recipe
from cueline.engines.faults import Stopped

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Progress:
    """`preview` is a small JPEG or PNG. `downloading` says that a model is on its way."""

    fraction: float | None = None
    note: str | None = None
    preview: bytes | None = None
    downloading: bool = False


class Job:
    """`inputs` has a file to read for each of the recipe's inputs."""

    def __init__(
        self,
        recipe: Recipe,
        inputs: Mapping[str, Path] | None = None,
        report: Callable[[Progress], None] = lambda _progress: None,
    ) -> None:
        self.recipe = recipe
        self.inputs = inputs or {}
        self.report = report
        self.stopped = False
        self._lock = threading.Lock()
        self._on_stop: list[Callable[[], object]] = []

    @property
    def params(self) -> Mapping[str, Any]:
        return self.recipe.params

    @property
    def seed(self) -> int:
        """A 31-bit seed that is the same for equal recipes, and differs for a new take."""
        return int(self.recipe.hash[:8], 16) >> 1

    @cached_property
    def id(self) -> str:
        """A UUID for this run alone, by which a server can be told to stop it."""
        return str(uuid.uuid4())

    def progress(
        self, fraction: float | None = None, note: str | None = None, preview: bytes | None = None
    ) -> None:
        """Show that it is alive, which is what the watchdog listens for. Also does `check`."""
        self.report(Progress(fraction, note, preview))
        self.check()

    def downloading(self, name: str, fraction: float | None) -> None:
        """As `progress`, for a model or a voice that it is fetching."""
        self.report(Progress(fraction, f"downloading {name}", downloading=True))
        self.check()

    def check(self) -> None:
        if self.stopped:
            raise Stopped

    def sleep(self, seconds: float) -> None:
        """Wait, unless it is stopped meanwhile."""
        woken = threading.Event()
        with self.on_stop(woken.set):
            woken.wait(seconds)
        self.check()

    @contextmanager
    def on_stop(self, interrupt: Callable[[], object]) -> Iterator[None]:
        """Have `interrupt` called, from another thread, if the job is stopped inside the block."""
        with self._lock:
            self.check()
            self._on_stop.append(interrupt)
        try:
            yield
        finally:
            with self._lock:
                self._on_stop.remove(interrupt)

    def stop(self) -> None:
        with self._lock:
            self.stopped = True
            interrupts = self._on_stop[::-1]
        for interrupt in interrupts:
            try:
                interrupt()
            except Exception as error:
                log.debug("An engine could not be told to stop: %s", type(error).__name__)
