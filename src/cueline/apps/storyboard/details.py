"""What `cueline show` says of a shot besides its fields and slots."""

from cueline.apps.storyboard.kind import SHOT, composed_prompt
from cueline.core.documents.items import Item


def details(item: Item) -> list[tuple[str, str]]:
    return [("composed prompt", composed_prompt(item))] if item.spec is SHOT else []
