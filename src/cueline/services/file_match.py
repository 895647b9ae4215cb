"""Which file of a folder goes to which item, going by names alone."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import PurePosixPath

_NUMBER = re.compile(r"0*(\d{1,9})([a-z](?![a-z\d]))?")
_VERSION = re.compile(r"(?:(?<![a-z])(?:v|ver|version|take|tk|t|rev)[ ._-]?\d+|\(\d+\)| copy)$")
# A larger one in front of a name is a year, not an episode.
_LARGEST_PREFIX = 999

Numbers = tuple[str, ...]


class MatchRule(StrEnum):
    ID = "id"
    NUMBER = "number"
    ORDER = "order"
    CHOSEN = "chosen"


@dataclass(frozen=True, slots=True)
class FilePlace:
    """An item that can take a file. `numbers` are its scene's, its shot's and so on, down to it.

    `own_number` is one that a person gave it, if any.
    """

    item: str
    numbers: Numbers
    own_number: str | None = None


def natural_key(name: str) -> list[list[str | int]]:
    """`2.png` comes before `10.png`, and before `2-b.png`."""
    parts = PurePosixPath(name.casefold()).with_suffix("").parts
    split = (re.split(r"(\d{1,18})", part) for part in parts)
    return [[int(each) if n % 2 else each for n, each in enumerate(part)] for part in split]


def numbers_in(text: str) -> Numbers:
    """`Sc 012a, shot 3` has 12a and 3."""
    return tuple(digits + letter for digits, letter in _NUMBER.findall(text.casefold()))


def match_files(
    names: Sequence[str], places: Sequence[FilePlace], *, in_order: bool = False
) -> dict[str, tuple[FilePlace, MatchRule]]:
    """By id or number if that places most of the files, and otherwise all in order."""
    named = {} if in_order else _by_name(names, places)
    if len(named) * 2 >= len(names):
        return named
    pairs = zip(sorted(names, key=natural_key), places, strict=False)
    return {name: (place, MatchRule.ORDER) for name, place in pairs}


def _by_name(
    names: Sequence[str], places: Sequence[FilePlace]
) -> dict[str, tuple[FilePlace, MatchRule]]:
    by_id, by_numbers = {place.item.casefold(): place for place in places}, _numbered(places)
    stems = {name: _stem(name) for name in names}
    numbers = {name: numbers_in(stem) for name, stem in stems.items()}
    depth = max((len(place.numbers) for place in places), default=0)
    prefix = _shared_prefix(list(numbers.values()), depth)
    # Files that count from zero are one behind a board.
    if ("0",) in numbers.values() and ("0",) not in by_numbers:
        by_numbers = {(str(index),): place for index, place in enumerate(places)}
    found = {}
    for name, stem in stems.items():
        if place := by_id.get(stem.rpartition("/")[2]):
            found[name] = place, MatchRule.ID
        elif place := by_numbers.get(numbers[name][prefix:]):
            found[name] = place, MatchRule.NUMBER
    return found


def _numbered(places: Sequence[FilePlace]) -> dict[Numbers, FilePlace]:
    """What each run of numbers means, where it means one thing."""
    meanings: dict[Numbers, list[FilePlace]] = defaultdict(list)
    counts: dict[Numbers, int] = defaultdict(int)
    own = [place.own_number for place in places]
    counts_through = all(own) and len(set(own)) == len(own)
    for index, place in enumerate(places, 1):
        keys = {numbers_in(place.own_number or "") if counts_through else (str(index),)}
        if len(place.numbers) > 1:
            keys.add(place.numbers)
        if len(place.numbers) > 2:
            # A scene's lines, counted through its shots.
            counts[place.numbers[:1]] += 1
            keys.add((place.numbers[0], str(counts[place.numbers[:1]])))
        for key in keys - {()}:
            meanings[key].append(place)
    return {key: found[0] for key, found in meanings.items() if len(found) == 1}


def _stem(name: str) -> str:
    return _VERSION.sub("", str(PurePosixPath(name.casefold()).with_suffix(""))).strip(" ._-")


def _shared_prefix(numbers: Sequence[Numbers], depth: int) -> int:
    """1 if all start with one more number than is needed, such as an episode's."""
    firsts = {each[0] if len(each) == depth + 1 else "" for each in numbers}
    first = firsts.pop() if len(firsts) == 1 else ""
    return int(first.isdigit() and int(first) <= _LARGEST_PREFIX)
