"""Fields that a rule fills in, for as long as nobody else has set them."""

from collections.abc import Mapping
from typing import Any

from cueline.core.documents.editor import Editor
from cueline.core.documents.items import DELETED, Item
from cueline.core.documents.kinds import Field

# What the rules last gave, which tells their words from a person's or a file's.
INFERRED = Field(dict[str, Any], {}, internal=True)


def infer(editor: Editor, item: Item, values: Mapping[str, Any]) -> None:
    """For a kind's `fill`."""
    answers = {name: value for name, value in values.items() if value}
    free = [name for name in values if not item.clocks.get(name) and not is_own(item, name)]
    kept = {name: value for name, value in item["inferred"].items() if name not in free}
    inferred = kept | {name: answers[name] for name in free if name in answers}
    changes = {name: answers.get(name) for name in free} | {"inferred": inferred or None}
    if changes := {name: now for name, now in changes.items() if item.values.get(name) != now}:
        editor.change(item, changes)


def is_own(item: Item, name: str) -> bool:
    """It holds something that no rule gave."""
    return bool(item[name]) and item[name] != item["inferred"].get(name)


def has_work(item: Item) -> bool:
    by_hand = any(clock for name, clock in item.clocks.items() if name not in ("name", DELETED))
    return bool(by_hand or is_own(item, "description") or item.takes("reference"))
