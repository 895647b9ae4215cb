"""A peer over HTTP. It has the methods of the `Answerer` at the other end."""

from contextlib import suppress
from typing import Self, TypeVar

import httpx
import orjson

from cueline.errors import TooLarge
from cueline.media.intake import MAX_MEDIA_BYTES
from cueline.sync.errors import PeerRefused, PeerUnreachable
from cueline.sync.messages import (
    MAX_MESSAGE_BYTES,
    Answer,
    Exchange,
    Hashes,
    Hello,
    Listing,
    pack,
    unpack,
)
from cueline.sync.peers import Peer

T = TypeVar("T")

# A first sync of a large document, or a long video's decoding, is answered only when it is done.
_PATIENT = httpx.Timeout(300, connect=10)
_BRIEF = httpx.Timeout(30, connect=10)
_LONGEST_REASON = 500


class RemotePeer:
    def __init__(self, peer: Peer) -> None:
        self._name = peer.name
        headers = {"Accept-Encoding": "identity", "Content-Type": "application/octet-stream"}
        if peer.token:
            headers["Authorization"] = f"Bearer {peer.token}"
        # A transport of its own keeps the environment's proxy from seeing documents and tokens.
        self._client = httpx.Client(
            base_url=f"{peer.url}/api/sync",
            headers=headers,
            transport=httpx.HTTPTransport(),
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._client.close()

    def hello(self, hello: Hello) -> Listing:
        return unpack(Listing, self._call("POST", "hello", pack(hello), timeout=_BRIEF))

    def lacking(self, asked: Hashes) -> Hashes:
        return self._ask("lacking", asked, Hashes)

    def exchange(self, offer: Exchange) -> Answer:
        return self._ask("exchange", offer, Answer)

    def put_media(self, sha256: str, data: bytes) -> None:
        self._call("PUT", f"media/{sha256}", data)

    def get_media(self, sha256: str) -> bytes:
        return self._call("GET", f"media/{sha256}", None, MAX_MEDIA_BYTES)

    def _ask(self, path: str, message: object, shape: type[T]) -> T:
        return unpack(shape, self._call("POST", path, pack(message)))

    def _call(
        self,
        method: str,
        path: str,
        content: bytes | None,
        most: int = MAX_MESSAGE_BYTES,
        timeout: httpx.Timeout = _PATIENT,
    ) -> bytes:
        body = bytearray()
        try:
            with self._client.stream(method, path, content=content, timeout=timeout) as response:
                for chunk in response.iter_raw():
                    body += chunk
                    if len(body) > most:
                        raise TooLarge(f"{self._name} sent over {most // 1024**2} MB at once.")
        except httpx.TransportError as error:
            raise PeerUnreachable(
                f"Cannot reach {self._name}: {str(error).rstrip('.') or 'it did not answer'}. See "
                "that `cueline serve` runs there. The next sync carries on from here."
            ) from None
        if path == "hello" and response.status_code == httpx.codes.NOT_FOUND:
            raise PeerRefused(f"There is no Cueline at {self._name}. Check the address.")
        if not response.is_success:
            raise PeerRefused(f"{self._name} answered: {_reason(response, body)}")
        return bytes(body)


def _reason(response: httpx.Response, body: bytearray) -> str:
    with suppress(ValueError):
        match orjson.loads(body):
            case {"code": str(), "detail": str(detail)}:
                return "".join(filter(str.isprintable, detail[:_LONGEST_REASON]))
    return f"HTTP {response.status_code}, which no Cueline would say. Check the address."
