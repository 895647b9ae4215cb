"""Tells at once whether a process on this host has died, by a file lock that dies with it."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


class Presence:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @contextmanager
    def held(self, name: str) -> Iterator[None]:
        self._folder.mkdir(parents=True, exist_ok=True)
        # Locked under another name first, so that nobody sees it unlocked and takes it for dead.
        pending = self._folder / f".{name}"
        with pending.open("wb") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            pending.rename(self._folder / name)
            yield

    def departed(self) -> list[str]:
        """The names whose holders have let go, or died."""
        return [path.name for path in self._folder.glob("[!.]*") if _is_free(path)]

    def anyone_here(self) -> bool:
        return not all(map(_is_free, self._folder.glob("[!.]*")))

    def forget(self, name: str) -> None:
        (self._folder / name).unlink(missing_ok=True)


def _is_free(path: Path) -> bool:
    with suppress(BlockingIOError, FileNotFoundError):
        descriptor = os.open(path, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
            return True
        finally:
            os.close(descriptor)
    return False
