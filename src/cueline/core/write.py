"""One write transaction. Edits, the renders that follow from them, and events commit together."""

import secrets
from collections.abc import Callable
from typing import Any

from cueline.core.documents.changes import Changes
from cueline.core.documents.document import Document
from cueline.core.documents.editor import Editor, UnitOfWork
from cueline.core.documents.ids import ROOT
from cueline.core.documents.kinds import ROOT_KIND, DocumentKind, UnknownKind
from cueline.core.documents.names import make_room
from cueline.core.documents.order_cache import OrderCache
from cueline.core.environment import Configured, Kinds
from cueline.core.events import EventBuffer
from cueline.core.renders.planner import Planner
from cueline.core.renders.updates import RenderUpdates
from cueline.core.writer import Writer
from cueline.errors import InvalidInput
from cueline.store.database import Transaction
from cueline.store.facts import get_fact
from cueline.store.files import Files
from cueline.store.media_mark import MARK, require_unmoved
from cueline.store.schema import documents


class Write(UnitOfWork):
    """It locks each document as it opens it. `mark` is the media mark to insist on, if any."""

    def __init__(
        self,
        transaction: Transaction,
        files: Files,
        kinds: Kinds,
        configured: Configured,
        *,
        mark: str | None,
        orders: OrderCache,
        writer_for: Callable[[Document], Writer],
    ) -> None:
        super().__init__(transaction, files, kinds, configured)
        self.events = EventBuffer(transaction)
        self.renders = RenderUpdates(self, self.events)
        self.planner = Planner(self, self.renders, self.events)
        self._unchecked_mark = mark
        self._orders = orders
        self._writer_for = writer_for
        self._editors: dict[str, Editor] = {}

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
            changes = Changes(document, self.planner, self.events, self._writer_for(document))
            self._editors[name] = Editor(self, document, changes)
        return self._editors[name]

    def flush(self) -> None:
        for editor in list(self._editors.values()):
            editor.save()
        self.planner.run()

    def end_entries(self) -> None:
        """Flush, and store each document's changes so far as one entry in its history."""
        self.flush()
        for editor in self._editors.values():
            editor.changes.recorder.save()

    def forget_documents(self) -> None:
        self.end_entries()
        self._finish_writers()
        self._editors, self.opened = {}, {}

    def finish(self) -> None:
        """Store all that is left but the events."""
        self.end_entries()
        if self._unchecked_mark:
            require_unmoved(get_fact(self.transaction, MARK), self._unchecked_mark)
        self._finish_writers()

    def _finish_writers(self) -> None:
        for editor in self._editors.values():
            editor.changes.writer.finish()

    def _open(self, row: Any) -> Document:
        require_unmoved(row.mark, self._unchecked_mark)
        self._unchecked_mark = None
        document = super()._open(row)
        document.cached_orders = self._orders.get(document)
        return document


def _require_known(kind: DocumentKind) -> DocumentKind:
    if isinstance(kind, UnknownKind):
        raise InvalidInput(
            f"This program knows no {kind.name!r} documents. Install the plugin that declares "
            "them, or give their kind to `Workspace(kinds=...)`."
        )
    return kind
