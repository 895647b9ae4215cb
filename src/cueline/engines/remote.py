"""What every adapter for an HTTP service shares: a request that a job can cut short."""

import base64
import socket
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property, partial
from typing import Any

import httpx

from cueline.core.renders.recipes import Offer
from cueline.engines.base import Engine
from cueline.engines.faults import Failed, Lost, NeedsOperator, Unavailable
from cueline.engines.job import Job
from cueline.engines.replies import fault_of
from cueline.errors import ConfigError
from cueline.media.intake import MAX_MEDIA_BYTES

CONNECT_SECONDS = 3.0
# For calls that a healthy server answers at once. A job's own call is left to the watchdog.
QUICK_SECONDS = 30.0

# What reading a reply raises when it is not the JSON that the service documents.
_MISSHAPEN = (ValueError, LookupError, TypeError, AttributeError)


class Busy(Unavailable):
    """It took the connection and said nothing, as a server that blocks while it works does."""


class Remote(Engine):
    """Write `inspect` and `produce` where a local engine has `probe` and `render`.

    `options` go into each new document, and from its recipes to the server.
    """

    url: str = ""
    options: dict[str, Any] = {}  # noqa: RUF012

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.url = _checked_url(self.url)

    def inspect(self) -> Offer | None:
        raise NotImplementedError

    def produce(self, job: Job) -> bytes | str:
        raise NotImplementedError

    def offer(self) -> Offer:
        return Offer([self.model] if self.model else [], options=self.options)

    def probe(self) -> Offer | None:
        try:
            return self.inspect()
        except Busy:
            return None
        except _MISSHAPEN:
            raise NeedsOperator("something else answers at its url") from None

    def render(self, job: Job) -> bytes | str:
        try:
            return self.produce(job)
        except _MISSHAPEN as error:
            raise Failed(f"its reply cannot be read ({type(error).__name__}: {error})") from None

    def get(self, path: str, job: Job | None = None, **request: Any) -> httpx.Response:
        return self.call("GET", path, job, **request)

    def post(self, path: str, job: Job | None = None, **request: Any) -> httpx.Response:
        return self.call("POST", path, job, **request)

    def call(
        self,
        method: str,
        path: str,
        job: Job | None = None,
        *,
        expect: Collection[int] = (),
        **request: Any,
    ) -> httpx.Response:
        """A status that is neither a success nor in `expect` is raised as its fault."""
        reply = self.send(method, self.url + path, job, headers=self.authorization, **request)
        if reply.is_success or reply.status_code in expect:
            return reply
        raise fault_of(reply, self.redacted)

    def send(self, method: str, url: str, job: Job | None, **request: Any) -> httpx.Response:
        """One request with no key added. Stopping `job` hangs up on the server."""
        timeout = httpx.Timeout(None if job else QUICK_SECONDS, connect=CONNECT_SECONDS)
        with _hanging_up(job) as extensions:
            try:
                with self._client.stream(
                    method, url, timeout=timeout, extensions=extensions, **request
                ) as reply:
                    return _read(reply)
            except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
                raise Unavailable(_why_no_connection(error)) from None
            except httpx.TimeoutException:
                raise Busy(f"no answer in {QUICK_SECONDS:g} s") from None
            except httpx.TransportError:
                raise Lost("it dropped the connection") from None

    @property
    def authorization(self) -> dict[str, str]:
        """A key of the form `user:password` is for basic authentication."""
        if not (key := self.api_key):
            return {}
        if ":" in key:
            return {"Authorization": f"Basic {base64.b64encode(key.encode()).decode()}"}
        if not (key.isascii() and key.isprintable()):
            raise NeedsOperator("its key has a character that no key has; set it again")
        return {"Authorization": f"Bearer {key}"}

    @cached_property
    def _client(self) -> httpx.Client:
        return httpx.Client(
            # A kept connection fails when the server has restarted, which looks like a crash.
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=0),
            # Plain HTTP means a server nearby, which the environment's proxy could not reach.
            trust_env=self.url.startswith("https:"),
        )


def _checked_url(url: str) -> str:
    try:
        parsed = httpx.URL(url)
    except httpx.InvalidURL:
        parsed = httpx.URL()
    if parsed.scheme not in ("http", "https") or not parsed.host or (parsed.port or 0) > 65535:
        raise ConfigError('This engine needs a url, such as "http://127.0.0.1:8880/v1".')
    if parsed.userinfo or parsed.query or parsed.fragment:
        raise ConfigError(
            "This engine: url must hold no password or query. Put a key, or user:password, in "
            "an environment variable, and name that in api_key_env."
        )
    return str(parsed).rstrip("/")


@contextmanager
def _hanging_up(job: Job | None) -> Iterator[dict[str, Any]]:
    """Request extensions that shut the connection when the job is stopped."""
    if job is None:
        yield {}
        return
    with ExitStack() as held:

        def trace(event: str, info: dict[str, Any]) -> None:
            if event.endswith("connect_tcp.complete"):
                # A copy, since TLS takes the socket over.
                line = held.enter_context(info["return_value"].get_extra_info("socket").dup())
                held.enter_context(job.on_stop(partial(_shut, line)))

        job.check()
        try:
            yield {"trace": trace}
        finally:
            job.check()


def _shut(line: socket.socket) -> None:
    with suppress(OSError):
        line.shutdown(socket.SHUT_RDWR)


def _read(reply: httpx.Response) -> httpx.Response:
    body = bytearray()
    for chunk in reply.iter_bytes():
        body += chunk
        if len(body) > MAX_MEDIA_BYTES:
            raise Failed(f"its reply is over {MAX_MEDIA_BYTES // 1024**2} MB")
    reply.headers.pop("content-encoding", None)
    return httpx.Response(
        reply.status_code, headers=reply.headers, content=bytes(body), request=reply.request
    )


def _why_no_connection(error: Exception) -> str:
    if isinstance(error, httpx.ConnectTimeout):
        return f"no connection in {CONNECT_SECONDS:g} s"
    message = str(error).rpartition("] ")[2]
    return message[:1].lower() + message[1:]
