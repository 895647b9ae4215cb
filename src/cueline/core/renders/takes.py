"""Finished results, and the slots that hold them."""

from collections.abc import Iterable
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

import sqlalchemy as sa

from cueline.core.renders.records import Address
from cueline.store.database import Transaction
from cueline.store.files import TEXT_TYPE, Media
from cueline.store.keys import in_keys
from cueline.store.schema import takes

_DETAILS = ("media_type", "size", "seconds", "width", "height", "text")
_details = attrgetter(*_DETAILS)

_BY_RECIPE = (
    sa.select(takes.c.recipe, takes.c.sha256, takes.c.details)
    .where(in_keys(takes.c.recipe))
    .order_by(takes.c.sha256.desc())
)
_BY_CONTENT = takes.select().where(takes.c.sha256 == sa.bindparam("sha256")).limit(1)


@dataclass(frozen=True, slots=True)
class Take(Media):
    """Media in a slot. An upload has no recipe."""

    recipe: str | None = None
    placeholder: bool = False
    created_at: float = 0

    @classmethod
    def from_row(cls, row: Any) -> "Take":
        return cls(
            row.sha256,
            **row.details,
            recipe=row.recipe,
            placeholder=row.placeholder,
            created_at=row.created_at,
        )

    @classmethod
    def of(
        cls, media: Media, now: float, recipe: str | None = None, *, placeholder: bool = False
    ) -> "Take":
        content = (media.sha256, media.media_type, media.size)
        extent = (media.seconds, media.width, media.height)
        return cls(*content, *extent, media.text, recipe, placeholder, now)

    @property
    def details(self) -> dict[str, Any]:
        named = zip(_DETAILS, _details(self), strict=True)
        return {name: value for name, value in named if value is not None}

    def to_json(self) -> dict[str, Any]:
        return {"sha256": self.sha256, **self.details, "placeholder": self.placeholder}

    def row(self, address: Address) -> dict[str, Any]:
        return {
            "document": address.document,
            "item": address.item,
            "slot": address.slot,
            "recipe": self.recipe,
            "placeholder": self.placeholder,
            "sha256": self.sha256,
            "details": self.details,
            "created_at": self.created_at,
        }


def already_rendered(transaction: Transaction, recipes: Iterable[str]) -> dict[str, Media]:
    """The result of each recipe that any slot has; of several, the one with the lowest hash."""
    rows = transaction.among(_BY_RECIPE, recipes)
    return {row.recipe: Media(row.sha256, **row.details) for row in rows}


def find_take(transaction: Transaction, sha256: str) -> Take | None:
    row = transaction.execute(_BY_CONTENT, sha256=sha256).first()
    return Take.from_row(row) if row else None


def media_in(transaction: Transaction) -> set[str]:
    """The hash of every file that a take has."""
    stored = transaction.execute(sa.select(takes.c.sha256, takes.c.details))
    return {row.sha256 for row in stored if row.details["media_type"] != TEXT_TYPE}
