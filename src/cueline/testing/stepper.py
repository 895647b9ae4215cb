"""Runs the real worker one step at a time, for tests."""

from collections import deque

from cueline.worker.threads import Call
from cueline.workspace import Workspace


class ManualClock:
    """Give it to `Workspace(clock=...)`, and leases, backoff and deadlines follow it."""

    def __init__(self, now: float = 1_800_000_000.0) -> None:
        self.now = now

    def __call__(self) -> float:
        return self.now

    def advance(self, seconds: float) -> None:
        self.now += seconds


class Stepper:
    """A worker with no threads. A render is claimed by `start`, and runs only in `finish`."""

    def __init__(self, workspace: Workspace) -> None:
        self._calls = deque[Call]()
        self._renders = deque[Call]()
        self.worker = workspace.worker(self._calls.append, self._renders.append)

    @property
    def held(self) -> int:
        """How many renders it has claimed and not yet run."""
        return len(self._renders)

    def start(self) -> int:
        """Do all that is due, short of rendering. Returns how many renders it now holds."""
        while True:
            self.worker.wake(engines=True)
            self.worker.tick()
            if not (self._calls or self.worker.has_calls):
                return self.held
            while self._calls:
                self._calls.popleft()()

    def finish(self) -> None:
        """Run the render that has been held longest, and settle it."""
        self._renders.popleft()()
        self.start()

    def step(self) -> bool:
        """Run one render, if any can run."""
        if not self.start():
            return False
        self.finish()
        return True

    def drain(self) -> int:
        """Run renders until none can run without time passing. Returns how many ran."""
        self.start()
        ran = 0
        while self._renders:
            self.finish()
            ran += 1
        return ran

    def close(self) -> None:
        self.worker.leave()
