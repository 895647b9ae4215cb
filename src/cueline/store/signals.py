"""Hints between the processes on one host. One may be dropped, so listeners also poll."""

import hashlib
import logging
import os
import secrets
import socket
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import orjson

from cueline.errors import StoreUnavailable

Signal = dict[str, Any]
Listener = Callable[[Signal], None]

MAX_SIGNAL_BYTES = 128 * 1024

log = logging.getLogger(__name__)


class Signals:
    """Datagrams to a socket for each listening process.

    The sockets are in the user's temporary folder, since a socket's path is limited to about
    100 bytes and a workspace's is not.
    """

    def __init__(self, workspace: Path) -> None:
        mark = hashlib.sha256(bytes(workspace.resolve())).hexdigest()[:12]
        self._folder = _private_folder() / mark
        self._name = secrets.token_hex(4)
        self._sender = _datagram_socket()
        self._sender.setblocking(False)
        self._listeners: tuple[Listener, ...] = ()
        self._lock = threading.Lock()
        self._receiver: threading.Thread | None = None

    def publish(self, signal: Signal) -> None:
        self.deliver(signal)
        data = orjson.dumps(signal)
        with suppress(FileNotFoundError):
            for name in os.listdir(self._folder):  # noqa: PTH208 - this runs after every commit
                if name != self._name:
                    self._send(data, name)

    def payload(self, signal: Signal, *, echo: bool = False) -> str:
        """What the database sends with a commit, if it can. With `echo`, we hear it too."""
        return ""

    def after_commit(self, signal: Signal) -> None:
        self.publish(signal)

    def deliver(self, signal: Signal) -> None:
        """Tell this process's listeners only."""
        for listener in self._listeners:
            try:
                listener(signal)
            except Exception:
                log.exception("A listener failed")

    @contextmanager
    def listening(self, listener: Listener) -> Iterator[None]:
        """Call `listener`, which must not block, from whichever thread has a signal."""
        with self._lock:
            self._listeners += (listener,)
            if self._receiver is None:
                self._start()
        try:
            yield
        finally:
            with self._lock:
                self._listeners = tuple(each for each in self._listeners if each is not listener)

    def close(self) -> None:
        with self._lock:
            receiver, self._receiver = self._receiver, None
        if receiver:
            self._send(b"", self._name)
            receiver.join(timeout=1)
            (self._folder / self._name).unlink(missing_ok=True)
        self._sender.close()

    def _start(self) -> None:
        inbox = _datagram_socket()
        (_private_folder() / self._folder.name).mkdir(exist_ok=True)
        inbox.bind(str(self._folder / self._name))
        self._receiver = threading.Thread(
            target=self._receive, args=(inbox,), name="cueline-signals", daemon=True
        )
        self._receiver.start()

    def _receive(self, inbox: socket.socket) -> None:
        with inbox:
            while data := inbox.recv(MAX_SIGNAL_BYTES):
                self.deliver(orjson.loads(data))

    def _send(self, data: bytes, name: str) -> None:
        path = self._folder / name
        try:
            if len(data) <= MAX_SIGNAL_BYTES:
                self._sender.sendto(data, str(path))
        except ConnectionRefusedError:
            path.unlink(missing_ok=True)
        except OSError:
            log.debug("Dropped a signal to a listener that is behind or gone")


def _datagram_socket() -> socket.socket:
    made = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
    for buffer in (socket.SO_SNDBUF, socket.SO_RCVBUF):
        made.setsockopt(socket.SOL_SOCKET, buffer, 4 * MAX_SIGNAL_BYTES)
    return made


def _private_folder() -> Path:
    folder = Path(tempfile.gettempdir()) / f"cueline-{os.getuid()}"
    folder.mkdir(mode=0o700, exist_ok=True)
    if folder.lstat().st_uid != os.getuid():
        raise StoreUnavailable(f"{folder} belongs to another user. Remove it, or set TMPDIR.")
    return folder
