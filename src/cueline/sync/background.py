"""Keeps a served workspace in step with the peers that its `cueline.toml` lists."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cueline.config import Followed
from cueline.core.ledger import Ledger
from cueline.errors import CuelineError
from cueline.sync.calling import sync
from cueline.sync.peers import Peer, configured_peers
from cueline.sync.remote import Remote

# Commits this close together go in one exchange.
_GATHER_SECONDS = 0.5
_LONGEST_REST_SECONDS = 60

log = logging.getLogger(__name__)


@contextmanager
def syncing(ledger: Ledger, folder: Path) -> Iterator[None]:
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
                callers[name] = _Caller(ledger, wanted[name])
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
    def __init__(self, ledger: Ledger, peer: Peer) -> None:
        self.peer = peer
        self._ledger = ledger
        self._stopping = threading.Event()
        self._committed = threading.Event()
        self._told: set[str] = set()
        self._thread = threading.Thread(target=self._run, name="cueline-sync", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """An exchange that is under way is not waited for: it can be cut off at any point."""
        self._stopping.set()
        self._committed.set()
        self._thread.join(timeout=1)

    def _run(self) -> None:
        rest = 0.0
        with Remote(self.peer) as remote, self._ledger.signals.listening(self._hear):
            while not self._stopping.is_set():
                self._committed.clear()
                if self._went_well(remote):
                    rest = 0
                    self._stopping.wait(min(_GATHER_SECONDS, self.peer.every_seconds))
                    self._committed.wait(0 if self._stopping.is_set() else self.peer.every_seconds)
                else:
                    rest = min(2 * rest or self.peer.every_seconds, _LONGEST_REST_SECONDS)
                    self._stopping.wait(rest)

    def _hear(self, signal: dict[str, object]) -> None:
        if signal.get("type") == "commit":
            self._committed.set()

    def _went_well(self, remote: Remote) -> bool:
        troubles, reached = set(), False
        try:
            for outcome in sync(self._ledger, remote, self.peer):
                if outcome.error:
                    troubles.add(f"{outcome.name}: {outcome.error}")
                if self._stopping.is_set():
                    break
            reached = True
        except CuelineError as error:
            troubles.add(str(error))
        except Exception:
            log.exception("Syncing with %s failed", self.peer.name)
        for trouble in sorted(troubles - self._told):
            log.warning("Sync with %s: %s", self.peer.name, trouble)
        self._told = troubles
        return reached
