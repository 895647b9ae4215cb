"""The numbers that scenes and shots go by, where some have their own and some have none."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import count, product
from string import ascii_uppercase

from cueline.core.documents.items import Item

# The number that an item had when its document's numbers were locked.
LOCKED = "locked_number"
_DIGITS_FIRST = re.compile(r"(\d{1,9})(.*)")


def own_number(item: Item) -> str | None:
    return item.values.get("number") or item.values.get(LOCKED)


def number_of(item: Item) -> str:
    return item.parent.once(_numbers_in, item.spec.group)[item.id]


def _numbers_in(parent: Item, group: str) -> dict[str, str]:
    items = parent.children(group)
    return dict(zip((e.id for e in items), numbered([own_number(e) for e in items]), strict=True))


def numbered(given: Sequence[str | None], retired: Collection[str] = ()) -> list[str]:
    """Fill the gaps as a script supervisor does: between 4 and 5 comes 4A, and before 1 comes 0."""
    taken = {each.upper() for each in (*given, *retired) if each}
    following: list[str | None] = [None] * len(given)
    for index in range(len(given) - 1, 0, -1):
        following[index - 1] = given[index] or following[index]
    numbers: list[str] = []
    choices = None
    for own, after in zip(given, following, strict=True):
        if own:
            choices = None
        else:
            choices = choices or _between(numbers[-1] if numbers else None, after, taken)
            own = next(each for each in choices if each.upper() not in taken)
            taken.add(own.upper())
        numbers.append(own)
    return numbers


def _between(before: str | None, after: str | None, taken: Collection[str]) -> Iterator[str]:
    low, high = (_DIGITS_FIRST.fullmatch(each or "") for each in (before, after))
    stem = low[1] if low else before or "0"
    if (low or before is None) and (high or after is None):
        last = int(stem)
        while (high is None or last + 1 < int(high[1])) and (
            after is None or str(last + 1) not in taken
        ):
            yield str(last := last + 1)
        stem = str(last) if last != int(stem) else stem
    if before is None and stem == "0":
        yield stem
    # Between 4 and 4A comes A4A, and between 4A and 4B comes A4B.
    crowded = bool(high and high[1] == stem and high[2])
    for letters in (each for size in count(1) for each in product(ascii_uppercase, repeat=size)):
        yield f"{''.join(letters)}{after}" if crowded else f"{stem}{''.join(letters)}"
