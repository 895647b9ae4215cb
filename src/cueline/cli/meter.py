"""Shows how a long step is going: as a bar on a terminal, and otherwise as a line now and then."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from cueline.cli.common import plain, say

# Takes the fraction done, a status that changes often, and a notice that is worth a line.
Meter = Callable[[float, str, str], None]

_LOG_SECONDS = 10
# Starting up passes through several waits that are over before they can be read.
_NOTICE_SECONDS = 1


@contextmanager
def metered(title: str) -> Iterator[Meter]:
    if not sys.stderr.isatty():
        yield _Log(title).show
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn
    from rich.table import Column

    text = TextColumn("{task.fields[text]}", markup=False, table_column=Column(overflow="fold"))
    columns = (TextColumn("{task.description}", markup=False), BarColumn(20), text)
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(plain(title), total=1, text="")
        notices_from = time.monotonic() + _NOTICE_SECONDS

        def show(fraction: float, status: str, notice: str) -> None:
            notice = notice if time.monotonic() >= notices_from else ""
            shown = "\n".join(map(plain, filter(None, (status, notice))))
            bar.update(task, completed=fraction, text=shown)

        yield show


def time_left(seconds: float) -> str:
    if seconds < 90:
        return f"about {max(round(seconds), 1)} s left"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"about {f'{hours} h ' if hours else ''}{minutes} min left"


class _Log:
    def __init__(self, title: str) -> None:
        self._title = title
        self._due = time.monotonic() + _LOG_SECONDS
        self._notice = ""
        self._told: set[str] = set()

    def show(self, _fraction: float, status: str, notice: str) -> None:
        now = time.monotonic()
        if notice != self._notice:
            self._notice = notice
            if notice and notice not in self._told:
                self._due = min(self._due, now + _NOTICE_SECONDS)
        if now >= self._due:
            self._due = now + _LOG_SECONDS
            self._told.add(notice)
            say(f"{self._title}: {'; '.join(filter(None, (status, notice)))}")
