"""Tests an engine with one real sample, and keeps how its last test ended."""

import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Literal

from cueline.core.store import Store
from cueline.core.view import View
from cueline.engines.base import Engine
from cueline.engines.job import Progress
from cueline.errors import RenderFailed
from cueline.store.facts import facts_under, set_fact
from cueline.store.files import Media
from cueline.worker.samples import render_sample

_FACT = "engine-test/"

Outcome = Literal["passed", "failed", "cancelled"]


@dataclass(frozen=True, slots=True)
class EngineTest:
    outcome: Outcome
    at: float
    seconds: float
    reason: str | None


def run_test(
    store: Store,
    name: str,
    engine: Engine,
    report: Callable[[Progress], None],
    is_cancelled: Callable[[], bool],
) -> Media:
    started = time.monotonic()

    def record(outcome: Outcome, reason: str | None = None) -> None:
        with store.write() as write:
            test = EngineTest(outcome, write.now, time.monotonic() - started, reason)
            set_fact(write.transaction, _FACT + name, asdict(test))
            write.events.record("engines")

    try:
        media = render_sample(store.files, name, engine, report, is_cancelled)
    except RenderFailed as error:
        record("cancelled") if is_cancelled() else record("failed", str(error))
        raise
    record("passed")
    return media


def last_tests(view: View) -> dict[str, EngineTest]:
    return {name: EngineTest(**test) for name, test in facts_under(view.transaction, _FACT).items()}


def described_sample(sample: Media) -> str:
    if sample.text is not None:
        return f'"{sample.text}"'
    length = f"{sample.seconds:.1f} s of " if sample.seconds else ""
    size = f" at {sample.width}×{sample.height}" if sample.width else ""
    return f"{length}{sample.media_type}{size}"
