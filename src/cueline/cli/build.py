"""The steps of `cueline render`: import, ask, wait and export, once or at every change."""

import math
import shlex
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from pathlib import Path

import typer

from cueline.cli.common import counted, plain, print_table, say
from cueline.cli.confirmation import confirmed
from cueline.cli.delivery import Delivery
from cueline.cli.progress import Follower
from cueline.cli.reports import tell_import
from cueline.core.renders.records import Urgency
from cueline.core.renders.status import SlotStatus
from cueline.engines import kokoro_voices
from cueline.errors import CuelineError, InvalidInput, RenderFailed
from cueline.formats.exporting import described
from cueline.formats.options import Options
from cueline.formats.registry import import_suffixes
from cueline.services.switch import differences
from cueline.workspace import Workspace

# A file is read once it has stood still for this long, so that a save is seldom caught half done.
_WATCH_SECONDS = 0.2


@dataclass
class Build:
    """`target` is a file, a folder, an address or a document's name."""

    workspace: Workspace
    target: str
    name: str | None
    kind: str | None
    options: Options
    only: str | None
    delivery: Delivery | None
    yes: bool

    def __post_init__(self) -> None:
        self._file = self._as_file()
        self._names = [] if self._file else [self.target]
        self._seen: object = None
        self._saved: object = None
        self._edits: dict[str, float] | None = None

    def estimate(self) -> None:
        # Probed first, since a rehearsal keeps other writers waiting.
        engines = self.workspace.engines()
        with self.workspace.rehearsal() as workspace:
            for name in self._import(workspace, yes=True):
                costs = workspace.dry_run(name, only=self.only, engines=engines)
                rows = [
                    (c.capability, c.engine or "none", c.runs, "yes" * c.paid, _time(c.seconds))
                    for c in costs
                ]
                if rows:
                    print_table(("CAPABILITY", "ENGINE", "RUNS", "API KEY", "TIME"), rows)
                else:
                    typer.echo(plain(f"{name}: nothing to render"))
        say("This was a dry run. Nothing has changed.")

    def run(self, follower: Follower, interrupted: Callable[[], bool] = bool) -> None:
        names = self._import(self.workspace, yes=self.yes)
        self._edits = self._edit_times()
        if self.delivery and len(names) != 1:
            raise InvalidInput("That holds several documents. Export each one by its name.")
        for name in names:
            if self.delivery:
                self.delivery.check(name)
            self._mention_other_engines(name)
            # A part is wanted before whatever an earlier, wider render left in the queue.
            urgency = Urgency.SOON if self.only else Urgency.NORMAL
            ask = partial(self.workspace.render, name, only=self.only, urgency=urgency)
            asked = confirmed(ask, yes=self.yes)
            if (gaps := follower.follow(name, asked, interrupted)) is None or interrupted():
                return
            self._seen = self._changes()
            self._finish(name, len(asked), gaps)

    def watch(self, follower: Follower) -> None:
        while True:
            self._saved = self._settled_file()
            self._seen = self._edits = None
            try:
                self.run(follower, self._is_outdated)
            except CuelineError as error:
                say(f"cueline: {error}")
            seen = self._seen or self._changes()
            if not self._is_outdated():
                say(f"Watching {self.target}. Ctrl-C stops.")
            while not self._is_outdated() and self._changes() == seen:
                time.sleep(_WATCH_SECONDS)

    def _is_outdated(self) -> bool:
        """Whether the file was saved, or a person has edited, since this pass began."""
        edited = self._edits is not None and self._edit_times() != self._edits
        return edited or self._file_state() != self._saved

    def _edit_times(self) -> dict[str, float]:
        with self.workspace.read() as view:
            tops = list(filter(None, map(view.find, self._names)))
            return {each.name: each.edited_at for top in tops for each in (top, *top.parts())}

    def _as_file(self) -> bool:
        path = Path(self.target)
        if "://" in self.target or path.is_file():
            return True
        if self.target in self.workspace.names():
            return False
        return path.exists() or "/" in self.target or path.suffix.lower()[1:] in import_suffixes()

    def _import(self, workspace: Workspace, *, yes: bool) -> list[str]:
        if self._file:
            bring = partial(
                workspace.import_file,
                self.target,
                name=self.name,
                kind=self.kind,
                options=self.options,
            )
            reports = confirmed(bring, yes=yes)
            for report in reports:
                tell_import(report)
            self._names = [report.name for report in reports]
        return self._names

    def _mention_other_engines(self, name: str) -> None:
        if not (self.workspace.config.engines or self.workspace.workers()):
            return
        engines = [each for each in self.workspace.engines() if each.state.in_service]
        with self.workspace.read() as view:
            document = view.document(name)
            # Moving it to the better voices was a choice, and needs no reminder.
            chosen = "speech" if document["speech_model"] == kokoro_voices.MODEL else None
            for engine in differences(document, [e for e in engines if e.capability != chosen]):
                say(
                    f"{name} keeps the {engine.capability} settings that it began with. To use "
                    f"those of {engine.name}: cueline switch {shlex.quote(name)}"
                )

    def _finish(self, name: str, asked: int, gaps: Sequence[SlotStatus]) -> None:
        if not gaps:
            made = f"{counted(asked, 'slot')} filled" if asked else "nothing to render"
            typer.echo(plain(f"{name}: {made}"))
        problems = self._explain(gaps) if gaps else []
        if self.delivery:
            # The exporter knows which takes it needs: a PDF does without the voices.
            try:
                self.delivery.refresh(name)
            except RenderFailed:
                if not gaps:
                    raise
                output = self.delivery.output
                problems.append(f"{output} was not written. --draft writes it with gaps.")
        if problems:
            raise RenderFailed("\n".join(problems))

    def _explain(self, gaps: Sequence[SlotStatus]) -> list[str]:
        lines = [f"{counted(len(gaps), 'slot')} could not be filled:"]
        # Failures first, since only the first few are named.
        lines.append(described(sorted(gaps, key=lambda gap: gap.unfinished)))
        if any(gap.unfinished for gap in gaps):
            lines.append("No engine came within --wait. They stay queued until `cueline cancel`.")
        return lines

    def _changes(self) -> list[int | None]:
        return [self.workspace.events.latest_change(name) for name in self._names]

    def _settled_file(self) -> object:
        state = self._file_state()
        while True:
            time.sleep(_WATCH_SECONDS)
            before, state = state, self._file_state()
            if state == before:
                return state

    def _file_state(self) -> object:
        """Polled, which also sees saves by renaming and files on a network share."""
        path = Path(self.target)
        try:
            files = sorted(path.iterdir()) if self._file and path.is_dir() else [path] * self._file
            return [(each, (about := each.stat()).st_mtime_ns, about.st_size) for each in files]
        except OSError:
            return None


def _time(seconds: float | None) -> str:
    return "" if seconds is None else str(timedelta(seconds=math.ceil(seconds)))
