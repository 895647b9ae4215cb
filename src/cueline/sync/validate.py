"""Validates a bundle against its kind and its document, before any of it is written."""

from dataclasses import dataclass, replace
from typing import Any

from fractional_indexing import BASE_62_DIGITS, FIError, validate_order_key

from cueline.core.documents.document import Document
from cueline.core.documents.editor import MAX_DEPTH
from cueline.core.documents.ids import ROOT
from cueline.core.documents.items import DELETED, PLACE, REWRITES, UNDONE, UNPLACED
from cueline.core.documents.kinds import ROOT_KIND, DocumentKind, Field, ItemKind, UnknownKind
from cueline.core.view import View
from cueline.errors import Conflict, CuelineError, InvalidInput, TooLarge
from cueline.formats.baseline import Entry
from cueline.media.intake import MAX_TEXT_CHARACTERS
from cueline.store.files import TEXT_TYPE, Media
from cueline.sync.records import Bundle, Count, Hash, ItemRecord, LastImport, Name, TakeRecord

# An edit checks the depth of what it moves, not of what that holds, so trees may be deeper.
DEEPEST = 2 * MAX_DEPTH


@dataclass
class _Pin:
    take: Hash | None
    subject: Hash | None = None
    recipe: Hash | None = None


@dataclass
class _Work:
    fields: list[Name]
    slots: list[Name]


_WORK = Field(_Work)
_SLOT_FIELDS = {"@pin": Field(_Pin), "@seed": Field(Count), "@undone": Field(bool)}
_REWRITES = Field(dict[Name, Count])


def travelling_kind(view: View, name: str, kind: str) -> DocumentKind:
    found = view.kinds(kind)
    if isinstance(found, UnknownKind):
        raise InvalidInput(f"{name!r} is a {kind}. Install the plugin that declares that kind.")
    if not found.syncs:
        raise InvalidInput(f"{name!r} is a {kind}, which stays in the workspace that made it.")
    return found


def require_same(document: Document, kind: str, identity: str) -> None:
    if (document.kind.name, document.identity) != (kind, identity):
        raise Conflict(
            f"Two unrelated documents are named {document.name!r}, and are never blended. To "
            "have both, rename one of them."
        )


def gives_way(document: Document, kind: str, identity: str) -> bool:
    """A deleted document gives its name to an unrelated one."""
    return not document.root.alive and (document.kind.name, document.identity) != (kind, identity)


def counterpart(view: View, bundle: Bundle) -> Document | None:
    """The document here that a bundle is for, or None if it is new here."""
    document = view.find(bundle.name)
    return None if not document or gives_way(document, bundle.kind, bundle.identity) else document


def checked(view: View, bundle: Bundle) -> Bundle:
    """The bundle, with its items' fields as they are stored."""
    kind = travelling_kind(view, bundle.name, bundle.kind)
    if document := counterpart(view, bundle):
        require_same(document, bundle.kind, bundle.identity)
        named = [each.item for each in bundle.takes] + [each.item for each in bundle.conflicts]
        document.load_items([*(record.id for record in bundle.items), *named])
    try:
        return _Checker(kind, document).check(bundle)
    except CuelineError as error:
        refusal = TooLarge if isinstance(error, TooLarge) else InvalidInput
        raise refusal(f"{bundle.name!r} was refused, and nothing was changed. {error}") from None


class _Checker:
    def __init__(self, kind: DocumentKind, document: Document | None) -> None:
        self._kind = kind
        self._document = document
        self._listed: dict[str, ItemKind] = {}

    def check(self, bundle: Bundle) -> Bundle:
        items = [self._item(record) for record in bundle.items]
        self._spec(ROOT)
        for take in bundle.takes:
            self._take(take)
        for conflict in bundle.conflicts:
            if not conflict.decided:
                self._value(self._spec(conflict.item), conflict.field, conflict.lost)
        if bundle.last_import:
            self._last_import(bundle.last_import)
        return replace(bundle, items=items)

    def _spec(self, item_id: str) -> ItemKind:
        if spec := self._listed.get(item_id):
            return spec
        if item := self._document and self._document.lookup(item_id):
            return item.spec
        raise InvalidInput(f"It refers to an item {item_id!r} that it does not have.")

    def _item(self, record: ItemRecord) -> ItemRecord:
        spec = self._kind.item_kind(record.kind)
        held = self._document and self._document.lookup(record.id)
        if (held and held.kind != record.kind) or (record.id == ROOT) != (spec.name == ROOT_KIND):
            raise InvalidInput(f"Its item {record.id!r} cannot be a {record.kind}.")
        if record.id in self._listed:
            raise InvalidInput(f"It lists the item {record.id!r} twice.")
        given = dict.fromkeys(record.clocks) | record.fields
        if record.id != ROOT:
            given.setdefault(PLACE, None)
        values = {name: self._value(spec, name, value) for name, value in given.items()}
        self._listed[record.id] = spec
        values = {name: values[name] for name in record.fields if values[name] is not None}
        return record if values == record.fields else replace(record, fields=values)

    def _value(self, spec: ItemKind, name: str, value: Any) -> Any:
        prefix, _, slot = name.partition(".")
        prefix = prefix.partition("-")[0]
        if name == PLACE:
            self._place(spec, value)
        elif name == DELETED:
            if value is not True and value not in (None, UNDONE):
                raise InvalidInput(f"{DELETED} must be true, or absent.")
        elif name == REWRITES:
            return _REWRITES.checked(name, value)
        elif name == UNPLACED:
            work = _WORK.checked(name, value)
            for each in work["fields"] if work else ():
                spec.field(each)
            for each in work["slots"] if work else ():
                spec.slot(each)
            return work
        elif prefix in _SLOT_FIELDS:
            spec.slot(slot)
            if type(_SLOT_FIELDS[prefix].checked(name, value)) is not type(value):
                raise InvalidInput(f"{name} has the wrong type.")
        else:
            return spec.field(name).checked(name, value)
        return value

    def _place(self, spec: ItemKind, place: Any) -> None:
        match place:
            case [str(parent), str(rank)] if _is_rank(rank):
                if (holder := self._spec(parent).name) not in spec.parents:
                    raise InvalidInput(f"A {spec.name} cannot be put in a {holder}.")
            case _:
                raise InvalidInput(f"The place of a {spec.name} is not a parent and a rank.")

    def _take(self, take: TakeRecord) -> None:
        holds = self._spec(take.item).slot(take.slot).holds
        family = take.media_type.partition("/")[0]
        if take.media_type == TEXT_TYPE:
            short = take.text is not None and len(take.text) <= MAX_TEXT_CHARACTERS
            whole = short and Media.of_text(take.text or "").sha256 == take.sha256
        else:
            timed = family == "image" or take.seconds is not None
            framed = family == "audio" or None not in (take.width, take.height)
            whole = timed and framed and take.text is None
        if not whole or (holds and holds != family):
            raise InvalidInput(f"A take of {take.item}/{take.slot} is not what it claims to be.")

    def _last_import(self, last: LastImport) -> None:
        entries = {entry.id: entry for entry in last.entries}
        if ROOT not in entries:
            raise InvalidInput("Its last import has no root.")
        for entry in last.entries:
            spec = self._spec(entry.id)
            if entry.kind != spec.name or not _reaches_root(entry, entries):
                raise InvalidInput(f"Its last import is mistaken about {entry.id!r}.")
            if entry.place or entry.id != ROOT:
                self._place(spec, entry.place)
            spec.checked(entry.fields | entry.labels)
            for slot in entry.uploads:
                spec.slot(slot)
            for name, displaced in entry.displaced.items():
                self._displaced(spec, name, displaced)

    def _displaced(self, spec: ItemKind, name: str, displaced: list[Any]) -> None:
        match displaced:
            case [_, None, str() | int()]:
                pass
            case [_, edit, str() | int()]:
                self._value(spec, name, edit)
            case _:
                raise InvalidInput(f"Its last import is mistaken about {name!r}.")


def _is_rank(rank: str) -> bool:
    try:
        validate_order_key(rank, BASE_62_DIGITS)
    except (FIError, IndexError):
        return False
    return rank.isascii() and rank.isalnum()


def _reaches_root(entry: Entry, entries: dict[str, Entry]) -> bool:
    for _ in range(DEEPEST):
        if entry.id == ROOT:
            return True
        if entry.parent_id not in entries:
            break
        entry = entries[entry.parent_id]
    return False
