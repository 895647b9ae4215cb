"""What a route can ask for: the workspace, a background service, and whether to stop."""

from typing import Annotated, TypeVar

from fastapi import Depends, Request

from cueline.workspace import Workspace

T = TypeVar("T")


async def _workspace(request: Request) -> Workspace:
    workspace: Workspace = request.app.state.workspace
    return workspace


ThisWorkspace = Annotated[Workspace, Depends(_workspace)]


def service(request: Request, wanted: type[T]) -> T | None:
    """The background service of this class, if the server was given one."""
    return next((each for each in request.app.state.services if isinstance(each, wanted)), None)


def is_closing(request: Request) -> bool:
    """An endless response looks at this a few times a second, and ends when it is true."""
    return bool(request.app.state.closing)
