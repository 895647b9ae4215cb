"""Runs the server on a socket."""

import asyncio
import ipaddress
import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from urllib.parse import quote

import uvicorn
from fastapi import FastAPI
from uvicorn.protocols.http.h11_impl import H11Protocol

from cueline.errors import ConfigError
from cueline.web.app import Service, create_app
from cueline.web.callers import Caller
from cueline.workspace import Workspace

_GRACE_SECONDS = 3


@dataclass(frozen=True)
class Listening:
    url: str
    token: str

    @property
    def link(self) -> str:
        """An address that signs in. A fragment reaches no server, so no log keeps the token."""
        return f"{self.url}/#token={quote(self.token, safe='')}"


def announce(listening: Listening) -> None:
    print(f"Cueline is at {listening.link}", flush=True)


def serve(
    workspace: Workspace,
    services: Sequence[Service] = (),
    *,
    host: str = "127.0.0.1",
    port: int = 0,
    demand_token: bool = False,
    ready: Callable[[Listening], None] = announce,
) -> None:
    """Serve until SIGINT or SIGTERM. Port 0 takes any that is free."""
    with _prepared(workspace, services, host, port, demand_token) as server:
        # Uvicorn raises a signal again once it has stopped, which would skip the clean-up.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, server.handle_exit)
        # An edit gives up the interpreter at each query, and would wait 5 ms to get it back.
        sys.setswitchinterval(0.0005)
        ready(server.listening)
        server.run([server.socket])


@contextmanager
def serving(
    workspace: Workspace,
    services: Sequence[Service] = (),
    *,
    host: str = "127.0.0.1",
    port: int = 0,
    demand_token: bool = False,
) -> Iterator[Listening]:
    """Serve from another thread for the length of a `with` block."""
    with _prepared(workspace, services, host, port, demand_token) as server:
        thread = threading.Thread(target=server.run, args=([server.socket],), name="cueline-web")
        thread.start()
        try:
            yield server.listening
        finally:
            server.should_exit = True
            thread.join()


class _Connection(H11Protocol):
    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        if self.client and self.server:
            host, port = self.server
            self.app_state = {"caller": Caller(self.client, (host, port or 0))}


class _HttpServer(uvicorn.Server):
    def __init__(self, app: FastAPI, listener: socket.socket) -> None:
        super().__init__(
            uvicorn.Config(
                app,
                # The services are started beforehand, so that their errors reach the caller.
                lifespan="off",
                ws="none",
                # httptools sends chunks even to HTTP/1.0 players, which take them for sound.
                http=_Connection,
                log_level="warning",
                server_header=False,
                timeout_graceful_shutdown=_GRACE_SECONDS,
            )
        )
        self._app = app
        self.socket = listener
        self.listening = Listening(_url(listener), app.state.token)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._app.state.closing = True
        await super().shutdown(sockets)


@contextmanager
def _prepared(
    workspace: Workspace, services: Sequence[Service], host: str, port: int, demand_token: bool
) -> Iterator[_HttpServer]:
    with _listen(host, port) as listener, ExitStack() as running:
        is_local = ipaddress.ip_address(listener.getsockname()[0]).is_loopback
        token = workspace.server_token()
        app = create_app(workspace, services, token=token, local=is_local and not demand_token)
        for service in app.state.services:
            running.enter_context(service)
        yield _HttpServer(app, listener)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, OverflowError, TypeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise ConfigError(
            f"Cannot listen on {host}, port {port}: {cause}. Choose another --port or --host."
        ) from None
    # Connections inherit this. Without it, a small answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _url(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    if ipaddress.ip_address(host).is_unspecified:
        host = socket.gethostname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
