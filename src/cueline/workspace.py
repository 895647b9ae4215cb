"""The one entry object. It wires the parts together and holds no rule of its own."""

import copy
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Self, TypeVar

import sqlalchemy as sa

from cueline.cast.voices import cast_again
from cueline.config import STATE_FOLDER, Followed
from cueline.core.audit import Breach, audit
from cueline.core.documents.conflicts import Loss, decide_loss, losses
from cueline.core.documents.document import Document
from cueline.core.documents.editor import Editor, Placed
from cueline.core.documents.ids import ROOT
from cueline.core.documents.kinds import DocumentKind, UnknownKind
from cueline.core.documents.names import rename_document
from cueline.core.gc import GRACE_SECONDS, Collected, collect_garbage
from cueline.core.history.document_history import History
from cueline.core.queue.demand import ask_reload
from cueline.core.queue.fleet import EngineStatus, WorkerStatus
from cueline.core.renders import control
from cueline.core.renders.records import Address, Render, Urgency, UrgencyName
from cueline.core.renders.status import SlotStatus
from cueline.core.renders.takes import Take, find_take
from cueline.core.renders.wait import Wait, statuses
from cueline.core.store import Store
from cueline.core.view import View
from cueline.core.write import Write
from cueline.engines.base import Engine
from cueline.engines.job import Progress
from cueline.engines.roster import Roster, build_roster, default_names
from cueline.errors import Conflict, NotFound, suggest
from cueline.formats.options import Options
from cueline.formats.outputs import check_output, output_file
from cueline.formats.report import ImportReport
from cueline.formats.unplaced import Unplaced, dismiss, place, unplaced
from cueline.plugins import load_plugin, plugin_names
from cueline.services.costs import Cost
from cueline.services.drawings import ask_drawings, look_of_character
from cueline.services.engine_tests import EngineTest, last_tests, run_test
from cueline.services.events import EventLog
from cueline.services.exports import ExportOrder
from cueline.services.imports import run_import
from cueline.services.rehearsal import rehearsal
from cueline.services.render import ask_missing, estimate, spend
from cueline.services.switch import EngineChoice, choices, switch
from cueline.services.tokens import server_token
from cueline.services.upload import TEXT_SUFFIXES, keep_as, upload
from cueline.services.upload_folder import FileMatch, files_in, match_uploads, upload_matched
from cueline.services.uploaded_files import lay_out
from cueline.services.voices import VoiceMenu, audition, audition_recipe, role_named, voice_menu
from cueline.stage.picture import Look
from cueline.store.connect import is_self_contained, open_database, open_files, open_signals
from cueline.store.database import Clock
from cueline.store.files import Media
from cueline.store.media_mark import pair
from cueline.store.presence import Presence
from cueline.store.scratch import scratch_folder, trim_cache
from cueline.worker.inspection import probe_once
from cueline.worker.threads import Spawn
from cueline.worker.worker import Worker

if TYPE_CHECKING:
    from cueline.services.engine_setup.editor import EngineSetup
    from cueline.services.staging import StageDirector
    from cueline.sync.client import SyncResult
    from cueline.sync.peers import Peer
    from cueline.sync.server import Answerer

T = TypeVar("T")


class Workspace:
    """A folder's documents, renders and media. Any thread, and any number of processes, may use it.

    `kinds` and `engines` add to those that are installed or configured. `builtins=False` leaves
    out Piper, the stage and pan and zoom. `clock` replaces the time, for tests.
    """

    def __init__(
        self,
        folder: str | Path = ".",
        *,
        kinds: Iterable[DocumentKind] = (),
        engines: Mapping[str, Engine] | None = None,
        database: str | None = None,
        media: str | None = None,
        builtins: bool = True,
        clock: Clock | None = None,
    ) -> None:
        self.folder = Path(folder).absolute()
        self.state = self.folder / STATE_FOLDER
        self._presence = Presence(self.state / "workers")
        self._kinds = {kind.name: kind for kind in kinds}
        self._given = set(engines or ())
        build = partial(build_roster, folder=self.folder, given=engines or {}, builtins=builtins)
        self._roster = Followed(self.folder, build, self._presence.anyone_here)
        self.config = self._roster.config
        database, media = database or self.config.database, media or self.config.media
        files = open_files(self.folder, media)
        with ExitStack() as on_error:
            opened = open_database(self.folder, database, clock)
            on_error.callback(opened.close)
            contained = is_self_contained(self.folder, database, media)
            mark = pair(
                opened, files, inseparable=not (database or media), self_contained=contained
            )
            signals, cache = (
                open_signals(self.folder, opened),
                (opened.scratch or self.state) / "cache",
            )
            self.store = Store(opened, files, mark, cache, signals, self.kind, self._serves)
            on_error.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.store.signals.close()
        self.store.database.close()

    @property
    def sql(self) -> sa.Engine:
        """For your own tables and transactions, in the same database."""
        return self.store.database.engine

    @property
    def read_only(self) -> bool:
        return self.store.database.read_only

    @property
    def cache(self) -> Path:
        """A folder for what can be made again. It is trimmed now and then."""
        return self.store.cache

    @property
    def events(self) -> EventLog:
        return EventLog(self.store)

    def kind(self, name: str) -> DocumentKind:
        if name not in self._kinds and name in plugin_names("kinds"):
            self._kinds[name] = load_plugin("kinds", name)
        return self._kinds.get(name) or UnknownKind(name, ())

    # Reading

    def read(self) -> AbstractContextManager[View]:
        """A consistent view that loads only what is looked at, for use inside its block."""
        return self.store.read()

    def names(self, *, deleted: bool = False) -> list[str]:
        with self.read() as view:
            return view.names(deleted=deleted)

    def document(self, name: str) -> Document:
        """A whole document as it stands now."""
        return self.store.snapshot(name)

    def status(self, address: Address) -> SlotStatus:
        with self.read() as view:
            return statuses(view, [address])[0]

    def path(self, media: Media) -> Path:
        """A take's file, to read only. Text has none: see `Media.text`."""
        return self.store.files.path(media.sha256)

    def find_take(self, sha256: str) -> Take | None:
        with self.read() as view:
            return find_take(view.transaction, sha256)

    # Writing

    def write(self, connection: sa.Connection | None = None) -> AbstractContextManager[Write]:
        """One transaction over any number of documents."""
        return self.store.write(connection)

    @contextmanager
    def edit(
        self,
        name: str,
        kind: DocumentKind | str | None = None,
        *,
        connection: sa.Connection | None = None,
    ) -> Iterator[Editor]:
        """Edits and asks that commit together, or with the transaction that `connection` is in.

        With `kind`, the document is created if there is none, or only a deleted one.
        """
        if isinstance(kind, DocumentKind):
            self._kinds[kind.name], kind = kind, kind.name
        with self.store.write(connection, lock=[name]) as write:
            editor = (
                write.create(name, kind) if kind and write.is_free(name) else write.editor(name)
            )
            if kind and editor.document.kind.name != kind:
                raise Conflict(f"{name!r} is a {editor.document.kind.name}, not a {kind}.")
            yield editor

    def history(self, name: str) -> History:
        """A document's past: its entries and versions, with undo, redo, diff and revert."""
        return History(self.store, name)

    def stage(self, name: str, item: str) -> "StageDirector":
        """A shot or a panel that the stage draws, to look at and to direct."""
        # NumPy is slow to import, and most commands draw nothing.
        from cueline.services.staging import StageDirector

        return StageDirector(self.store, name, item)

    def look(self, name: str, character: str) -> Look:
        """How the stage draws a character."""
        return look_of_character(self.store, name, character)

    def rename(self, name: str, new_name: str) -> None:
        """Its renders, history and volumes follow it, and so do peers at their next sync."""
        with self.write() as write:
            rename_document(write, name, new_name)

    def duplicate(self, name: str, new_name: str) -> None:
        """A copy that shares its takes, and goes its own way from here."""
        # Slow to import, and few commands need it.
        from cueline.sync.duplicate import duplicate

        with self.write() as write:
            duplicate(write, name, new_name)

    @contextmanager
    def rehearsal(self) -> Iterator[Self]:
        """A workspace whose imports and edits are all undone when the block ends."""
        with rehearsal(self.store) as store:
            rehearsed = copy.copy(self)
            rehearsed.store = store
            yield rehearsed

    def keep(self, content: bytes | str | Path) -> Media:
        """Decode and store a file, its bytes, or text, for `Editor.upload`."""
        is_text = isinstance(content, Path) and content.suffix.lower() in TEXT_SUFFIXES
        return keep_as(self.store.files, content, "text" if is_text else None)

    def upload(
        self,
        name: str,
        item: str,
        slot: str,
        content: bytes | str | Path,
        *,
        keep_silence: bool = False,
    ) -> Address:
        """Fill a slot with a file, its bytes, or text, and pin it."""
        return upload(self.store, name, item, slot, content, keep_silence=keep_silence)

    def match_uploads(
        self,
        name: str,
        files: Path | Sequence[str],
        *,
        slot: str | None = None,
        only: str | None = None,
        character: str | None = None,
        in_order: bool = False,
    ) -> list[FileMatch]:
        """Where the files of a folder, or files of these names, would go. Nothing is written."""
        names, document = files_in(files) if isinstance(files, Path) else files, self.document(name)
        return match_uploads(
            document, names, slot=slot, only=only, character=character, in_order=in_order
        )

    def upload_matched(
        self, name: str, folder: Path, matches: Sequence[FileMatch], *, keep_silence: bool = False
    ) -> list[FileMatch]:
        """Pin a folder's files as matched, in one edit. Those that fail gain a `problem`."""
        return upload_matched(self.store, name, folder, matches, keep_silence=keep_silence)

    @contextmanager
    def uploaded(self, files: Sequence[tuple[str, BinaryIO]]) -> Iterator[Path]:
        """Lay named files out in a temporary folder, and give the path to import."""
        with scratch_folder(self.store.state, "upload") as holder:
            yield lay_out(files, holder)

    def import_file(
        self,
        location: str | Path,
        *,
        name: str | None = None,
        kind: str | None = None,
        options: Mapping[str, str] | None = None,
        uploaded: bool = False,
        replace: bool = False,
        dry_run: bool = False,
        confirm: bool = False,
    ) -> Sequence[ImportReport]:
        """Create or update a document, or several. `uploaded` says that the path means nothing.

        `replace` accepts a file that seems to be another document. `dry_run` changes nothing.
        `confirm` is for the spending rule, as a PortOS library may bring queued jobs.
        """
        with rehearsal(self.store) if dry_run else nullcontext(self.store) as store:
            return run_import(
                store,
                location,
                tuple if confirm or dry_run else self._engines_if_any_paid,
                name=name,
                kind=kind,
                options=options,
                uploaded=uploaded,
                replace=replace,
            )

    def export(
        self,
        name: str,
        output: str | Path,
        *,
        only: str | None = None,
        draft: bool = False,
        options: Mapping[str, str] | None = None,
        progress: Callable[[float], None] | None = None,
        force: bool = False,
    ) -> list[str]:
        """Write the file that `output`'s suffix asks for, and return any notes on it.

        A file that is there is replaced only if it is an earlier output, or with `force`.
        """
        order = self.export_order(
            name, output, only=only, draft=draft, options=options, force=force
        )
        return order.write(progress)

    def export_order(
        self,
        name: str,
        output: str | Path,
        *,
        only: str | None = None,
        draft: bool = False,
        options: Mapping[str, str] | None = None,
        force: bool = False,
    ) -> ExportOrder:
        """An export that can be checked first, and skipped if its file is up to date."""
        return ExportOrder(self.store, name, Path(output), only, draft, Options.of(options), force)

    def export_folder(self) -> AbstractContextManager[Path]:
        """A temporary folder for exports that wait to be downloaded."""
        trim_cache(self.cache)
        return scratch_folder(self.store.state, "exports")

    def output(self, path: Path, *, force: bool = False) -> AbstractContextManager[Path]:
        """A file to write, which becomes `path` by the same rule as an export does."""
        return output_file(self.store, path, force=force)

    def check_output(self, path: Path, *, document: str | None = None, force: bool = False) -> None:
        """Refuse now a path that `export` or `output` would refuse."""
        check_output(self.store, path, document=document, force=force)

    def unplaced(self, name: str) -> list[Unplaced]:
        """The work whose items a new draft no longer has."""
        with self.read() as view:
            return unplaced(view.document(name))

    def place_work(self, name: str, item: str, onto: str) -> Placed:
        """Put unplaced work on another item of its kind, or its item back into a new holder."""
        with self.edit(name) as editor:
            return place(editor, item, onto)

    def dismiss_work(self, name: str, item: str) -> None:
        with self.edit(name) as editor:
            dismiss(editor, item)

    def conflicts(self, name: str | None = None) -> list[Loss]:
        with self.read() as view:
            return losses(view, name and view.document(name, deleted=True).name)

    def decide_conflict(self, conflict_id: int, *, restore: bool) -> Loss:
        with self.write() as write:
            return decide_loss(write, conflict_id, restore=restore)

    # Rendering

    def render(
        self,
        name: str,
        *,
        only: str | None = None,
        under: Sequence[str] = (ROOT,),
        urgency: Urgency | UrgencyName = "normal",
        confirm: bool = False,
    ) -> list[Address]:
        """Ask for what is missing or stale `under` some items, or in `only` a range, as `3-7`."""
        engines = () if confirm else self._engines_if_any_paid()
        return spend(
            self.store, engines, lambda write: ask_missing(write, name, only, under, urgency), name
        )

    def draw(self, name: str, items: Sequence[str] | None = None) -> list[Address]:
        """Ask only for the stage's drawings that are missing or stale, which cost nothing."""
        return ask_drawings(self.store, name, items)

    def spend(self, ask: Callable[[Write], T], *, confirm: bool = False) -> T:
        """One write that asks for renders. `ask` may first be called in one that is rolled back.

        Unless confirmed, over 20 new runs on engines with an API key raise `NeedsConfirmation`.
        """
        return spend(self.store, () if confirm else self._engines_if_any_paid(), ask)

    def dry_run(
        self,
        name: str,
        *,
        only: str | None = None,
        under: Sequence[str] = (ROOT,),
        engines: Sequence[EngineStatus] | None = None,
    ) -> list[Cost]:
        """The runs that `render` would leave unfinished on each engine. Nothing is written."""
        return estimate(self.store, engines or self.engines(), name, only, under)

    def wait(self, address: Address, timeout: float | None = None) -> Take:
        """The slot's take, once its render has ended. Raises `RenderFailed` if there is none."""
        return self.wait_all([address], timeout)[0]

    def wait_all(self, addresses: Iterable[Address], timeout: float | None = None) -> list[Take]:
        return Wait(self.store, addresses, timeout).blocking()

    async def wait_async(self, address: Address, timeout: float | None = None) -> Take:
        return (await Wait(self.store, [address], timeout).awaited())[0]

    def renders(
        self,
        prefix: str = "",
        *,
        unfinished: bool = False,
        before: int | None = None,
        most: int | None = None,
    ) -> list[Render]:
        """Renders whose owner starts with `prefix`, newest first."""
        with self.read() as view:
            return control.list_renders(
                view, prefix, unfinished=unfinished, before=before, most=most
            )

    def cancel(self, prefix: str = "", *, running: bool = True) -> list[Address]:
        with self.write() as write:
            return control.cancel(write, prefix, running=running)

    def retry(self, prefix: str = "", *, confirm: bool = False) -> list[Address]:
        return self.spend(lambda write: control.retry(write, prefix), confirm=confirm)

    # Engines and workers

    def worker(self, spawn: Spawn | None = None, spawn_render: Spawn | None = None) -> Worker:
        return Worker(self.store, self._roster, self._presence, spawn, spawn_render)

    def workers(self) -> Sequence[WorkerStatus]:
        departed = self._presence.departed()
        with self.read() as view:
            return [worker for worker in view.workers if worker.id not in departed]

    def roster(self) -> Roster:
        """The engines that a worker in this process would run."""
        return self._roster.current()

    def engines(self) -> list[EngineStatus]:
        """Every worker's engines or, with no worker running, this process's as probed now."""
        running = [engine for worker in self.workers() for engine in worker.engines]
        return running or probe_once(self.roster())

    def engine_setup(self) -> "EngineSetup":
        """The engines of `cueline.toml`, to add, change and remove."""
        # Slow to import, and only the engines page needs it.
        from cueline.services.engine_setup.editor import EngineSetup

        return EngineSetup(self.store, self.folder, self.roster(), self._given)

    def engine_choices(self, name: str) -> list[EngineChoice]:
        """What a document uses for each capability, and where `switch` could move it."""
        engines = self.engines()
        with self.read() as view:
            return choices(view.document(name), engines)

    def switch(
        self,
        name: str,
        capability: str | None = None,
        *,
        to: str | None = None,
        confirm: bool = False,
    ) -> list[EngineStatus]:
        """Move a document to the default engines, or `to` another. Returns those that differed."""
        return switch(self.store, name, self.engines(), capability, to=to, confirm=confirm)

    def voices(self, name: str, character: str = ROOT) -> VoiceMenu:
        """The voices that a character could have or, with none named, the narrator."""
        engines = self.engines()
        with self.read() as view:
            return voice_menu(role_named(view.document(name), character), engines)

    def audition(self, name: str, character: str, voice: str) -> Media:
        """One of a character's own lines in any voice. The document is not changed."""
        engines = self.engines()
        with self.read() as view:
            recipe = audition_recipe(role_named(view.document(name), character), voice, engines)
        return audition(self.store.files, self.roster(), engines, recipe)

    def recast(self, name: str) -> None:
        """Cast everyone again, by size of part, except those whose voice a person picked."""
        with self.edit(name) as editor:
            cast_again(editor)

    def reload_engine(self, name: str) -> None:
        with self.write() as write:
            _require_engine(name, {*self.roster(), *(engine.name for engine in write.engines)})
            ask_reload(write, name)

    def test_engine(
        self,
        name: str,
        progress: Callable[[Progress], None] = lambda _progress: None,
        is_cancelled: Callable[[], bool] = lambda: False,
    ) -> Media:
        """Make one real sample, or raise `RenderFailed` with what is wrong."""
        _require_engine(name, roster := self.roster())
        return run_test(self.store, name, roster[name].engine, progress, is_cancelled)

    def engine_tests(self) -> dict[str, EngineTest]:
        """How each engine's last test ended."""
        with self.read() as view:
            return last_tests(view)

    # Serving and sync. Sync is slow to import, and few commands need it.

    def server_token(self) -> str:
        return server_token(self.store.state)

    def sync(self, peer: "Peer", names: Sequence[str] = ()) -> Iterator["SyncResult"]:
        """Exchange changes with a peer, and yield each document's result as it is reached."""
        from cueline.sync.client import sync
        from cueline.sync.remote import RemotePeer

        with RemotePeer(peer) as remote:
            yield from sync(self.store, remote, peer, names)

    def syncing(self) -> AbstractContextManager[None]:
        """Keep in step with the configured peers during the block."""
        from cueline.sync.background import syncing

        return syncing(self.store, self.folder)

    def answer_sync(self, caller: "Peer | None" = None) -> "Answerer":
        """Our side of a sync that a peer, or else the owner, has begun."""
        from cueline.sync.server import Answerer

        return Answerer(self.store, caller)

    # Maintenance

    def check(self, *, deep: bool = False) -> list[Breach]:
        return audit(self.store, deep=deep)

    def gc(self, *, old_takes: bool = False, grace_seconds: float = GRACE_SECONDS) -> Collected:
        return collect_garbage(self.store, old_takes=old_takes, grace_seconds=grace_seconds)

    def _engines_if_any_paid(self) -> list[EngineStatus]:
        """Those that run, and those that a worker started here would add."""
        running = [engine for worker in self.workers() for engine in worker.engines]
        paid = {engine.name for engine in running if engine.paid}
        own = self.roster()
        if any(member.engine.paid and name not in paid for name, member in own.items()):
            return running + probe_once(own)
        return running if paid else []

    def _serves(self, capability: str) -> bool:
        return capability in default_names(self.roster())


def _require_engine(name: str, known: Iterable[str]) -> None:
    if name not in known:
        raise NotFound(f"There is no engine {name!r}. {suggest(name, known)}")
