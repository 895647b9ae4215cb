"""The sheets of a comic or a volume, in order, with their art and lettering checked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from cueline.apps.comic.art import BEST, Art
from cueline.apps.comic.kind import VOLUME
from cueline.apps.comic.letterer import Lettered, letter
from cueline.apps.comic.parts import FINAL, PROOF, part_name, sheet_name
from cueline.apps.comic.volumes import collected
from cueline.core.documents.items import Item, ItemSource
from cueline.core.renders.slots import contents
from cueline.errors import InvalidInput, NotFound, RenderFailed, StaleTarget
from cueline.formats.exporting import Export

_SIDES = {"front": 0, "back": 2}
_REASONS_GIVEN = 10


@dataclass(frozen=True)
class Sheet:
    """`bookmark` is the title of the comic that it opens in a volume."""

    art: Art
    lettered: Lettered
    bookmark: str | None

    def to_data(self, picture: str | None = None) -> dict[str, Any]:
        own = {"picture": picture, "bookmark": self.bookmark}
        return self.lettered.to_data() | own | {"gaps": [list(box) for box in self.art.gaps]}


def sheets_of(export: Export) -> list[Sheet]:
    quality = export.options.get("quality", BEST)
    if quality not in (BEST, PROOF, FINAL):
        raise InvalidInput(f"The quality is best, proof or final, not {quality!r}.")
    items = [sheet for item in _in_order(export.selection) for sheet in _opened(export, item)]
    if not items:
        raise InvalidInput(f"{export.document.name} has no pages or covers.")
    arts = [Art.of(item, quality) for item in items]
    _require_art(export, arts)
    lettered = letter(items, quality)
    _require_room(export, lettered)
    openers = {next(run) for owner, run in groupby(items, lambda item: item.document)}
    return [
        Sheet(art, words, _bookmark(export, item) if item in openers else None)
        for item, art, words in zip(items, arts, lettered, strict=True)
    ]


def title_of(document: ItemSource) -> str:
    return str(document["title"] or document["series"] or document.name)


def _in_order(items: Sequence[Item]) -> list[Item]:
    return sorted(items, key=lambda item: _SIDES[item["side"]] if item.kind == "cover" else 1)


def _opened(export: Export, item: Item) -> list[Item]:
    if item.kind != "issue":
        return [item]
    try:
        return _in_order(collected(export.other_document, item["comic"]).children())
    except (NotFound, StaleTarget) as error:
        raise type(error)(
            f"{export.output.name} was not written, since the comic {item['comic']!r} is deleted. "
            "Restore it, or take it out of the volume."
        ) from None


def _bookmark(export: Export, sheet: Item) -> str | None:
    return None if sheet.document is export.document else title_of(sheet.document)


def _require_art(export: Export, arts: Sequence[Art]) -> None:
    reasons, lacking = [], []
    for art in arts:
        gaps = replace(export, draft=True, notes=[]).require(art.slots.items())
        for gap in gaps:
            art.mark_missing(part := art.sheet.document.stored(gap.address.item))
            reasons += [f"  {part_name(part)}: {gap.reason}"] if gap.reason else []
        lacking += [art.sheet] if gaps else []
        export.notes += [
            _named(export, part.document, f"The art of {part_name(part)} is older than its script.")
            for part, slot in art.slots.items()
            if (held := contents(part, slot)).pinned and not held.fresh
        ]
    if not lacking:
        return
    where = "; ".join(
        _named(export, document, ", ".join(map(sheet_name, sheets)))
        for document, sheets in groupby(lacking, lambda sheet: sheet.document)
    )
    if not export.draft:
        refusal = (
            f"{export.output.name} was not written, since art is missing from {where}. Render it, "
            "or ask for a --draft."
        )
        raise RenderFailed("\n".join([refusal, *reasons[:_REASONS_GIVEN]]))
    export.notes.append(f"Art is missing from {where}.")


def _require_room(export: Export, lettered: Sequence[Lettered]) -> None:
    problems = [
        _named(export, each.sheet.document, problem)
        for each in lettered
        for problem in each.problems
    ]
    if problems and not export.draft:
        raise InvalidInput("\n".join([f"{export.output.name} was not written.", *problems]))
    export.notes += problems


def _named(export: Export, document: ItemSource, text: str) -> str:
    """A volume has covers of its own, as well as its comics'."""
    return f"{document.name}: {text}" if export.document.kind.name == VOLUME.name else text
