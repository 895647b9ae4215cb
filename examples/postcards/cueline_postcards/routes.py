"""The list of sent postcards, and its page. Like every route, they need the server's token."""

from typing import Any

from fastapi import APIRouter, Request, Response

from cueline import Workspace
from cueline.web.context import ThisWorkspace
from cueline.web.jinja import page
from cueline_postcards import post

router = APIRouter(tags=["postcards"])


def navigation(_workspace: Workspace) -> list[tuple[str, str]]:
    return [("Sent", "/postcards")]


@router.get("/api/postcards/sent")
def list_sent_postcards(workspace: ThisWorkspace) -> list[dict[str, Any]]:
    return post.all_sent(workspace)


@router.get("/postcards", include_in_schema=False)
def sent_page(request: Request) -> Response:
    return page(request, "postcards.html")
