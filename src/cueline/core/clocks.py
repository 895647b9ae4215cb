"""The edit clock: for each field, the last tick at which each peer wrote it.

A field that no person has edited has the empty clock, which every edit outranks.
"""

from collections.abc import Mapping

FieldClock = Mapping[str, int]


def advanced(clock: FieldClock, peer: str, now: float) -> dict[str, int]:
    """An edit outranks all that its writer had seen, whatever any wall clock says."""
    return {**clock, peer: max(int(now * 1000), max(clock.values(), default=0) + 1)}
