"""Records each request's author in the history, so that an undo takes back only their changes."""

from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from cueline.core.documents.ids import is_name
from cueline.core.history.origin import author
from cueline.errors import InvalidInput
from cueline.web.problems import answer

AUTHOR_HEADER = "Cueline-Author"


class Authors:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        name = Headers(scope=scope).get(AUTHOR_HEADER, "") if scope["type"] == "http" else ""
        if name and not is_name(name):
            error = InvalidInput(f"{AUTHOR_HEADER} must be a short name, with no slash.")
            await answer(Request(scope), error)(scope, receive, send)
            return
        with author(name):
            await self._app(scope, receive, send)
