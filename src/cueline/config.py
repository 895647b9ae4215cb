"""`cueline.toml`. Each part of Cueline checks its own table with `checked_settings`."""

import os
import time
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Generic, TypeVar

from cueline.errors import ConfigError, first_problem, suggest

CONFIG_NAME = "cueline.toml"
# An editor empties a file before it writes it, so a change must be this old to be believed.
SETTLE_SECONDS = 0.15

T = TypeVar("T")
Table = Mapping[str, Any]


@dataclass(frozen=True)
class Config:
    database: str | None = None
    media: str | None = None
    engines: Mapping[str, Table] = field(default_factory=dict)
    peers: Mapping[str, Table] = field(default_factory=dict)
    station: Table = field(default_factory=dict)


def read_config(folder: Path) -> Config:
    path = folder / CONFIG_NAME
    try:
        table = tomllib.loads(path.read_text("utf-8-sig")) if path.exists() else {}
    except (OSError, ValueError, RecursionError) as error:
        raise ConfigError(f"{CONFIG_NAME} cannot be read: {error}") from None
    types = {each.name: each.type for each in fields(Config)}
    settings = checked_settings(table, types, CONFIG_NAME)
    for key in ("database", "media"):
        if value := os.environ.get(f"CUELINE_{key.upper()}"):
            settings[key] = value
    return Config(**settings)


def checked_settings(table: Table, types: Mapping[str, Any], where: str) -> dict[str, Any]:
    """A table whose keys are all known, with each value as its declared type."""
    if not table:
        return {}
    # Slow to import, and most workspaces have no settings.
    from pydantic import TypeAdapter

    checked = {}
    for key, value in table.items():
        if key not in types:
            raise ConfigError(f"{where} has no setting {key!r}. {suggest(key, types)}")
        try:
            checked[key] = TypeAdapter(types[key]).validate_python(value)
        except ValueError as error:
            raise ConfigError(f"{where}: {key}: {first_problem(error)}.") from None
    return checked


class Followed(Generic[T]):
    """What `build` makes of the config as last saved well. `trouble` tells of a later bad save."""

    def __init__(self, folder: Path, build: Callable[[Config], T]) -> None:
        self._folder = folder
        self._build = build
        self._seen = self._signature()
        self._value = build(read_config(folder))
        self.trouble: str | None = None

    def current(self) -> T:
        signature = self._signature()
        if signature != self._seen and self._has_settled(signature):
            self._seen = signature
            try:
                self._value, self.trouble = self._build(read_config(self._folder)), None
            except ConfigError as error:
                self.trouble = f"{error} The last good configuration is still in use."
        return self._value

    def _signature(self) -> tuple[float, int] | None:
        try:
            stat = (self._folder / CONFIG_NAME).stat()
        except OSError:
            return None
        return stat.st_ctime, stat.st_size

    def _has_settled(self, signature: tuple[float, int] | None) -> bool:
        if signature is None and not self._folder.exists():
            return False
        changed_at = signature[0] if signature else self._folder.stat().st_ctime
        return abs(time.time() - changed_at) >= SETTLE_SECONDS
