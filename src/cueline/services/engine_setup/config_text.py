"""Changes one engine in the text of `cueline.toml`, and leaves every other line as it was."""

import secrets
import tomllib
from collections.abc import Mapping, MutableMapping
from contextlib import suppress
from typing import Any

import tomlkit
from tomlkit import items
from tomlkit.exceptions import TOMLKitError

from cueline.config import CONFIG_NAME, Table
from cueline.errors import InvalidInput


def with_engine(text: str, name: str, table: Table | None) -> str:
    """The text in which the engine has just these settings or, with None, is not there."""
    wanted = _read(text)
    is_new = name not in wanted["engines"]
    if table is None:
        wanted["engines"].pop(name, None)
    else:
        wanted["engines"][name] = table
    plain = text.replace("\r\n", "\n")
    plain += "\n" if plain and not plain.endswith("\n") else ""
    with suppress(TOMLKitError, ValueError):
        changed = _added(plain, name, table) if is_new else _changed(plain, name, table)
        if _read(changed) == wanted:
            return changed.replace("\n", "\r\n") if "\r\n" in text else changed
    raise InvalidInput(
        f"{CONFIG_NAME} is laid out in a way that cannot be changed from here. Give each engine "
        "a heading of its own, as [engines.NAME], or edit the file."
    )


def _read(text: str) -> dict[str, Any]:
    return {"engines": {}} | tomllib.loads(text)


def _added(text: str, name: str, table: Table | None) -> str:
    if table is None:
        return text
    lines = [f"{tomlkit.key(k).as_string()} = {_item(v).as_string()}\n" for k, v in table.items()]
    gap = "\n" if text and not text.endswith("\n\n") else ""
    return f"{text}{gap}[engines.{tomlkit.key(name).as_string()}]\n{''.join(lines)}"


def _changed(text: str, name: str, table: Table | None) -> str:
    config: Any = tomlkit.parse(text)
    mark = secrets.token_hex(8)
    if table is None:
        _drop(config["engines"], name, mark)
    else:
        _update(config["engines"][name], table, mark)
    return "\n".join(line for line in config.as_string().split("\n") if mark not in line)


def _update(held: MutableMapping[str, Any], wanted: Table, mark: str) -> None:
    for key in [key for key in held if key not in wanted]:
        _drop(held, key, mark)
    for key, value in wanted.items():
        if key not in held:
            _append(held, key, value)
        elif isinstance(value, Mapping) and isinstance(held[key], MutableMapping):
            _update(held[key], value, mark)
        elif held[key] != value:
            held[key] = _item(value)


def _append(held: MutableMapping[str, Any], key: str, value: Any) -> None:
    """Above the comments that end a table: they may be another engine, commented out."""
    body = held.value.body if isinstance(held, items.Table) else []
    below = []
    while body and isinstance(body[-1][1], items.Comment | items.Whitespace):
        below.append(body.pop())
    held[key] = _item(value)
    body.extend(reversed(below))


def _drop(held: MutableMapping[str, Any], key: str, mark: str) -> None:
    """A table holds every comment up to the next one, so it is emptied and its heading marked."""
    table = held[key]
    if not isinstance(table, items.Table) or table.is_super_table():
        del held[key]
        return
    _update(table, {}, mark)
    table.comment(mark)


def _item(value: Any) -> items.Item:
    if not isinstance(value, Mapping):
        plain: items.Item = tomlkit.item(value)
        return plain
    inline = tomlkit.inline_table()
    inline.update({key: _item(each) for key, each in value.items()})
    return inline
