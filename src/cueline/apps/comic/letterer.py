"""Letters pages and covers: measures their words, places them, and returns the layout."""

import operator
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cueline.apps.comic import balloons
from cueline.apps.comic.art import BEST, Art
from cueline.apps.comic.balloons import Balloon, TextSize, Words
from cueline.apps.comic.layout import Box
from cueline.apps.comic.parts import (
    PROOF,
    is_one_picture,
    is_right_to_left,
    page_number,
    panels_with_boxes,
    sheet_name,
    speakers_in,
)
from cueline.apps.comic.recipes import shown_take
from cueline.apps.comic.staging import picture_in
from cueline.cast.characters import member
from cueline.core.documents.items import Item
from cueline.media import fonts, typesetter
from cueline.media.papers import PAPERS
from cueline.stage.report import report

BOOK = Path(__file__).with_name("book.typ")

# Where each character's head is, in the panel's points. None for art that the stage did not draw.
Heads = Mapping[str, Box] | None

_MEASURE = Path(__file__).with_name("measure.typ")
_BUILT_IN_FONT = "Libertinus Serif"
# More than a whole page could hold, so what is past these is not even measured.
_MOST_CHARACTERS, _MOST_BALLOONS = 20_000, 60
_MOST_ON_A_COVER = 3000
# Words that cannot be broken. Longer ones can, and so can scripts that have no spaces.
_WORD = re.compile(r"(?<![^\s-])[^\s\u0e00-\u0eff\u2e80-\uffef-]{1,29}(?![^\s-])-?")


@dataclass
class Lettered:
    """`crowded` are the panels whose words do not fit, even in the smallest type."""

    sheet: Item
    font: str = ""
    balloons: dict[Item, Balloon] = field(default_factory=dict)
    crowded: list[Item] = field(default_factory=list)

    @property
    def problems(self) -> list[str]:
        if self.sheet.kind == "cover" and len(self.sheet["text"]) > _MOST_ON_A_COVER:
            return [f"The words of {sheet_name(self.sheet)} do not fit. Shorten them."]
        return [
            f"The words of {sheet_name(self.sheet)}, panel {panel.position}, do not fit. Shorten "
            "them, share them with another panel, or make the panel wide or large."
            for panel in self.crowded
        ]

    def to_svg(self) -> str:
        return typesetter.svgs(BOOK, {"sheets": [self.to_data()]})[0].decode()

    def to_data(self) -> dict[str, Any]:
        """A sheet for `BOOK`, with no art."""
        sheet, root = self.sheet, self.sheet.root
        is_page = sheet.kind == "page"
        return {
            "paper": PAPERS[root["paper"]],
            "font": self.font,
            "picture": None,
            "bookmark": None,
            "gaps": [],
            "borders": [list(box) for box in _bordered(sheet)],
            "balloons": [_balloon_data(*each) for each in self.balloons.items()],
            "cover": None if is_page or not sheet["lettering"] else _cover_data(sheet),
            "folio": page_number(sheet) if is_page and not is_one_picture(sheet) else None,
        }


def letter(sheets: Sequence[Item], quality: str = BEST) -> list[Lettered]:
    for family in {sheet.root["font"] for sheet in sheets} - {""}:
        fonts.require_family(family)
    lettered = _lettered({sheet: sheet.root["font"] for sheet in sheets}, quality)
    # Comic typefaces are wide. What fits on a machine that has none must fit on any.
    crowded = [sheet for sheet, each in lettered.items() if each.crowded and not each.font]
    narrower = _lettered(dict.fromkeys(crowded, _BUILT_IN_FONT), quality)
    lettered |= {sheet: each for sheet, each in narrower.items() if not each.crowded}
    return list(lettered.values())


def _lettered(sheets: Mapping[Item, str], quality: str) -> dict[Item, Lettered]:
    panels = [each for sheet in sheets for each in _lettered_panels(sheet)]
    texts = [
        _to_measure(balloon, box, sheets[panel.parent])
        for panel, box in panels
        for balloon in _said_in(panel)
    ]
    measured = iter(typesetter.query(_MEASURE, {"texts": texts}) if texts else ())
    lettered = {sheet: Lettered(sheet, font) for sheet, font in sheets.items()}
    arts = {sheet: Art.of(sheet, quality) for sheet in sheets}
    for panel, box in panels:
        _place(panel, box, _heads(panel, box, arts[panel.parent]), measured, lettered[panel.parent])
    return lettered


def _lettered_panels(sheet: Item) -> list[tuple[Item, Box]]:
    has_panels = sheet.kind == "page" and sheet["lettering"]
    return list(panels_with_boxes(sheet).items()) if has_panels else []


def _said_in(panel: Item) -> list[Item]:
    return [each for each in panel.children() if each["text"].strip()][:_MOST_BALLOONS]


def _to_measure(balloon: Item, box: Box, font: str) -> dict[str, Any]:
    kind, text = balloon["type"], _text(balloon)
    return {
        "type": kind,
        "text": text,
        "font": font,
        "longest": sorted(_WORD.findall(text), key=len)[-2:],
        "limits": [balloons.line_limit(kind, box.width, size) for size in balloons.TYPE_SIZES],
    }


def _place(
    panel: Item, box: Box, heads: Heads, measured: Iterator[Any], lettered: Lettered
) -> None:
    said = _said_in(panel)
    words = [
        Words(
            each["type"],
            [TextSize(*setting) for setting in next(measured)],
            _speaker_across(each, heads, box),
            each["centre"],
            each["tail"],
            _head_of(each, heads),
        )
        for each in said
    ]
    faces = list((heads or {}).values())
    placed = balloons.place(
        words, box.width, box.height, right_to_left=is_right_to_left(panel), faces=faces
    )
    for item, balloon in zip(said, placed.balloons, strict=True):
        lettered.balloons[item] = balloon.shifted(box.x, box.y)
    if not placed.fits or len(said) == _MOST_BALLOONS:
        lettered.crowded.append(panel)


def _heads(panel: Item, box: Box, art: Art) -> Heads:
    part = panel if panel in art.slots else art.sheet
    take = shown_take(part, art.slots[part])
    if not (picture := take and picture_in(take, part, art.shown_slot(part), panel)):
        return None
    scale = (box.width, box.height) * 2
    return {
        each["character"]: Box(*map(operator.mul, each["head"], scale))
        for each in report(picture)["figures"]
    }


def _head_of(balloon: Item, heads: Heads) -> Box | None:
    if not heads or balloon["off_panel"] or not (who := member(balloon, balloon["character"])):
        return None
    return heads.get(who["name"])


def _speaker_across(balloon: Item, heads: Heads, box: Box) -> float | None:
    """In others' art, speakers are taken to stand in the order that they first speak."""
    name, speakers = balloon["character"].strip(), speakers_in(balloon.parent)
    if head := _head_of(balloon, heads):
        across = min(max((head.x + head.width / 2) / box.width, 0.01), 0.99)
        return 1 - across if is_right_to_left(balloon) else across
    if balloon["off_panel"] or (name and heads is not None):
        return balloons.OFF_PANEL[balloon.position > 1]
    return (speakers.index(name) + 0.5) / len(speakers) if name in speakers else None


def _bordered(sheet: Item) -> list[Box]:
    """A whole-page picture brings its own borders, unless it is the stage's."""
    if sheet.kind != "page":
        return []
    if is_one_picture(sheet) and not ((take := sheet.take(PROOF)) and take.placeholder):
        return []
    return list(panels_with_boxes(sheet).values())


def _text(balloon: Item) -> str:
    return str(balloon["text"][:_MOST_CHARACTERS].strip())


def _balloon_data(item: Item, balloon: Balloon) -> dict[str, Any]:
    return {**vars(balloon), "box": list(balloon.box), "type": item["type"], "text": _text(item)}


def _cover_data(cover: Item) -> dict[str, str]:
    root = cover.root
    title = root["title"] or root["series"] or cover.document.name
    series = root["series"] if root["series"] != title else ""
    number = root["number"]
    if number[:1].isdigit():
        number = f"{'Volume' if cover.document.kind.name == 'volume' else 'No.'} {number}"
    texts = {
        "title": title,
        "number": "  ·  ".join(filter(None, [series, number])),
        "author": root["author"],
        "text": cover["text"],
    }
    return {"side": cover["side"], **{k: v[:_MOST_CHARACTERS].strip() for k, v in texts.items()}}
