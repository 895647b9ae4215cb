"""A document as one transaction sees it. It loads only what is looked at."""

from bisect import bisect_left, insort
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from operator import attrgetter
from typing import Any

import orjson
import sqlalchemy as sa

from cueline.core.documents.ids import ROOT, is_name, parse_position
from cueline.core.documents.items import DELETED, Item
from cueline.core.documents.kinds import DocumentKind
from cueline.core.environment import Environment
from cueline.core.renders import records as render_queries
from cueline.core.renders.records import Render, latest_of_each_slot
from cueline.core.renders.takes import Take
from cueline.errors import NotFound, StaleTarget
from cueline.store.keys import in_keys
from cueline.store.schema import items, reads, renders, takes
from cueline.store.statements import Prepared

Target = Item | str
Order = list[tuple[str, str]]
# By parent and group.
Orders = Mapping[tuple[str, str], Sequence[tuple[str, str]]]

_ASKED_FIRST = attrgetter("id")
_NAME: sa.BindParameter[str] = sa.bindparam("name")
ITEM_COLUMNS = (
    items.c.id,
    items.c.kind.label("item_kind"),
    *items.c["version", "fields", "clocks"],
)
_ITEMS = sa.select(*ITEM_COLUMNS).where(items.c.document == _NAME)
_SOME_ITEMS = Prepared(_ITEMS.where(in_keys(items.c.id)))
_CHILDREN = sa.select(items.c.rank, items.c.id).where(
    items.c.document == _NAME,
    items.c.parent == sa.bindparam("parent_id"),
    sa.not_(sa.Grouping(in_keys(items.c.kind))),
    ~items.c.deleted,
)
_TAKES = takes.select().where(takes.c.document == _NAME).order_by(takes.c.created_at, takes.c.id)
_SOME_TAKES = Prepared(_TAKES.where(in_keys(takes.c.item)))
_RENDERS = render_queries.SELECT.where(latest_of_each_slot(renders.c.document == _NAME))
_SOME_RENDERS = Prepared(
    render_queries.SELECT.where(
        latest_of_each_slot(renders.c.document == _NAME, in_keys(renders.c.item))
    )
)
_UNFINISHED = render_queries.SELECT.where(renders.c.document == _NAME, render_queries.UNFINISHED)
READERS = Prepared(
    sa.select(reads.c.item, reads.c.slot).where(reads.c.document == _NAME, in_keys(reads.c.key))
)


class Document:
    def __init__(
        self, view: Environment, row: Any, find: Callable[[str], "Document | None"]
    ) -> None:
        self.view = view
        # Gives another document, as the same transaction sees it.
        self.find_other = find
        self.name: str = row.name
        self.kind: DocumentKind = view.kinds(row.kind)
        self.identity: str = row.identity
        self.revision: int = row.revision
        self.edited_at: float = row.edited_at
        self.writers: dict[str, Any] = row.writers or {}
        # Orders from an earlier transaction, which saw this same revision.
        self.cached_orders: Orders = {}
        self._items: dict[str, Item | None] = {}
        self._orders: dict[tuple[str, str], Order] = {}
        self._inserted: set[str] = set()
        self._takes: dict[str, dict[str, list[Take]]] = {}
        self._renders: dict[str, dict[str, Render]] = {}
        self._whole = False
        # What `Item.once` has worked out since the last change.
        self.remembered: dict[object, tuple[Any, set[str]]] = {}

    def __getitem__(self, field: str) -> Any:
        return self.root[field]

    @property
    def root(self) -> Item:
        return self.stored(ROOT)

    @property
    def is_whole(self) -> bool:
        """All of it is loaded, so that reading it costs no query."""
        return self._whole

    def children(self, group: str = "items") -> list[Item]:
        return self.root.children(group)

    def parts(self) -> list["Document"]:
        """The living documents that it is made of, such as a volume's comics."""
        found = map(self.find_other, dict.fromkeys(self.kind.includes(self)))
        return [each for each in found if each and each is not self and each.root.alive]

    def item(self, target: Target, *, deleted: bool = False) -> Item:
        """An item by id, or by a position such as `scene 3 shot 2`."""
        name = target if isinstance(target, str) else target.id
        found = self.lookup(name) or self._at(name)
        if found is None:
            raise NotFound(f"{self.name} has no item {name!r}.")
        if not deleted and not found.alive:
            raise StaleTarget(f"{self.name}/{name} has been deleted. Restore it, or read again.")
        return found

    def lookup(self, item_id: str) -> Item | None:
        """An item by id alone, deleted or not."""
        if item_id not in self._items:
            self.load_items([item_id])
        return self._items.get(item_id)

    def stored(self, item_id: str) -> Item:
        """An item that another one refers to."""
        if (found := self.lookup(item_id)) is None:
            raise NotFound(f"{self.name} has no item {item_id!r}.")
        return found

    def everything(self) -> list[Item]:
        """Every item, deleted ones and the root included, in no order."""
        self.load_all()
        return [item for item in self._items.values() if item]

    def items_with(self, field: str, value: Any = None, *, most: int | None = None) -> list[Item]:
        """The items, deleted or not, that have a field set, or set to `value`."""
        if not self._whole:
            stored = b"%s:%s" % (orjson.dumps(field), b"" if value is None else orjson.dumps(value))
            has_it = sa.type_coerce(items.c.fields, sa.Text).contains(
                stored.decode(), autoescape=True
            )
            rows = self.view.transaction.execute(_ITEMS.where(has_it).limit(most), name=self.name)
            self.adopt(rows)
        having = (item for item in self._items.values() if item and field in item.values)
        return [item for item in having if value in (None, item.values[field])]

    def order(self, parent_id: str, group: str) -> Order:
        """The rank and id of each undeleted child, sorted."""
        key = parent_id, group
        if key in self._orders or self._whole or parent_id in self._inserted:
            return self._orders.setdefault(key, [])
        if key in self.cached_orders:
            self._orders[key] = list(self.cached_orders[key])
        else:
            others = [kind.name for kind in self.kind.items if kind.group != group]
            values = {"name": self.name, "parent_id": parent_id, "keys": others}
            rows = self.view.transaction.execute(_CHILDREN, **values).all()
            self._orders[key] = sorted(map(tuple, rows))
        return self._orders[key]

    def known_orders(self) -> Orders:
        """A copy of those that have been read, as they now stand."""
        read = {key: tuple(order) for key, order in self._orders.items()}
        return read if self._whole else {**self.cached_orders, **read}

    def index_of(self, item: Item) -> int:
        siblings = self.order(item.parent_id or ROOT, item.spec.group)
        return bisect_left(siblings, (item.rank, item.id))

    def children_of(self, parent_id: str, group: str) -> list[Item]:
        ids = [item_id for _, item_id in self.order(parent_id, group)]
        self.load_items(ids)
        return [self.stored(item_id) for item_id in ids]

    def takes_of(self, item_id: str, slot: str) -> Sequence[Take]:
        if item_id not in self._takes:
            self.load_takes([item_id])
        return self._takes[item_id].get(slot, ())

    def render_of(self, item_id: str, slot: str) -> Render | None:
        """The slot's latest render, which is the only one that can be unfinished."""
        if item_id not in self._renders:
            self.load_renders([item_id])
        return self._renders[item_id].get(slot)

    def readers(self, keys: Collection[str]) -> list[Render]:
        """The unfinished renders whose recipes looked at any of these keys."""
        if ROOT in keys:
            rows = self.view.transaction.execute(_UNFINISHED, name=self.name)
            return sorted(map(Render.from_row, rows), key=_ASKED_FIRST)
        # A recipe always reads its own item, so that is not stored.
        slots = {(row.item, row.slot) for row in self._among(READERS, keys)}
        own = [key for key in keys if "/" not in key]
        self.load_renders([*own, *(item_id for item_id, _ in slots)])
        slots.update((item_id, slot) for item_id in own for slot in self._renders[item_id])
        latest = (self.render_of(*slot) for slot in slots)
        return sorted((each for each in latest if each and each.unfinished), key=_ASKED_FIRST)

    def load_all(self) -> "Document":
        """Read the rest in three queries."""
        if not self._whole:
            execute = self.view.transaction.execute
            self.adopt(execute(_ITEMS, name=self.name))
            self._whole = True
            self._order_all()
            ids = [item.id for item in self._items.values() if item]
            self._keep_takes(ids, execute(_TAKES, name=self.name))
            self._keep_renders(ids, execute(_RENDERS, name=self.name))
        return self

    def as_it_was(self, values: Mapping[str, Mapping[str, Any]], takes_until: float) -> "Document":
        """A copy to read only, with these values, by item id, in place of the present ones."""
        earlier = copy(self.load_all())
        earlier._items, earlier.remembered = {}, {}
        for item in self.everything():
            then = item.values | dict(values.get(item.id, {}))
            kept = {name: value for name, value in then.items() if value is not None}
            earlier._items[item.id] = replace(item, document=earlier, values=kept)
        earlier._takes = {
            item_id: {
                slot: [take for take in held if take.created_at <= takes_until]
                for slot, held in slots.items()
            }
            for item_id, slots in self._takes.items()
        }
        earlier._order_all()
        return earlier

    def detached(self) -> "Document":
        """Also read the workers' state, on which the reasons for waits depend."""
        _ = self.view.engines, self.view.unplanned, self.view.now
        return self

    def load_items(self, ids: Iterable[str]) -> None:
        if not self._whole and (absent := [each for each in ids if each not in self._items]):
            self.adopt(self._among(_SOME_ITEMS, [i for i in absent if i == ROOT or is_name(i)]))
            self._items.update({each: None for each in absent if each not in self._items})

    def load_takes(self, ids: Iterable[str]) -> None:
        absent = {item_id for item_id in ids if item_id not in self._takes}
        self._keep_takes(absent, self._among(_SOME_TAKES, absent))

    def load_renders(self, ids: Iterable[str]) -> None:
        absent = {item_id for item_id in ids if item_id not in self._renders}
        self._keep_renders(absent, self._among(_SOME_RENDERS, absent))

    # What follows keeps the loaded part true while a write changes it.

    def insert(self, item: Item) -> None:
        self._items[item.id] = item
        self._inserted.add(item.id)
        self._takes[item.id], self._renders[item.id] = {}, {}
        self.enter_order(item)

    def enter_order(self, item: Item) -> None:
        if item.parent_id is not None and not item.values.get(DELETED):
            insort(self.order(item.parent_id, item.spec.group), (item.rank, item.id))

    def leave_order(self, item: Item) -> None:
        if item.parent_id is not None and not item.values.get(DELETED):
            del self.order(item.parent_id, item.spec.group)[self.index_of(item)]

    def forget_takes(self, item_id: str) -> None:
        self._takes.pop(item_id, None)

    def forget_renders(self, item_id: str) -> None:
        self._renders.pop(item_id, None)

    def _order_all(self) -> None:
        self._orders = {}
        for item in sorted(filter(None, self._items.values()), key=attrgetter("rank", "id")):
            self.enter_order(item)

    def _at(self, position: str) -> Item | None:
        found: Item | None = None
        for kind, number in parse_position(position):
            holder = found or self.root
            groups = self.kind.groups_in(holder.kind)
            alike = [c for group in groups for c in holder.children(group) if c.kind == kind]
            if not 1 <= number <= len(alike):
                return None
            found = alike[number - 1]
        return found

    def _among(self, statement: Prepared, ids: Collection[str]) -> list[Any]:
        return self.view.transaction.among(statement, ids, name=self.name)

    def adopt(self, rows: Iterable[Any]) -> None:
        for item_id, kind, version, values, clocks in rows:
            if self._items.get(item_id) is None:
                spec = self.kind.item_kind(kind)
                self._items[item_id] = Item(self, item_id, spec, version, values, clocks)

    def _keep_takes(self, ids: Iterable[str], rows: Iterable[Any]) -> None:
        self._takes.update({item_id: {} for item_id in ids})
        for row in rows:
            self._takes.setdefault(row.item, {}).setdefault(row.slot, []).append(Take.from_row(row))

    def _keep_renders(self, ids: Iterable[str], rows: Iterable[Any]) -> None:
        self._renders.update({item_id: {} for item_id in ids})
        for render in map(Render.from_row, rows):
            self._renders.setdefault(render.item, {})[render.slot] = render
