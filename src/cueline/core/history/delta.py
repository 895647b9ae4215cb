"""What an entry changed, held as values before and after so that it can be turned round. Pure."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from cueline.core.documents.items import DELETED, UNDONE

Values = dict[str, dict[str, Any]]


class FieldChange(NamedTuple):
    """`derived` says that it followed from what a person did, as a cast entry does from a line."""

    item: str
    field: str
    before: Any
    after: Any
    derived: bool

    @property
    def adds(self) -> bool:
        return self.field == DELETED and self.before == UNDONE and not self.after


@dataclass(slots=True)
class Delta:
    """A new item is a change to `@deleted` alone: undone, it keeps its fields in its tombstone.

    `imported` has the parts of the last import that changed, each as `[before, after]`.
    `conflicts` has those that were opened (+1) or closed (-1), as `[item, field, lost, to, ±1]`.
    """

    before: Values = field(default_factory=dict)
    after: Values = field(default_factory=dict)
    derived: dict[str, list[str]] = field(default_factory=dict)
    imported: dict[str, list[Any]] = field(default_factory=dict)
    conflicts: list[list[Any]] = field(default_factory=list)

    def __bool__(self) -> bool:
        return any(self.changes()) or bool(self.imported or self.conflicts)

    @property
    def extras(self) -> dict[str, Any]:
        named = {"derived": self.derived, "imported": self.imported, "conflicts": self.conflicts}
        return {name: value for name, value in named.items() if value}

    def changes(self) -> Iterator[FieldChange]:
        for item, fields in self.before.items():
            after, derived = self.after[item], self.derived.get(item, ())
            for name, before in fields.items():
                if before != after[name]:
                    yield FieldChange(item, name, before, after[name], name in derived)

    def add(self, change: FieldChange) -> None:
        """Follow it with one more. A field that a person ever set is not derived."""
        item, name, before, after, derived = change
        if derived and name not in self.before.get(item, ()):
            self.derived.setdefault(item, []).append(name)
        elif not derived and name in self.derived.get(item, ()):
            self.derived[item].remove(name)
        self.before.setdefault(item, {}).setdefault(name, before)
        self.after.setdefault(item, {})[name] = after

    def add_conflict(self, conflict: list[Any]) -> None:
        opposite = [*conflict[:-1], -conflict[-1]]
        if opposite in self.conflicts:
            self.conflicts.remove(opposite)
        else:
            self.conflicts.append(conflict)


def combined(deltas: Iterable[Delta]) -> Delta:
    """Several in a row, oldest first, as one."""
    whole = Delta()
    for delta in deltas:
        for change in delta.changes():
            whole.add(change)
        for key, (before, after) in delta.imported.items():
            whole.imported.setdefault(key, [before, None])[1] = after
        for conflict in delta.conflicts:
            whole.add_conflict(conflict)
    whole.imported = {key: pair for key, pair in whole.imported.items() if pair[0] != pair[1]}
    return whole
