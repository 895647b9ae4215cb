"""Chooses scenes, pages or tracks by a range such as `3-7` or `1,2A,9-`."""

import re
from collections.abc import Sequence

from cueline.core.documents.document import Document
from cueline.core.documents.items import Item
from cueline.core.documents.kinds import ROOT_KIND
from cueline.core.documents.numbers import LOCKED, numbered, own_number
from cueline.errors import InvalidInput, NotFound

_NUMBER = r"[A-Z]{0,3}\d[\w.]{0,12}"
_RANGE = re.compile(rf"({_NUMBER})\s*(?:([-–])\s*({_NUMBER})?)?")


def select(document: Document, ranges: str | None) -> list[Item]:
    """Top-level items, in the document's order. Scenes go by their numbers if they have any.

    Only the first-declared kind is counted, so that a cover does not shift the pages.
    """
    tops = document.children()
    if ranges is None:
        return tops
    kinds = [k.name for k in document.kind.items if k.group == "items" and ROOT_KIND in k.parents]
    present = {item.kind for item in tops}
    counted = next((kind for kind in kinds if kind in present), next(iter(kinds), "item"))
    tops = [item for item in tops if item.kind == counted]
    numbers = numbered([own_number(item) if LOCKED in item.spec.fields else None for item in tops])
    keys = list(map(_key, numbers))
    chosen: set[int] = set()
    for part in map(str.strip, ranges.split(",")):
        if not (found := _indexes(keys, part, ranges)):
            span = f"{numbers[0]} to {numbers[-1]}" if numbers else "1 to 0"
            raise NotFound(f"{document.name} has {counted}s {span}, so no {part}.")
        chosen.update(found)
    return [tops[index] for index in sorted(chosen)]


def _indexes(keys: Sequence[str], part: str, whole: str) -> Sequence[int]:
    # A number may itself have a dash in it.
    if exact := [index for index, key in enumerate(keys) if key == _key(part)]:
        return exact
    if not (found := _RANGE.fullmatch(part.upper())):
        raise InvalidInput(f"{whole!r} is not a range. Write it as 3, 3-7 or 1,4,9-.")
    first, last = _key(found[1]), _key(found[3] or "")
    if not found[2] or first not in keys or (last and last not in keys):
        return ()
    return range(keys.index(first), len(keys) - (keys[::-1].index(last) if last else 0))


def _key(number: str) -> str:
    return re.sub(r"^0+(?=\d)", "", number.strip().upper().rstrip("."))
