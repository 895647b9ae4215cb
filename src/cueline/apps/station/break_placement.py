"""Decides where the station's automatic breaks go among the tracks. Pure."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, tzinfo
from typing import Annotated, Literal

from pydantic import ConfigDict, Field

BreakType = Literal["link", "ident", "time"]
# For each type of break, the tracks and seconds that have been planned since its last one.
Tally = Mapping[str, Sequence[float]]


@dataclass(frozen=True)
class Rule:
    """`at_minutes` are minutes past each hour."""

    __pydantic_config__ = ConfigDict(extra="forbid")

    type: BreakType
    every_tracks: Annotated[int, Field(ge=1)] | None = None
    every_minutes: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None = None
    at_minutes: Sequence[Annotated[int, Field(ge=0, le=59)]] = ()

    def __post_init__(self) -> None:
        if not (self.every_tracks or self.every_minutes or self.at_minutes):
            raise ValueError("a rule needs every_tracks, every_minutes or at_minutes")

    def overdue(self, tracks: float, seconds: float) -> float:
        """How overdue a break is. It is 1 at the moment that it becomes due."""
        by_tracks = tracks / self.every_tracks if self.every_tracks else 0
        by_time = seconds / 60 / self.every_minutes if self.every_minutes else 0
        return max(by_tracks, by_time)


def before_track(
    rules: Sequence[Rule], tally: Tally, seconds: float
) -> tuple[BreakType | None, Tally]:
    """The break to plant before a track of this length, and the tally after that track.

    A boundary takes one break: the most overdue. The others stay due.
    """
    counts = {rule.type: tally.get(rule.type, (0, 0)) for rule in rules}
    most = max(rules, key=lambda rule: rule.overdue(*counts[rule.type]), default=None)
    planted = most.type if most and most.overdue(*counts[most.type]) >= 1 else None
    if planted:
        counts[planted] = (0, 0)
    return planted, {
        name: [tracks + 1, since + seconds] for name, (tracks, since) in counts.items()
    }


def clock_marks(
    rules: Sequence[Rule], start: float, end: float, zone: tzinfo | None
) -> list[tuple[float, BreakType]]:
    """The moments after `start`, and up to `end`, at which a break is due by the clock."""
    moments = (minute * 60 for minute in range(int(start // 60) + 1, int(end // 60) + 1))
    return [
        (moment, rule.type)
        for moment in moments
        for rule in rules
        if datetime.fromtimestamp(moment, zone).minute in rule.at_minutes
    ]
