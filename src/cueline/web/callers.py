"""Tells whether a loopback connection was made by this server's own user, or by root."""

import os
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from ipaddress import ip_address
from pathlib import Path

from fastapi import Request

Endpoint = tuple[str, int]

_LOOPBACK_HOST = re.compile(r"(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?", re.IGNORECASE)
# The kernel may skip a row while other sockets come and go.
_LOOKS = 3


@dataclass
class Caller:
    """One for each connection: a port may be another user's as soon as it is closed."""

    client: Endpoint
    server: Endpoint

    @cached_property
    def is_trusted(self) -> bool:
        """False whenever it cannot be told."""
        if sys.platform != "linux":
            return is_among_own_processes(self.client, self.server)
        return _user_of(self.client, self.server) in (0, os.geteuid())


def is_own_user(request: Request) -> bool:
    """Whether a server that trusts its own user, and root, is being called by one of them."""
    caller: Caller | None = request.scope.get("state", {}).get("caller")
    return bool(request.app.state.local and caller and is_local(request) and caller.is_trusted)


def is_local(request: Request) -> bool:
    """Any other name may be a site that has pointed its own at this machine."""
    headers = request.headers
    proxied = "forwarded" in headers or "x-forwarded-for" in headers
    return not proxied and bool(_LOOPBACK_HOST.fullmatch(headers.get("host", "")))


def user_in(rows: Iterable[str], client: str, server: str) -> int | None:
    """From a table such as /proc/net/tcp. A closed socket has no inode, and shows user 0."""
    wanted = f" {client} {server} "
    found = (row.split() for row in rows if wanted in row)
    return next((int(fields[7]) for fields in found if fields[9] != "0"), None)


def is_among_own_processes(client: Endpoint, server: Endpoint) -> bool:
    import psutil

    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.uids().effective in (0, os.geteuid()) and any(
                (each.laddr, each.raddr) == (client, server)
                for each in process.net_connections("tcp")
            ):
                return True
    return False


def _user_of(client: Endpoint, server: Endpoint) -> int | None:
    """psutil cannot see root's sockets, and reads every process's files to find the rest."""
    # An IPv6 socket may call an IPv4 address.
    tables = [("tcp6", "")] if ":" in client[0] else [("tcp", ""), ("tcp6", "::ffff:")]
    for table, prefix in tables * _LOOKS:
        ends = [_as_listed(prefix + host, port) for host, port in (client, server)]
        with suppress(OSError), Path("/proc/net", table).open() as rows:
            if (user := user_in(rows, *ends)) is not None:
                return user
    return None


def _as_listed(host: str, port: int) -> str:
    words = memoryview(ip_address(host).packed).cast("I")
    return "".join(f"{word:08X}" for word in words) + f":{port:04X}"
