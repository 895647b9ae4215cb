"""The running order: tracks and breaks, a tray of requests, and a shelf of what has aired."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import tzinfo
from enum import StrEnum
from functools import partial
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

from pydantic import AfterValidator
from pydantic import Field as Limits

from cueline.apps.station.break_placement import Rule
from cueline.apps.station.break_words import (
    MAX_WORDS_CHARACTERS,
    TEMPLATES,
    Facts,
    checked_templates,
)
from cueline.apps.station.song import MAX_NAME_CHARACTERS
from cueline.cast.characters import narrator_voice
from cueline.core.documents.clocks import stamp
from cueline.core.documents.editor import Editor
from cueline.core.documents.items import Item
from cueline.core.documents.kinds import ROOT_KIND, DocumentKind, Field, ItemKind, Slot
from cueline.core.renders.recipes import Recipe
from cueline.core.renders.slots import contents, pin_field
from cueline.speech import release_0_1
from cueline.speech.prepare import Say, speech
from cueline.store.files import Media

# The ids, and the kinds, of the two holders that stand beside the order.
TRAY = "tray"
SHELF = "shelf"

AirMode = Literal["audience", "always"]
RequestUrgency = Literal["interrupt", "next", "soon"]


class AirOutcome(StrEnum):
    AIRED = "aired"
    SKIPPED = "skipped"
    EXPIRED = "expired"
    FAILED = "failed"


def zone_of(root: Item) -> tzinfo | None:
    """None is the zone of the machine that plays."""
    return ZoneInfo(root["timezone"]) if root["timezone"] else None


def station_title(root: Item) -> str:
    name = root.document.name
    usual = name if "radio" in name.lower() else f"{name[0].upper()}{name[1:]} Radio"
    return str(root["title"] or usual)


def is_typed(item: Item) -> bool:
    """Whether a person has put their own words, or sound, in a break."""
    return any(name in item.clocks for name in ("text", pin_field("words"), pin_field("audio")))


def say_text(editor: Editor, item: Item) -> None:
    """Have a break speak its `text` as it stands, and ask no model."""
    editor.change(item, {"prompt": None})
    held = contents(item, "words")
    if item["text"] and not (held.pinned and held.take and held.take.text == item["text"]):
        editor.upload(item, "words", Media.of_text(item["text"]))


def _fill(editor: Editor, changed: Sequence[Item]) -> None:
    for item in changed:
        if item.kind == BREAK.name and (not item["prompt"] or "text" in item.clocks):
            picked, typed = (stamp(item.clocks.get(f, {})) for f in (pin_field("words"), "text"))
            if picked <= typed or not item.values.get(pin_field("words")):
                say_text(editor, item)


def _was_dropped(item: Item) -> bool:
    return item.parent_id == SHELF and item["outcome"] != AirOutcome.AIRED


def _words(item: Item) -> Recipe | None:
    if _was_dropped(item) or not item["prompt"]:
        return None
    ask = {"system": item.root["persona"], "prompt": item["prompt"], "max_tokens": 400}
    return Recipe("text", ask)


def _audio(item: Item, say: Say = speech) -> Recipe | None:
    if _was_dropped(item) or not (item["text"] or item.take("words")):
        return None
    return say(item, item.need("words").text or "", narrator_voice(item))


def _known_zone(name: str) -> str:
    try:
        return name and ZoneInfo(name).key
    except (KeyError, ValueError, OSError):
        raise ValueError("this is not a time zone, such as Europe/Lisbon") from None


def _seconds(most: float, default: float | None = None) -> Field:
    return Field(Annotated[float, Limits(ge=0, le=most)], default)


_A_WEEK = 7 * 86400
_NAME = Field(Annotated[str, Limits(max_length=MAX_NAME_CHARACTERS)], "")
_MOMENT = _seconds(1e11)
# `at` is when an item was added and, once it has an outcome, when that came.
_FATE = {
    "skip": Field(bool, False),
    "at": _MOMENT,
    "outcome": Field(AirOutcome),
    "reason": Field(str),
}

TRACK = ItemKind(
    "track",
    {
        "song": _NAME,
        "title": _NAME,
        "artist": _NAME,
        "album": _NAME,
        "seconds": _seconds(1e9, 0),
        **_FATE,
    },
    parents=(ROOT_KIND, SHELF),
)

BREAK = ItemKind(
    "break",
    {
        "type": Field(Literal["link", "ident", "time", "welcome", "message"], "message"),
        "text": Field(Annotated[str, Limits(max_length=MAX_WORDS_CHARACTERS)], ""),
        # While it is set, a model rewords the text. `note` says why one did not.
        "prompt": Field(str),
        "note": Field(str),
        # Unset on breaks from 0.1.0, whose words are judged by the rule that they passed.
        "by_dictionary": Field(bool),
        "states": Field(Facts, {}),
        # When it is due, if it was planted by the clock.
        "mark": _MOMENT,
        # These four are a request's.
        "urgency": Field(RequestUrgency),
        "deadline": _MOMENT,
        "key": _NAME,
        "cooldown": _seconds(_A_WEEK, 0),
        **_FATE,
    },
    {
        "words": Slot(_words, required=False, holds="text"),
        "audio": Slot(_audio, holds="audio", earlier=[partial(_audio, say=release_0_1.speech)]),
    },
    parents=(ROOT_KIND, TRAY, SHELF),
)

_USUAL_BREAKS = [
    Rule("link", every_tracks=3),
    Rule("ident", every_minutes=20),
    Rule("time", at_minutes=[0, 30]),
]

RUNNING_ORDER = DocumentKind(
    "running-order",
    [TRACK, BREAK, ItemKind(TRAY, group="holders"), ItemKind(SHELF, group="holders")],
    {
        "title": _NAME,
        "mode": Field(AirMode, "audience"),
        "shuffle": Field(bool, True),
        "linger_seconds": _seconds(_A_WEEK, 180),
        "crossfade_seconds": _seconds(15, 3),
        "breaks": Field(
            Annotated[list[Rule], Limits(max_length=20)], list(map(asdict, _USUAL_BREAKS))
        ),
        "welcome_cooldown_seconds": _seconds(_A_WEEK, 1800),
        "templates": Field(
            Annotated[dict[str, list[str]], AfterValidator(checked_templates)], TEMPLATES
        ),
        "persona": Field(str, ""),
        "narrator_voice": Field(str),
        "language": Field(str),
        "pronunciations": Field(dict[str, str], {}),
        "timezone": Field(Annotated[str, AfterValidator(_known_zone)]),
    },
    fill=_fill,
    syncs=False,
)
