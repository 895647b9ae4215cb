"""Decides who may make a request, and how large it may be, before any route sees it.

A route is for the workspace's owner unless it is marked, below its `@router` decorator, as
`@public` or as checking its `@own_token`.
"""

import hmac
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from fastapi import Request
from fastapi.routing import APIRoute
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cueline.errors import CuelineError, TooLarge
from cueline.web.callers import is_local, is_own_user
from cueline.web.problems import Forbidden, Unauthorized, answer

MEGABYTE = 1024**2
MAX_BODY_BYTES = 8 * MEGABYTE

Endpoint = TypeVar("Endpoint", bound=Callable[..., Any])

_SAFETY_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data: blob:; object-src 'none';"
    " media-src 'self' blob:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def public(endpoint: Endpoint) -> Endpoint:
    """Needs no token, and any site may embed it. For routes that only read."""
    return public_when(lambda _request: True)(endpoint)


def public_when(is_public: Callable[[Request], bool]) -> Callable[[Endpoint], Endpoint]:
    return lambda endpoint: _marked(endpoint, is_public=is_public)


def own_token(endpoint: Endpoint) -> Endpoint:
    """The route decides for itself, with `is_owner` and `bearer`, and raises `Unauthorized`."""
    return _marked(endpoint, needs_token=False)


def accepts(most_bytes: int) -> Callable[[Endpoint], Endpoint]:
    """Set the route's limit on a request's body."""
    return lambda endpoint: _marked(endpoint, most_bytes=most_bytes)


def bearer(request: Request) -> str | None:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def is_owner(request: Request) -> bool:
    """Whether the request has the server's token, or needs none."""
    offered = bearer(request) or request.cookies.get(cookie_name(request), "")
    return opens(request, offered) or is_own_user(request)


def opens(request: Request, offered: str) -> bool:
    token: str | None = request.app.state.token
    return token is None or hmac.compare_digest(offered.encode(errors="replace"), token.encode())


def cookie_name(request: Request) -> str:
    # Browsers share a host's cookies among its ports, and each may be another workspace.
    port = request.headers.get("host", "").rpartition(":")[2]
    return f"cueline-{port}" if port.isascii() and port.isdigit() else "cueline"


class Guard:
    def __init__(self, app: ASGIApp, routes: Sequence[APIRoute]) -> None:
        self._app = app
        self._routes = routes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request, marks = Request(scope), self._marks(scope)
        limit = marks.get("most_bytes", MAX_BODY_BYTES)
        try:
            _admit(request, marks)
            _check_size(int(request.headers.get("content-length", 0)), limit)
        except CuelineError as error:
            return await answer(request, error)(scope, receive, _with_safety_headers(send))
        return await self._app(scope, _limited(receive, limit), _with_safety_headers(send))

    def _marks(self, scope: Scope) -> dict[str, Any]:
        if scope["path"].startswith("/static/"):
            return {"needs_token": False}
        method = "GET" if scope["method"] == "HEAD" else scope["method"]
        for route in self._routes:
            if method in (route.methods or ()) and route.path_regex.match(scope["path"]):
                return vars(route.endpoint)
        return {}


def _marked(endpoint: Endpoint, **marks: Any) -> Endpoint:
    vars(endpoint).update(marks)
    return endpoint


def _admit(request: Request, marks: dict[str, Any]) -> None:
    if request.app.state.local and not is_local(request):
        raise Forbidden(
            "This server answers only at localhost. To reach it by another name, or through a "
            "proxy, start it with --host or --token."
        )
    if "is_public" in marks and marks["is_public"](request):
        return
    if _is_from_another_site(request):
        raise Forbidden("Requests from another site's pages are refused.")
    if marks.get("needs_token", True) and not is_owner(request):
        raise Unauthorized("This server needs its token, as `Authorization: Bearer TOKEN`.")


def _is_from_another_site(request: Request) -> bool:
    headers = request.headers
    if site := headers.get("sec-fetch-site"):
        follows_link = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
        return site not in ("same-origin", "none") and not follows_link
    origin = headers.get("origin")
    return origin is not None and origin.partition("://")[2] != headers.get("host")


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        most = f"{limit // MEGABYTE} MB" if limit >= MEGABYTE else f"{limit} bytes"
        raise TooLarge(f"The body of this request is limited to {most}.")


def _limited(receive: Receive, limit: int) -> Receive:
    size = 0

    async def counting() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        _check_size(size, limit)
        return message

    return counting


def _with_safety_headers(send: Send) -> Send:
    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            for name, value in _SAFETY_HEADERS.items():
                headers.setdefault(name, value)
        await send(message)

    return sending
