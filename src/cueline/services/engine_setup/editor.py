"""Adds, changes and removes engines in `cueline.toml`. Workers follow the file, as for any save."""

import re
import threading
import time
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cueline.config import CONFIG_NAME, SETTLE_SECONDS, Config, Table, read_config
from cueline.core.store import Store
from cueline.engines.roster import Roster, build_roster
from cueline.errors import ConfigError, Conflict, InvalidInput, NotFound, suggest
from cueline.plugins import plugin_names
from cueline.services.engine_setup.config_text import with_engine
from cueline.services.engine_setup.forms import (
    TYPES,
    FormField,
    RefusedSetting,
    as_typed,
    form_of,
    value_of,
)
from cueline.services.engine_setup.workflows import WorkflowFile, place_for, preview
from cueline.store.files import make_folder, replacing
from cueline.worker.pace import forget_pace

Typed = Mapping[str, str]
Workflows = Mapping[str, WorkflowFile]

_NAME = re.compile(r"\w[\w-]{0,39}")
_saving = threading.Lock()


@dataclass(frozen=True, slots=True)
class EngineForm:
    """A type that is not `offered` only draws placeholders, so nobody would add another."""

    label: str
    offered: bool
    fields: list[FormField]


@dataclass(frozen=True, slots=True)
class ConfiguredEngine:
    """`settings` are those in the file, as typed. One that is `built_in` runs without them."""

    type: str
    enabled: bool
    built_in: bool
    settings: dict[str, str]


class EngineSetup:
    """Settings are given as a person types them, and an empty one goes back to its default."""

    def __init__(self, store: Store, folder: Path, roster: Roster, given: Collection[str]) -> None:
        self._store, self._folder, self._roster, self._given = store, folder, roster, given

    def forms(self) -> dict[str, EngineForm]:
        installed, built_in, forms = plugin_names("engines"), plugin_names("default_engines"), {}
        for name in dict.fromkeys([*(each for each in TYPES if each in installed), *installed]):
            offered = name in TYPES or name not in built_in
            # A plugin that cannot be loaded must not hide the others.
            with suppress(ConfigError):
                forms[name] = EngineForm(TYPES.get(name, name), offered, [*form_of(name).values()])
        return forms

    def engines(self) -> dict[str, ConfiguredEngine]:
        """All but those that were given in code."""
        return {
            name: ConfiguredEngine(
                str(table.get("type", name)),
                bool(table.get("enabled", True)),
                _is_built_in(name, table),
                {key: as_typed(table[key]) for key in table if key not in ("type", "enabled")},
            )
            for name, table in self._tables().items()
        }

    def add(self, name: str, type_name: str, settings: Typed, workflows: Workflows) -> None:
        if not _NAME.fullmatch(name):
            raise InvalidInput("A name is up to 40 letters, digits and hyphens, such as my-comfy.")
        if type_name not in (known := plugin_names("engines")):
            raise InvalidInput(f"There is no type {type_name!r}. {suggest(type_name, known)}")
        with _saving:
            takes_over = name == type_name and name not in read_config(self._folder).engines
            if name in self._given or (name in self._tables() and not takes_over):
                raise Conflict(f"There is already an engine called {name!r}.")
            self._save(name, {"type": type_name}, settings, workflows)

    def change(
        self, name: str, settings: Typed, workflows: Workflows, *, enabled: bool | None = None
    ) -> None:
        """Settings that are not named stay as they are."""
        with _saving:
            table = dict(self._table(name))
            if not table and name in read_config(self._folder).engines:
                # A bare heading makes a built-in engine a default, so it must outlast the change.
                table["type"] = name
            if enabled is False:
                table["enabled"] = False
            elif enabled:
                table.pop("enabled", None)
            self._save(name, table, settings, workflows)

    def remove(self, name: str) -> None:
        """A built-in engine goes back to its own settings. Workflows' files stay."""
        with _saving:
            self._table(name)
            self._write(name, None, {}, is_another=True)

    def _tables(self) -> dict[str, Table]:
        built_in = plugin_names("default_engines")
        running = [name for name, member in self._roster.items() if name == member.type in built_in]
        tables: dict[str, Table] = {name: {} for name in running}
        tables |= read_config(self._folder).engines
        return {name: table for name, table in tables.items() if name not in self._given}

    def _table(self, name: str) -> Table:
        if name not in (tables := self._tables()):
            raise NotFound(f"{CONFIG_NAME} has no engine {name!r}. {suggest(name, tables)}")
        return tables[name]

    def _save(self, name: str, old: Table, settings: Typed, workflows: Workflows) -> None:
        form = form_of(kind) if (kind := old.get("type", name)) in plugin_names("engines") else {}
        if unknown := [key for key in (*settings, *workflows) if key not in form]:
            raise InvalidInput(f"There is no setting {unknown[0]!r}. {suggest(unknown[0], form)}")
        typed = {key: value_of(form[key], text) for key, text in settings.items()}
        table: dict[str, Any] = {k: v for k, v in {**old, **typed}.items() if v is not None}
        files: dict[str, WorkflowFile] = {}
        for key, file in workflows.items():
            preview(file, key, table.get("capability", "image"))
            table[key] = place_for(file, self._folder, list(files))
            files[table[key]] = file
        self._check(name, table, form)
        self._write(name, table or None, files, is_another=bool(typed or files))

    def _check(self, name: str, table: Table, form: Mapping[str, FormField]) -> None:
        try:
            build_roster(Config(engines={name: table}), self._folder, {}, builtins=False)
        except ConfigError as error:
            message = str(error).replace(f"[engines.{name}] in {CONFIG_NAME}", "This engine")
            # Only to put the message beside a field.
            named = (word for word in re.findall(r"\w+", message) if word in form)
            raise RefusedSetting(next(named, ""), message) from None

    def _write(
        self, name: str, table: Table | None, workflows: Workflows, *, is_another: bool
    ) -> None:
        """If it `is_another` engine now, how fast it was says nothing."""
        path = (self._folder / CONFIG_NAME).resolve()
        old = path.read_bytes().decode("utf-8-sig") if path.exists() else ""
        text = with_engine(old, name, table)
        for place, file in workflows.items():
            make_folder((self._folder / place).parent)
            _replace(self._folder / place, file.text)
        _replace(path, text)
        # Until then no process believes the change, and the caller would be shown the old engines.
        time.sleep(SETTLE_SECONDS)
        with self._store.write() as write:
            if is_another:
                forget_pace(write.transaction, name)
            write.events.record("engines")


def _is_built_in(name: str, table: Table) -> bool:
    return table.get("type", name) == name and name in plugin_names("default_engines")


def _replace(path: Path, text: str) -> None:
    with replacing(path) as partial:
        # A database's URL may hold a password, and a workflow a key.
        partial.touch(mode=0o600)
        partial.write_bytes(text.encode())
        if path.exists():
            partial.chmod(path.stat().st_mode)
