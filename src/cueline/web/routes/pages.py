"""The pages. Each is a shell that fills itself through the API."""

from fastapi import APIRouter, Request, Response

from cueline.web.context import ThisWorkspace
from cueline.web.jinja import page

router = APIRouter(include_in_schema=False)


@router.get("/")
async def home_page(request: Request) -> Response:
    return page(request, "home.html")


@router.get("/queue")
async def queue_page(request: Request) -> Response:
    return page(request, "queue.html")


@router.get("/engines")
async def engines_page(request: Request) -> Response:
    return page(request, "engines.html")


@router.get("/documents/{name}")
def document_page(request: Request, name: str, workspace: ThisWorkspace) -> Response:
    with workspace.read() as view:
        kind = view.document(name).kind.name
    return page(request, [f"documents/{kind}.html", "document.html"], name=name, kind=kind)
