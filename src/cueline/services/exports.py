"""Exporting a document, with a receipt that tells when the file need not be written again."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import orjson

from cueline.core.renders.recipes import digest
from cueline.core.store import Store
from cueline.formats.exporting import Export
from cueline.formats.options import Options
from cueline.formats.outputs import check_output, is_plain_file, output_file, set_aside_unrecorded
from cueline.formats.registry import export_suffixes, exporter_for
from cueline.formats.selection import select
from cueline.services.events import EventLog


@dataclass(frozen=True)
class ExportOrder:
    """One document, to be written to one file."""

    store: Store
    name: str
    output: Path
    only: str | None
    draft: bool
    options: Options
    force: bool

    def check(self) -> None:
        """Refuse now what would be refused after an hour of rendering."""
        with self.store.read() as view:
            kind = view.document(self.name).kind.name
        if self.output.suffix.lower()[1:] not in export_suffixes(kind):
            exporter_for(kind, self.output)
        check_output(self.store, self.output, document=self.name, force=self._may_replace())

    def write(self, progress: Callable[[float], None] | None = None) -> list[str]:
        """Returns any notes on the file."""
        store, output, force = self.store, self.output, self._may_replace()
        made_from = self._ingredients()
        document = store.snapshot(self.name)
        exporter = exporter_for(document.kind.name, output)
        selection = select(document, self.only)
        kept = None if force else set_aside_unrecorded(store, output)
        with output_file(store, output, document=self.name, force=force or bool(kept)) as partial:
            export = Export(
                store.read, store.files, store.cache, document, selection, output, partial
            )
            export.draft, export.options = self.draft, self.options
            export.progress = progress or export.progress
            exporter(export)
            export.options.refuse_unasked()
        with suppress(OSError):
            # What the server makes for a download is never written again.
            if not output.absolute().is_relative_to(store.state):
                self._receipt.parent.mkdir(parents=True, exist_ok=True)
                self._receipt.write_bytes(orjson.dumps([made_from, self._written(), export.notes]))
        return export.notes + ([f"The file that it replaced is kept as {kept}."] if kept else [])

    def notes_if_current(self) -> list[str] | None:
        """None unless the file is just as this same export left it, and nothing has changed."""
        with suppress(OSError, ValueError):
            made_from, written, notes = orjson.loads(self._receipt.read_bytes())
            if made_from and [made_from, written] == [self._ingredients(), self._written()]:
                return list(notes)
        return None

    def _may_replace(self) -> bool:
        """An output of 0.1.0 is known only by its receipt."""
        with suppress(OSError, ValueError):
            untouched = orjson.loads(self._receipt.read_bytes())[1] == self._written()
            return self.force or (untouched and is_plain_file(self.store, self.output))
        return self.force

    @property
    def _receipt(self) -> Path:
        return self.store.cache / "exports" / digest(ascii(self.output.resolve()))

    def _written(self) -> list[int]:
        status = self.output.stat()
        return [status.st_size, status.st_mtime_ns]

    def _ingredients(self) -> str | None:
        # Any document's change counts, since a volume is made of others.
        change = EventLog(self.store).latest_change()
        release = Path(__file__).stat().st_mtime_ns
        asked = [self.name, self.only, self.draft, self.options.given]
        return digest([self.store.peer, change, release, asked]) if change else None
