"""`cueline.toml`. Each part of Cueline checks its own table with `checked_settings`."""

import logging
import os
import time
import tomllib
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields
from functools import cache, partial
from pathlib import Path
from typing import Any, Generic, TypeVar, get_type_hints

from cueline.errors import ConfigError, first_problem, suggest
from cueline.plugins import applications

CONFIG_NAME = "cueline.toml"
STATE_FOLDER = ".cueline"
# An editor empties a file before it writes it, so a change must be this old to be believed.
SETTLE_SECONDS = 0.15

T = TypeVar("T")
Table = Mapping[str, Any]

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Config:
    database: str | None = None
    media: str | None = None
    engines: Mapping[str, Table] = field(default_factory=dict)
    peers: Mapping[str, Table] = field(default_factory=dict)
    # The applications' own tables, by name.
    apps: Mapping[str, Table] = field(default_factory=dict)

    def settings(self, application: str, **overrides: Any) -> Any:
        """An application's table, checked, as the dataclass that it declares."""
        owner = applications().get(application)
        if not (owner and owner.settings):
            raise ConfigError(f"There is no application {application!r} with settings.")
        declared = owner.load(owner.settings)
        table = {**self.apps.get(application, {}), **overrides}
        types = get_type_hints(declared, include_extras=True)
        return declared(**checked_settings(table, types, f"[{application}]"))


def read_config(folder: Path) -> Config:
    return _parsed(_saved(folder / CONFIG_NAME))


def _saved(path: Path) -> bytes:
    try:
        return path.read_bytes() if path.exists() else b""
    except OSError as error:
        raise ConfigError(f"{CONFIG_NAME} cannot be read: {error}") from None


def _parsed(saved: bytes) -> Config:
    try:
        table = tomllib.loads(saved.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise ConfigError(f"{CONFIG_NAME} cannot be read: {error}") from None
    types = {each.name: each.type for each in fields(Config) if each.name != "apps"}
    apps = {name: Table for name, each in applications().items() if each.settings}
    settings = checked_settings(table, apps | types, CONFIG_NAME)
    settings["apps"] = {name: settings.pop(name) for name in apps if name in settings}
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
    """The result of `build` on the last valid config. `trouble` describes a later invalid one.

    A process that starts after a bad save is refused, unless the last good one is `still_in_use`.
    """

    def __init__(
        self, folder: Path, build: Callable[[Config], T], still_in_use: Callable[[], bool] = bool
    ) -> None:
        self._folder = folder
        self._last_good = folder / STATE_FOLDER / "last-good.toml"
        self._build = build
        self._seen = self._signature()
        self.trouble: str | None = None
        try:
            self._adopt(_saved(folder / CONFIG_NAME))
        except ConfigError as error:
            if not still_in_use():
                raise
            self._adopt(_saved(self._last_good))
            self.trouble = _trouble(error)
            log.warning("%s", self.trouble)

    def current(self) -> T:
        signature = self._signature()
        if signature != self._seen and self._has_settled(signature):
            self._seen = signature
            try:
                self._adopt(_saved(self._folder / CONFIG_NAME))
            except ConfigError as error:
                self.trouble = _trouble(error)
        return self._value()

    def _adopt(self, saved: bytes) -> None:
        config = _parsed(saved)
        value = cache(partial(self._build, config))
        # Building is slow, and only an engine's settings can make it fail.
        if config.engines:
            value()
        self.config, self._value, self.trouble = config, value, None
        with suppress(OSError, ConfigError):
            if saved != _saved(self._last_good):
                self._last_good.parent.mkdir(exist_ok=True)
                self._last_good.touch(mode=0o600)
                self._last_good.write_bytes(saved)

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


def _trouble(error: ConfigError) -> str:
    return f"{error} The last good configuration is still in use."
