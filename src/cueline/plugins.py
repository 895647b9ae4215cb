"""Finds applications, and plugins that bring one thing. Cueline's own load as anyone else's do."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cache
from importlib import import_module
from importlib.metadata import EntryPoints, entry_points
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from cueline.errors import ConfigError

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Application:
    """All that a package adds to Cueline: one object in the entry-point group `cueline.apps`.

    Each part is named as `module:object` inside `package`, and is imported when first needed.
    The package's folders `migrations`, `templates`, `static` and `examples` are used if there.
    """

    package: str
    _: KW_ONLY
    # Keyed as in the entry-point groups of the same names.
    kinds: Mapping[str, str] = field(default_factory=dict)
    importers: Mapping[str, str] = field(default_factory=dict)
    exporters: Mapping[str, str] = field(default_factory=dict)
    engines: Mapping[str, str] = field(default_factory=dict)
    default_engines: Mapping[str, str] = field(default_factory=dict)
    # An SQLAlchemy `MetaData` of its own.
    tables: str | None = None
    # A dataclass, filled from the table of `cueline.toml` that has the application's name.
    settings: str | None = None
    # FastAPI routers, and Typer objects.
    routes: Sequence[str] = ()
    commands: Sequence[str] = ()
    # A function of the workspace that gives `(label, address)` links for the top of each page.
    navigation: str | None = None
    # A function of an item that gives more `(label, text)` lines for `cueline show`.
    details: str | None = None
    # The kinds that the home page offers to start blank, with their labels.
    blank: Mapping[str, str] = field(default_factory=dict)
    # How a kind's documents are listed there: a `badge`, an `icon`, and false for `renames`.
    cards: Mapping[str, Mapping[str, str | bool]] = field(default_factory=dict)

    def load(self, part: str) -> Any:
        return _resolve(f"{self.package}.{part}", f"The part {part!r} of {self.package}")

    def folder(self, name: str) -> Path | None:
        path = Path(import_module(self.package).__path__[0], name)
        return path if path.is_dir() else None


@cache
def applications() -> Mapping[str, Application]:
    """By name. One that cannot be loaded is left out with a warning, so the others still work."""
    found = {}
    for entry in sorted(_installed().select(group="cueline.apps"), key=lambda each: each.name):
        try:
            application = entry.load()
            if not isinstance(application, Application):
                raise TypeError(f"{entry.value} is not a cueline.Application")
            found[entry.name] = application
        except Exception as error:
            log.warning("The application %r cannot be loaded: %s", entry.name, error)
    return found


def application_parts(part: str, *, skip_broken: bool = False) -> list[Any]:
    """Every application's `routes`, say, loaded. One that is skipped gets a warning."""
    loaded: list[Any] = []
    for application in applications().values():
        named = getattr(application, part) or ()
        for each in [named] if isinstance(named, str) else named:
            try:
                loaded.append(application.load(each))
            except ConfigError as error:
                if not skip_broken:
                    raise
                log.warning("%s", error)
    return loaded


def application_folders(name: str) -> dict[str, Path]:
    """The `static` folders, say, by the names of their applications."""
    return {key: path for key, each in applications().items() if (path := each.folder(name))}


def plugin_names(group: str) -> list[str]:
    return list(_group(group))


def load_plugin(group: str, name: str) -> Any:
    return _resolve(_group(group)[name], f"The plugin {name!r} of {group}")


def _resolve(target: str, what: str) -> Any:
    try:
        return resolve_name(target)
    except (ImportError, AttributeError) as error:
        raise ConfigError(f"{what} cannot be loaded: {error}") from error


@cache
def _group(group: str) -> dict[str, str]:
    """An entry point outranks an application's part of the same name."""
    entries = _installed().select(group=f"cueline.{group}")
    targets = {each.name: f"{each.module}:{each.attr or ''}" for each in entries}
    for application in applications().values():
        for name, part in getattr(application, group).items():
            targets.setdefault(name, f"{application.package}.{part}")
    return targets


@cache
def _installed() -> EntryPoints:
    return entry_points()  # type: ignore[return-value]
