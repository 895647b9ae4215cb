"""Writes an export for a person, and remembers it so that `render` need not write it again."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import orjson
import sqlalchemy as sa
import typer

import cueline
from cueline.cli.common import plain, say
from cueline.cli.meter import metered
from cueline.core.renders.recipes import digest
from cueline.formats.options import Options
from cueline.formats.outputs import is_plain_file
from cueline.formats.registry import export_suffixes, exporter_for
from cueline.store.schema import events
from cueline.workspace import Workspace


@dataclass(frozen=True)
class Delivery:
    workspace: Workspace
    output: Path
    only: str | None
    draft: bool
    options: Options
    force: bool = False

    def check(self, name: str) -> None:
        """Refuse now what would be refused after an hour of rendering."""
        with self.workspace.read() as view:
            kind = view.document(name).kind.name
        if self.output.suffix.lower()[1:] not in export_suffixes(kind):
            exporter_for(kind, self.output)
        self.workspace.check_output(self.output, document=name, force=self._may_replace())

    def write(self, name: str) -> None:
        made_from = self._ingredients(name)
        with metered(f"Writing {self.output.name}") as meter:
            notes = self.workspace.export(
                name,
                self.output,
                only=self.only,
                draft=self.draft,
                options=self.options,
                force=self._may_replace(),
                progress=lambda fraction: meter(fraction, f"{fraction:.0%}", ""),
            )
        with suppress(OSError):
            self._receipt.parent.mkdir(parents=True, exist_ok=True)
            self._receipt.write_bytes(orjson.dumps([made_from, self._written(), notes]))
        _tell(f"Wrote {self.output}", notes)

    def refresh(self, name: str) -> None:
        """Write it, unless it is just as the last export left it and nothing has changed."""
        with suppress(OSError, ValueError):
            made_from, written, notes = orjson.loads(self._receipt.read_bytes())
            if made_from and [made_from, written] == [self._ingredients(name), self._written()]:
                _tell(f"{self.output} is up to date", notes)
                return
        self.write(name)

    def _may_replace(self) -> bool:
        """A receipt is all that tells of an output of 0.1.0."""
        with suppress(OSError, ValueError):
            untouched = orjson.loads(self._receipt.read_bytes())[1] == self._written()
            return self.force or (untouched and is_plain_file(self.workspace.store, self.output))
        return self.force

    @property
    def _receipt(self) -> Path:
        return self.workspace.store.cache / "exports" / digest(ascii(self.output.resolve()))

    def _written(self) -> list[int]:
        status = self.output.stat()
        return [status.st_size, status.st_mtime_ns]

    def _ingredients(self, name: str) -> str | None:
        # Any document's change counts, since a volume is made of others.
        change = latest_change(self.workspace)
        release = Path(cueline.__file__).stat().st_mtime_ns
        asked = [name, self.only, self.draft, self.options.given]
        return digest([self.workspace.store.peer, change, release, asked]) if change else None


def latest_change(workspace: Workspace, name: str | None = None) -> int | None:
    """The id of the newest event of a document, or of any document."""
    about = events.c.document == name if name else events.c.document.is_not(None)
    newest = sa.select(events.c.id).where(about).order_by(events.c.id.desc()).limit(1)
    with workspace.read() as view:
        return view.transaction.execute(newest).scalar()


def _tell(outcome: str, notes: list[str]) -> None:
    for note in notes:
        say(f"Note: {note}")
    typer.echo(plain(outcome))
