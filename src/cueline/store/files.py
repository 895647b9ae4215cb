"""Media, kept by content hash."""

import errno
import hashlib
import os
import secrets
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Protocol

from cueline.errors import DiskFull, StoreUnavailable
from cueline.store.scratch import in_use

TEXT_TYPE = "text/plain"
_WRITING_SECONDS = 3600


@dataclass(frozen=True, slots=True)
class Media:
    """Content that has been decoded and kept. Text lives here; anything else is a file."""

    sha256: str
    media_type: str
    size: int
    seconds: float | None = None
    width: int | None = None
    height: int | None = None
    text: str | None = None

    @classmethod
    def of_text(cls, text: str) -> "Media":
        data = text.encode()
        return cls(hashlib.sha256(data).hexdigest(), TEXT_TYPE, len(data), text=text)


class Files(Protocol):
    location: str

    def put(self, data: bytes) -> str:
        """Store the bytes durably, over any damaged copy, and return their hash."""

    def path(self, sha256: str) -> Path:
        """A local file with this content, to read only."""

    def is_whole(self, sha256: str) -> bool:
        """Read what is stored, and see that it has its hash."""

    def is_lost(self, media: Media, stored_by: float) -> bool:
        """Quickly, whether it is known to be missing or damaged. An outage loses nothing."""

    def has(self, sha256: str) -> bool: ...

    def listing(self) -> Iterator[tuple[str, int]]:
        """The hash and size of everything stored."""

    def discard(self, sha256: str, *, untouched_seconds: float) -> bool:
        """Remove content unless it was `put` lately, in which case its take may be on its way."""

    def tidy(self, *, untouched_seconds: float) -> None:
        """Clear up after a `put` or a `discard` that was cut short."""

    def marks(self) -> set[str]:
        """The marks of the databases that use this store."""

    def mark(self, name: str) -> None: ...

    def unmark(self, name: str) -> None: ...


class DiskFiles:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.location = str(folder)
        self._marked = False

    def put(self, data: bytes) -> str:
        sha256 = hashlib.sha256(data).hexdigest()
        path = self.path(sha256)
        with explained_disk_errors(path):
            with suppress(FileNotFoundError):
                os.utime(path)
            if not self.is_whole(sha256):
                self._require_mounted()
                make_folder(path.parent)
                with replacing(path) as partial:
                    partial.write_bytes(data)
        return sha256

    def path(self, sha256: str) -> Path:
        return self.folder / sha256[:2] / sha256

    def has(self, sha256: str) -> bool:
        if not (found := self.path(sha256).is_file()):
            self._require_mounted()
        return found

    def is_whole(self, sha256: str) -> bool:
        path = self.path(sha256)
        with suppress(FileNotFoundError):
            if _has_its_hash(path):
                return True
            # So that `is_lost` doubts it.
            with suppress(OSError):
                os.utime(path)
        return False

    def is_lost(self, media: Media, stored_by: float) -> bool:
        """Only a file that has been touched since it was stored is read."""
        # Not a `Path`, which takes longer to make than the rest: this runs for every slot.
        name = f"{self.location}/{media.sha256[:2]}/{media.sha256}"
        try:
            status = os.stat(name)  # noqa: PTH116
            if status.st_size != media.size:
                return True
            if status.st_mtime <= stored_by:
                return False
            if not _had_its_hash(name, status.st_ino, status.st_ctime_ns):
                return True
            if status.st_mtime < time.time() - _WRITING_SECONDS:
                # It is too old to be spared by `discard`, and need not be read again.
                os.utime(name, (status.st_atime, stored_by - 1))
        except FileNotFoundError:
            return (self.folder / "used-by").is_dir()
        except OSError:
            pass
        return False

    def listing(self) -> Iterator[tuple[str, int]]:
        for path in self.folder.glob("[0-9a-f]" * 2 + "/" + "[0-9a-f]" * 64):
            with suppress(FileNotFoundError):
                yield path.name, path.stat().st_size

    def discard(self, sha256: str, *, untouched_seconds: float) -> bool:
        path = self.path(sha256)
        doomed = path.with_suffix(".discarded")
        touched_by = time.time() - untouched_seconds
        with suppress(FileNotFoundError):
            if path.stat().st_mtime <= touched_by:
                # Looked at again once it is aside: `put` either touched it first, or writes anew.
                path.rename(doomed)
                if doomed.stat().st_mtime <= touched_by:
                    doomed.unlink()
                    return True
                doomed.rename(path)
        return False

    def tidy(self, *, untouched_seconds: float) -> None:
        for doomed in self.folder.glob("*/*.discarded"):
            with suppress(FileNotFoundError):
                doomed.rename(doomed.with_suffix(""))
        remove_untouched(self.folder.glob("*/.partial-*"), max(untouched_seconds, _WRITING_SECONDS))

    def marks(self) -> set[str]:
        found = {path.name for path in self.folder.glob("used-by/[!.]*")}
        self._marked |= bool(found)
        return found

    def mark(self, name: str) -> None:
        make_folder(self.folder / "used-by")
        with replacing(self.folder / "used-by" / name) as partial:
            partial.touch()
        self._marked = True

    def unmark(self, name: str) -> None:
        (self.folder / "used-by" / name).unlink(missing_ok=True)

    def _require_mounted(self) -> None:
        """What is written to a bare mount point is hidden when the share comes back."""
        if self._marked and not (self.folder / "used-by").is_dir():
            raise StoreUnavailable(f"The media at {self.location} has gone. Is it mounted?")


def _has_its_hash(path: Path) -> bool:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == path.name


@lru_cache(maxsize=65536)
def _had_its_hash(name: str, _inode: int, _changed_at: int) -> bool:
    return _has_its_hash(Path(name))


def remove_untouched(paths: Iterable[Path], seconds: float) -> None:
    for path in paths:
        with suppress(FileNotFoundError):
            if path.stat().st_mtime <= time.time() - seconds:
                path.unlink()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a file to write, which durably becomes `path` only if the block finishes."""
    partial = path.with_name(f".partial-{secrets.token_hex(6)}{path.suffix}")
    try:
        with in_use(path.parent), explained_disk_errors(path):
            yield partial
            _sync(partial)
            partial.replace(path)
            _sync(path.parent)
    finally:
        with suppress(OSError):
            partial.unlink()


def make_folder(folder: Path) -> None:
    """Create a folder that will still be there after a power cut."""
    if not folder.is_dir():
        make_folder(folder.parent)
        with explained_disk_errors(folder):
            folder.mkdir(exist_ok=True)
            _sync(folder.parent)


@contextmanager
def explained_disk_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise DiskFull(
                f"The disk that holds {path} is full. Free some space and run this again; "
                "nothing that was saved is lost."
            ) from None
        if error.errno is None:
            raise
        raise StoreUnavailable(f"Cannot write {path}: {error.strerror}.") from error


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
