"""The `[peers]` of `cueline.toml`: whom this workspace calls, and who may call it."""

import hmac
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import Field

from cueline.config import Config, Table, checked_settings
from cueline.errors import ConfigError
from cueline.sync.records import Name

EVERY_DOCUMENT = "*"

_EXAMPLE = "http://desktop:8765"
_TOKEN = re.compile(r"[!-~]{16,1000}")
_SETTINGS = {
    "url": str,
    "token": str,
    "token_env": str,
    "documents": list[Name],
    "every_seconds": Annotated[float, Field(ge=0.1, le=86400)],
}


@dataclass(frozen=True)
class Peer:
    """One token serves both ways. `documents` is None when all are shared."""

    name: str
    url: str | None = None
    token: str | None = field(default=None, repr=False)
    documents: list[str] | None = None
    every_seconds: float = 5


def configured_peers(config: Config) -> list[Peer]:
    peers = [_peer(name, table) for name, table in config.peers.items()]
    tokens = [peer.token for peer in peers if peer.token]
    if len(set(tokens)) < len(tokens):
        raise ConfigError("Two of [peers] have one token. Give each its own.")
    return peers


def peer_with_token(peers: Sequence[Peer], offered: str) -> Peer | None:
    given = offered.encode(errors="replace")
    return next(
        (p for p in peers if p.token and hmac.compare_digest(p.token.encode(), given)), None
    )


def peer_at(peers: Sequence[Peer], where: str, token: str | None = None) -> Peer:
    """A configured peer, by name or URL, or else any URL, such as the link that `serve` prints."""
    address, _, in_link = where.partition("#token=")
    token = token or in_link or None
    if token:
        _check_token(token, "The token")
    for peer in peers:
        if peer.url and address.rstrip("/") in (peer.name, peer.url):
            return Peer(peer.name, peer.url, token or peer.token, peer.documents)
    if "://" not in address:
        callable_names = ", ".join(peer.name for peer in peers if peer.url)
        raise ConfigError(
            f"Give the peer as an address such as {_EXAMPLE}"
            + (f", or as a name from [peers]: {callable_names}." if callable_names else ".")
        )
    url = _checked_url(address, "The peer")
    return Peer(url, url, token)


def _peer(name: str, table: Table) -> Peer:
    where = f"[peers.{name}]"
    settings = checked_settings(table, _SETTINGS, where)
    if variable := settings.pop("token_env", None):
        if not (token := os.environ.get(variable, "").strip()):
            raise ConfigError(f"{where}: the variable that token_env names is not set.")
        settings["token"] = token
    if "token" in settings:
        _check_token(settings["token"], f"{where}: token")
        if "documents" not in settings:
            raise ConfigError(f'{where} must say what it shares: documents = ["pilot"], or ["*"].')
    elif "url" not in settings:
        raise ConfigError(f"{where} needs a url to call, or a token to be called with.")
    if "url" in settings:
        settings["url"] = _checked_url(settings["url"], f"{where}: url")
    if EVERY_DOCUMENT in settings.get("documents", ()):
        settings["documents"] = None
    return Peer(name, **settings)


def _check_token(token: str, what: str) -> None:
    if not _TOKEN.fullmatch(token):
        raise ConfigError(f"{what} must be at least 16 ASCII characters, with no spaces.")


def _checked_url(url: str, what: str) -> str:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or not url.isprintable() or set(url) & set("@?# "):
        raise ConfigError(
            f"{what} must be an address such as {_EXAMPLE}, with no password or query."
        )
    return url.rstrip("/")
