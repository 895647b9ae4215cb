"""Encoded pieces of a film, kept on disk by what they were made from."""

import hashlib
import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Protocol

from cueline.store.files import make_folder, replacing

# Raise it when the same piece would be encoded differently.
_VERSION = 1
# Each thread holds an encoder and a picture or two, so this bounds memory.
_MOST_THREADS = 8
_SIZE_BYTES = 4


class Piece(Protocol):
    """Its `repr` says all that decides its packets, as that of a frozen dataclass does."""

    def encode(self) -> Iterable[bytes]: ...


def fingerprint(made_from: object) -> str:
    return hashlib.sha256(repr((_VERSION, made_from)).encode()).hexdigest()


class Pieces:
    """Any number of processes may share a folder, and it may be emptied between exports."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def prepare(self, pieces: Sequence[Piece], progress: Callable[[float], None]) -> None:
        """Encode those that are not kept yet, in parallel. `progress` may raise to stop it."""
        paths = {self._path(piece): piece for piece in pieces}
        missing = {path: piece for path, piece in paths.items() if not path.exists()}
        make_folder(self._folder)
        stopping = threading.Event()
        with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
            encodes = [pool.submit(_keep, piece, path, stopping) for path, piece in missing.items()]
            try:
                for done, encode in enumerate(encodes):
                    progress(done / len(encodes))
                    while not wait([encode], timeout=0.2).done:
                        progress(done / len(encodes))
                    encode.result()
            finally:
                stopping.set()
                pool.shutdown(cancel_futures=True)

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


def _keep(piece: Piece, path: Path, stopping: threading.Event) -> None:
    with replacing(path) as partial, partial.open("wb") as file:
        for packet in piece.encode():
            if stopping.is_set():
                raise CancelledError
            file.write(len(packet).to_bytes(_SIZE_BYTES) + packet)
