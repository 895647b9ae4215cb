"""Keeps the order of siblings between writes, so that an edit need not read all of them again."""

import threading
from collections.abc import Iterable

from cueline.core.documents.document import Document, Orders

_DOCUMENTS_KEPT = 16


class OrderCache:
    def __init__(self) -> None:
        self._kept: dict[str, tuple[object, Orders]] = {}
        self._lock = threading.Lock()

    def get(self, document: Document) -> Orders:
        version, orders = self._kept.get(document.name, (None, {}))
        return orders if version == _version(document) else {}

    def keep(self, committed: Iterable[Document]) -> None:
        for document in committed:
            entry = _version(document), document.known_orders()
            with self._lock:
                self._kept.pop(document.name, None)
                self._kept[document.name] = entry
                if len(self._kept) > _DOCUMENTS_KEPT:
                    del self._kept[next(iter(self._kept))]


def _version(document: Document) -> object:
    # A database that is put back from a backup may reach a revision again, but not at that time.
    return document.identity, document.revision, document.edited_at, document.kind
