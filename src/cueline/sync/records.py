"""The validated records in which a document, or its changes, is sent or archived."""

from dataclasses import dataclass, field
from typing import Annotated, Any, NamedTuple, TypeVar

from pydantic import AfterValidator, Field

from cueline.core.documents.ids import ROOT, is_name
from cueline.core.renders.takes import Take
from cueline.formats.baseline import Entry
from cueline.store.files import TEXT_TYPE

T = TypeVar("T")

# The largest that JavaScript, and so any reader of JSON, keeps exact.
_LARGEST = 2**53


def _named(text: str) -> str:
    if not is_name(text):
        raise ValueError("not a usable name")
    return text


Name = Annotated[str, AfterValidator(_named)]
ItemId = Annotated[str, AfterValidator(lambda text: text if text == ROOT else _named(text))]
Hash = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
Mark = Annotated[str, Field(pattern=r"^[0-9a-z-]{1,64}$")]
Count = Annotated[int, Field(ge=0, le=_LARGEST)]
Time = Annotated[float, Field(ge=-_LARGEST, le=_LARGEST)]
Many = Annotated[list[T], Field(fail_fast=True)]


class Position(NamedTuple):
    """A point in one workspace's history of one document. It means nothing to any other."""

    revision: Count = 0
    take: Count = 0
    conflict: Count = 0


START = Position()


@dataclass(frozen=True, slots=True)
class ItemRecord:
    """`hidden` says that the sender has it, or something that holds it, as deleted."""

    id: ItemId
    kind: Name
    version: Annotated[int, Field(ge=1, le=2**30)]
    fields: dict[Name, Any]
    clocks: dict[Name, dict[Mark, Count]]
    hidden: bool = field(default=False, compare=False)


@dataclass(frozen=True, slots=True)
class TakeRecord:
    item: ItemId
    slot: Name
    recipe: Hash | None
    sha256: Hash
    created_at: Time
    placeholder: bool
    # No type that a browser would run, such as HTML or SVG.
    media_type: Annotated[str, Field(pattern=r"^((audio|image|video)/[a-z0-9]{1,20}|text/plain)$")]
    size: Count
    seconds: Annotated[float, Field(ge=0, le=10**7)] | None = None
    width: Annotated[int, Field(ge=1, le=10**8)] | None = None
    height: Annotated[int, Field(ge=1, le=10**8)] | None = None
    text: str | None = None

    @classmethod
    def of(cls, item_id: str, slot: str, take: Take) -> "TakeRecord":
        origin = (take.recipe, take.sha256, take.created_at, take.placeholder)
        return cls(item_id, slot, *origin, **take.details)

    @property
    def key(self) -> tuple[str, str, str | None, str]:
        return self.item, self.slot, self.recipe, self.sha256

    @property
    def take(self) -> Take:
        content = (self.sha256, self.media_type, self.size)
        extent = (self.seconds, self.width, self.height)
        return Take(*content, *extent, self.text, self.recipe, self.placeholder, self.created_at)


@dataclass(frozen=True, slots=True)
class ConflictRecord:
    mark: Mark
    item: ItemId
    field: Name
    lost: Any
    lost_to: Name
    at: Time
    decided: bool


@dataclass(frozen=True, slots=True)
class LastImport:
    """What the document's file last said, so that importing it elsewhere spares hand edits."""

    source: dict[Name, Any]
    entries: Many[Entry]


@dataclass(frozen=True, slots=True)
class Bundle:
    """Items are whole, and each comes after its parent."""

    name: Name
    kind: Name
    identity: Name
    edited_at: Time
    items: Many[ItemRecord]
    takes: Many[TakeRecord]
    conflicts: Many[ConflictRecord]
    last_import: LastImport | None = None

    @property
    def is_empty(self) -> bool:
        return not (self.items or self.takes or self.conflicts)

    @property
    def media(self) -> list[str]:
        """The hashes of its takes' files. Text has none."""
        return sorted({take.sha256 for take in self.takes if take.media_type != TEXT_TYPE})
