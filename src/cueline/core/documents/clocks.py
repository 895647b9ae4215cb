"""The edit clock: for each field, the last tick at which each writer set it.

A field that no person has edited has the empty clock, which every edit outranks.
"""

from collections.abc import Mapping

FieldClock = Mapping[str, int]
# A tick and its writer, who breaks ties.
Stamp = tuple[int, str]

UNEDITED: Stamp = (0, "")


def next_tick(after: int, now: float) -> int:
    """An edit outranks all that its writer had seen, whatever any wall clock says."""
    return max(int(now * 1000), after + 1)


def advanced(clock: FieldClock, writer: str, now: float) -> dict[str, int]:
    return {**clock, writer: next_tick(max(clock.values(), default=0), now)}


def stamp(clock: FieldClock) -> Stamp:
    """The edit whose value the field holds."""
    return max(zip(clock.values(), clock, strict=True), default=UNEDITED)


def has_seen(clock: FieldClock, edit: Stamp) -> bool:
    tick, writer = edit
    return clock.get(writer, 0) >= tick


def joined(one: FieldClock, other: FieldClock) -> dict[str, int]:
    return {writer: max(one.get(writer, 0), other.get(writer, 0)) for writer in {**one, **other}}
