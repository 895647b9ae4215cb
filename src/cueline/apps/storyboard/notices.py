"""What the timeline says of an item when it could not do all that was asked."""

from dataclasses import dataclass
from enum import StrEnum

from cueline.core.documents.items import Item


class NoticeCode(StrEnum):
    NARRATION_CUT = "narration_cut"
    SHOT_HELD = "shot_held"
    TRANSITION_SHORTENED = "transition_shortened"
    TRIM_IGNORED = "trim_ignored"
    OFFSET_SHORTENED = "offset_shortened"
    NOT_HEARD = "not_heard"


@dataclass(frozen=True, slots=True)
class Notice:
    item: Item
    field: str
    code: NoticeCode
    message: str
