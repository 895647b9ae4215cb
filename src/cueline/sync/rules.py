"""Which of two values a field keeps, and whether the other was lost. Pure."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from cueline.core.documents.clocks import FieldClock, Stamp, has_seen, joined, stamp
from cueline.core.documents.items import REWRITES
from cueline.core.renders.recipes import digest


class Held(NamedTuple):
    """One field, as one side has it."""

    value: Any
    clock: FieldClock
    rewrites: int = 0

    @property
    def edit(self) -> Stamp:
        return stamp(self.clock)

    def is_news_to(self, other: "Held") -> bool:
        return self.value != other.value and not has_seen(other.clock, self.edit)


EMPTY = Held(None, {})
Fields = Mapping[str, Held]


class Merged(NamedTuple):
    kept: Held
    lost: Held | None


def merge_field(mine: Held, theirs: Held, lean: int = 0, *, strictly: bool = False) -> Merged:
    """The later edit wins. The earlier is lost only if the later was made without seeing it.

    Between values that no edit tells apart, the one rewritten more often wins, and then one that
    is set. Then `lean` decides, for theirs if positive and mine if negative, and last of all
    their hashes. `strictly` puts the lean first.
    """

    def standing(side: Held, favour: int) -> tuple[Any, ...]:
        derived = (side.rewrites, side.value is not None, favour, digest(side.value))
        return side.edit, favour * strictly, derived

    keep_mine = standing(mine, 0) >= standing(theirs, lean)
    winner, loser = (mine, theirs) if keep_mine else (theirs, mine)
    kept = Held(winner.value, joined(mine.clock, theirs.clock), max(mine.rewrites, theirs.rewrites))
    return Merged(kept, loser if loser.is_news_to(winner) else None)


@dataclass(frozen=True)
class Leaning:
    """Two sides may each have filled in a model, with the options and voices that suit it.

    What was derived from a model goes the way that the model does, so the two are never mixed.
    """

    by_field: Mapping[str, int]

    @classmethod
    def of(cls, my_root: Fields, their_root: Fields) -> "Leaning":
        by_field = {}
        for name in sorted(my_root.keys() & their_root.keys()):
            mine, theirs = my_root[name], their_root[name]
            both_set = None not in (mine.value, theirs.value)
            if name.endswith("_model") and both_set and mine.value != theirs.value:
                lean = -1 if merge_field(mine, theirs).kept.value == mine.value else 1
                for part in ("model", "options", "voices"):
                    by_field[name.removesuffix("model") + part] = lean
        return cls(by_field)

    def merge(self, name: str, mine: Held, theirs: Held) -> Merged:
        if name in self.by_field:
            return merge_field(mine, theirs, self.by_field[name], strictly=True)
        return merge_field(mine, theirs, next(iter(self.by_field.values()), 0))


def latest_news(fields: Fields, other: Fields) -> Stamp | None:
    """The last of an item's edits that the other side has not seen."""
    news = (held.edit for name, held in fields.items() if held.is_news_to(other.get(name, EMPTY)))
    return max(news, default=None)


def held_fields(values: Mapping[str, Any], clocks: Mapping[str, FieldClock]) -> dict[str, Held]:
    rewrites = values.get(REWRITES, {})
    return {
        name: Held(values.get(name), clocks.get(name, {}), rewrites.get(name, 0))
        for name in {**values, **clocks, **rewrites}
        if name != REWRITES
    }
