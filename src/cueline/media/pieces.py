"""Encoded pieces of a film, kept on disk by what they were made from."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Protocol

import av

from cueline.media.parallel import Batch
from cueline.store.files import make_folder, replacing

# Raise it when the same piece would be encoded differently.
_VERSION = 4
_SIZE_BYTES = 4


class Piece(Protocol):
    """A frozen dataclass, whose `repr` says all that decides its packets."""

    def encode(self) -> Iterable[bytes]: ...


def fingerprint(made_from: object) -> str:
    return hashlib.sha256(repr((_VERSION, av.__version__, made_from)).encode()).hexdigest()


class Pieces:
    """Any number of processes may share a folder, and it may be emptied between exports."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def prepare(self, pieces: Sequence[Piece], progress: Callable[[float], None]) -> None:
        """Encode those that are not kept yet, in parallel. `progress` may raise to stop it."""
        make_folder(self._folder)
        batch = Batch()

        def keep(piece: Piece) -> None:
            with replacing(self._path(piece)) as partial, partial.open("wb") as file:
                for packet in batch.until_stopped(piece.encode()):
                    file.write(len(packet).to_bytes(_SIZE_BYTES) + packet)

        missing = (piece for piece in dict.fromkeys(pieces) if not self._path(piece).exists())
        batch.run(keep, missing, progress)

    def packets(self, piece: Piece) -> Iterator[bytes]:
        try:
            file = self._path(piece).open("rb")
        except FileNotFoundError:
            yield from piece.encode()
            return
        with file:
            while size := file.read(_SIZE_BYTES):
                yield file.read(int.from_bytes(size))

    def _path(self, piece: Piece) -> Path:
        return self._folder / fingerprint(piece)
