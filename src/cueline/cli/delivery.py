"""Writes an export at the terminal, with its progress and its notes."""

from dataclasses import dataclass
from pathlib import Path

import typer

from cueline.cli.common import plain, say
from cueline.cli.meter import metered
from cueline.formats.options import Options
from cueline.services.exports import ExportOrder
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
        self._order(name).check()

    def write(self, name: str) -> None:
        with metered(f"Writing {self.output.name}") as meter:
            notes = self._order(name).write(lambda done: meter(done, f"{done:.0%}", ""))
        _tell(f"Wrote {self.output}", notes)

    def refresh(self, name: str) -> None:
        """Write it, unless it is up to date."""
        if (notes := self._order(name).notes_if_current()) is None:
            self.write(name)
        else:
            _tell(f"{self.output} is up to date", notes)

    def _order(self, name: str) -> ExportOrder:
        return self.workspace.export_order(
            name,
            self.output,
            only=self.only,
            draft=self.draft,
            options=self.options,
            force=self.force,
        )


def _tell(outcome: str, notes: list[str]) -> None:
    for note in notes:
        say(f"Note: {note}")
    typer.echo(plain(outcome))
