"""The shapes that several routes share, for checking requests and for the OpenAPI schema."""

from collections.abc import Sequence
from typing import Annotated, Any, Generic, TypeVar

import orjson
from fastapi import Query, Response
from pydantic import BaseModel, ConfigDict, Field

from cueline.core.renders.records import ReasonCode
from cueline.core.renders.status import SlotState

T = TypeVar("T")

LARGEST_ID = 2**63 - 1
Limit = Annotated[int, Query(ge=1, le=500, description="The most to list.")]
Fields = dict[str, Any]


class Body(BaseModel):
    """A misspelt key is refused, since ignoring it could drop a safeguard such as `version`."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Page(BaseModel, Generic[T]):
    """Pass `next` as `after` to get the following page. On the last page it is null."""

    results: list[T]
    next: str | int | None


def paged(found: Sequence[T], limit: int, cursor: str) -> Page[T]:
    """`found` has one more than `limit` if there is another page."""
    following = getattr(found[limit - 1], cursor) if len(found) > limit else None
    return Page(results=list(found[:limit]), next=following)


def as_json(value: Any) -> Response:
    """For large answers that the core has already shaped, which need no second check."""
    return Response(orjson.dumps(value), media_type="application/json")


class TakeInfo(BaseModel):
    sha256: str
    media_type: str
    size: int
    seconds: float | None = None
    width: int | None = None
    height: int | None = None
    text: str | None = None
    placeholder: bool = False


class SlotInfo(BaseModel):
    state: SlotState
    reason: str | None
    code: ReasonCode | None = None
    attempts: int
    pinned: bool
    take: TakeInfo | None


class ItemTree(BaseModel, extra="allow"):
    """Other groups of children, such as `cast`, stand beside `items`."""

    id: str
    kind: str
    version: int
    fields: Fields
    slots: dict[str, SlotInfo]
    items: list["ItemTree"]


class DocumentTree(BaseModel, extra="allow"):
    name: str
    kind: str
    version: int
    fields: Fields
    items: list[ItemTree]


class Confirmable(Body):
    confirm: bool = Field(
        default=False, description="Allow over 20 new runs on engines with an API key."
    )


class Slots(BaseModel):
    """The slots that a request acted on, each as `document/item/slot`."""

    owners: list[str]
