"""The workspace as one transaction sees it. It reads each document once, and keeps it."""

from typing import Any

import sqlalchemy as sa

from cueline.core.documents.document import ITEM_COLUMNS, Document
from cueline.core.documents.ids import ROOT, is_name
from cueline.core.environment import Configured, Environment, Kinds
from cueline.errors import NotFound, StaleTarget, suggest
from cueline.store.database import Transaction
from cueline.store.facts import fact_column
from cueline.store.files import Files
from cueline.store.media_mark import MARK
from cueline.store.schema import documents, items
from cueline.store.statements import Prepared

_ITS_ROOT = sa.and_(items.c.document == documents.c.name, items.c.id == ROOT)
_DOCUMENT = Prepared(
    sa.select(documents, fact_column(MARK).label("mark"), *ITEM_COLUMNS)
    .select_from(documents.outerjoin(items, _ITS_ROOT))
    .where(documents.c.name == sa.bindparam("wanted"))
)
# As a join, SQLite would read every item to find the roots.
_IS_DELETED = sa.select(items.c.deleted).where(_ITS_ROOT)
_NAMES = (
    sa.select(documents.c.name)
    .where(_IS_DELETED.scalar_subquery() == sa.bindparam("gone"))
    .order_by(documents.c.name)
)


class View(Environment):
    def __init__(
        self, transaction: Transaction, files: Files, kinds: Kinds, configured: Configured
    ) -> None:
        super().__init__(transaction, files, kinds, configured)
        self.opened: dict[str, Document] = {}

    def names(self, *, deleted: bool = False) -> list[str]:
        return list(self.transaction.execute(_NAMES, gone=deleted).scalars())

    def find(self, name: str) -> Document | None:
        """A document, deleted or not. A write locks the name first."""
        if name not in self.opened and is_name(name):
            self.transaction.locks.take([name])
            for row in self.transaction.run(_DOCUMENT, wanted=name):
                self.opened[name] = self._open(row)
        return self.opened.get(name)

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

    def _open(self, row: Any) -> Document:
        document = Document(self, row, self.find)
        if row.id is not None:
            document.adopt([row[-len(ITEM_COLUMNS) :]])
        return document
