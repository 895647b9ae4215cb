"""A render is one durable request to fill one slot from one recipe."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from enum import IntEnum, StrEnum
from functools import lru_cache
from typing import Any, Literal, NamedTuple
from urllib.parse import quote

import sqlalchemy as sa

from cueline.core.renders.recipes import Lane
from cueline.errors import InvalidInput, suggest
from cueline.store.database import Transaction
from cueline.store.keys import in_keys
from cueline.store.schema import renders, runs

UrgencyName = Literal["now", "soon", "normal", "background"]


class ReasonCode(StrEnum):
    """The reasons that programs act on. A render's `reason` is only for people."""

    EDITED = "edited"
    PINNED = "pinned"
    REMOVED = "removed"
    # It waits only for its turn. Never stored.
    QUEUED = "queued"


CANCELLED_BY_EDIT = {
    ReasonCode.EDITED: "its recipe changed",
    ReasonCode.PINNED: "a take was picked or uploaded",
    ReasonCode.REMOVED: "its item was deleted",
}


class Urgency(IntEnum):
    NOW = 0
    SOON = 1
    NORMAL = 2
    BACKGROUND = 3

    @classmethod
    def of(cls, value: "Urgency | str") -> "Urgency":
        if isinstance(value, Urgency):
            return value
        if value.upper() not in cls.__members__:
            known = map(str.lower, cls.__members__)
            raise InvalidInput(f"{value!r} is not an urgency. {suggest(value, known)}")
        return cls[value.upper()]


class RenderState(StrEnum):
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    EXPIRED = "expired"
    CANCELLED = "cancelled"


@lru_cache(maxsize=4096)
def _encoded(part: str) -> str:
    return quote(part, safe="")


class Address(NamedTuple):
    """One slot of one item."""

    document: str
    item: str
    slot: str

    @property
    def owner(self) -> str:
        return f"{_encoded(self.document)}/{_encoded(self.item)}/{_encoded(self.slot)}"


@dataclass(frozen=True, slots=True)
class Render:
    """`recipe` is None until the render has its inputs (`needs`) and its model (`awaits`).

    An `implied` render was asked for only as another's input. `history` has what happened to
    its runs, as `{"at", "outcome", "cause", "attempts"}`.
    """

    id: int
    document: str
    item: str
    slot: str
    state: RenderState
    urgency: Urgency
    asked_at: float
    deadline: float | None = None
    ended_at: float | None = None
    recipe: str | None = None
    awaits: str | None = None
    needs: tuple[tuple[str, str], ...] = ()
    reads: tuple[str, ...] = ()
    implied: bool = False
    attempts: int = 0
    reason: str | None = None
    history: tuple[Mapping[str, Any], ...] = ()
    code: ReasonCode | None = None
    # These three are its run's.
    lane: Lane | None = None
    worker: str | None = None
    not_before: float | None = None

    @property
    def address(self) -> Address:
        return Address(self.document, self.item, self.slot)

    @property
    def owner(self) -> str:
        return self.address.owner

    @property
    def unfinished(self) -> bool:
        return self.ended_at is None

    @property
    def ended_badly(self) -> bool:
        return self.state in (RenderState.FAILED, RenderState.EXPIRED)

    @property
    def withdrawn(self) -> bool:
        """Cancelled because it is not wanted, where one that an edit cancelled still may be."""
        return self.state is RenderState.CANCELLED and self.code not in CANCELLED_BY_EDIT

    @classmethod
    def from_row(cls, row: Any) -> "Render":
        values = dict(zip(_NAMES, row, strict=True))
        values.update(
            state=RenderState.RUNNING if values["worker"] else RenderState(values["state"]),
            urgency=Urgency(values["urgency"]),
            code=values["code"] and ReasonCode(values["code"]),
            needs=tuple(map(tuple, values["needs"])),
            reads=tuple(values["reads"]),
            history=tuple(values["history"]),
            lane=values["lane"] and Lane.from_key(values["lane"]),
        )
        return cls(**values)


_NAMES = [field.name for field in fields(Render)]
STORED_NAMES = [name for name in _NAMES if name in renders.c and name != "id"]

UNFINISHED = renders.c.ended_at.is_(None)
# The same renders, for a search by recipe. With `UNFINISHED`, PostgreSQL may scan another index
# of them whole, having last seen it empty.
WANTING = renders.c.state == sa.literal_column("'waiting'")
SELECT = sa.select(
    *(renders.c[name] if name in renders.c else runs.c[name] for name in _NAMES)
).select_from(renders.outerjoin(runs, sa.and_(runs.c.recipe == renders.c.recipe, UNFINISHED)))

_BY_RECIPE = SELECT.where(in_keys(renders.c.recipe), WANTING)
_BY_ID = SELECT.where(in_keys(renders.c.id))


def document_prefix(name: str) -> str:
    return _encoded(name)


def under(prefix: str) -> sa.ColumnElement[bool]:
    """Renders whose owner starts with these whole parts: `a/scene-1` is not `a/scene-10`.

    A part also ends at a dot, so a stamped id covers the ids that were stamped below it.
    """
    if not prefix:
        return sa.true()
    stem = quote(prefix.rstrip("/"), safe="/%", errors="replace")
    ends = "./" if "/" in stem and not prefix.endswith("/") else "/"
    below = sa.and_(renders.c.owner >= stem + ends[0], renders.c.owner < stem + "0")
    return sa.or_(renders.c.owner == stem, below)


def select_renders(transaction: Transaction, statement: sa.Executable) -> list[Render]:
    return [Render.from_row(row) for row in transaction.execute(statement)]


def documents_with(transaction: Transaction, *conditions: sa.ColumnElement[bool]) -> list[str]:
    """The names of the documents that have such renders."""
    names = sa.select(renders.c.document).where(*conditions).distinct()
    return list(transaction.execute(names).scalars())


def renders_wanting(transaction: Transaction, recipes: Iterable[str]) -> list[Render]:
    return [Render.from_row(row) for row in transaction.among(_BY_RECIPE, recipes)]


def renders_by_id(transaction: Transaction, ids: Iterable[int]) -> list[Render]:
    return [Render.from_row(row) for row in transaction.among(_BY_ID, ids)]


def latest_of_each_slot(*conditions: sa.ColumnElement[bool]) -> sa.ColumnElement[bool]:
    newest = sa.select(sa.func.max(renders.c.id)).where(*conditions).correlate(None)
    return renders.c.id.in_(newest.group_by(renders.c.document, renders.c.item, renders.c.slot))
