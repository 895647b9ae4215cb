"""Reads the items, takes and values that people type."""

from collections.abc import Mapping
from typing import Any, get_args, get_origin

import orjson

from cueline.core.document import Document
from cueline.core.ids import ROOT
from cueline.core.items import Item
from cueline.core.kinds import ItemKind
from cueline.core.takes import Take
from cueline.direction.cast import member
from cueline.errors import InvalidInput, NotFound

_SHORTEST_HASH = 4


def find_item(document: Document, target: str | None, *, deleted: bool = False) -> Item:
    """By id, by a position such as `scene 3 shot 2`, or by a character's name."""
    try:
        return document.item(target or ROOT, deleted=deleted)
    except NotFound:
        if character := member(document.root, target or ""):
            return character
        raise


def find_take(item: Item, slot: str, wanted: str) -> Take:
    """By its number in `cueline show`, or by the start of its hash."""
    takes = item.takes(slot)
    if len(wanted) < _SHORTEST_HASH:
        found = {take.sha256: take for n, take in enumerate(takes, 1) if str(n) == wanted}
    else:
        found = {take.sha256: take for take in takes if take.sha256.startswith(wanted)}
    if len(found) != 1:
        raise NotFound(
            f"{item.id}/{slot} has no one take {wanted!r}. `cueline show NAME ITEM` lists them."
        )
    return found.popitem()[1]


def typed_fields(
    kind: ItemKind, typed: Mapping[str, str], held: Mapping[str, Any]
) -> dict[str, Any]:
    """`FIELD.KEY` is one entry of a table, such as a pronunciation. Nothing empties either."""
    fields: dict[str, Any] = {}
    for target, text in typed.items():
        name, dotted, key = target.partition(".")
        if dotted:
            table = fields.get(name, held.get(name)) or {}
            if get_origin(kind.field(name).type) is not dict:
                raise InvalidInput(f"{name} is not a table, so it has no entry {key!r}.")
            others = {each: value for each, value in table.items() if each != key}
            fields[name] = others | ({key: text} if text else {})
        else:
            fields[name] = _value(kind, name, text)
    return fields


def _value(kind: ItemKind, name: str, text: str) -> Any:
    field = kind.field(name)
    if not text:
        return "" if field.type is str and field.default else None
    if field.type is str or (get_args(field.type)[:1] == (str,) and not _is_collection(field.type)):
        return text
    try:
        return orjson.loads(text)
    except ValueError:
        return text.split(",") if get_origin(field.type) is list else text


def _is_collection(annotation: Any) -> bool:
    return get_origin(annotation) in (list, dict)
