"""What a page asks of a whole document, since it holds only the part that is on screen."""

from itertools import islice
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel

from cueline.core.documents.ids import ROOT
from cueline.core.documents.items import Item
from cueline.core.renders.control import failures, stale_pins
from cueline.core.renders.records import document_prefix
from cueline.services.places import place
from cueline.services.search import search
from cueline.web.context import ThisWorkspace
from cueline.web.reasons import page_reason
from cueline.web.shapes import Limit

router = APIRouter(prefix="/api/documents/{name}", tags=["documents"])


class SearchResult(BaseModel):
    item: str
    place: str
    field: str
    excerpt: str


class SearchResults(BaseModel):
    total: int
    results: list[SearchResult]


class Trouble(BaseModel):
    document: str
    item: str
    slot: str
    place: str
    reason: str | None


class Troubles(BaseModel):
    total: int
    results: list[Trouble]


@router.get("/search")
def search_document(
    workspace: ThisWorkspace, name: str, q: Annotated[str, Query(max_length=200)], limit: Limit = 50
) -> SearchResults:
    """The items whose text holds `q`, whatever its case and accents."""
    with workspace.read() as view:
        matches = list(search(view.document(name), q))
        found = [
            SearchResult(
                item=each.item.id, place=place(each.item), field=each.field, excerpt=each.excerpt
            )
            for each in matches[:limit]
        ]
    return SearchResults(total=len(matches), results=found)


@router.get("/failures")
def list_failures(workspace: ThisWorkspace, name: str, limit: Limit = 50) -> Troubles:
    """The slots that show as failed."""
    with workspace.read() as view:
        document = view.document(name)
        names = dict.fromkeys([name, *(part.name for part in document.parts())])
        failed = [render for each in names for render in failures(view, document_prefix(each))]
        told = [
            _trouble(view.document(each.document).item(each.item), each.slot, each.reason)
            for each in failed[:limit]
        ]
    return Troubles(total=len(failed), results=told)


@router.get("/stale-pins")
def list_stale_pins(
    workspace: ThisWorkspace,
    name: str,
    under: Annotated[list[str] | None, Query(max_length=500)] = None,
    limit: Limit = 50,
) -> Troubles:
    """Picks and uploads whose item has changed since. Rendering skips them."""
    with workspace.read() as view:
        document = view.document(name).load_all()
        tops = [document.item(each) for each in under or [ROOT]]
        tops += [] if under else [part.load_all().root for part in document.parts()]
        stale = list(stale_pins(tops))
        told = [_trouble(item, slot, None) for item, slot in islice(stale, limit)]
    return Troubles(total=len(stale), results=told)


def _trouble(item: Item, slot: str, reason: str | None) -> Trouble:
    return Trouble(
        document=item.document.name,
        item=item.id,
        slot=slot,
        place=place(item),
        reason=page_reason(item.document, reason),
    )
