"""Chooses importers and exporters by suffix, from the entry points of all that is installed."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from cueline.core.documents.names import present_name
from cueline.core.history.entries import Action
from cueline.core.history.origin import coming_from
from cueline.core.store import Store
from cueline.errors import InvalidInput, NotFound
from cueline.formats.dry_run import rolled_back
from cueline.formats.exporting import Export, Exporter, select
from cueline.formats.importing import Importer
from cueline.formats.options import Options
from cueline.formats.outputs import output_file, set_aside_unrecorded
from cueline.formats.report import ImportReport, add_captions
from cueline.formats.source import Source
from cueline.plugins import load_plugin, plugin_names

_FOLDER = "folder"


def import_suffixes() -> list[str]:
    return sorted({name.partition(".")[0] for name in plugin_names("importers")})


def export_suffixes(kind: str) -> list[str]:
    named = (name.partition(".") for name in plugin_names("exporters"))
    return sorted({suffix for suffix, _, made_for in named if made_for in (kind, "any")})


def exporter_for(kind: str, output: Path) -> Exporter:
    suffix = output.suffix.lower().removeprefix(".")
    for name in (f"{suffix}.{kind}", f"{suffix}.any"):
        if name in plugin_names("exporters"):
            exporter: Exporter = load_plugin("exporters", name)
            return exporter
    known = ", ".join(f".{each}" for each in export_suffixes(kind))
    raise InvalidInput(f"A {kind} cannot be exported as {output.name!r}. End the name in {known}.")


def run_import(
    store: Store,
    location: str | Path,
    *,
    name: str | None = None,
    kind: str | None = None,
    options: Mapping[str, str] | None = None,
    uploaded: bool = False,
    replace: bool = False,
    dry_run: bool = False,
) -> Sequence[ImportReport]:
    if dry_run:
        with rolled_back(store) as scratch:
            return run_import(
                scratch,
                location,
                name=name,
                kind=kind,
                options=options,
                uploaded=uploaded,
                replace=replace,
            )
    scheme, is_url, _ = str(location).partition("://")
    path = Path(location).absolute()
    if is_url:
        suffix, stem, origin = scheme, "", None
    elif path.is_dir():
        suffix, stem, origin = _FOLDER, path.resolve().name, str(path.resolve())
    elif path.is_file():
        suffix, stem, origin = path.suffix.lower().removeprefix("."), path.stem, str(path.resolve())
    else:
        raise NotFound(f"There is no file or folder {str(location)!r}.")
    with store.read() as view:
        usual_name = present_name(view, stem)
    source = Source(
        str(location if is_url else path),
        name or usual_name,
        store.files,
        named=bool(name),
        origin=None if uploaded else origin,
        options=Options.of(options),
        replace=replace,
    )
    # A URL may hold a password.
    with coming_from(Action.IMPORT, scheme if is_url else path.name or stem):
        reports = _importer_for(source, suffix, kind).run(store, source)
    with store.read() as view:
        for report in reports:
            add_captions(view, report)
    return reports


def run_export(
    store: Store,
    name: str,
    output: Path,
    *,
    only: str | None = None,
    draft: bool = False,
    options: Mapping[str, str] | None = None,
    progress: Callable[[float], None] | None = None,
    force: bool = False,
) -> list[str]:
    document = store.snapshot(name)
    exporter = exporter_for(document.kind.name, output)
    selection = select(document, only)
    kept = None if force else set_aside_unrecorded(store, output)
    with output_file(store, output, document=name, force=force or bool(kept)) as partial:
        export = Export(store, document, selection, output, partial, draft, Options.of(options))
        export.progress = progress or export.progress
        exporter(export)
        export.options.refuse_unasked()
    return export.notes + ([f"The file that it replaced is kept as {kept}."] if kept else [])


def _importer_for(source: Source, suffix: str, kind: str | None) -> Importer:
    names = [name for name in plugin_names("importers") if name.partition(".")[0] == suffix]
    importers: list[Importer] = [load_plugin("importers", name) for name in names]
    if kind and (chosen := [each for each in importers if each.kind == kind]):
        importers = chosen
    elif kind and importers:
        kinds = " or ".join(sorted({each.kind for each in importers if each.kind}))
        advice = f"The kind may be {kinds}." if kinds else "It says its own kind."
        raise InvalidInput(f"{source.path.name} cannot be imported as {kind!r}. {advice}")
    for importer in sorted(importers, key=lambda each: each.recognises is None):
        if len(importers) == 1 or importer.recognises is None or importer.recognises(source):
            return importer
    what = f"{suffix}:// addresses" if "://" in source.location else repr(source.path.name)
    raise InvalidInput(f"Cannot import {what}. Importers are for: {', '.join(import_suffixes())}.")
