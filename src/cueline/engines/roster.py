"""The engines that a process has: those given in code, those configured, and the built-in ones."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from cueline.config import CONFIG_NAME, Config, Table
from cueline.engines.base import Engine
from cueline.engines.faults import as_fault
from cueline.errors import ConfigError, suggest
from cueline.plugins import load_plugin, plugin_names


@dataclass(frozen=True, slots=True)
class Member:
    """Two are equal if their settings are, so a reload leaves an unchanged engine alone."""

    type: str
    settings: Table
    engine: Engine = field(compare=False)


Roster = Mapping[str, Member]


def build_roster(
    config: Config, folder: Path, given: Mapping[str, Engine], *, builtins: bool
) -> Roster:
    roster = {name: Member(type(engine).__name__, {}, engine) for name, engine in given.items()}
    for name, table in config.engines.items():
        roster.setdefault(name, _configured(name, table, folder))
    if builtins:
        types = {member.type for member in roster.values()}
        for name in plugin_names("default_engines"):
            if name not in roster and name not in types:
                roster[name] = Member(name, {}, load_plugin("default_engines", name)())
    return roster


def default_names(roster: Roster) -> dict[str, str]:
    """For each capability, the first engine that can give a document its model."""
    defaults: dict[str, str] = {}
    for name, member in roster.items():
        if member.engine.enabled and member.engine.sets_defaults:
            defaults.setdefault(member.engine.capability, name)
    return defaults


def _configured(name: str, table: Table, folder: Path) -> Member:
    where = f"[engines.{name}] in {CONFIG_NAME}"
    settings = dict(table)
    type_name, known = settings.pop("type", name), plugin_names("engines")
    if type_name not in known:
        problem = f"has the unknown type {type_name!r}" if "type" in table else "needs a type"
        raise ConfigError(f"{where} {problem}. {suggest(str(type_name), known)}")
    try:
        engine: Engine = load_plugin("engines", type_name)(**settings)
        for key, value in vars(engine).items():
            if isinstance(value, Path):
                setattr(engine, key, folder / value.expanduser())
        engine.offer()
    except ConfigError as error:
        raise ConfigError(str(error).replace("This engine", where, 1)) from None
    except Exception as error:
        raise ConfigError(f"{where} cannot start: {as_fault(error)}") from None
    return Member(type_name, table, engine)
