"""Checks the sets and props that a document adds to the tables."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

import orjson
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from cueline.errors import InvalidInput
from cueline.stage.layout import layout
from cueline.stage.picture import Scenery
from cueline.stage.props import read_parts

_Metres = Annotated[float, Field(ge=1.5, le=200)]
_Number = Annotated[float, Field(ge=-360, le=360)]


class _Entry(BaseModel):
    model_config = ConfigDict(extra="forbid")
    words: str = ""


class _SetEntry(_Entry):
    room: tuple[_Metres, _Metres, _Metres] | None = None
    floor: Literal[
        "plain", "boards", "tiles", "grass", "sand", "deck", "shore", "roof", "road", "street"
    ] = "plain"
    walls: Literal["plain", "panelled", "bricks", "tiles"] = "plain"
    horizon: Literal["", "hills", "trees", "city", "mountains", "mesas", "sea", "stars"] = ""
    seated: bool = False
    view: _Metres | None = None
    props: str = ""


class _PropEntry(_Entry):
    parts: str
    seats: list[tuple[_Number, _Number, _Number]] = []
    bed: tuple[_Number, _Number, _Number, _Number] | None = None
    flat: bool = False
    large: bool = False


class _OwnTables(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)
    sets: dict[str, _SetEntry] = {}
    props: dict[str, _PropEntry] = {}


def check_own_sets(value: Mapping[str, Any]) -> None:
    text = orjson.dumps(value).decode()
    try:
        own = _OwnTables.model_validate_json(text, strict=True)
        for prop in own.props.values():
            read_parts(prop.parts)
        for name in own.sets:
            layout(Scenery(name, own=text))
    except ValidationError as error:
        first = error.errors()[0]
        raise ValueError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None
    except InvalidInput as error:
        raise ValueError(str(error)) from None
