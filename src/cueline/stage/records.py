"""The stage's records to and from JSON. What a person or a peer wrote is checked here, once."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields, replace
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

import orjson

from cueline.errors import suggest
from cueline.stage.picture import Look, Picture
from cueline.stage.script import Notes
from cueline.stage.tables import table

if TYPE_CHECKING:
    from pydantic import TypeAdapter

_T = TypeVar("_T")

_MOST_METRES = 1000
LENSES = (12, 300)


def choices() -> dict[str, list[str]]:
    """The words that each field of a note or a look may hold. An empty one means none."""
    looks, poses, camera = table("looks"), table("poses"), table("camera")
    return {
        "size": sorted(
            camera["sizes"], key=lambda size: (size == "insert", camera["sizes"][size]["span"])
        ),
        "angle": list(camera["angles"]),
        "stance": list(poses["stances"]),
        "gesture": ["", *poses["gestures"]],
        "expression": list(table("faces")),
        "gender": ["", "woman", "man"],
        "build": list(looks["builds"]),
        "hair": list(looks["hair"]),
        "hair_colour": list(looks["hair_colours"]),
        "beard": ["", *looks["beards"]],
        "glasses": ["", *looks["glasses"]],
        "hat": ["", *looks["hats"]],
        "clothes": list(looks["clothes"]),
        "creature": ["", *looks["creatures"]],
    }


def to_json(record: object) -> dict[str, Any]:
    plain: dict[str, Any] = orjson.loads(orjson.dumps(record))
    return plain


def read_picture(params: Mapping[str, Any]) -> Picture:
    return _read(Picture, params)


def read_notes(value: Mapping[str, Any]) -> Notes:
    if not value:
        return Notes()
    notes = _read(Notes, value)
    if notes.lens is not None and not LENSES[0] <= notes.lens <= LENSES[1]:
        raise ValueError(f"a lens must be from {LENSES[0]} to {LENSES[1]} mm")
    if notes.viewpoint and math.dist(notes.viewpoint.at, notes.viewpoint.target) < 0.01:
        raise ValueError("the camera cannot stand on its target")
    return notes


def renamed_in(staging: Mapping[str, Any], new_name: Callable[[str], str]) -> dict[str, Any]:
    """A `staging` field with each name in it as `new_name` gives it."""
    renamed = dict(staging)
    if staging.get("over"):
        renamed["over"] = new_name(staging["over"])
    if staging.get("subjects"):
        renamed["subjects"] = [new_name(name) for name in staging["subjects"]]
    if staging.get("people"):
        renamed["people"] = [each | {"name": new_name(each["name"])} for each in staging["people"]]
    return renamed


def changed_look(look: Look, changes: Mapping[str, Any]) -> Look:
    """`changes` are the parts that a person has set by hand."""
    if not changes:
        return look
    read = _read(Look, changes)
    check_colour(read.colour)
    return replace(look, **{name: getattr(read, name) for name in changes})


def check_colour(colour: str) -> None:
    digits = colour.removeprefix("#")
    if len(colour) != 7 or len(digits) != 6 or not set(digits.lower()) <= set("0123456789abcdef"):
        raise ValueError("a colour is written as #rrggbb")


def _read(kind: Callable[..., _T], value: Mapping[str, Any]) -> _T:
    from pydantic import ValidationError

    try:
        record: _T = _adapter(kind).validate_python(value, extra="forbid")
    except ValidationError as error:
        first = error.errors()[0]
        raise ValueError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None
    allowed = choices()
    for name, held in _leaves("", record):
        if isinstance(held, str) and name in allowed and held not in allowed[name]:
            raise ValueError(f"there is no {name} {held!r}. {suggest(held, allowed[name])}")
        if isinstance(held, float) and not abs(held) <= _MOST_METRES:
            raise ValueError(f"{name} is out of range")
    return record


def _leaves(name: str, value: Any) -> Iterator[tuple[str, object]]:
    if hasattr(value, "__dataclass_fields__"):
        for field in fields(value):
            yield from _leaves(field.name, getattr(value, field.name))
    elif isinstance(value, tuple):
        for each in value:
            yield from _leaves(name, each)
    else:
        yield name, value


@cache
def _adapter(kind: Any) -> "TypeAdapter[Any]":
    from pydantic import TypeAdapter

    return TypeAdapter(kind)
