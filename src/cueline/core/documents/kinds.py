"""How a kind of document is declared: its items, their fields and their slots."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import orjson

from cueline.core.renders.recipes import Recipe
from cueline.errors import InvalidInput, NotFound, TooLarge, first_problem, suggest

if TYPE_CHECKING:
    from pydantic import TypeAdapter

# A kind's functions are given items, editors and documents, which are themselves built on kinds.
# Their authors annotate them.
_Item = Any
_Editor = Any
_Document = Any

MAX_FIELD_BYTES = 1024**2
MAX_FIELD_DEPTH = 32
ROOT_KIND = "document"


@dataclass(frozen=True)
class Field:
    """A value that people edit. `type` is anything that Pydantic can check.

    One that `names_document` follows that document when it is renamed. One that is
    `internal` holds the kind's own notes, and is left out when two versions are compared.
    """

    type: Any = str
    default: Any = None
    names_document: bool = False
    internal: bool = False

    def checked(self, name: str, value: Any) -> Any:
        """The value as it is stored. None stands for the default."""
        if value is None:
            return None
        try:
            if self.type is not str or type(value) is not str:
                value = self._adapter.dump_python(self._adapter.validate_python(value), mode="json")
            stored = orjson.dumps(value)
        except (ValueError, TypeError) as error:
            raise InvalidInput(f"{name}: {first_problem(error)}.") from None
        if not _is_shallow(value, MAX_FIELD_DEPTH):
            raise TooLarge(f"{name}: a field may be nested {MAX_FIELD_DEPTH} deep at most.")
        if len(stored) > MAX_FIELD_BYTES:
            raise TooLarge(f"{name}: a field is limited to {MAX_FIELD_BYTES // 1024} KB.")
        return value

    @cached_property
    def _adapter(self) -> "TypeAdapter[Any]":
        # Slow to import, and plain text needs no checking.
        from pydantic import TypeAdapter

        return TypeAdapter(self.type)


def _is_shallow(value: Any, depth: int) -> bool:
    if not isinstance(value, dict | list):
        return True
    inner = value.values() if isinstance(value, dict) else value
    return depth > 0 and all(_is_shallow(each, depth - 1) for each in inner)


@dataclass(frozen=True)
class Slot:
    """A place for a take.

    `recipe` is a pure function of the item and of what it reaches from there. It returns None
    when there is nothing to render, and a slot without one takes only uploads. `placeholder`
    stands in while the recipe's capability has no engine. `holds` limits what may be uploaded
    to `audio`, `image`, `video` or `text`.

    `earlier` holds the recipe functions of past releases. They are never rendered, but a take that
    one of them would still ask for is fresh. A past placeholder's recipe sets `placeholder`.
    """

    recipe: Callable[[_Item], Recipe | None] | None = None
    _: KW_ONLY
    required: bool = True
    holds: str | None = None
    placeholder: Callable[[_Item], Recipe] | None = None
    earlier: Sequence[Callable[[_Item], Recipe | None]] = ()


@dataclass(frozen=True)
class ItemKind:
    """`parents` are the kinds that it may be in; with none, it is at the top of the document.

    Siblings of one `group` are ordered together, and are listed under that key of the tree.
    """

    name: str
    fields: Mapping[str, Field] = field(default_factory=dict)
    slots: Mapping[str, Slot] = field(default_factory=dict)
    _: KW_ONLY
    parents: Collection[str] = (ROOT_KIND,)
    group: str = "items"

    def field(self, name: str) -> Field:
        if found := self.fields.get(name):
            return found
        if self.name == ROOT_KIND and (match := _ENGINE_FIELD.fullmatch(name)):
            return _ENGINE_FIELDS[match[1]]
        raise InvalidInput(f"A {self.name} has no field {name!r}. {suggest(name, self.fields)}")

    def slot(self, name: str) -> Slot:
        if name not in self.slots:
            raise NotFound(f"A {self.name} has no slot {name!r}. {suggest(name, self.slots)}")
        return self.slots[name]

    def checked(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        return {name: self.field(name).checked(name, value) for name, value in fields.items()}


# Every document has these for each capability, filled from the default engine at first use.
_ENGINE_FIELD = re.compile(r"[\w-]+_(model|options|voices)")
_ENGINE_FIELDS = {"model": Field(str), "options": Field(dict[str, Any]), "voices": Field(list[str])}


@dataclass(frozen=True)
class DocumentKind:
    """`fill` runs at the end of each write, with the items that changed.

    It may add what follows from them, such as a cast entry for a new speaker. What it writes is
    derived, and does not move the edit clock. `includes` names the other documents that one is
    made of, which its archive brings along.
    """

    name: str
    items: Sequence[ItemKind]
    fields: Mapping[str, Field] = field(default_factory=dict)
    _: KW_ONLY
    fill: Callable[[_Editor, Sequence[_Item]], None] | None = None
    syncs: bool = True
    includes: Callable[[_Document], Sequence[str]] = lambda _document: ()

    def item_kind(self, name: str) -> ItemKind:
        if found := self._by_name.get(name):
            return found
        known = [kind.name for kind in self.items]
        raise InvalidInput(f"A {self.name} has no {name!r} items. {suggest(name, known)}")

    def groups_in(self, kind: str) -> Sequence[str]:
        """The groups of children that an item of this kind can have."""
        return self._groups[kind]

    @cached_property
    def _groups(self) -> dict[str, list[str]]:
        return {
            parent: list(dict.fromkeys(kind.group for kind in self.items if parent in kind.parents))
            for parent in self._by_name
        }

    @cached_property
    def _by_name(self) -> dict[str, ItemKind]:
        root = ItemKind(ROOT_KIND, self.fields, parents=())
        return {kind.name: kind for kind in (root, *self.items)}


class UnknownKind(DocumentKind):
    """Stands for a kind that another program declared. Its documents can be read, not planned."""

    def item_kind(self, name: str) -> ItemKind:
        return ItemKind(name)

    def groups_in(self, kind: str) -> Sequence[str]:
        return ["items"]
