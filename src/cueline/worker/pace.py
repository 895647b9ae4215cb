"""Keeps how long each engine's recent runs took, for estimates. Loading a model is not counted."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial

from cueline.core.store import Store
from cueline.errors import StoreUnavailable
from cueline.store.database import Transaction
from cueline.store.facts import facts_under, set_fact
from cueline.worker.threads import Spawn

# Older runs fade, since models, sizes and machines change.
RUNS_REMEMBERED = 30
_SAVE_SECONDS = 5.0
_FACT = "engine-pace/"

# The number of runs, and their mean in seconds.
Pace = tuple[int, float]


def with_runs(pace: Pace, runs: Sequence[float]) -> Pace:
    count, mean = pace
    for seconds in runs:
        count = min(count + 1, RUNS_REMEMBERED)
        mean += (seconds - mean) / count
    return count, mean


def seconds_per_run(transaction: Transaction) -> dict[str, float]:
    return {name: mean for name, (_, mean) in facts_under(transaction, _FACT).items()}


def forget_pace(transaction: Transaction, engine: str) -> None:
    set_fact(transaction, _FACT + engine, None)


class PaceLog:
    """Saved now and then in a write of its own, so that no claim or heartbeat waits for it."""

    def __init__(self, store: Store, spawn: Spawn) -> None:
        self._store, self._spawn = store, spawn
        self._unsaved: dict[str, list[float]] = defaultdict(list)
        self._due = float("-inf")

    def note(self, engine: str, seconds: float) -> None:
        if seconds > 0:
            self._unsaved[engine].append(seconds)

    def tick(self, now: float) -> None:
        if self._unsaved and now >= self._due:
            self._due = now + _SAVE_SECONDS
            self._spawn(partial(self._save, self._taken()))

    def close(self) -> None:
        if self._unsaved:
            self._save(self._taken())

    def _taken(self) -> Mapping[str, Sequence[float]]:
        taken, self._unsaved = self._unsaved, defaultdict(list)
        return taken

    def _save(self, runs: Mapping[str, Sequence[float]]) -> None:
        with suppress(StoreUnavailable), self._store.write(by_worker=True) as write:
            kept = facts_under(write.transaction, _FACT)
            for name in sorted(runs):
                pace = with_runs(kept.get(name, (0, 0.0)), runs[name])
                set_fact(write.transaction, _FACT + name, pace)
