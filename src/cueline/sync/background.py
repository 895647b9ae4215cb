"""Keeps a served workspace in step with the peers that its `cueline.toml` lists."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cueline.config import Followed
from cueline.core.store import Store
from cueline.errors import CuelineError
from cueline.store.signals import Signal
from cueline.sync.client import sync
from cueline.sync.peers import Peer, configured_peers
from cueline.sync.remote import RemotePeer

# Commits this close together go in one exchange.
_GATHER_SECONDS = 0.5
_LONGEST_REST_SECONDS = 60

log = logging.getLogger(__name__)


@contextmanager
def syncing(store: Store, folder: Path) -> Iterator[None]:
    """Each peer has a thread, so one that is slow or away holds up no other."""
    peers = Followed(folder, configured_peers)
    stop = threading.Event()
    callers: dict[str, _Caller] = {}

    def follow_config() -> None:
        trouble = None
        while not stop.is_set():
            wanted = {peer.name: peer for peer in peers.current() if peer.url}
            if peers.trouble not in (None, trouble):
                log.warning("%s", peers.trouble)
            trouble = peers.trouble
            for name in [name for name in callers if callers[name].peer != wanted.get(name)]:
                callers.pop(name).stop()
            for name in wanted.keys() - callers.keys():
                callers[name] = _Caller(store, wanted[name])
            stop.wait(_GATHER_SECONDS)

    follower = threading.Thread(target=follow_config, name="cueline-peers", daemon=True)
    follower.start()
    try:
        yield
    finally:
        stop.set()
        follower.join()
        for caller in callers.values():
            caller.stop()


class _Caller:
    def __init__(self, store: Store, peer: Peer) -> None:
        self.peer = peer
        self._store = store
        self._remote = RemotePeer(peer)
        self._stopping = threading.Event()
        self._committed = threading.Event()
        self._refused_at: dict[str, float] = {}
        self._troubles: dict[str, str | None] = {}
        self._thread = threading.Thread(target=self._run, name="cueline-sync", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """A sync that is under way is cut off, which is safe at any point."""
        self._stopping.set()
        self._committed.set()
        self._thread.join(timeout=1)
        self._remote.close()

    def _run(self) -> None:
        every, rest = self.peer.every_seconds, 0.0
        with self._store.signals.listening(self._hear):
            while not self._stopping.is_set():
                self._committed.clear()
                if self._reached():
                    rest = 0
                    if not self._stopping.wait(min(_GATHER_SECONDS, every)):
                        self._committed.wait(max(every - _GATHER_SECONDS, 0))
                else:
                    rest = min(2 * rest or every, _LONGEST_REST_SECONDS)
                    self._stopping.wait(rest)

    def _hear(self, signal: Signal) -> None:
        if signal.get("type") == "commit":
            self._committed.set()

    def _reached(self) -> bool:
        try:
            self._sync()
        except CuelineError as error:
            self._tell(self.peer.name, str(error))
            return False
        except Exception:
            if not self._stopping.is_set():
                log.exception("Syncing with %s failed", self.peer.name)
            return False
        self._tell(self.peer.name, None)
        return True

    def _sync(self) -> None:
        lately = time.monotonic() - _LONGEST_REST_SECONDS
        resting = [name for name, at in self._refused_at.items() if at > lately]
        for outcome in sync(self._store, self._remote, self.peer, but=resting):
            self._tell(f"{self.peer.name}, {outcome.name}", outcome.error)
            if outcome.error:
                self._refused_at[outcome.name] = time.monotonic()

    def _tell(self, subject: str, trouble: str | None) -> None:
        if trouble not in (None, self._troubles.get(subject)) and not self._stopping.is_set():
            log.warning("Sync with %s: %s", subject, trouble)
        self._troubles[subject] = trouble
