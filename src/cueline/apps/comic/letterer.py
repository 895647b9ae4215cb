"""Letters pages and covers: measures their words, places them, and returns the layout."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cueline.apps.comic import balloons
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
from cueline.core.documents.items import Item
from cueline.media import fonts, typesetter
from cueline.media.papers import PAPERS

BOOK = Path(__file__).with_name("book.typ")

_MEASURE = Path(__file__).with_name("measure.typ")
# More than a whole page could hold, so what is past these is not even measured.
_MOST_CHARACTERS, _MOST_BALLOONS = 20_000, 60
_MOST_ON_A_COVER = 3000
# Words that cannot be broken. Longer ones can, and so can scripts that have no spaces.
_WORD = re.compile(r"(?<![^\s-])[^\s\u0e00-\u0eff\u2e80-\uffef-]{1,29}(?![^\s-])-?")


@dataclass
class Lettered:
    """`crowded` are the panels whose words do not fit, even in the smallest type."""

    sheet: Item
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
            "font": root["font"],
            "picture": None,
            "bookmark": None,
            "gaps": [],
            "borders": [list(box) for box in _bordered(sheet)],
            "balloons": [_balloon_data(*each) for each in self.balloons.items()],
            "cover": None if is_page or not sheet["lettering"] else _cover_data(sheet),
            "folio": page_number(sheet) if is_page and not is_one_picture(sheet) else None,
        }


def letter(sheets: Sequence[Item]) -> list[Lettered]:
    for family in {sheet.root["font"] for sheet in sheets} - {""}:
        fonts.require_family(family)
    panels = [each for sheet in sheets for each in _lettered_panels(sheet)]
    texts = [_to_measure(balloon, box) for panel, box in panels for balloon in _said_in(panel)]
    measured = iter(typesetter.query(_MEASURE, {"texts": texts}) if texts else ())
    lettered = {sheet: Lettered(sheet) for sheet in sheets}
    for panel, box in panels:
        _place(panel, box, measured, lettered[panel.parent])
    return list(lettered.values())


def _lettered_panels(sheet: Item) -> list[tuple[Item, Box]]:
    has_panels = sheet.kind == "page" and sheet["lettering"]
    return list(panels_with_boxes(sheet).items()) if has_panels else []


def _said_in(panel: Item) -> list[Item]:
    return [each for each in panel.children() if each["text"].strip()][:_MOST_BALLOONS]


def _to_measure(balloon: Item, box: Box) -> dict[str, Any]:
    kind, text = balloon["type"], _text(balloon)
    return {
        "type": kind,
        "text": text,
        "font": balloon.root["font"],
        "longest": sorted(_WORD.findall(text), key=len)[-2:],
        "limits": [balloons.line_limit(kind, box.width, size) for size in balloons.TYPE_SIZES],
    }


def _place(panel: Item, box: Box, measured: Iterator[Any], lettered: Lettered) -> None:
    said, speakers = _said_in(panel), speakers_in(panel)
    words = [
        Words(
            each["type"],
            [TextSize(*setting) for setting in next(measured)],
            _speaker_across(each, speakers),
            each["centre"],
            each["tail"],
        )
        for each in said
    ]
    placed = balloons.place(words, box.width, box.height, right_to_left=is_right_to_left(panel))
    for item, balloon in zip(said, placed.balloons, strict=True):
        lettered.balloons[item] = balloon.shifted(box.x, box.y)
    if not placed.fits or len(said) == _MOST_BALLOONS:
        lettered.crowded.append(panel)


def _speaker_across(balloon: Item, speakers: list[str]) -> float | None:
    """Speakers are taken to stand in the order that they first speak, as artists draw them."""
    if balloon["off_panel"]:
        return balloons.OFF_PANEL[balloon.position > 1]
    name = balloon["character"].strip()
    return (speakers.index(name) + 0.5) / len(speakers) if name in speakers else None


def _bordered(sheet: Item) -> list[Box]:
    """A whole-page picture brings its own borders, unless it is a card."""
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
