"""Takes' files, as they leave one workspace and enter another."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import sqlalchemy as sa

from cueline.core.renders.recipes import digest
from cueline.core.store import Store
from cueline.errors import InvalidInput, NotFound
from cueline.media.intake import keep
from cueline.store.files import Files, explained_disk_errors, make_folder
from cueline.store.keys import in_keys
from cueline.store.schema import takes
from cueline.sync.peers import Peer

_HOLDERS = sa.select(takes.c.sha256, takes.c.document).where(in_keys(takes.c.sha256))
_ADVICE = "`cueline check --deep` lists such files, and importing a backup puts them back."


class SharedMedia:
    """The media that a peer may have: that of the documents shared with it, and what it sent.

    Knowing a hash opens nothing, so anything else counts as lacking until the peer has sent it.
    """

    def __init__(self, store: Store, peer: Peer | None = None) -> None:
        self._store = store
        self._peer = peer.name if peer else ""
        self._shared = peer.documents if peer else None

    def lacking(self, hashes: Sequence[str]) -> list[str]:
        opened = self._opened(hashes)
        return [each for each in hashes if not (each in opened and self._store.files.has(each))]

    def read(self, sha256: str) -> bytes:
        if self.lacking([sha256]):
            raise _missing(sha256)
        return read_media(self._store.files, sha256)

    def keep(self, sha256: str, data: bytes) -> None:
        keep_media(self._store.files, sha256, data)
        if self._shared is not None:
            with explained_disk_errors(proof := self._proof(sha256)):
                make_folder(proof.parent)
                proof.touch()

    def _opened(self, hashes: Sequence[str]) -> set[str]:
        if self._shared is None or not hashes:
            return set(hashes)
        with self._store.read() as view:
            rows = view.transaction.among(_HOLDERS, hashes)
        in_shared = {row.sha256 for row in rows if row.document in self._shared}
        return {each for each in hashes if each in in_shared or self._proof(each).exists()}

    def _proof(self, sha256: str) -> Path:
        return self._store.cache / "sent" / digest([self._peer, sha256])


def read_media(files: Files, sha256: str) -> bytes:
    if not files.has(sha256):
        raise _missing(sha256)
    data = files.path(sha256).read_bytes()
    if hashlib.sha256(data).hexdigest() != sha256:
        raise InvalidInput(f"The media {sha256} is damaged in its workspace. {_ADVICE}")
    return data


def keep_media(files: Files, sha256: str, data: bytes) -> None:
    """It is decoded first, so a peer or an archive can bring only what could be uploaded."""
    if hashlib.sha256(data).hexdigest() != sha256:
        raise InvalidInput(f"The media {sha256} arrived damaged: it does not have that hash.")
    keep(files, data)


def _missing(sha256: str) -> NotFound:
    return NotFound(f"The media {sha256} is missing, or is not shared. {_ADVICE}")
