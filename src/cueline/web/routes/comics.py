"""What a comic needs beyond any document: its lettered sheets, its finals, and volumes."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field

from cueline.apps.comic.finals import ask_finals
from cueline.apps.comic.kind import VOLUME
from cueline.apps.comic.parts import is_one_picture, is_sheet, panels_with_boxes, sheet_name
from cueline.apps.comic.volumes import collect
from cueline.core.documents.ids import ROOT
from cueline.core.documents.items import Item
from cueline.errors import InvalidInput
from cueline.media.papers import PAPERS
from cueline.web.context import ThisWorkspace
from cueline.web.shapes import Body, Confirmable, Fields, Slots

router = APIRouter(prefix="/api", tags=["comics"])

Rectangle = Annotated[list[float], Field(description="Left, top, width and height, in points.")]


class PlacedBalloon(BaseModel):
    id: str
    panel: str
    box: Rectangle
    tail: tuple[float, float] | None


class Sheet(BaseModel):
    name: str
    paper: tuple[float, float]
    one_picture: bool = Field(description="False if its art is that of its panels.")
    panels: dict[str, Rectangle]
    balloons: list[PlacedBalloon] = []
    lettering: str | None = Field(
        default=None, description="An SVG of the paper's size, to lay on the art."
    )
    problems: list[str] = []


class AskFinals(Confirmable):
    only: str | None = Field(default=None, description="A range of pages, such as `3-7`.")


class Collection(Body):
    comics: list[str] = Field(max_length=1000, description="Names, in reading order.")
    fields: Fields = Field(default_factory=dict)


@router.get("/documents/{name}/items/{item}/sheet")
def read_sheet(workspace: ThisWorkspace, name: str, item: str) -> Sheet:
    """A page or a cover, laid out and lettered as it is exported."""
    with workspace.read() as view:
        found = view.document(name).item(item)
        if not is_sheet(found):
            raise InvalidInput(f"{found.id or name} is not a page or a cover of a comic.")
        return _lettered(found)


@router.post("/documents/{name}/finals")
def render_finals(workspace: ThisWorkspace, name: str, body: AskFinals | None = None) -> Slots:
    """Ask for the final art of pages and covers. Exports then use it."""
    wanted = body or AskFinals()
    asked = workspace.spend(
        lambda write: ask_finals(write.editor(name), wanted.only), confirm=wanted.confirm
    )
    return Slots(owners=[address.owner for address in asked])


@router.put("/volumes/{name}")
def collect_volume(workspace: ThisWorkspace, name: str, body: Collection) -> Collection:
    """Make a volume, new or not, hold these comics. Its covers are kept."""
    with workspace.edit(name, VOLUME) as editor:
        collect(editor, body.comics, body.fields)
        held = VOLUME.includes(editor.document)
        return Collection(comics=list(held), fields=editor.item(ROOT).fields)


def _lettered(item: Item) -> Sheet:
    from cueline.apps.comic.lettering import letter
    from cueline.media.fonts import MissingFont

    boxes = panels_with_boxes(item) if item.kind == "page" else {}
    sheet = Sheet(
        name=sheet_name(item),
        paper=PAPERS[item.root["paper"]],
        one_picture=is_one_picture(item),
        panels={panel.id: list(box) for panel, box in boxes.items()},
    )
    try:
        [lettered] = letter([item])
        sheet.lettering, sheet.problems = lettered.to_svg(), lettered.problems
    except MissingFont as error:
        sheet.problems = [str(error)]
    else:
        sheet.balloons = [
            PlacedBalloon(id=each.id, panel=each.parent.id, box=list(at.box), tail=at.tail)
            for each, at in lettered.balloons.items()
        ]
    return sheet
