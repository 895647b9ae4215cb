"""Follows renders to their end, showing how many are done and what the rest wait for."""

import logging
import signal
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from urllib.parse import quote

import typer

from cueline.cli.common import say
from cueline.cli.meter import Meter, metered, time_left
from cueline.core.renders.records import Address, ReasonCode, Render, RenderState
from cueline.core.renders.status import SlotState, SlotStatus, slot_status
from cueline.errors import DiskFull, StoreUnavailable
from cueline.services.events import Signal
from cueline.worker.worker import Worker
from cueline.workspace import Workspace

_GLANCE_SECONDS = 0.03
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.25, 3
# Listing a long queue takes time from the worker beside it, so it gets only this share.
_LOOKING_SHARE = 0.02
_NOTE_SECONDS = 1.0
# Even with no patience, a worker and its engines have this long to report.
_STARTING_SECONDS = 2.0


class Follower:
    """`patience` is how long renders may wait for an engine with none of them finishing."""

    def __init__(self, workspace: Workspace, patience: float, start: Callable[[], Worker | None]):
        self._workspace = workspace
        self._patience = patience
        self._start = start
        self._download: tuple[float, str, float | None] = (float("-inf"), "", None)

    def follow(
        self, title: str, asked: Sequence[Address], interrupted: Callable[[], bool] = bool
    ) -> list[SlotStatus] | None:
        """The slots that are still without their take, or None if it was interrupted."""
        tally = _Tally(asked, max(self._patience, _STARTING_SECONDS))
        if self._unfinished(tally, most=1):
            with metered(title) as meter, self._workspace.events.listening(self._hear):
                if not self._wait(tally, meter, interrupted):
                    return None
        # By now an engine that comes and goes may have taken one of them again.
        reasons = {render.address: render.reason for render in tally.left}
        return [
            replace(gap, reason=reasons.get(gap.address)) if gap.unfinished else gap
            for gap in self._gaps(asked)
        ]

    def _unfinished(self, tally: "_Tally", most: int | None = None) -> list[Render]:
        """A volume's renders are spread over the comics that it collects."""
        return [
            render
            for name in tally.documents
            for render in self._workspace.renders(_prefix(name), unfinished=True, most=most)
        ]

    def _wait(self, tally: "_Tally", meter: Meter, interrupted: Callable[[], bool]) -> bool:
        worker, look_at, reason = self._start(), 0.0, None
        while not interrupted():
            time.sleep(_GLANCE_SECONDS)
            if not (newest := self._unfinished(tally, most=1)):
                return True
            # An engine that comes and goes may be away only between two looks.
            if (now := time.monotonic()) < look_at and newest[0].reason == reason:
                continue
            reason = newest[0].reason
            tally.count(self._unfinished(tally), now)
            pause = (time.monotonic() - now) / _LOOKING_SHARE
            look_at = now + min(max(pause, _SHORTEST_PAUSE), _LONGEST_PAUSE)
            _require_working(worker)
            if not tally.left or tally.has_given_up:
                return True
            self._show(tally, meter, now)
        return False

    def _show(self, tally: "_Tally", meter: Meter, now: float) -> None:
        heard_at, note, fraction = self._download
        if now - heard_at < _NOTE_SECONDS:
            tally.forget_pace()
            meter(fraction or 0, f"{tally.status(now)}, {fraction or 0:.0%} downloaded", note)
        else:
            meter(tally.fraction, tally.status(now), tally.waits)

    def _hear(self, heard: Signal) -> None:
        if heard["type"] == "progress" and heard.get("downloading"):
            self._download = (time.monotonic(), heard["note"], heard["fraction"])

    def _gaps(self, asked: Sequence[Address]) -> list[SlotStatus]:
        with self._workspace.read() as view:
            names = {address.document for address in asked}
            documents = {name: view.document(name).load_all() for name in names}
            living = [(documents[name].stored(item), slot) for name, item, slot in asked]
            statuses = [slot_status(item, slot) for item, slot in living if item.alive]
        return [each for each in statuses if each.wants_render or each.state is SlotState.FAILED]


@contextmanager
def following(workspace: Workspace, patience: float, *, work: bool = True) -> Iterator[Follower]:
    """A worker is started when first needed. Ctrl-C has it hand back what it was doing."""
    # The worker's troubles are told once, by the follower.
    logging.getLogger("cueline.worker").setLevel(logging.ERROR)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    workers: list[Worker] = []

    def start() -> Worker | None:
        if work and not workers:
            workers.append(stack.enter_context(workspace.worker()))
        return workers[0] if workers else None

    try:
        with ExitStack() as stack:
            yield Follower(workspace, patience, start)
    except KeyboardInterrupt:
        say("Stopped. Finished takes are kept, and the same command goes on from here.")
        raise typer.Exit(130) from None


class _Tally:
    def __init__(self, asked: Sequence[Address], patience: float) -> None:
        self._asked = set(asked)
        self.documents = sorted({address.document for address in asked})
        self._patience = patience
        self.has_given_up = False
        self.left: list[Render] = []
        self._started: tuple[float, Counter[str]] | None = None
        self._stalls: list[float] = []

    def count(self, unfinished: Sequence[Render], now: float) -> None:
        before = len(self.left)
        inputs = {
            Address(render.document, *need)
            for render in unfinished
            if render.address in self._asked
            for need in render.needs
        }
        self._asked |= inputs
        self.left = [render for render in unfinished if render.address in self._asked]
        if len(self.left) < before:
            self._stalls = []
            self._started = self._started or (now, self._by_slot())
        if self._is_stalled():
            self._note_stall(now)
        elif self._stalls and now - self._stalls[-1] > self._patience:
            self._stalls = []

    def forget_pace(self) -> None:
        """Time spent on a download says nothing of how long the renders will take."""
        self._started = None

    def _note_stall(self, now: float) -> None:
        """An engine that takes a render, only to hand it straight back, does not end a stall."""
        self._stalls = [*self._stalls[:1], now]
        self.has_given_up = now - self._stalls[0] >= self._patience

    @property
    def fraction(self) -> float:
        return 1 - len(self.left) / len(self._asked)

    @property
    def waits(self) -> str:
        reasons = Counter(render.reason for render in self.left if _is_held_up(render))
        return "; ".join(f"{count} waiting: {reason}" for reason, count in reasons.most_common(2))

    def status(self, now: float) -> str:
        done = f"{len(self._asked) - len(self.left)} of {len(self._asked)} done"
        seconds = None if self._is_stalled() else self._seconds_left(now)
        return done if seconds is None else f"{done}, {time_left(seconds)}"

    def _seconds_left(self, now: float) -> float | None:
        """Engines work side by side, so the slowest kind of slot decides."""
        if self._started is None:
            return None
        since, then = self._started
        paces = [(left, then[slot] - left) for slot, left in self._by_slot().items()]
        return max((left * (now - since) / done for left, done in paces if done > 0), default=None)

    def _by_slot(self) -> Counter[str]:
        return Counter(render.slot for render in self.left)

    def _is_stalled(self) -> bool:
        return all(
            render.needs or (_is_held_up(render) and not _is_retried(render))
            for render in self.left
        )


def _is_held_up(render: Render) -> bool:
    return (
        render.state is RenderState.WAITING
        and render.code is not ReasonCode.QUEUED
        and not render.needs
    )


def _is_retried(render: Render) -> bool:
    return render.not_before is not None and render.not_before > time.time()


def _require_working(worker: Worker | None) -> None:
    """A store that is merely busy or away comes back, but a full disk needs a person."""
    fault = worker.fault if worker else None
    if fault and (isinstance(fault, DiskFull) or not isinstance(fault, StoreUnavailable)):
        raise fault


def _prefix(name: str) -> str:
    return f"{quote(name, safe='')}/"
