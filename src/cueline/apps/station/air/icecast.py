"""Feeds the broadcast to an Icecast server, tells it the titles and counts its listeners."""

import base64
import socket
import ssl
import threading
import time
from contextlib import suppress
from typing import Any
from urllib.parse import quote, unquote, urlsplit

import httpx

from cueline.apps.station.air.broadcast import BLOCK_SAMPLES, BLOCK_SECONDS, Broadcast
from cueline.apps.station.air.icy import header_value, shown
from cueline.apps.station.air.playout import mp3_encoder
from cueline.apps.station.settings import Mount
from cueline.core.policy import backoff
from cueline.media.sound import silence

POLL_SECONDS = 2.0
_PATIENCE_SECONDS = 5.0
_LONGEST_REST_SECONDS = 10.0
# How long the broadcast may pause before silence is sent in its place.
_LULL_SECONDS = 1.0
_REFUSALS = {
    "401": "it refused the password",
    "403": "the mount is in use, or it takes no more sources",
    "409": "the mount is in use",
}


class Relay:
    """Run `feed` and `watch` on a thread each. `listeners` is None if they cannot be counted."""

    def __init__(
        self, mount: Mount, broadcast: Broadcast, name: str, kilobits: int, stop: threading.Event
    ) -> None:
        self.listeners: int | None = 0
        self.trouble: str | None = "connecting"
        self._mount = mount
        self._broadcast = broadcast
        self.name = name
        self._kilobits = kilobits
        self._stop = stop
        self._title = ""
        self._told: str | None = None

    def __str__(self) -> str:
        if self.trouble:
            return f"Icecast at {self._mount} is not being fed: {self.trouble}."
        return f"Feeding Icecast at {self._mount}."

    def feed(self) -> None:
        tries = 0
        while not self._stop.is_set():
            try:
                with self._connect() as link:
                    self._introduce(link)
                    self.trouble, self._told, tries = None, None, 0
                    self._send(link)
            except (OSError, UnicodeError) as error:
                tries += 1
                self.trouble = (getattr(error, "strerror", None) or str(error)).lower()
                self._stop.wait(backoff(tries, first=0.5, longest=_LONGEST_REST_SECONDS))

    def watch(self) -> None:
        mount, polled_at = self._mount, float("-inf")
        with httpx.Client(
            base_url=f"{mount.scheme}://{mount.authority}",
            timeout=_PATIENCE_SECONDS,
            verify=ssl.create_default_context(),
            trust_env=False,
        ) as client:
            while not self._stop.wait(BLOCK_SECONDS):
                if self.trouble:
                    # The mount has gone with its source, and its listeners with it.
                    self.listeners = 0
                elif (is_due := time.monotonic() > polled_at + POLL_SECONDS) or self._has_news:
                    self._tell_title(client)
                    if is_due:
                        self.listeners, polled_at = self._count(client), time.monotonic()

    @property
    def _has_news(self) -> bool:
        return self._told not in (None, self._title)

    def _connect(self) -> socket.socket:
        link = socket.create_connection((self._mount.host, self._mount.port), _PATIENCE_SECONDS)
        if self._mount.scheme == "http":
            return link
        return ssl.create_default_context().wrap_socket(link, server_hostname=self._mount.host)

    def _introduce(self, link: socket.socket) -> None:
        """Icecast wants raw bytes with no length and no chunks, which no HTTP client sends."""
        mount = self._mount
        credentials = base64.b64encode(f"{mount.user}:{mount.password}".encode()).decode()
        lines = [
            f"PUT {quote(mount.path)} HTTP/1.1",
            f"Host: {mount.authority}",
            f"Authorization: Basic {credentials}",
            "Content-Type: audio/mpeg",
            "Expect: 100-continue",
            f"Ice-Name: {self.name}",
            f"Ice-Bitrate: {self._kilobits}",
            "Ice-Public: 0",
        ]
        link.sendall(b"\r\n".join(map(header_value, [*lines, "", ""])))
        with link.makefile("rb") as answer:
            status = answer.readline(200).decode("latin-1").partition(" ")[2][:3]
        if status not in ("100", "200"):
            unknown = (
                f"it answered {status}" if status.isdigit() else "it did not answer as Icecast"
            )
            raise ConnectionError(_REFUSALS.get(status, unknown))

    def _send(self, link: socket.socket) -> None:
        """Off air it sends silence, which keeps the mount open for new listeners."""
        encoder = mp3_encoder(self._kilobits)
        index, fed_until = self._broadcast.published, time.monotonic()
        while not self._stop.wait(BLOCK_SECONDS / 4):
            if (blocks := self._broadcast.since(index)) is None:
                raise ConnectionError("it takes the stream too slowly")
            for block in blocks:
                link.sendall(block.audio)
                self._title = block.title
            index += len(blocks)
            fed_until += len(blocks) * BLOCK_SECONDS
            if time.monotonic() > fed_until + _LULL_SECONDS:
                link.sendall(b"".join(encoder.encode(silence(BLOCK_SAMPLES))))
                fed_until += BLOCK_SECONDS

    def _tell_title(self, client: httpx.Client) -> None:
        """A title that fails to send is sent again at the next poll."""
        title, mount = self._title, self._mount
        if title and title != self._told:
            self._told = None
            query = {"mode": "updinfo", "mount": mount.path, "song": shown(title)}
            # Told the charset, Icecast recodes for the mount, which unless configured is Latin-1
            # and spells other scripts as `&#1050;`. Not told, it passes the bytes on.
            if max(query["song"], default="") <= "\xff":
                query["charset"] = "UTF-8"
            with suppress(httpx.HTTPError):
                client.get(
                    "/admin/metadata",
                    params=query,
                    auth=(mount.user, mount.password),
                ).raise_for_status()
                self._told = title

    def _count(self, client: httpx.Client) -> int | None:
        try:
            status = client.get("/status-json.xsl").raise_for_status().json()
            return listeners_in(status, self._mount.path)
        except (httpx.HTTPError, ValueError, LookupError, TypeError, AttributeError):
            return None


def listeners_in(status: Any, mount: str) -> int | None:
    """None if the mount is not listed: it may be hidden, or only just connected."""
    sources = status["icestats"].get("source", [])
    for source in sources if isinstance(sources, list) else [sources]:
        if unquote(urlsplit(source.get("listenurl", "")).path) == mount:
            return int(source["listeners"])
    return None
