"""Finished results, and the slots that hold them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Any

import sqlalchemy as sa

from cueline.core.renders.records import Address
from cueline.store.database import Transaction
from cueline.store.files import TEXT_TYPE, Files, Media
from cueline.store.keys import in_keys
from cueline.store.schema import takes
from cueline.store.statements import Prepared

_DETAILS = ("media_type", "size", "seconds", "width", "height", "text")
_details = attrgetter(*_DETAILS)

_BY_RECIPE = Prepared(takes.select().where(in_keys(takes.c.recipe)).order_by(takes.c.sha256.desc()))
_DELETE = takes.delete().where(in_keys(takes.c.id))
_BY_CONTENT = takes.select().where(takes.c.sha256 == sa.bindparam("sha256")).limit(1)


@dataclass(frozen=True, slots=True)
class Take(Media):
    """Media in a slot. An upload has no recipe. Speech rendered here has `words` and `voice`."""

    recipe: str | None = None
    placeholder: bool = False
    created_at: float = 0
    words: str | None = field(default=None, compare=False)
    voice: str | None = field(default=None, compare=False)

    @classmethod
    def from_row(cls, row: Any) -> "Take":
        return cls(
            row.sha256,
            **row.details,
            recipe=row.recipe,
            placeholder=row.placeholder,
            created_at=row.created_at,
            words=row.words,
            voice=row.voice,
        )

    @classmethod
    def of(
        cls, media: Media, now: float, recipe: str | None = None, *, placeholder: bool = False
    ) -> "Take":
        content = (media.sha256, media.media_type, media.size)
        extent = (media.seconds, media.width, media.height)
        return cls(*content, *extent, media.text, recipe, placeholder, now)

    def saying(self, recipe: Mapping[str, Any]) -> "Take":
        """With the words and the voice of a stored recipe, if it is for speech."""
        if recipe["capability"] != "speech":
            return self
        # PostgreSQL's text cannot hold a NUL.
        words = str(recipe.get("params", {}).get("text", "")).replace("\0", "")
        return replace(self, words=words, voice=recipe.get("voice"))

    @property
    def details(self) -> dict[str, Any]:
        named = zip(_DETAILS, _details(self), strict=True)
        return {name: value for name, value in named if value is not None}

    def is_lost(self, files: Files) -> bool:
        """Whether its file is missing or damaged. A text has none, nor has an empty stand-in."""
        has_file = self.media_type != TEXT_TYPE and self.size > 0
        return has_file and files.is_lost(self, self.created_at)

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
            "words": self.words,
            "voice": self.voice,
        }


def already_rendered(
    transaction: Transaction, files: Files, recipes: Iterable[str]
) -> dict[str, Media]:
    """The result of each recipe that any slot has; of several, the one with the lowest hash."""
    found = {(row.recipe, row.sha256): row for row in transaction.among(_BY_RECIPE, recipes)}
    kept = ((recipe, Take.from_row(row)) for (recipe, _), row in found.items())
    return {recipe: take for recipe, take in kept if not take.is_lost(files)}


def forget_replaced(
    transaction: Transaction, files: Files, landing: Iterable[tuple[Address, Take]]
) -> None:
    """Forget the lost takes that these replace. One with equal bytes is replaced too."""
    new = {(*address, take.recipe): take.sha256 for address, take in landing}
    replaced = [
        row.id
        for row in transaction.among(_BY_RECIPE, {key[-1] for key in new})
        if (sha256 := new.get((row.document, row.item, row.slot, row.recipe)))
        and (row.sha256 == sha256 or Take.from_row(row).is_lost(files))
    ]
    transaction.among(_DELETE, replaced)


def find_take(transaction: Transaction, sha256: str) -> Take | None:
    row = transaction.execute(_BY_CONTENT, sha256=sha256).first()
    return Take.from_row(row) if row else None


def media_in(transaction: Transaction) -> set[str]:
    """The hash of every file that a take has."""
    stored = transaction.execute(sa.select(takes.c.sha256, takes.c.details))
    return {row.sha256 for row in stored if row.details["media_type"] != TEXT_TYPE}
