"""What a comic needs beyond any document: its lettered sheets, its finals, and volumes."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field

from cueline.apps.comic.finals import ask_finals, sketches, use_own_art
from cueline.apps.comic.kind import VOLUME
from cueline.apps.comic.parts import (
    is_one_picture,
    is_sheet,
    is_uploaded,
    panels_with_boxes,
    part_name,
    sheet_name,
)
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


class PlacedArt(BaseModel):
    item: str
    slot: str = Field(description="The one whose take is shown.")
    box: Rectangle
    own: bool = Field(description="Whether that take was uploaded, and is pinned.")


class SheetView(BaseModel):
    name: str
    paper: tuple[float, float]
    one_picture: bool = Field(description="False if its art is that of its panels.")
    panels: dict[str, Rectangle]
    art: list[PlacedArt] = Field(description="What an export prints now.")
    trimmed: bool = Field(description="False if the art is shown whole, between margins.")
    balloons: list[PlacedBalloon] = []
    lettering: str | None = Field(
        default=None, description="An SVG of the paper's size, to lay on the art."
    )
    problems: list[str] = []


class AskFinals(Confirmable):
    only: str | None = Field(default=None, description="A range of pages, such as `3-7`.")
    keep_sketches: bool = Field(default=False, description="First make them finished art.")


class Sketches(BaseModel):
    sketches: list[str] = Field(description="Their places, such as `page 2, panel 1`.")


class OwnArt(Body):
    finished: bool = Field(description="False makes it a sketch, from which the final is drawn.")


class Collection(Body):
    comics: list[str] = Field(max_length=1000, description="Names, in reading order.")
    fields: Fields = Field(default_factory=dict)


@router.get("/documents/{name}/items/{item}/sheet")
def read_sheet(workspace: ThisWorkspace, name: str, item: str) -> SheetView:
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
        lambda write: ask_finals(
            write.editor(name), wanted.only, keep_sketches=wanted.keep_sketches
        ),
        confirm=wanted.confirm,
    )
    return Slots(owners=[address.owner for address in asked])


@router.get("/documents/{name}/sketches")
def list_sketches(workspace: ThisWorkspace, name: str) -> Sketches:
    """Uploaded proofs that have no final yet. A final would be printed in place of each."""
    with workspace.read() as view:
        places = [(each.document.name, part_name(each)) for each in sketches(view.document(name))]
    return Sketches(sketches=[at if comic == name else f"{at} of {comic}" for comic, at in places])


@router.post("/documents/{name}/items/{item}/own-art", status_code=204)
def change_own_art(workspace: ThisWorkspace, name: str, item: str, body: OwnArt) -> None:
    """Say whether the picture that was uploaded here is finished art or a sketch."""
    with workspace.edit(name) as editor:
        use_own_art(editor, item, finished=body.finished)


@router.put("/volumes/{name}")
def collect_volume(workspace: ThisWorkspace, name: str, body: Collection) -> Collection:
    """Make a volume, new or not, hold these comics. Its covers are kept."""
    with workspace.edit(name, VOLUME) as editor:
        collect(editor, body.comics, body.fields)
        held = VOLUME.includes(editor.document)
        return Collection(comics=list(held), fields=editor.item(ROOT).fields)


def _lettered(item: Item) -> SheetView:
    from cueline.apps.comic.art import BEST, Art
    from cueline.apps.comic.letterer import letter
    from cueline.media.fonts import MissingFont

    boxes = panels_with_boxes(item) if item.kind == "page" else {}
    art = Art.of(item, BEST)
    shown = {part: art.shown_slot(part) for part in art.slots}
    sheet = SheetView(
        name=sheet_name(item),
        paper=PAPERS[item.root["paper"]],
        one_picture=is_one_picture(item),
        panels={panel.id: list(box) for panel, box in boxes.items()},
        art=[
            PlacedArt(
                item=part.id, slot=slot, box=list(art.box_of(part)), own=is_uploaded(part, slot)
            )
            for part, slot in shown.items()
        ],
        trimmed=art.is_trimmed,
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
