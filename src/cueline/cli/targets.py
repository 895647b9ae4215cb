"""Reads the items, takes and values that people type."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, get_args, get_origin

import orjson

from cueline.cast.characters import member, name_key
from cueline.core.documents.document import Document
from cueline.core.documents.ids import ROOT
from cueline.core.documents.items import Item
from cueline.core.documents.kinds import ItemKind
from cueline.core.renders.takes import Take
from cueline.errors import InvalidInput, NotFound

_SHORTEST_HASH = 4


def find_item(document: Document, target: str | None, *, deleted: bool = False) -> Item:
    """By id, by a position such as `scene 3 shot 2`, or by a name, such as a character's."""
    try:
        return document.item(target or ROOT, deleted=deleted)
    except NotFound:
        if character := member(document.root, target or ""):
            return character
        named = (each for each in document.root.walk() if each.values.get("name"))
        if found := next((e for e in named if name_key(e["name"]) == name_key(target or "")), None):
            return found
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
        field = kind.field(name)
        if not dotted:
            emptied = "" if field.type is str and field.default else None
            fields[name] = _value(field.type, text) if text else emptied
            continue
        if get_origin(table_type := _bare(field.type)) is not dict:
            raise InvalidInput(f"{name} is not a table, so it has no entry {key!r}.")
        table = fields.get(name, held.get(name)) or {}
        others = {each: value for each, value in table.items() if each != key}
        fields[name] = others | ({key: _value(get_args(table_type)[1], text)} if text else {})
    return fields


def _value(annotation: Any, text: str) -> Any:
    wanted = _bare(annotation)
    if wanted is str:
        return text
    try:
        return orjson.loads(text)
    except ValueError:
        if get_origin(wanted) is not list:
            return text
        # A comma in a sentence parts nothing.
        return re.split(r",(?! )", text)


def _bare(annotation: Any) -> Any:
    return get_args(annotation)[0] if get_origin(annotation) is Annotated else annotation
