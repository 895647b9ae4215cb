"""How a kind offers an item to the stage, so that people can see and direct its staging."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from cueline.core.documents.items import Item
from cueline.core.renders.recipes import Recipe
from cueline.stage.engine import drawing
from cueline.stage.picture import Picture

if TYPE_CHECKING:
    from cueline.stage.block import Blocking


@dataclass(frozen=True, slots=True)
class Drawn:
    """A slot's `placeholder` that the stage draws. Its item needs a `staging` field to be directed.

    `blocking` holds all who are present, and `picture` is what the slot shows of that.
    """

    blocking: Callable[[Item], "Blocking"]
    picture: Callable[[Item], Picture]

    def __call__(self, item: Item) -> Recipe:
        return drawing(self.picture(item))


def drawn_slots(item: Item) -> dict[str, Drawn]:
    """In the kind's order. The first is the one that people direct."""
    slots = item.spec.slots.items()
    return {name: slot.placeholder for name, slot in slots if isinstance(slot.placeholder, Drawn)}
