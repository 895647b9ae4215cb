"""Importing a file, a folder or an address."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace as changed
from pathlib import Path

from cueline.core.documents.names import present_name
from cueline.core.history.entries import HistoryAction
from cueline.core.history.origin import coming_from
from cueline.core.queue.fleet import EngineStatus
from cueline.core.store import Store
from cueline.errors import NotFound
from cueline.formats.importing import Destination
from cueline.formats.options import Options
from cueline.formats.registry import importer_for
from cueline.formats.report import ImportReport, add_captions
from cueline.formats.source import Source
from cueline.services.render import require_affordable_trial


def run_import(
    store: Store,
    location: str | Path,
    engines: Callable[[], Sequence[EngineStatus]],
    *,
    name: str | None,
    kind: str | None,
    options: Mapping[str, str] | None,
    uploaded: bool,
    replace: bool,
) -> Sequence[ImportReport]:
    """`engines` gives those that the spending rule counts, if the importer asks for renders."""
    scheme, is_url, _ = str(location).partition("://")
    path = Path(location).absolute()
    suffix, stem = (scheme, "") if is_url else _suffix_and_stem(location)
    with store.read() as view:
        usual_name = present_name(view, stem)
    source = Source(
        str(location if is_url else path),
        name or usual_name,
        store.files,
        named=bool(name),
        origin=None if uploaded or is_url else str(path.resolve()),
        options=Options.of(options),
        replace=replace,
    )
    importer = importer_for(source, suffix, kind)

    def run(into: Store) -> Sequence[ImportReport]:
        own = source if into is store else changed(source, files=into.files, notes=[*source.notes])
        # A URL may hold a password.
        with coming_from(HistoryAction.IMPORT, scheme if is_url else path.name or stem):
            reports = importer.run(Destination(into.read, into.write), own)
        with into.read() as view:
            for report in reports:
                add_captions(view, report)
        return reports

    if getattr(importer, "asks_for_renders", False):
        require_affordable_trial(store, engines(), run)
    return run(store)


def _suffix_and_stem(location: str | Path) -> tuple[str, str]:
    path = Path(location).absolute()
    if path.is_dir():
        return "folder", path.resolve().name
    if path.is_file():
        return path.suffix.lower().removeprefix("."), path.stem
    raise NotFound(f"There is no file or folder {str(location)!r}.")
