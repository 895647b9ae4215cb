"""Temporary files and caches. What a killed process left is known by a lock that died with it."""

import fcntl
import os
import re
import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

CACHE_BYTES = 2 * 1024**3

_PARTIAL = re.compile(r"\.partial-([0-9a-f]{12}(\.[^.]+)?|[a-z0-9_]{8})")
_SCRATCH_FOLDER = re.compile(r"(exports|upload)-\w{8}")
_BLOCK_BYTES = 4096


@contextmanager
def in_use(folder: Path) -> Iterator[None]:
    """Keep `sweep` away from a folder, where its file system has locks."""
    with ExitStack() as held:
        # A sweep holds the lock for an instant, but another program might for ever.
        for _ in range(10):
            try:
                held.enter_context(_locked(folder, fcntl.LOCK_SH))
            except BlockingIOError:
                time.sleep(0.01)
                continue
            except OSError:
                pass
            break
        yield


@contextmanager
def scratch_folder(state: Path, purpose: str) -> Iterator[Path]:
    """`purpose` is `exports` or `upload`."""
    sweep(state)
    with ExitStack() as held:
        with in_use(state):
            folder = Path(held.enter_context(TemporaryDirectory(prefix=f"{purpose}-", dir=state)))
            held.enter_context(in_use(folder))
        yield folder


def sweep_partials(folder: Path) -> None:
    """Remove the unfinished files of processes that have died. It may be a person's folder."""
    # Listed first: whoever made one of these held the lock by then.
    if (found := _named(folder, _PARTIAL)) and _is_idle(folder):
        for path in found:
            _remove(path)


def sweep(state: Path) -> None:
    """Clear a workspace's own folder of what dead processes left."""
    sweep_partials(state)
    if (found := _named(state, _SCRATCH_FOLDER)) and _is_idle(state):
        for folder in filter(_is_idle, found):
            _remove(folder)


def trim_cache(cache: Path, most_bytes: int = CACHE_BYTES) -> None:
    """Remove what was used longest ago, until the rest fits."""
    kept = []
    for folder, _, names in os.walk(cache):
        sweep_partials(Path(folder))
        for name in names:
            with suppress(OSError):
                status = (path := Path(folder, name)).stat()
                if not _PARTIAL.fullmatch(name):
                    kept.append((max(status.st_atime, status.st_mtime), status.st_size, path))
    for _, size, path in sorted(kept, reverse=True):
        most_bytes -= max(size, _BLOCK_BYTES)
        if most_bytes < 0:
            _remove(path)


@contextmanager
def _locked(folder: Path, how: int) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, how | fcntl.LOCK_NB)
        yield
    finally:
        os.close(descriptor)


def _is_idle(folder: Path) -> bool:
    with suppress(OSError), _locked(folder, fcntl.LOCK_EX):
        return True
    return False


def _named(folder: Path, pattern: re.Pattern[str]) -> list[Path]:
    with suppress(OSError):
        return [path for path in folder.iterdir() if pattern.fullmatch(path.name)]
    return []


def _remove(path: Path) -> None:
    shutil.rmtree(path, ignore_errors=True)
    with suppress(OSError):
        path.unlink()
