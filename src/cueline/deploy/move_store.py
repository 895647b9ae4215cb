"""Moves a workspace to another database and media store. The old ones are left as they were."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import sqlalchemy as sa
import tomlkit

from cueline.config import CONFIG_NAME
from cueline.core.events import event_bounds
from cueline.core.renders.recipes import digest
from cueline.core.renders.takes import media_in
from cueline.errors import Conflict, InvalidInput
from cueline.store.connect import open_database, open_files
from cueline.store.copier import copy_media, copy_rows
from cueline.store.database import Database, Transaction
from cueline.store.facts import get_fact, set_fact
from cueline.store.files import replacing
from cueline.store.media_mark import MARK, MOVED, leave
from cueline.store.migrate import INTERNAL_TABLES, all_migrations
from cueline.store.schema import documents
from cueline.store.tables import all_tables
from cueline.workspace import Workspace

Progress = Callable[[int, int], None]

_COPIED_AT = "copied at event"


@dataclass(frozen=True, slots=True)
class Moved:
    """`left` names what is no longer used."""

    rows: int
    files: int
    left: Sequence[str]


def move_workspace(
    workspace: Workspace,
    database: str | None,
    media: str | None,
    progress: Progress = lambda _done, _total: None,
) -> Moved:
    """None is the workspace's own SQLite file, or its own media folder.

    `workspace` cannot be written afterwards. A move that is cut short can be run again.
    """
    store = workspace.store
    _require_idle(workspace)
    files = open_files(workspace.folder, media)
    same_media = store.mark in files.marks() and files.location == store.files.location
    mark = store.mark if same_media else digest([store.mark, files.location])[:16]

    with closing(open_database(workspace.folder, database)) as target:
        same_database = _is_same(store.database, target)
        if same_database and same_media:
            raise InvalidInput("The workspace is there already.")
        if not same_database:
            _require_vacant(store.database, target)
        with store.database.write() as source:
            hashes = set() if same_media else media_in(source)
            for done, _ in enumerate(copy_media(store.files, files, hashes), 1):
                progress(done, len(hashes))
            files.mark(str(mark))
            set_fact(source, MARK, mark)
            rows = 0 if same_database else _hand_over(source, target)
            # Only what has changed: the other may come from the environment, with a password.
            settings = {} if same_database else {"database": database}
            _save_settings(workspace.folder, settings | ({} if same_media else {"media": media}))
    left = [] if same_database else [_described(store.database)]
    leave(store.database, store.files, store.mark, for_good=not same_media)
    if not same_media:
        left += [] if store.files.marks() else [f"the media at {store.files.location}"]
    return Moved(rows, len(hashes), left)


def _described(database: Database) -> str:
    with database.read() as transaction:
        tables = set(sa.inspect(transaction.connection).get_table_names())
    ours = {each.name for each in all_tables()} | {each.version_table for each in all_migrations()}
    others = ", ".join(sorted(tables - ours - set(INTERNAL_TABLES)))
    warning = f", but keep it: these tables were not copied, as they are not Cueline's: {others}"
    return f"the database at {database.location}{warning if others else ''}"


def _require_idle(workspace: Workspace) -> None:
    if running := workspace.workers():
        where = ", ".join(f"process {each.pid} on {each.host}" for each in running)
        raise Conflict(f"Stop the workers first: {where}.")


def _is_same(one: Database, other: Database) -> bool:
    """Two URLs can name one database, so this leaves a note in one and looks in the other."""
    note = secrets.token_hex(8)
    with one.write() as transaction:
        set_fact(transaction, "move", note)
    with other.read() as transaction:
        return bool(get_fact(transaction, "move") == note)


def _require_vacant(source: Database, target: Database) -> None:
    """It may be one that this same workspace left, or the unused copy of a move cut short."""
    with source.read() as ours, target.read() as theirs:
        unused = get_fact(theirs, _COPIED_AT) == _last_event(theirs) <= _last_event(ours)
        left = get_fact(theirs, MARK) == MOVED
        our_own = (left or unused) and get_fact(theirs, "peer") == get_fact(ours, "peer")
        if not our_own and theirs.execute(documents.select().limit(1)).first():
            raise Conflict("That database already holds documents. Move to an empty one.")


def _last_event(transaction: Transaction) -> int:
    return event_bounds(transaction)[1]


def _hand_over(source: Transaction, target: Database) -> int:
    with target.write() as transaction:
        rows = copy_rows(source, transaction)
        set_fact(transaction, _COPIED_AT, _last_event(source))
    set_fact(source, MARK, MOVED)
    return rows


def _save_settings(folder: Path, settings: Mapping[str, str | None]) -> None:
    path = folder / CONFIG_NAME
    config = tomlkit.parse(path.read_text("utf-8-sig") if path.exists() else "")
    for key, value in settings.items():
        if value:
            config[key] = value
        else:
            config.pop(key, None)
    with replacing(path) as partial:
        # A database's URL may hold a password.
        partial.touch(mode=0o600)
        partial.write_text(tomlkit.dumps(config), "utf-8")
