"""The stage: how a shot or a panel is staged, its drawings, and a director's changes to it."""

from typing import Annotated, Any, Literal

import orjson
from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, ConfigDict, Field

from cueline.errors import InvalidInput
from cueline.stage.picture import Look
from cueline.stage.records import changed_look, choices, to_json
from cueline.web.context import ThisWorkspace
from cueline.web.shapes import Body, Fields, as_json

router = APIRouter(prefix="/api", tags=["staging"])

_ITEM = "/documents/{name}/items/{item}"
# Opened by itself, an SVG is a page. This one may run and load nothing.
_INERT = {"Content-Security-Policy": "default-src 'none'; sandbox"}

_Metres = Annotated[float, Field(ge=-5000, le=5000)]
_Extent = Annotated[float, Field(ge=1, le=10000)]
_JsonObject = Annotated[str, Query(max_length=4000, description="A JSON object.")]


class SvgResponse(Response):
    media_type = "image/svg+xml"


class FigureInFrame(BaseModel):
    model_config = ConfigDict(extra="allow")

    character: str
    head: list[float] = Field(description="Left, top, width and height, as shares of the frame.")
    facing: Literal["left", "right", "camera", "away"]
    pose: str
    expression: str


class StagingReport(BaseModel):
    model_config = ConfigDict(extra="allow")

    size: str
    angle: str
    figures: list[FigureInFrame] = Field(description="Those who are in frame.")
    present: list[Fields] = Field(description="All who are there, with where they are.")
    notes: Fields = Field(description="What has been set by hand.")
    angles: list[Fields] = Field(description="Other angles, each with the `camera` that gives it.")
    blocking: str = Field(description="Changes with anything but the camera.")


class DrawnStaging(StagingReport):
    frame: str = Field(description="An SVG.")
    plan: str = Field(description="An SVG.")
    area: list[float] = Field(description="The plan's left, back, width and depth, in metres.")


class NewDrag(Body):
    moves: Literal["person", "camera", "target", "dolly"]
    by: tuple[_Metres, _Metres] = Field(description="Shares of the frame, or metres on the plan.")
    name: str = ""
    on: Literal["frame", "plan"] = "frame"


class NewStaging(Body):
    typed: str = Field(default="", description='Such as "low angle, Walter sits".')
    camera: Fields = Field(default_factory=dict, description="Null gives one back to the rules.")
    people: dict[str, Fields | None] = Field(default_factory=dict, max_length=100)
    drag: NewDrag | None = None
    reset: bool = Field(default=False, description="First give everything back to the rules.")
    preview: bool = Field(default=False, description="Answer, and store nothing.")
    area: tuple[_Metres, _Metres, _Extent, _Extent] | None = Field(
        default=None, description="The plan's last area. It is kept while it suits, or for a drag."
    )


class SomeItems(Body):
    items: list[str] | None = Field(default=None, max_length=500, description="Null means all.")


class AskedDrawings(BaseModel):
    owners: list[str]


@router.get(f"{_ITEM}/staging", response_model=StagingReport)
def read_staging(workspace: ThisWorkspace, name: str, item: str) -> Response:
    """Who is where in a shot or a panel."""
    return as_json(workspace.stage(name, item).view().report())


@router.post(f"{_ITEM}/staging", response_model=DrawnStaging)
def change_staging(workspace: ThisWorkspace, name: str, item: str, body: NewStaging) -> Response:
    """Direct it, as one undo, and get its new drawings."""
    from cueline.stage.drags import Drag

    drag = Drag(**body.drag.model_dump()) if body.drag else None
    change = body.model_dump(exclude={"drag", "area"})
    staged = workspace.stage(name, item).direct(**change, drag=drag)
    area = body.area if body.area and body.preview and drag else staged.area(body.area)
    drawings = {"frame": staged.frame(), "plan": staged.plan(area), "area": area}
    return as_json(staged.report() | drawings)


@router.get(f"{_ITEM}/staging/frame", response_class=SvgResponse)
def read_staged_frame(
    workspace: ThisWorkspace, name: str, item: str, camera: _JsonObject = "{}"
) -> Response:
    """Its frame, or what that would be with these `camera` fields."""
    staged = workspace.stage(name, item).direct(camera=_object("camera", camera), preview=True)
    return _picture(staged.frame())


@router.get(f"{_ITEM}/staging/plan", response_class=SvgResponse)
def read_staged_plan(workspace: ThisWorkspace, name: str, item: str) -> Response:
    """Its set, people and camera from above."""
    return _picture(workspace.stage(name, item).view().plan())


@router.get(f"{_ITEM}/look")
def read_look(workspace: ThisWorkspace, name: str, item: str) -> Fields:
    """How a character is drawn: what the rules give, with what a person has set."""
    return to_json(workspace.look(name, item))


@router.post("/documents/{name}/drawings", status_code=202)
def ask_for_drawings(workspace: ThisWorkspace, name: str, body: SomeItems) -> AskedDrawings:
    """Ask for the stage's drawings that are missing or stale, and for nothing of any engine's."""
    return AskedDrawings(owners=[each.owner for each in workspace.draw(name, body.items)])


@router.get("/stage/choices")
def read_stage_choices() -> dict[str, list[str]]:
    """The words that each field of a staging or a look may hold, and the cast's colours."""
    from cueline.stage.tables import table

    return choices() | {"colour": table("looks")["palette"]}


@router.get("/stage/portrait", response_class=SvgResponse)
def read_portrait(
    look: _JsonObject = "{}",
    size: str = "close-up",
    stance: str = "stand",
    gesture: str = "",
    expression: str = "neutral",
) -> Response:
    """Someone with this look, alone."""
    from cueline.stage.draw.portrait import portrait_svg
    from cueline.stage.records import read_notes

    pose = {"stance": stance, "gesture": gesture, "expression": expression}
    try:
        read_notes({"size": size, "people": [{"name": "", **pose}]})
        drawn = changed_look(Look(), _object("look", look))
    except ValueError as error:
        raise InvalidInput(f"This cannot be drawn: {str(error).rstrip('.')}.") from None
    return _picture(portrait_svg(drawn, size, **pose), "private, max-age=3600")


def _picture(svg: str, cache: str = "no-store") -> Response:
    return SvgResponse(svg, headers=_INERT | {"Cache-Control": cache})


def _object(name: str, text: str) -> dict[str, Any]:
    try:
        if isinstance(found := orjson.loads(text), dict):
            return found
    except ValueError:
        pass
    raise InvalidInput(f"{name} must be a JSON object.")
