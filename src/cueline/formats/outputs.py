"""Files written where a person asked. Only an earlier output is replaced without being asked to.

An output is known by its hash, so it may be renamed, but once it is edited it is a person's work.
"""

import hashlib
import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import sqlalchemy as sa

from cueline.core.store import Store
from cueline.errors import InvalidInput
from cueline.store.files import explained_disk_errors, make_folder, replacing
from cueline.store.schema import imports
from cueline.store.scratch import sweep, sweep_partials, trim_cache

# Each record counts as one block, so this keeps the last 10,000.
_RECORDS_BYTES = 10_000 * 4096


@contextmanager
def output_file(
    store: Store, path: Path, *, document: str | None = None, force: bool = False
) -> Iterator[Path]:
    """Give a file to write, which becomes `path` only if the block finishes."""
    check_output(store, path, document=document, force=force)
    make_folder(path.absolute().parent)
    sweep_partials(path.parent)
    before = _version(path)
    with replacing(path) as partial:
        yield partial
        # `force` was for the file as it stood.
        if _version(path) != before:
            check_output(store, path, document=document)
        # What the server makes for a download is never written over.
        if not path.absolute().is_relative_to(store.state):
            _record(store, _sha256(partial))
    sweep(store.state)
    trim_cache(store.cache)


def check_output(
    store: Store, path: Path, *, document: str | None = None, force: bool = False
) -> None:
    """Refuse a path whose file would be lost. `document` is the one being written out."""
    if path.exists() and not path.is_file():
        raise InvalidInput(f"{path} is a folder." if path.is_dir() else f"{path} is not a file.")
    if not force and path.exists() and (reason := _why_kept(store, path, document)):
        raise InvalidInput(f"{reason}. Write to another name, or replace it with --force.")


def set_aside_unrecorded(store: Store, path: Path) -> Path | None:
    """0.1.0 kept no record of outputs. Copy a file that may be one, and return the copy."""
    with suppress(OSError):
        created, upgraded = (store.state / name for name in ("copy-mark", "folder-mark"))
        of_its_time = created.stat().st_mtime <= path.stat().st_mtime < upgraded.stat().st_mtime
        sources = {Path(source).name for source in _sources(store).values()}
        if of_its_time and path.is_file() and _is_writable(path) and path.name not in sources:
            kept = store.state / "replaced" / f"{_sha256(path)[:8]}-{path.name}"
            make_folder(kept.parent)
            with replacing(kept) as partial:
                shutil.copyfile(path, partial)
            return kept
    return None


def is_plain_file(store: Store, path: Path) -> bool:
    """Whether it may be written, and is no document's source."""
    return _is_writable(path) and str(path.resolve()) not in _sources(store).values()


def _why_kept(store: Store, path: Path, document: str | None) -> str | None:
    if not _is_writable(path):
        return f"{path} is read-only"
    place = str(path.resolve())
    imported = sorted(name for name, source in _sources(store).items() if source == place)
    if imported in ([], [document]) and (not path.stat().st_size or _is_recorded(store, path)):
        return None
    if imported:
        return f"{imported[0]} was imported from {path}"
    return f"{path} is not an earlier output, or has been edited since"


def _sources(store: Store) -> dict[str, str]:
    with store.read() as view:
        rows = view.transaction.execute(sa.select(imports.c.document, imports.c.source))
        return {name: source["path"] for name, source in rows if source and source.get("path")}


def _is_writable(path: Path) -> bool:
    """By its mode too, since root may write anything."""
    anyone = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
    return bool(path.stat().st_mode & anyone) and os.access(path, os.W_OK)


def _record_folders(store: Store) -> list[Path]:
    """The user's own serves a program that starts with a new workspace each time."""
    own = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")  # noqa: PTH111
    return [store.state / "outputs", Path(own, "cueline", "outputs")]


def _record(store: Store, sha256: str) -> None:
    for folder in filter(Path.is_absolute, _record_folders(store)):
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            (folder / sha256).touch()
            # Now and then, since it reads the whole folder.
            if sha256.startswith("00"):
                trim_cache(folder, _RECORDS_BYTES)


def _is_recorded(store: Store, path: Path) -> bool:
    sha256 = _sha256(path)
    return any(os.access(folder / sha256, os.F_OK) for folder in _record_folders(store))


def _sha256(path: Path) -> str:
    with explained_disk_errors(path), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _version(path: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        status = path.stat()
        return status.st_size, status.st_mtime_ns
    return None
