"""A station as a background service: it plays while it holds the lease, and else stands by."""

import logging
import threading
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

from cueline.apps.station.kind import RUNNING_ORDER
from cueline.apps.station.lease import Lease
from cueline.apps.station.library.music_files import LeftOut, find_music, no_music
from cueline.apps.station.library.playlists import readable
from cueline.apps.station.order.history import provide_holders
from cueline.apps.station.settings import Settings
from cueline.apps.station.shift import Shift
from cueline.apps.station.song import MAX_NAME_CHARACTERS, one_line
from cueline.core.documents.ids import ROOT
from cueline.core.store import Store
from cueline.errors import Conflict, CuelineError
from cueline.store.presence import Presence
from cueline.workspace import Workspace

_STANDBY_SECONDS = 0.5

log = logging.getLogger(__name__)


class Station:
    """Use it in a `with` block. `shift` is None while another process plays.

    `fields` are set on the running order.
    """

    def __init__(
        self,
        workspace: Workspace,
        music: Path,
        *,
        name: str | None = None,
        settings: Settings | None = None,
        fields: Mapping[str, Any] | None = None,
    ) -> None:
        self.music = music.resolve()
        self.settings = settings or Settings()
        self.name = name or _name_of(self.music)
        self.shift: Shift | None = None
        self._store = workspace.store
        self._presence = Presence(workspace.state / "stations")
        self._stop = threading.Event()
        self._has_tried = threading.Event()
        self._thread = threading.Thread(target=self._run, name="cueline-station", daemon=True)
        self.settings.mount()
        if next(find_music(self.music, left_out := LeftOut()), None) is None:
            raise no_music(self.music, left_out)
        open_order(self._store, self.name, fields or {})

    def __enter__(self) -> Self:
        self._thread.start()
        self._has_tried.wait()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._thread.join()

    def _run(self) -> None:
        told = ""
        while not self._stop.is_set():
            try:
                self._take_a_shift()
            except Exception as error:
                if told != (told := str(error)):
                    expected = isinstance(error, CuelineError)
                    log.warning("The station is off air: %s", error, exc_info=not expected)
            self._has_tried.set()
            self._stop.wait(_STANDBY_SECONDS)

    def _take_a_shift(self) -> None:
        lease, dead = Lease(self._store, self.name), self._presence.departed()
        if not lease.is_free(dead):
            return
        with self._store.read() as view:
            # This raises while the order is deleted.
            view.document(self.name)
        with ExitStack() as held:
            held.callback(self._presence.forget, lease.holder)
            held.enter_context(self._presence.held(lease.holder))
            if not lease.take(dead):
                return
            held.callback(lease.release)
            if lease.predecessor:
                self._presence.forget(lease.predecessor)
            self.shift = Shift(lease, self.music, self.settings)
            held.callback(setattr, self, "shift", None)
            self._has_tried.set()
            self.shift.run(self._stop)


def open_order(store: Store, name: str, fields: Mapping[str, Any]) -> None:
    """Create the running order if there is none, and set these fields on it."""
    with store.write() as write:
        editor = write.editor(name) if write.find(name) else write.create(name, RUNNING_ORDER.name)
        if editor.document.kind.name != RUNNING_ORDER.name:
            kind = editor.document.kind.name
            raise Conflict(f"{name!r} is a {kind}. Give the station another --name.")
        editor.change(ROOT, fields)
        with editor.derived():
            provide_holders(editor)


def _name_of(music: Path) -> str:
    name = one_line(readable(music.name if music.is_dir() else music.stem))
    return name[:MAX_NAME_CHARACTERS].strip(". ") or "station"
