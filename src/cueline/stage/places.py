"""Reads where and when a panel or a story's scene is from its description, and how it is framed."""

import re
from dataclasses import replace
from functools import lru_cache

from cueline.stage.locations import sets_for
from cueline.stage.script import Place
from cueline.stage.tables import vocabulary

_SLUG = re.compile(r"\b(?:(INT|Int|(?i:interior))|EXT|Ext|(?i:exterior))\b[-.:,/ ]+([^.\n]{1,60})")
_SOME_WORDS = r"(?:(?!(?:of|with|and|to|from|like)\b)[\w'’-]+,? ){0,3}$"
# `in the kitchen` is a place, and so is `A dark kitchen.` But `looks at the car` is not.
_PUTS_THERE = re.compile(
    r"\b(?:(in|inside|into|enters?)|(outside)|on|onto|across|through|along|down(?: to)?"
    r"|shot of|view of"
    rf"|(?<!looks )(?<!looking )(?<!points )(?<!stares )at) {_SOME_WORDS}"
)
_OPENS = re.compile(r"(?:^|[.!:—] ?)(?:(?:an?|the|[\w-]+['’]s) (?:[\w-]+,? ){0,2})?$")
_NO_VERB_FOLLOWS = re.compile(r" ?(?:$|[.,;:!—-]|(?:at|in|on|by|under|with|of)\b)")
_FRAMING = re.compile(
    r"\b(?:(?:extreme |medium |very )?(?:close[- ]?up|(?:close|tight|wide)(?= on\b)"
    r"|(?:close|wide|long|full|medium|mid|two|group|aerial|overhead)[- ]shot)"
    r"|establishing|(?:low|high|dutch)[- ]angle|from (?:above|below)|(?:bird|worm)['’]s[- ]eye"
    r"|over (?:[\w'’]+ ){1,2}shoulder|POV|E?CU)\b|^(?:wide|close|closer|medium|insert)(?=[.:,])",
    re.I,
)
_MOST_CHARACTERS = 1000


def moved(place: Place, description: str) -> Place:
    """The place and the hour last until a description names others. Weather stays behind."""
    told = _told(description[:_MOST_CHARACTERS])
    if told.name and told.name != place.name:
        return replace(told, time=told.time or place.time)
    indoors = told.indoors if told.name else place.indoors
    return Place(place.name, indoors, "", told.time or place.time, told.weather or place.weather)


def named(place: Place, heading: str) -> Place:
    """From a panel's `place`, whose words are a place even if the stage has no set for them."""
    told = _told(heading)
    return moved(place if told.name else Place(heading, time=place.time), heading)


def framing_in(description: str) -> str:
    """Only the words that cannot be action, as `close` and `high` can."""
    return ", ".join(found[0] for found in _FRAMING.finditer(description[:_MOST_CHARACTERS]))


@lru_cache(maxsize=4096)
def _told(description: str) -> Place:
    light = (vocabulary("light", each).first(description) or "" for each in ("hours", "weather"))
    name, indoors = _where(description)
    return Place(name, indoors, "", *light)


def _where(description: str) -> tuple[str, bool | None]:
    if slug := _SLUG.search(description):
        name = re.split(r" [-–—]+ |, ", slug[2])[0].strip().lower()
        # After `Exterior.` may come mere action, which is no name for a place.
        is_name = slug[0][:4] in ("INT.", "EXT.") or vocabulary("sets").first(name)
        return name if is_name else "", bool(slug[1])
    text = description.lower()
    for _, found in vocabulary("sets").matches(text):
        before = text[: found.start()]
        if put := _PUTS_THERE.search(before[-60:]):
            inside = _has_inside(found[1]) if put[1] else _is_only_indoors(found[1])
            return found[1], inside and not put[2]
        if _OPENS.search(before) and _NO_VERB_FOLLOWS.match(text, found.end()):
            return found[1], _is_only_indoors(found[1])
    return "", None


def _has_inside(word: str) -> bool:
    return bool(sets_for(indoors=True).first(word))


def _is_only_indoors(word: str) -> bool:
    return _has_inside(word) and not sets_for(indoors=False).first(word)
