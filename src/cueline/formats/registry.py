"""Chooses importers and exporters by suffix, from all that are installed."""

from pathlib import Path

from cueline.errors import InvalidInput
from cueline.formats.exporting import Exporter
from cueline.formats.importing import Importer
from cueline.formats.source import Source
from cueline.plugins import load_plugin, plugin_names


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


def importer_for(source: Source, suffix: str, kind: str | None) -> Importer:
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
