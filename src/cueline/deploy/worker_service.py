"""A worker as a long-lived process: it waits for its store, and drains when told to end."""

import logging
import signal
import time
from itertools import count
from pathlib import Path
from typing import Protocol

from cueline.errors import StoreRefused, StoreUnavailable
from cueline.workspace import Workspace

log = logging.getLogger(__name__)


class Stoppable(Protocol):
    def run(self) -> None: ...

    def stop(self, drain_seconds: float = 0) -> None: ...


def open_when_ready(folder: Path, patience_seconds: float = 30) -> Workspace:
    """The database may be starting too."""
    give_up = time.monotonic() + patience_seconds
    told = False
    while True:
        try:
            return Workspace(folder)
        except StoreUnavailable as error:
            if isinstance(error, StoreRefused) or time.monotonic() > give_up:
                raise
            if not told:
                told = True
                log.warning("%s Trying for %g s.", error, patience_seconds)
            time.sleep(0.5)


def run_until_signalled(worker: Stoppable, drain_seconds: float) -> None:
    """SIGTERM lets running renders finish. Ctrl-C, or a second signal, hands them back."""
    signals = count()

    def stop(number: int, _frame: object) -> None:
        worker.stop(drain_seconds if next(signals) == 0 and number == signal.SIGTERM else 0)

    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, stop)
    worker.run()
