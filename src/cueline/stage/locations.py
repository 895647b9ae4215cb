"""Chooses a place's set, hour and weather, and adds the props that its action names."""

import json
import re
import zlib
from collections.abc import Iterable
from functools import lru_cache

from cueline.stage.layout import CROWD
from cueline.stage.picture import Scenery
from cueline.stage.script import Place
from cueline.stage.tables import Vocabulary, table, vocabulary

_UNKNOWN = {True: "bare-room", False: "open-ground"}
_CROWD = re.compile(
    r"\b(?:crowd(?:s|ed)?|audience|mob|onlookers|spectators|congregation|townspeople|townsfolk|"
    r"guests|patrons|mourners|(?:dozens?|hundreds?|thousands?|\d{2,}) (?:of )?(?:[\w-]+ )?"
    r"(?:people|\w*men|children|(?:kid|boy|girl|student|soldier|troop|sailor|cop|officer|guard|fan"
    r"|worker|dancer|passenger|prisoner|villager|protester|reporter|tourist|extra|other)s))\b",
    re.I,
)
# `like a dog` and `the size of a car` put nothing on the set.
FIGURE_OF_SPEECH = re.compile(r"\b(?:like|as \w+ as|size of) (?:an?|the) [\w-]+(?: [\w-]+)?", re.I)
_MOST_ADDED = 6


def scenery_of(place: Place, actions: Iterable[str]) -> Scenery:
    text = FIGURE_OF_SPEECH.sub("", " ".join([place.description, *actions]))
    name, known = _set_for(place)
    own = json.loads(place.own or "{}")
    named = [
        *(_own_words(place.own, "props").all(text) if own else ()),
        *_props_in(text),
    ]
    props = table("props") | own.get("props", {})
    added = [each for each in named if not props[each].get("passing")][:_MOST_ADDED]
    return Scenery(
        name,
        variant=zlib.crc32(place.name.casefold().encode()) % 1000,
        added=(*sorted(added), *[CROWD] * bool(_CROWD.search(text))),
        hour=vocabulary("light", "hours").first(place.time) or "day",
        weather=vocabulary("light", "weather").first(place.weather) or "",
        label="" if known else place.name,
        own=place.own if name in own.get("sets", ()) or {*added} & {*own.get("props", ())} else "",
    )


def has_set(place: Place) -> bool:
    return _set_for(place)[1]


def passing_props(action: str) -> list[str]:
    """Animals are there only in the shots that name them."""
    named = _props_in(FIGURE_OF_SPEECH.sub("", action))
    return [each for each in named if table("props")[each].get("passing")]


def _props_in(text: str) -> list[str]:
    """Of `car ferry`, only the ferry."""
    found = list(vocabulary("props").matches(text))
    starts = {at.start() for _, at in found}
    return list(dict.fromkeys(name for name, at in found if at.end() + 1 not in starts))


def _set_for(place: Place) -> tuple[str, bool]:
    """A part tells more than its building: `KITCHEN, FARMHOUSE` is a kitchen."""
    if place.set in table("sets") or place.set in json.loads(place.own or "{}").get("sets", ()):
        return place.set, True
    sides = [True, False] if place.indoors is None else [place.indoors]
    for known in (_own_words(place.own, "sets"), *map(sets_for, sides)):
        if named := known.all(place.name):
            parts = [name for name in named if not table("sets").get(name, {}).get("whole")]
            return (parts or named)[-1], True
    for known in map(sets_for, sides):
        if described := known.first(place.description):
            return described, True
    return _UNKNOWN[place.indoors is not False], False


@lru_cache(maxsize=2)
def sets_for(indoors: bool) -> Vocabulary:
    return Vocabulary(
        {name: each for name, each in table("sets").items() if ("room" in each) == indoors}
    )


@lru_cache(maxsize=16)
def _own_words(own: str, section: str) -> Vocabulary:
    return Vocabulary(json.loads(own or "{}").get(section, {}))
