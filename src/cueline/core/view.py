"""The workspace as one transaction sees it."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

import sqlalchemy as sa

from cueline.core.documents.document import Document
from cueline.core.documents.ids import ROOT, is_name
from cueline.core.documents.kinds import DocumentKind
from cueline.core.queue.fleet import EngineStatus, WorkerStatus, live_workers
from cueline.errors import NotFound, StaleTarget, suggest
from cueline.store.database import Transaction
from cueline.store.facts import facts_under
from cueline.store.files import Files
from cueline.store.schema import documents, items

Kinds = Callable[[str], DocumentKind]
# Whether this process is set up with a default engine for a capability, running or not.
Configured = Callable[[str], bool]

# Marks a document that was touched by a process that lacks its kind, for one that has it.
UNPLANNED = "unplanned/"

_DOCUMENT = documents.select().where(documents.c.name == sa.bindparam("wanted"))
# As a join, SQLite would read every item to find the roots.
_IS_DELETED = sa.select(items.c.deleted).where(
    items.c.document == documents.c.name, items.c.id == ROOT
)
_NAMES = (
    sa.select(documents.c.name)
    .where(_IS_DELETED.scalar_subquery() == sa.bindparam("gone"))
    .order_by(documents.c.name)
)


class View:
    def __init__(
        self, transaction: Transaction, files: Files, kinds: Kinds, configured: Configured
    ) -> None:
        self.transaction = transaction
        self.files = files
        self.kinds = kinds
        self._configured = configured
        self._documents: dict[str, Document] = {}
        self._served: dict[str, bool] = {}

    @property
    def now(self) -> float:
        return self.transaction.now

    def names(self, *, deleted: bool = False) -> list[str]:
        return list(self.transaction.execute(_NAMES, gone=deleted).scalars())

    def find(self, name: str) -> Document | None:
        """A document, deleted or not."""
        if name not in self._documents and is_name(name):
            if row := self.transaction.execute(_DOCUMENT, wanted=name).first():
                self._documents[name] = Document(self, row)
        return self._documents.get(name)

    def is_free(self, name: str) -> bool:
        """Whether a new document may have this name. A deleted one gives its name up."""
        return not ((held := self.find(name)) and held.root.alive)

    def document(self, name: str, *, deleted: bool = False) -> Document:
        document = self.find(name)
        if document is None:
            raise NotFound(f"There is no document {name!r}. {suggest(name, self.names()[:50])}")
        if not deleted and not document.root.alive:
            raise StaleTarget(f"The document {name!r} has been deleted. Restore it first.")
        return document

    @cached_property
    def workers(self) -> Sequence[WorkerStatus]:
        return live_workers(self.transaction)

    @cached_property
    def engines(self) -> Sequence[EngineStatus]:
        return [engine for worker in self.workers for engine in worker.engines]

    @cached_property
    def unplanned(self) -> Mapping[str, str]:
        """The kind of each document that waits for a worker which knows it."""
        return facts_under(self.transaction, UNPLANNED)

    def serves(self, capability: str) -> bool:
        """Whether placeholders must give way: some engine, up or down, can give a model."""
        if capability not in self._served:
            self._served[capability] = self._configured(capability) or any(
                engine.default and engine.capability == capability for engine in self.engines
            )
        return self._served[capability]
