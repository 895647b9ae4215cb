"""One write transaction. Edits, the renders that follow from them, and events commit together."""

import secrets
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import sqlalchemy as sa

from cueline.core.documents.editor import Editor
from cueline.core.documents.ids import ROOT
from cueline.core.documents.kinds import ROOT_KIND, DocumentKind, UnknownKind
from cueline.core.documents.names import make_room
from cueline.core.queue.runs import align_runs
from cueline.core.renders.recipes import Recipe
from cueline.core.renders.reconcile import RenderRequest, reconcile
from cueline.core.renders.records import STORED_NAMES, UNFINISHED, Address, Render, RenderState
from cueline.core.renders.slots import slot_key
from cueline.core.renders.takes import Take
from cueline.core.view import Configured, Kinds, View
from cueline.core.writer import Writer
from cueline.errors import InvalidInput
from cueline.store.database import Transaction
from cueline.store.files import Files
from cueline.store.keys import in_keys
from cueline.store.schema import documents, events, reads, renders, takes

_UPDATE_RENDER = renders.update().where(renders.c.id == sa.bindparam("render_id"))
_FINISH = (
    renders.update()
    .where(in_keys(renders.c.recipe), UNFINISHED)
    .values(state=RenderState.DONE.value, reason=None)
    .returning(*renders.c["recipe", "document", "item", "slot", "reads"])
)
_DELETE_READ = reads.delete().where(*(c == sa.bindparam(c.name) for c in reads.c))
_CHANGEABLE = [name for name in STORED_NAMES if name not in (*Address._fields, "asked_at")]


class Write(View):
    def __init__(
        self,
        transaction: Transaction,
        files: Files,
        kinds: Kinds,
        configured: Configured,
        writer: Writer,
    ) -> None:
        super().__init__(transaction, files, kinds, configured)
        self._writer = writer
        # A worker's write must go through, so a recipe that raises fails only its own render.
        self.forgiving = False
        self.recorded = False
        self.queue_changed = False
        self.engines_called = False
        self.closed = False
        self._editors: dict[str, Editor] = {}
        self._touched: defaultdict[str, set[str]] = defaultdict(set)
        self._wishes: defaultdict[str, dict[Address, RenderRequest]] = defaultdict(dict)
        self._released: set[Address] = set()
        self._recipes: dict[str, Recipe | None] = {}
        self._events: list[dict[str, Any]] = []

    @property
    def peer(self) -> str:
        """This write's name in edit clocks."""
        return self._writer.name

    def create(self, name: str, kind: str, *, identity: str | None = None) -> Editor:
        spec = _require_known(self.kinds(kind)).item_kind(ROOT_KIND)
        make_room(self, name)
        self.transaction.execute(
            documents.insert(),
            name=name,
            kind=kind,
            identity=identity or secrets.token_hex(32),
            revision=0,
            edited_at=self.now,
        )
        editor = self.editor(name)
        editor.changes.create(ROOT, spec, {})
        editor.changes.save()
        return editor

    def editor(self, name: str) -> Editor:
        if name not in self._editors:
            document = self.document(name, deleted=True)
            _require_known(document.kind)
            self._editors[name] = Editor(self, document)
        return self._editors[name]

    def record(self, event: str, document: str | None = None, /, **data: Any) -> None:
        self.recorded = True
        self._events.append({"at": self.now, "type": event, "document": document, "data": data})

    def record_each(self, event: str, addresses: Iterable[Address]) -> None:
        """One event for each document among the slots."""
        by_document = defaultdict[str, dict[str, None]](dict)
        for address in addresses:
            by_document[address.document][address.item] = None
        for document, item_ids in by_document.items():
            self.record(event, document, items=list(item_ids))

    def call_engines(self) -> None:
        """Have every worker read again what is asked of its engines."""
        self.queue_changed = self.engines_called = True

    def touch(self, document: str, keys: Iterable[str]) -> None:
        """Have the unfinished renders that read these keys planned again."""
        self._require_open()
        self._touched[document].update(keys)

    def wish(self, address: Address, wish: RenderRequest) -> None:
        self._require_open()
        wishes = self._wishes[address.document]
        wishes[address] = wish.joined(wishes[address]) if address in wishes else wish

    def want_run(self, recipe: Recipe) -> None:
        self._recipes[recipe.hash] = recipe

    def attach(self, landed: Sequence[tuple[Address, Take]]) -> None:
        self.transaction.insert(takes, [take.row(address) for address, take in landed])
        for address, _ in landed:
            self._slot_changed(address)

    def finish(self, results: Mapping[str, Take]) -> None:
        """End every render that wants one of these recipes, with its take."""
        landed, unread = [], []
        rows = self.transaction.among(_FINISH, results, ended_at=self.now)
        for recipe, document, item, slot, keys in rows:
            address = Address(document, item, slot)
            landed.append((address, results[recipe]))
            unread += _read_rows(address, keys)
            self._record_end(address, RenderState.DONE, None)
        self.transaction.each(_DELETE_READ, unread)
        self.attach(landed)

    def ended(self, render: Render, state: RenderState, reason: str | None = None) -> Render:
        return replace(render, state=state, reason=reason, ended_at=self.now, reads=())

    def end(self, unfinished: Iterable[Render], state: RenderState, reason: str) -> None:
        self.save_renders([(render, self.ended(render, state, reason)) for render in unfinished])

    def save_renders(self, changes: Sequence[tuple[Render | None, Render]]) -> None:
        """Store renders, each given as it was (None if it is new) and as it is."""
        inserts, updates, unread, read = [], [], [], []
        for old, new in changes:
            if old is None:
                inserts.append(_row(new, STORED_NAMES) | {"owner": new.owner})
            else:
                updates.append(_row(new, _CHANGEABLE) | {"render_id": old.id})
            if (old.reads if old else ()) != new.reads:
                unread += _read_rows(old.address, old.reads) if old else []
                read += _read_rows(new.address, new.reads)
            self._note(old, new)
        self.transaction.each(_UPDATE_RENDER, updates)
        self.transaction.insert(renders, inserts)
        self.transaction.each(_DELETE_READ, unread)
        self.transaction.insert(reads, read)
        self.record_each("asked", [new.address for old, new in changes if not old])

    def flush(self) -> None:
        """Save the edits, and bring renders and runs into line with them."""
        for editor in list(self._editors.values()):
            editor.save()
        while self._touched or self._wishes or self._released:
            self._reconcile()
        if self._recipes:
            self.queue_changed |= align_runs(self.transaction, self._recipes)
        self.transaction.insert(events, self._events)
        self._recipes, self._events = {}, []

    def end_entries(self) -> None:
        """Flush, and store each document's changes so far as one entry in its history."""
        self.flush()
        for editor in self._editors.values():
            editor.changes.recorder.save()

    def forget_documents(self) -> None:
        """Save everything, and read each document afresh from here on."""
        self.end_entries()
        self._editors, self._documents = {}, {}

    def _require_open(self) -> None:
        if self.closed:
            raise InvalidInput("This edit has ended, and would save nothing more. Open another.")

    def _slot_changed(self, address: Address) -> None:
        self._touched[address.document].add(slot_key(address.item, address.slot))
        if document := self._documents.get(address.document):
            document.forget_takes(address.item)
            document.forget_renders(address.item)

    def _reconcile(self) -> None:
        if name := next(iter([*self._wishes, *self._touched]), None):
            reconcile(self, name, self._touched.pop(name, set()), self._wishes.pop(name, {}))
            return
        # Last, since an input that one render has let go of may be wanted by its successor.
        released, self._released = self._released, set()
        unneeded = [render for address in released if (render := self._if_unneeded(address))]
        self.end(unneeded, RenderState.CANCELLED, "nothing needs it any more")

    def _if_unneeded(self, address: Address) -> Render | None:
        document = self.document(address.document, deleted=True)
        render = document.render_of(address.item, address.slot)
        if not (render and render.unfinished and render.implied):
            return None
        readers = document.readers([slot_key(address.item, address.slot)])
        return None if any(address[1:] in reader.needs for reader in readers) else render

    def _note(self, old: Render | None, new: Render) -> None:
        address = new.address
        for recipe in (old and old.recipe, new.recipe):
            if recipe:
                self._recipes.setdefault(recipe, None)
        if old:
            still_needed = new.needs if new.unfinished else ()
            for slot_id in set(old.needs).difference(still_needed):
                self._released.add(Address(new.document, *slot_id))
        if document := self._documents.get(new.document):
            document.forget_renders(new.item)
        if new.unfinished:
            return
        if new.state is not RenderState.DONE:
            self._slot_changed(address)
        self._record_end(address, new.state, new.reason)

    def _record_end(self, address: Address, state: RenderState, reason: str | None) -> None:
        document, item, slot = address
        self.record(state.value, document, items=[item], slot=slot, reason=reason)


def _require_known(kind: DocumentKind) -> DocumentKind:
    if isinstance(kind, UnknownKind):
        raise InvalidInput(
            f"This program knows no {kind.name!r} documents. Install the plugin that declares "
            "them, or give their kind to `Workspace(kinds=...)`."
        )
    return kind


def _row(render: Render, names: Sequence[str]) -> dict[str, Any]:
    # Running is the run's state, and is read from there.
    state = RenderState.WAITING if render.unfinished else render.state
    row = {name: getattr(render, name) for name in names}
    return row | {"state": state.value, "urgency": render.urgency.value}


def _read_rows(address: Address, keys: Iterable[str]) -> list[dict[str, str]]:
    return [address._asdict() | {"key": key} for key in keys]
