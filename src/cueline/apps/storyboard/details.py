"""What `cueline show` says of a shot besides its fields and slots."""

from cueline.apps.storyboard.breakdown.board import answers
from cueline.apps.storyboard.kind import SHOT, composed_prompt
from cueline.core.documents.items import Item


def details(item: Item) -> list[tuple[str, str]]:
    by_rule = [(f"{k}, by rule", v) for k, v in answers(item).items() if v and not item[k]]
    return by_rule + ([("composed prompt", composed_prompt(item))] if item.spec is SHOT else [])
