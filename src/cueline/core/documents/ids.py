"""Ids, which say what an item is, and ranks, which say where it stands."""

import re
import zlib
from collections.abc import Container, Sequence
from itertools import count

from fractional_indexing import BASE_62_DIGITS, generate_key_between

from cueline.errors import InvalidInput

ROOT = ""
MAX_NAME_LENGTH = 200

_NAME = re.compile(rf"[^\x00-\x1f\x7f/\ud800-\udfff]{{1,{MAX_NAME_LENGTH}}}")
_STEP = re.compile(r"([a-z_-]+) +(\d{1,9})[ ,.]*")


def is_name(text: str) -> bool:
    """Whether text can name a document or an item, and so be one part of an address."""
    return bool(_NAME.fullmatch(text) and text.strip(". "))


def check_name(text: str, what: str) -> None:
    if not is_name(text):
        raise InvalidInput(
            f"{text[:MAX_NAME_LENGTH]!r} cannot be {what}. Use 1 to {MAX_NAME_LENGTH} characters, "
            "with no slash and no control characters."
        )


def positional_id(kind: str, position: int, parent: str) -> str:
    own = f"{kind}-{position:02d}"
    return f"{parent}.{own}" if parent else own


def first_free(wanted: str, taken: Container[str]) -> str:
    if wanted not in taken:
        return wanted
    return next(escaped for n in count(2) if (escaped := f"{wanted}-{n}") not in taken)


def parse_position(text: str) -> list[tuple[str, int]]:
    """`scene 3 shot 2` as steps down the tree, or no steps if the text is not a position."""
    text = text.strip().lower()
    steps = list(_STEP.finditer(text))
    if sum(len(step[0]) for step in steps) != len(text):
        return []
    return [(step[1], int(step[2])) for step in steps]


def ranks_between(low: str | None, high: str | None, item_ids: Sequence[str]) -> list[str]:
    """Ranks for a run of items. A gap is halved, so that they stay short."""
    if high is None:
        ranks = []
        for item_id in item_ids:
            low = rank_between(low, None, item_id)
            ranks.append(low)
        return ranks
    if not item_ids:
        return []
    half = len(item_ids) // 2
    middle = rank_between(low, high, item_ids[half])
    earlier, later = item_ids[:half], item_ids[half + 1 :]
    return [*ranks_between(low, middle, earlier), middle, *ranks_between(middle, high, later)]


def rank_between(low: str | None, high: str | None, item_id: str) -> str:
    """A sort key between two others.

    It ends in a mark of the item, so that peers who fill the same gap get different ranks.
    """
    checksum = zlib.crc32(item_id.encode())
    mark = "".join(BASE_62_DIGITS[1 + checksum // 61**place % 61] for place in range(4))
    if low is not None and high is not None and low >= high:
        high = None
    rank: str = generate_key_between(low, high)
    while high is not None and rank + mark >= high:
        rank = generate_key_between(low, rank)
    return rank + mark
