"""Gives an image engine the stage's guides, in a document whose `guides` is on."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from cueline.core.documents.items import Item
from cueline.core.documents.kinds import Field, Slot
from cueline.core.renders.recipes import Recipe
from cueline.engines.guides import GUIDE_NAMES, GUIDES
from cueline.stage.engine import drawing
from cueline.stage.picture import Picture

MakeRecipe = Callable[[Item], Recipe | None]

USE_GUIDES = Field(bool, False)


def guide_slots(unguided: MakeRecipe, picture_of: Callable[[Item], Picture]) -> dict[str, Slot]:
    """Each is drawn at the size that the `unguided` recipe asks for."""

    def guide(name: str, item: Item) -> Recipe | None:
        if not (_is_on(item) and (asked := unguided(item))):
            return None
        size = {side: asked.params[side] for side in ("width", "height")}
        recipe = drawing(replace(picture_of(item), **size))
        return replace(recipe, params={**recipe.params, "guide": name})

    return {
        _slot(name): Slot(partial(guide, name), required=False, holds="image")
        for name in GUIDE_NAMES
    }


def guided(unguided: MakeRecipe) -> MakeRecipe:
    """A recipe that starts from a picture, as a final does from its proof, needs no guides."""

    def make(item: Item) -> Recipe | None:
        recipe = unguided(item)
        if not (recipe and _is_on(item)) or "image" in recipe.inputs:
            return recipe
        takes = item.need_each((item, _slot(name)) for name in GUIDE_NAMES)
        inputs: dict[str, str] = {n: t.sha256 for n, t in zip(GUIDE_NAMES, takes, strict=True)}
        return replace(
            recipe, inputs={**recipe.inputs, **inputs}, features=(*recipe.features, GUIDES)
        )

    return make


def _is_on(item: Item) -> bool:
    """With no image engine there is nothing to guide."""
    return bool(item.root["guides"] and item.root.values.get("image_model"))


def _slot(guide: str) -> str:
    return f"{guide}_guide"
