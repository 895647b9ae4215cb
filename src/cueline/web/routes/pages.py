"""The pages. Each is a shell that fills itself through the API."""

from fastapi import APIRouter, Request, Response

from cueline.plugins import applications
from cueline.web.callers import is_own_user
from cueline.web.context import ThisWorkspace
from cueline.web.jinja import page
from cueline.web.routes.documents import DEFAULT_KIND

router = APIRouter(include_in_schema=False)


@router.get("/")
async def home_page(request: Request) -> Response:
    installed = applications().values()
    blank = [pair for each in installed for pair in each.blank.items()]
    cards = {kind: card for each in installed for kind, card in each.cards.items()}
    # The API's default kind is offered first.
    blank.sort(key=lambda pair: pair[0] != DEFAULT_KIND)
    return page(request, "home.html", kinds={"blank": blank, "cards": cards})


@router.get("/queue")
async def queue_page(request: Request) -> Response:
    return page(request, "queue.html")


@router.get("/engines")
async def engines_page(request: Request) -> Response:
    return page(request, "engines.html", can_set_up=is_own_user(request))


@router.get("/documents/{name}")
def document_page(request: Request, name: str, workspace: ThisWorkspace) -> Response:
    with workspace.read() as view:
        kind = view.document(name).kind.name
    return page(request, [f"documents/{kind}.html", "document.html"], name=name, kind=kind)
