"""An item, as recipes, editors and exporters see it."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from cueline.core.documents.clocks import FieldClock
from cueline.core.documents.ids import ROOT
from cueline.core.documents.kinds import DocumentKind, ItemKind
from cueline.core.renders import slots
from cueline.core.renders.records import Render
from cueline.core.renders.slots import children_key, note_read, noting_reads
from cueline.core.renders.takes import Take

_T = TypeVar("_T")

# Fields of the core's own. They are edits like any other, each with a clock.
PLACE = "@place"
DELETED = "@deleted"
# What `@deleted` holds, in place of true, when an item's creation was undone. Nobody has rejected
# such an item, so an import or a `fill` that wants it again brings it back.
UNDONE = "undone"
# On an item that an import removed: the `fields` and `slots` that hold people's work.
UNPLACED = "@unplaced"
# How often a derived write has replaced each field. With no clock, this tells peers which is newer.
REWRITES = "@rewrites"


class ItemSource(slots.TakeSource, Protocol):
    """A `Document`, as its items know it. Take one where an item's `document` is passed."""

    name: str
    kind: DocumentKind
    remembered: dict[Any, Any]

    @property
    def find_other(self) -> Callable[[str], "ItemSource | None"]: ...

    def __getitem__(self, field: str) -> Any: ...

    @property
    def root(self) -> "Item": ...

    def children(self, group: str = "items") -> list["Item"]: ...

    def lookup(self, item_id: str) -> "Item | None": ...

    def stored(self, item_id: str) -> "Item": ...

    def order(self, parent_id: str, group: str) -> list[tuple[str, str]]: ...

    def index_of(self, item: "Item") -> int: ...

    def children_of(self, parent_id: str, group: str) -> list["Item"]: ...

    def render_of(self, item_id: str, slot: str) -> Render | None: ...

    def items_with(
        self, field: str, value: Any = None, *, most: int | None = None
    ) -> list["Item"]: ...

    def load_items(self, ids: Iterable[str]) -> None: ...

    def load_takes(self, ids: Iterable[str]) -> None: ...

    def load_renders(self, ids: Iterable[str]) -> None: ...


@dataclass(eq=False, repr=False, slots=True)
class Item:
    """Read-only to its users. Each step away from it is noted, so a render follows what it read.

    `values` holds every field that has been set, the core's own included.
    """

    document: ItemSource
    id: str
    spec: ItemKind
    version: int
    values: dict[str, Any]
    clocks: dict[str, FieldClock]

    def __repr__(self) -> str:
        return f"<{self.kind} {self.document.name}/{self.id}>"

    def __getitem__(self, field: str) -> Any:
        value = self.values.get(field)
        return self.spec.field(field).default if value is None else value

    @property
    def kind(self) -> str:
        return self.spec.name

    @property
    def fields(self) -> dict[str, Any]:
        """Every field, with defaults filled in."""
        defaults = {name: field.default for name, field in self.spec.fields.items()}
        return defaults | {name: value for name, value in self.values.items() if name[0] != "@"}

    @property
    def root(self) -> "Item":
        """The item that holds the document's own fields."""
        return self.document.root

    @property
    def parent_id(self) -> str | None:
        return self.values[PLACE][0] if self.id != ROOT else None

    @property
    def rank(self) -> str:
        return self.values[PLACE][1] if self.id != ROOT else ""

    @property
    def parent(self) -> "Item":
        """The root is its own parent."""
        parent_id = self.parent_id or ROOT
        note_read(parent_id)
        return self.document.stored(parent_id)

    @property
    def alive(self) -> bool:
        """Neither it nor anything that holds it has been deleted."""
        return not self.values.get(DELETED) and (self.id == ROOT or self.parent.alive)

    @property
    def position(self) -> int:
        """Its place among its siblings, from one."""
        note_read(children_key(self.parent_id or ROOT, self.spec.group))
        return self.document.index_of(self) + 1

    def lineage(self) -> list[str]:
        """Its id, its parent's, and so on up to the root's."""
        return [self.id] if self.id == ROOT else [self.id, *self.parent.lineage()]

    def children(self, group: str = "items") -> list["Item"]:
        note_read(children_key(self.id, group))
        return self.document.children_of(self.id, group)

    def sibling(self, offset: int) -> "Item | None":
        """The item that many places later, or earlier if negative."""
        order = self.document.order(self.parent_id or ROOT, self.spec.group)
        index = self.position - 1 + offset
        return self.document.stored(order[index][1]) if 0 <= index < len(order) else None

    def walk(self) -> Iterator["Item"]:
        """It and every living item below it, in reading order."""
        yield self
        for group in self.document.kind.groups_in(self.kind):
            for child in self.children(group):
                yield from child.walk()

    def find(self, item_id: str) -> "Item | None":
        """A living item of the same document."""
        note_read(item_id)
        found = self.document.lookup(item_id)
        return found if found and found.alive else None

    def once(self, work: Callable[..., _T], *arguments: Hashable) -> _T:
        """For recipes that share work: `work(item, *arguments)`, kept until the next change.

        It may read items and fields, but not takes. Every recipe that uses it follows those reads.
        """
        remembered, key = self.document.remembered, (self.id, work, arguments)
        if key not in remembered:
            with noting_reads() as keys:
                remembered[key] = work(self, *arguments), keys
        result: _T
        result, keys = remembered[key]
        note_read(self.id, *keys)
        return result

    def wanted_slots(self) -> list[str]:
        """The slots that rendering the document fills: required, or asked for and not withdrawn."""
        return [
            name
            for name, slot in self.spec.slots.items()
            if slot.required
            or ((render := self.document.render_of(self.id, name)) and not render.withdrawn)
            or any(take.recipe for take in self.document.takes_of(self.id, name))
        ]

    def take(self, slot: str) -> Take | None:
        """The take that a slot points at, stale or not."""
        return slots.contents(self, slot).take

    def takes(self, slot: str) -> list[Take]:
        """All of a slot's takes, oldest first."""
        self.spec.slot(slot)
        return list(self.document.takes_of(self.id, slot))

    def need(self, slot: str) -> Take:
        """For recipes: an input. If it is not ready it is asked for, and the recipe waits."""
        return slots.need([(self, slot)])[0]

    def need_each(self, wanted: Iterable[tuple["Item", str]]) -> list[Take]:
        """For recipes: several inputs, asked for together."""
        return slots.need(wanted)
