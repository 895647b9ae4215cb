"""The client's side of a sync. Media goes first; then each side merges in one transaction."""

from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Protocol

from cueline.core.documents.conflicts import losses
from cueline.core.documents.names import make_room
from cueline.core.history.entries import HistoryAction
from cueline.core.history.origin import coming_from
from cueline.core.store import Store
from cueline.core.view import View
from cueline.errors import Conflict, CuelineError, InvalidInput, NotFound
from cueline.store.facts import get_fact, set_fact
from cueline.sync.changeset import gather, position_of
from cueline.sync.errors import NotShared, PeerUnreachable
from cueline.sync.media import SharedMedia
from cueline.sync.merge import absorb
from cueline.sync.messages import Answer, Exchange, Hashes, Hello, Listed, Listing
from cueline.sync.peers import Peer
from cueline.sync.records import START, Bundle, Position
from cueline.sync.renames import follow, renames_among, require_one_name
from cueline.sync.server import travelling_documents
from cueline.sync.validate import gives_way, require_same, travelling_kind

# A merge can leave something to send back. What is left after this many goes next time.
_ROUNDS = 4
_FILES_AT_ONCE = 4


class Partner(Protocol):
    def hello(self, hello: Hello) -> Listing: ...
    def lacking(self, asked: Hashes) -> Hashes: ...
    def put_media(self, sha256: str, data: bytes) -> None: ...
    def get_media(self, sha256: str) -> bytes: ...
    def exchange(self, offer: Exchange) -> Answer: ...


@dataclass(slots=True)
class Transferred:
    items: int = 0
    takes: int = 0
    files: int = 0


@dataclass(slots=True)
class SyncResult:
    """One document's sync. `conflicts` counts all that it has open."""

    name: str
    sent: Transferred
    received: Transferred
    conflicts: int = 0
    error: str | None = None


def sync(
    store: Store,
    partner: Partner,
    peer: Peer | None = None,
    names: Sequence[str] = (),
    *,
    but: Collection[str] = (),
) -> Iterator[SyncResult]:
    """Sync the named documents, or else all that are shared both ways, `but` for some.

    One that is refused does not hold up the rest.
    """
    if names and peer and peer.documents is not None:
        peer = replace(peer, documents=[*peer.documents, *names])
    asked = list(dict.fromkeys(names)) or (peer.documents if peer else None)

    def wanted(name: str) -> bool:
        return asked is None or name in asked

    with store.read() as view:
        renames = renames_among(view, wanted)
    listing = partner.hello(Hello(asked, [each for each in renames if wanted(each.name)]))
    if listing.peer == store.peer:
        raise Conflict("That peer is this workspace. Give the address of another.")
    follow(store, listing.renames, wanted)
    theirs = {each.name: each for each in listing.documents if wanted(each.name)}
    with store.read() as view:
        mine = [document.name for document in travelling_documents(view, asked)]
    found = {*theirs, *filter(listing.opens, mine)}

    media = SharedMedia(store, peer)
    for name in dict.fromkeys(names or sorted(found.difference(but))):
        outcome = SyncResult(name, Transferred(), Transferred())
        try:
            if not listing.opens(name):
                raise NotShared(name)
            require_one_name(store, name, renames, listing)
            with coming_from(HistoryAction.SYNC, peer.name if peer else ""):
                _Call(store, partner, media, listing.peer, outcome).run(theirs.get(name))
        except PeerUnreachable:
            raise
        except CuelineError as error:
            outcome.error = str(error)
        yield outcome


@dataclass(frozen=True, slots=True)
class _Link:
    """The peer has all of this side's history up to `pushed`, and this side its up to `pulled`."""

    pushed: Position = START
    pulled: Position = START
    receipt: str | None = None


class _Call:
    def __init__(
        self, store: Store, partner: Partner, media: SharedMedia, peer: str, outcome: SyncResult
    ) -> None:
        self._media = media
        self._store = store
        self._partner = partner
        self._outcome = outcome
        self._name = outcome.name
        self._key = f"sync/link/{peer}/{outcome.name}"
        self._link = _Link()
        self._received: Bundle | None = None

    def run(self, theirs: Listed | None) -> None:
        theirs = theirs and self._unless_giving_way(theirs)
        with self._store.read() as view:
            settled = self._is_settled(view, theirs)
        for _ in range(0 if settled else _ROUNDS):
            if self._round(introducing=theirs is None and self._received is None):
                break
        with self._store.read() as view:
            self._outcome.conflicts = len(losses(view, self._name))

    def _unless_giving_way(self, theirs: Listed) -> Listed | None:
        """Of two unrelated documents with one name, one that is deleted is set aside."""
        with self._store.read() as view:
            if not (mine := view.find(self._name)):
                return theirs
            if mine.root.alive:
                unrelated = (mine.kind.name, mine.identity) != (theirs.kind, theirs.identity)
                return None if unrelated and theirs.deleted else theirs
            if not gives_way(mine, theirs.kind, theirs.identity):
                return theirs
        with self._store.write(lock=[self._name]) as write:
            make_room(write, self._name)
        return theirs

    def _is_settled(self, view: View, theirs: Listed | None) -> bool:
        document = view.find(self._name)
        if document:
            travelling_kind(view, self._name, document.kind.name)
        elif theirs:
            travelling_kind(view, self._name, theirs.kind)
        else:
            raise NotFound(f"Neither side has a document {self._name!r}.")
        if not (document and theirs):
            return False
        require_same(document, theirs.kind, theirs.identity)
        if stored := get_fact(view.transaction, self._key):
            self._link = _Link(Position(*stored[0]), Position(*stored[1]), stored[2])
        return (self._link.pushed, self._link.pulled) == (position_of(document), theirs.position)

    def _round(self, *, introducing: bool) -> bool:
        """Whether this exchange left nothing more to send."""
        link, mine, offered = self._link, None, START
        with self._store.read() as view:
            if document := view.find(self._name):
                offered = position_of(document)
                mine = gather(
                    document, link.pushed, received=self._received, with_last_import=introducing
                )
        if mine and (hashes := mine.media):
            self._send_media(hashes)
        answer = self._partner.exchange(
            Exchange(self._store.peer, self._name, link.pulled, link.receipt, mine)
        )
        if answer.bundle is None:
            self._link, self._received = _Link(), None
            return False
        if answer.bundle.name != self._name:
            raise InvalidInput(f"Asked for {self._name!r}, the peer sent another document.")
        if mine:
            _count(self._outcome.sent, mine)
        self._fetch_media(answer.bundle.media)
        return self._merge(answer, answer.bundle, offered)

    def _merge(self, answer: Answer, theirs: Bundle, offered: Position) -> bool:
        with self._store.write(lock=[self._name]) as write:
            absorb(write, theirs)
            document = write.document(self._name, deleted=True)
            settled = gather(document, offered, received=theirs).is_empty
            pushed = position_of(document) if settled else offered
            link = _Link(pushed, answer.position, answer.receipt)
            set_fact(write.transaction, self._key, [[*pushed], [*link.pulled], link.receipt])
        self._link, self._received = link, theirs
        _count(self._outcome.received, theirs)
        return settled

    def _send_media(self, hashes: list[str]) -> None:
        # The peer may ask only for what it was offered.
        lacking = sorted({*self._partner.lacking(Hashes(hashes)).hashes}.intersection(hashes))
        _each(lambda sha256: self._partner.put_media(sha256, self._media.read(sha256)), lacking)
        self._outcome.sent.files += len(lacking)

    def _fetch_media(self, hashes: list[str]) -> None:
        lacking = self._media.lacking(hashes)
        _each(lambda sha256: self._media.keep(sha256, self._partner.get_media(sha256)), lacking)
        self._outcome.received.files += len(lacking)


def _each(transfer: Callable[[str], None], hashes: list[str]) -> None:
    with ThreadPoolExecutor(_FILES_AT_ONCE) as pool:
        list(pool.map(transfer, hashes))


def _count(moved: Transferred, bundle: Bundle) -> None:
    moved.items += len(bundle.items)
    moved.takes += len(bundle.takes)
