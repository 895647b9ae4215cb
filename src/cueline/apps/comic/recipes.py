"""What is drawn for a panel, a page and a cover. No recipe reads a balloon's words."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from cueline.apps.comic import paste_up
from cueline.apps.comic.layout import Box
from cueline.apps.comic.parts import (
    FINAL,
    PROOF,
    is_one_picture,
    is_right_to_left,
    is_uploaded,
    panels_with_boxes,
    slot_for,
    speakers_in,
)
from cueline.cast.characters import present
from cueline.core.documents.items import Item
from cueline.core.renders.recipes import Recipe
from cueline.core.renders.takes import Take
from cueline.engines.capabilities import IMAGE_TO_IMAGE
from cueline.media.papers import PAPERS
from cueline.prompts import Size, Subject, compose, picture

_SHAPES = (0.4, 0.5, 0.65, 0.8, 1.0, 1.25, 1.5, 1.8, 2.2, 2.8)
_SIZE_STEP = 64
# In pixels to the point: 180 and 360 to the inch.
_LEAST_SCALE, MOST_SCALE = 2.5, 5.0
_COVER_FRAMING = {
    "front": "The front cover of a comic, with clear space at the top",
    "back": "The back cover of a comic, quiet and simple",
}


def proof(item: Item) -> Recipe | None:
    if item.kind == "page" and not is_one_picture(item):
        return _pasted(item, PROOF)
    return None if is_uploaded(item, FINAL) else _drawn(item, PROOF)


def final(item: Item) -> Recipe | None:
    if item.kind == "page" and not is_one_picture(item):
        return _pasted(item, FINAL)
    recipe = _drawn(item, FINAL)
    if recipe is None or not item.root["final_from_proof"] or is_uploaded(item, FINAL):
        return recipe
    return replace(
        recipe,
        params={**recipe.params, "strength": item.root["final_strength"]},
        inputs={**recipe.inputs, "image": item.need(PROOF).sha256},
        features=(IMAGE_TO_IMAGE,),
    )


def earlier_card(item: Item) -> Recipe:
    """The placeholder of release 0.1, which stands until the next render."""
    if item.kind == "panel":
        box = panels_with_boxes(item.parent)[item]
        speakers = speakers_in(item)[:: -1 if is_right_to_left(item) else 1]
        look = {"look": "panel", "palette": item.parent.id, "speakers": speakers}
    else:
        box = Box(0, 0, *PAPERS[item.root["paper"]])
        look = {"look": "cover", "palette": item.id}
    *_, width, height = box.pixels(_LEAST_SCALE)
    size = {"width": width, "height": height, "scale": _LEAST_SCALE}
    params = {**look, **size, "text": _subject(item).action}
    return Recipe("image", params, model="cards", placeholder=True)


def composed_prompt(item: Item) -> str:
    return compose(item, _subject(item))


def shape_for(box: Box) -> float:
    """The usual proportion that is nearest to the box's."""
    return min(_SHAPES, key=lambda shape: abs(math.log(shape * box.height / box.width)))


def shown_take(item: Item, slot: str) -> Take | None:
    """A final stands in front of its proof, unless it is only a card."""
    best = item.take(FINAL) if slot == FINAL or is_uploaded(item, FINAL) else None
    return best if best and not best.placeholder else item.take(PROOF) or best


def paste_up_params(page: Item, takes: Mapping[Item, Take]) -> dict[str, Any]:
    """Boxes are named by position. The page is as fine as its finest picture, within limits."""
    boxes = panels_with_boxes(page)
    scales = [
        min((take.width or 0) / boxes[panel].width, (take.height or 0) / boxes[panel].height)
        for panel, take in takes.items()
    ]
    scale = min(max([_LEAST_SCALE, *(round(each * 2) / 2 for each in scales)]), MOST_SCALE)
    *_, width, height = Box(0, 0, *PAPERS[page.root["paper"]]).pixels(scale)
    named = {str(panel.position): box.pixels(scale) for panel, box in boxes.items()}
    return {"width": width, "height": height, "boxes": named}


def _pasted(page: Item, slot: str) -> Recipe:
    panels = page.children()
    page.need_each((panel, slot_for(panel, slot)) for panel in panels)
    takes = {panel: take for panel in panels if (take := shown_take(panel, slot))}
    inputs = {str(panel.position): take.sha256 for panel, take in takes.items()}
    return Recipe("image", paste_up_params(page, takes), inputs, model=paste_up.MODEL)


def _drawn(item: Item, slot: str) -> Recipe | None:
    subject = _subject(item)
    if item.kind == "panel":
        if is_one_picture(item.parent):
            return None
        shape = item["shape"] or shape_for(panels_with_boxes(item.parent)[item])
    elif item.kind == "page" and not subject.action:
        return None
    else:
        width, height = PAPERS[item.root["paper"]]
        shape = width / height
    return picture(item, subject, _size(shape, item.root[f"{slot}_size"]))


def _subject(item: Item) -> Subject:
    panels = item.children() if item.kind == "page" else []
    action = item["prompt"] or (_panel_by_panel(panels) if panels else item["description"])
    peopled = [item] if item.kind == "panel" else panels
    speakers = [name for panel in peopled for name in speakers_in(panel)]
    own = [item["prompt"]] if item["prompt"] else [panel["prompt"] for panel in panels]
    return Subject(action, "", _framing(item), present(item, action, speakers), own)


def _panel_by_panel(panels: list[Item]) -> str:
    actions = (panel["prompt"] or panel["description"] for panel in panels)
    return "\n".join(f"Panel {number}: {action}" for number, action in enumerate(actions, 1))


def _framing(item: Item) -> str:
    if item.kind == "cover":
        return _COVER_FRAMING[item["side"]]
    if item.kind == "panel" or len(item.children()) < 2:
        return ""
    tops = [box.y for box in panels_with_boxes(item).values()]
    rows = ", ".join(str(tops.count(top)) for top in dict.fromkeys(tops))
    return f"A comic page of {len(tops)} panels in rows of {rows}, read {item.root['direction']}"


def _size(shape: float, side: int) -> Size:
    """As many pixels as a square of that side, in the steps that image models draw in."""
    across, down = side * math.sqrt(shape), side / math.sqrt(shape)
    return _stepped(across), _stepped(down)


def _stepped(length: float) -> int:
    return max(1, round(length / _SIZE_STEP)) * _SIZE_STEP
