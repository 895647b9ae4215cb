"""The server's side of a sync. The client keeps the cursors; this keeps a receipt for each."""

import secrets

from cueline.core.documents.document import Document
from cueline.core.documents.kinds import UnknownKind
from cueline.core.history.entries import HistoryAction
from cueline.core.history.origin import coming_from
from cueline.core.store import Store
from cueline.core.view import View
from cueline.errors import InvalidInput
from cueline.store.facts import get_fact, set_fact
from cueline.sync.changeset import gather, position_of
from cueline.sync.errors import NotShared
from cueline.sync.media import SharedMedia
from cueline.sync.merge import absorb
from cueline.sync.messages import Answer, Exchange, Hashes, Hello, Listed, Listing
from cueline.sync.peers import Peer
from cueline.sync.records import START
from cueline.sync.renames import follow, renames_among
from cueline.sync.validate import travelling_kind

# A caller that missed this many answers in a row starts again, which costs only time.
_RECEIPTS_KEPT = 8


class Answerer:
    """`caller` is None for the workspace's owner, to whom everything is open."""

    def __init__(self, store: Store, caller: Peer | None = None) -> None:
        self._store = store
        self._media = SharedMedia(store, caller)
        self._caller = caller.name if caller else ""
        self._shared = caller.documents if caller else None

    def hello(self, hello: Hello) -> Listing:
        follow(self._store, hello.renames, self._opens)
        with self._store.read() as view:
            renames = renames_among(view, self._opens)
            listed = [
                Listed(
                    each.name, each.kind.name, each.identity, position_of(each), not each.root.alive
                )
                for each in travelling_documents(view, hello.names)
                if self._opens(each.name)
            ]
        return Listing(self._store.peer, listed, self._shared, renames)

    def lacking(self, asked: Hashes) -> Hashes:
        return Hashes(self._media.lacking(asked.hashes))

    def put_media(self, sha256: str, data: bytes) -> None:
        self._media.keep(sha256, data)

    def get_media(self, sha256: str) -> bytes:
        return self._media.read(sha256)

    def exchange(self, offer: Exchange) -> Answer:
        name, theirs = offer.name, offer.bundle
        if not self._opens(name):
            raise NotShared(name)
        if theirs and theirs.name != name:
            raise InvalidInput(f"An offer for {name!r} holds changes to another document.")
        if theirs and (lacking := self._media.lacking(theirs.media)):
            raise InvalidInput(f"The media {lacking[0]} must be sent before its take. Sync again.")

        with coming_from(HistoryAction.SYNC, self._caller), self._store.write(lock=[name]) as write:
            key = f"sync/receipts/{offer.peer}/{name}"
            receipts = get_fact(write.transaction, key) or []
            # If this database was put back from a backup, the caller's positions are not in it.
            if offer.receipt not in (None, *receipts):
                return Answer(START, None, None)
            if theirs:
                absorb(write, theirs)
            document = write.document(name, deleted=True)
            travelling_kind(write, name, document.kind.name)
            mine = gather(document, offer.since, received=theirs, with_last_import=not theirs)
            receipt = secrets.token_hex(8)
            set_fact(write.transaction, key, [receipt, *receipts][:_RECEIPTS_KEPT])
            return Answer(position_of(document), receipt, mine)

    def _opens(self, name: str) -> bool:
        return self._shared is None or name in self._shared


def travelling_documents(view: View, names: list[str] | None) -> list[Document]:
    """Those that sync, of these or of all. Deleted ones are among them."""
    wanted = view.names() + view.names(deleted=True) if names is None else names
    found = filter(None, map(view.find, wanted))
    return [each for each in found if each.kind.syncs and not isinstance(each.kind, UnknownKind)]
