"""Finds kinds, engines, importers and exporters. Cueline's own load as anyone else's do."""

from functools import cache
from importlib.metadata import EntryPoint, EntryPoints, entry_points
from typing import Any

from cueline.errors import ConfigError


def plugin_names(group: str) -> list[str]:
    return list(_group(group))


def load_plugin(group: str, name: str) -> Any:
    try:
        return _group(group)[name].load()
    except (ImportError, AttributeError) as error:
        raise ConfigError(f"The plugin {name!r} of {group} cannot be loaded: {error}") from error


@cache
def _group(group: str) -> dict[str, EntryPoint]:
    return {each.name: each for each in _installed().select(group=f"cueline.{group}")}


@cache
def _installed() -> EntryPoints:
    return entry_points()  # type: ignore[return-value]
