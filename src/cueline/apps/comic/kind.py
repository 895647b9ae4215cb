"""The comic: covers, and pages that hold panels that hold balloons. A volume collects comics."""

import re
from collections.abc import Callable, Sequence
from typing import Annotated, Any, Literal

from cueline.apps.comic import recipes, staging
from cueline.apps.comic.parts import FINAL, PROOF, panels_with_boxes
from cueline.cast.appearance import deal_colours
from cueline.cast.characters import CAST, CHARACTER
from cueline.cast.profiles import keep_introductions
from cueline.cast.speakers import keep_cast
from cueline.core.documents.checks import Passes, between
from cueline.core.documents.document import Document
from cueline.core.documents.editor import Editor
from cueline.core.documents.items import Item
from cueline.core.documents.kinds import DocumentKind, Field, ItemKind, Slot
from cueline.core.renders.recipes import Recipe
from cueline.errors import suggest
from cueline.media.papers import PAPERS
from cueline.prompts import without_plain
from cueline.stage.fields import SCENERY, STAGING
from cueline.stage.guide_slots import USE_GUIDES, MakeRecipe, guide_slots, guided

COVER_IDS = {"front": "front-cover", "back": "back-cover"}
BalloonType = Literal["speech", "whisper", "shout", "thought", "caption", "sfx"]
Art = Literal["panels", "page"]


def _fill(editor: Editor, changed: Sequence[Item]) -> None:
    root = editor.document.root
    if keep_cast(editor, changed) or any(item.kind == CHARACTER.name for item in changed):
        deal_colours(editor, root.children(CAST), map(staging.cast_of, root.children()))
    keep_introductions(editor, changed)
    _keep_covers(editor, changed)
    pages = [item.parent if item.kind == PANEL.name else item for item in changed]
    for page in dict.fromkeys(root.children() if root in changed else pages):
        if page.kind == PAGE.name:
            _shape_panels(editor, page)


def _keep_covers(editor: Editor, changed: Sequence[Item]) -> None:
    """There are two, at either end. One that was deleted stays deleted."""
    document = editor.document
    if not any(item.parent is document.root for item in changed):
        return
    for side, cover_id in COVER_IDS.items():
        tops = document.children()
        cover = next((top for top in tops if top.kind == COVER.name and top["side"] == side), None)
        first = tops[0] if tops and side == "front" else None
        if cover and cover is not (first or tops[-1]):
            editor.move(cover, before=first)
        elif not cover and not document.lookup(cover_id):
            editor.add(COVER.name, {"side": side}, before=first, id=cover_id)


def _shape_panels(editor: Editor, page: Item) -> None:
    """A shape follows the layout only until the panel has art, which is then cropped to fit."""
    for panel, box in panels_with_boxes(page).items():
        takes = (*panel.takes(PROOF), *panel.takes(FINAL))
        settled = "shape" in panel.clocks or any(not take.placeholder for take in takes)
        if panel["shape"] is None or not settled:
            editor.change(panel, {"shape": recipes.shape_for(box)})


def _comics_in(volume: Document) -> list[str]:
    return [item["comic"] for item in volume.children() if item.kind == ISSUE.name]


def _check_rows(rows: str) -> None:
    if not re.fullmatch(r"([1-9](-[1-9]){0,11})?", rows):
        raise ValueError("give the number of panels in each row, such as 2-3-1")


def _check_paper(paper: str) -> None:
    if paper not in PAPERS:
        raise ValueError(f"there is no paper {paper!r}. {suggest(paper, PAPERS)}")


_TEXT = Field(str, "")
# What a file brought that has no field of its own.
_EXTRA = Field(dict[str, Any], {})
_FRACTION = Annotated[float, between(0, 1)]
# Across and down the panel.
_POINT = Field(tuple[_FRACTION, _FRACTION])
_PIXELS = Annotated[int, between(64, 4096)]

# A `prompt` stands in for the description in what an image engine is asked.
# A `place`, such as `INT. KITCHEN - NIGHT`, stands in for it in choosing the stage's set.
_PICTURE = {
    "description": _TEXT,
    "prompt": _TEXT,
    "place": _TEXT,
    "staging": STAGING,
    "extra": _EXTRA,
}
# `lettering` is turned off for art that has its words drawn in.
_SHEET = {**_PICTURE, "lettering": Field(bool, True)}


def _art(placeholder: Callable[[Item], Recipe], *, takes_guides: bool) -> dict[str, Slot]:
    made: dict[str, MakeRecipe] = {PROOF: recipes.proof, FINAL: recipes.final}
    if takes_guides:
        made = {name: guided(recipe) for name, recipe in made.items()}
    slots = {
        name: Slot(
            recipe,
            required=name == PROOF,
            holds="image",
            placeholder=placeholder,
            earlier=[without_plain(recipe), recipes.earlier_card],
        )
        for name, recipe in made.items()
    }
    return slots | (guide_slots(recipes.proof, staging.picture_of) if takes_guides else {})


_ART = _art(staging.DRAWN, takes_guides=True)

COVER = ItemKind(
    "cover", {"side": Field(Literal["front", "back"], "front"), "text": _TEXT, **_SHEET}, _ART
)

PAGE = ItemKind(
    "page",
    {
        "number": Field(str),
        "rows": Field(Annotated[str, Passes(_check_rows)], ""),
        # With none, the comic's own `art` holds.
        "art": Field(Art),
        **_SHEET,
    },
    _art(staging.page_drawing, takes_guides=False),
)

PANEL = ItemKind(
    "panel",
    {
        "size": Field(Literal["normal", "wide", "large"], "normal"),
        # The width over the height at which its art is drawn.
        "shape": Field(Annotated[float, between(0.25, 4)]),
        **_PICTURE,
    },
    _ART,
    parents=[PAGE.name],
)

BALLOON = ItemKind(
    "balloon",
    {
        "type": Field(BalloonType, "speech"),
        "character": _TEXT,
        "text": _TEXT,
        "direction": _TEXT,
        "off_panel": Field(bool, False),
        # Where it and its tail's tip were dragged to. With none, they are placed.
        "centre": _POINT,
        "tail": _POINT,
    },
    parents=[PANEL.name],
)

ISSUE = ItemKind("issue", {"comic": Field(str, "", names_document=True)})

_BOOK = {
    "title": _TEXT,
    "series": _TEXT,
    "number": _TEXT,
    "author": _TEXT,
    "language": _TEXT,
    "style": Field(str, "Comic book art, clean ink lines, flat colours"),
    "negative": Field(str, "text, lettering, speech balloons, watermark"),
    "paper": Field(Annotated[str, Passes(_check_paper)], "comic"),
    "direction": Field(Literal["left-to-right", "right-to-left"], "left-to-right"),
    "font": _TEXT,
    # Each picture has about as many pixels as a square of this side.
    "proof_size": Field(_PIXELS, 640),
    "final_size": Field(_PIXELS, 1280),
    "final_from_proof": Field(bool, True),
    "final_strength": Field(_FRACTION, 0.5),
    "scenery": SCENERY,
    "guides": USE_GUIDES,
    "extra": _EXTRA,
}

COMIC = DocumentKind(
    "comic",
    [PAGE, PANEL, BALLOON, COVER, CHARACTER],
    {**_BOOK, "art": Field(Art, "panels")},
    fill=_fill,
)

VOLUME = DocumentKind("volume", [ISSUE, COVER], _BOOK, fill=_keep_covers, includes=_comics_in)
