"""Tells the stage a comic's pages and covers, and gives each panel its picture."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, groupby, starmap
from statistics import fmean
from typing import TYPE_CHECKING

import orjson

from cueline.apps.comic import paste_up
from cueline.apps.comic.layout import Box
from cueline.apps.comic.parts import PROOF, is_right_to_left, panels_with_boxes, seen_balloons
from cueline.cast.appearance import actor
from cueline.cast.characters import CAST, member, present
from cueline.core.documents.items import Item
from cueline.core.renders.recipes import Recipe
from cueline.core.renders.slots import seed_field
from cueline.core.renders.takes import Take
from cueline.media.papers import PAPERS
from cueline.stage.engine import drawing
from cueline.stage.offer import Drawn
from cueline.stage.picture import Picture
from cueline.stage.places import framing_in, moved, named
from cueline.stage.records import read_notes, to_json
from cueline.stage.script import Beat, Place, StagedScene

if TYPE_CHECKING:
    from cueline.stage.block import Blocking

# In pixels to the point: 324 to the inch.
_PRINT_SCALE = 4.5
# A place is looked for on this many earlier pages, since each panel follows all that it reads.
_PAGES_BACK = 24
# In points: the room that a usual balloon takes, with its tail.
_BALLOON_WIDTH, _BALLOON_HEIGHT = 140, 52
_MOST_HEADROOM = 0.55
_COVER_HEADROOM = 0.34
# In metres, between people in a narrow panel.
_GAP = 0.9
_ON_FOOT = ("stand", "walk")
_EARLIER_ANGLES = 20
_SOMEONE = re.compile(r"\b(?:he|she|his|her)\b", re.I)
_EVERYONE = re.compile(r"\b(?:they|them|their|both|the two|together)\b", re.I)


def blocking_of(item: Item) -> "Blocking":
    if item.kind == "panel":
        return item.parent.once(_blocked_panels)[item.position - 1]
    return item.once(_blocked_sheet)


def picture_of(item: Item, angle: int | None = None) -> Picture:
    """In the shape of its place on the paper. Each new take is from another angle."""
    box = _box(item)
    angle = (item.values.get(seed_field(PROOF)) or 0) if angle is None else angle
    picture = blocking_of(item).retaken(angle).picture(*box.pixels(_PRINT_SCALE)[2:])
    return replace(_huddled(picture, item), headroom=_headroom(item, box))


DRAWN = Drawn(blocking_of, picture_of)


def page_drawing(page: Item) -> Recipe:
    """For a page that an image engine would draw whole."""
    if not (boxes := panels_with_boxes(page)):
        return DRAWN(page)
    *_, width, height = _box(page).pixels(_PRINT_SCALE)
    params = {
        "boxes": {str(panel.position): box.pixels(_PRINT_SCALE) for panel, box in boxes.items()},
        "drawings": {str(panel.position): to_json(picture_of(panel)) for panel in boxes},
    }
    return Recipe("image", {"width": width, "height": height, **params}, model=paste_up.MODEL)


def picture_in(take: Take, part: Item, slot: str, panel: Item) -> Picture | None:
    """The panel's picture, if that is what this take of the panel or of its page shows."""
    if not take.placeholder:
        return None
    seed = part.values.get(seed_field(slot)) or 0

    def is_of(recipe: Recipe, seed: int) -> bool:
        return replace(recipe, placeholder=True, seed=seed).hash == take.recipe

    if part is not panel:
        return picture_of(panel) if is_of(page_drawing(part), seed) else None
    if is_of(drawing(picture := picture_of(panel)), seed):
        return picture
    # A person may have gone back to an earlier angle.
    earlier = {each: picture_of(panel, each) for each in range(seed)[-_EARLIER_ANGLES:]}
    return next((each for angle, each in earlier.items() if is_of(drawing(each), angle)), None)


def cast_of(page: Item) -> set[Item]:
    names = {each["character"] for panel in page.children() for each in panel.children()}
    return {who for name in names if (who := member(page, name))}


def _box(item: Item) -> Box:
    if item.kind == "panel":
        return panels_with_boxes(item.parent)[item]
    return Box(0, 0, *PAPERS[item.root["paper"]])


def _huddled(picture: Picture, item: Item) -> Picture:
    """People on their feet close up in a narrow panel, unless a director has placed them."""
    figures, notes = picture.figures, read_notes(item["staging"])
    placed = notes.viewpoint or picture.setup.over or any(each.at for each in notes.people)
    if placed or len(figures) < 2 or any(each.stance not in _ON_FOOT for each in figures):
        return picture
    spots = [each.at for each in figures]
    gap = _GAP if picture.width < picture.height * 1.3 else _GAP * 1.4
    share = gap / max(min(starmap(math.dist, combinations(spots, 2))), gap)
    x, z = map(fmean, zip(*spots, strict=True))
    closer = (
        replace(
            each,
            at=(round(x + (each.at[0] - x) * share, 2), round(z + (each.at[1] - z) * share, 2)),
        )
        for each in figures
    )
    # So close, two hands held out in talk would look like a handshake.
    talkers = [each.name for each in figures if each.gesture == "talk"]
    quiet = (replace(each, gesture="") if each.name in talkers[1:] else each for each in closer)
    return replace(picture, figures=tuple(quiet))


def _headroom(item: Item, box: Box) -> float:
    """From the number of balloons, so that a change to their words leaves the art fresh."""
    if item.kind != "panel":
        return _COVER_HEADROOM * (item.kind == "cover")
    count = sum(each["type"] != "sfx" for each in item.children())
    rows = math.ceil(count / max(box.width // _BALLOON_WIDTH, 1))
    return round(min(rows * _BALLOON_HEIGHT / box.height, _MOST_HEADROOM), 2)


def _blocked_panels(page: Item) -> list["Blocking"]:
    blocked: list[Blocking] = []
    placed = zip(page.children(), _places(page, _place_before(page)), strict=True)
    for place, run in groupby(placed, lambda each: each[1]):
        cast: dict[Item, None] = {}
        beats: list[Beat] = []
        for panel, _ in run:
            beats.append(_beat(panel, cast, beats[-1] if beats else None))
        blocked += _block(page, place, list(cast), beats)
    return blocked


def _blocked_sheet(sheet: Item) -> "Blocking":
    """A front cover that names nobody shows the leads, where the story opens."""
    text, notes = sheet["description"], read_notes(sheet["staging"])
    cast = present(sheet, text, _directed(sheet))
    if not cast and sheet.kind == "cover" and sheet["side"] == "front":
        cast = sheet.root.children(CAST)[:2]
    first = next((each for each in sheet.root.children() if each.kind == "page"), None)
    opening = _first_place(first) if first else Place()
    place = moved(opening if opening.name else Place(indoors=False), text)
    place = named(place, sheet["place"]) if sheet["place"] else place
    names = tuple(each["name"] for each in cast)
    framing = framing_in(text) or ("full" if cast else "wide")
    return _block(sheet, place, cast, [Beat(text, names, (), framing, names, notes=notes)])[0]


def _block(
    sheet: Item, place: Place, cast: Sequence[Item], beats: Sequence[Beat]
) -> Sequence["Blocking"]:
    # NumPy is slow to import, and most commands plan no picture.
    from cueline.stage.block import block

    if own := sheet.root["scenery"]:
        place = replace(place, own=orjson.dumps(own, option=orjson.OPT_SORT_KEYS).decode())
    actors = tuple(map(actor, cast))
    return block(StagedScene(place, actors, tuple(beats), is_right_to_left(sheet)))


def _place_before(page: Item) -> Place:
    place = Place()
    for back in range(min(_PAGES_BACK, page.position - 1), 0, -1):
        if (earlier := page.sibling(-back)) and earlier.kind == "page":
            *_, place = place, *_places(earlier, place)
    return place if place.name else replace(_first_place(page), time=place.time, weather="")


def _first_place(page: Item) -> Place:
    return next((each for each in _places(page, Place()) if each.name), Place())


def _places(page: Item, place: Place) -> Iterator[Place]:
    place = _place_of(page, place)
    for panel in page.children():
        yield (place := _place_of(panel, place))


def _place_of(item: Item, last: Place) -> Place:
    return named(last, item["place"]) if item["place"] else moved(last, item["description"])


def _beat(panel: Item, cast: dict[Item, None], last: Beat | None) -> Beat:
    """`cast` are those whom the scene has met, and it adds to them."""
    text = panel["description"]
    said = [
        (who, each) for each in seen_balloons(panel) if (who := member(panel, each["character"]))
    ]
    shown = present(panel, text, [*(who["name"] for who, _ in said), *_directed(panel)])
    if not last and (_EVERYONE.search(text) or (not shown and _SOMEONE.search(text))):
        shown = list(dict.fromkeys([*_shown_before(panel), *shown]))
    cast |= dict.fromkeys(shown)
    away = {member(panel, each["character"]) for each in panel.children() if each["off_panel"]}
    here = [each for each in cast if each in shown or each not in away]
    subjects = here if _EVERYONE.search(text) else shown
    speeches = tuple(
        (who["name"], each["direction"] or "shouting" * (each["type"] == "shout"))
        for who, each in said
        if each["type"] != "thought"
    )
    return Beat(
        text,
        tuple(each["name"] for each in here),
        speeches,
        framing_in(text) or _usual_size(panel, len(subjects), opens=not last),
        tuple(each["name"] for each in subjects),
        notes=read_notes(panel["staging"]),
    )


def _shown_before(panel: Item) -> list[Item]:
    page = panel.parent.sibling(-1)
    before = panel.sibling(-1) or next(reversed(page.children() if page else []), None)
    speakers = [each["character"] for each in seen_balloons(before)] if before else []
    return present(before, before["description"], speakers) if before else []


def _directed(item: Item) -> list[str]:
    notes = read_notes(item["staging"])
    names = [*(notes.subjects or ()), notes.over, *(each.name for each in notes.people)]
    return list(filter(None, names))


def _usual_size(panel: Item, people: int, *, opens: bool) -> str:
    """Closer than a film's, since a panel is small and gives half of itself to the words."""
    if not people:
        return ""
    if panel["size"] == "large" or (opens and not seen_balloons(panel)):
        return "full"
    return "medium close-up" if people == 1 and not opens else "medium"
