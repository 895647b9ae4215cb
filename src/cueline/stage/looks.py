"""A character's look: from their name and description where those tell, and else from a hash."""

import random
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import TypeVar

from cueline.stage.picture import Look
from cueline.stage.tables import table, vocabulary

_T = TypeVar("_T")

_HAIR = {
    "woman": ["bob", "long", "wavy", "ponytail", "bun", "curly", "long"],
    "man": ["short", "swept", "cropped", "messy", "curly", "short"],
    "": ["short", "messy", "curly"],
}
_OLD_HAIR = {"woman": ["bun", "curly", "bob"], "man": ["balding", "short", "swept"], "": ["short"]}
_CLOTHES = {
    "woman": ["sweater", "dress", "jacket", "shirt"],
    "man": ["shirt", "jacket", "sweater"],
    "": ["sweater", "jacket"],
}
_OF_HAIR = re.compile(
    r"(?:[\w-]+[ ,]+){0,2}[\w-]*(?:hair|beard|curls|braid|ponytail)|blonde?|brunette|redhead"
)
_WORDS_BEFORE = re.compile(r"(?:[\w-]+ ){1,2}$")
_NOT_WORN = re.compile(r"\b(?:glasses of|no|without(?: an?)?) [\w-]+")


@lru_cache(maxsize=1024)
def look_of(name: str, description: str, gender: str, age: int | None, colour: str) -> Look:
    """`colour` was dealt to them. The colour of a garment in the text overrules it."""
    text = _NOT_WORN.sub("", description.lower())
    # A role, such as COP, says what is worn. A surname, such as KING, does not.
    role = name.lower().removeprefix("the ").rstrip(" #0123456789")
    told = f"{text}, {role if len(role.split()) == 1 else role.split()[0]}" if role else text

    def said(section: str) -> str:
        return vocabulary("looks", section).first(told) or ""

    def any_of(purpose: str, choices: Sequence[_T]) -> _T:
        return random.Random(f"{name.casefold()} {purpose}").choice(choices)

    age = 35 if age is None else age
    old, grown = age >= 62, age >= 20
    shades = ["grey", "white"] if old else ["black", "brown", "brown", "blond", "black", "red"]
    return Look(
        colour=_garment_colour(text) or colour or any_of("colour", table("looks")["palette"]),
        gender=gender,
        age=age,
        build=said("builds") or "average",
        hair=said("hair") or any_of("hair", (_OLD_HAIR if old else _HAIR)[gender]),
        hair_colour=_hair_colour(text) or any_of("shade", shades),
        beard=said("beards")
        or any_of("beard", ["stubble", "full", "moustache", *[""] * 7])
        * (gender == "man" and grown),
        glasses=said("glasses") or any_of("glasses", ["clear", *[""] * (2 if old else 9)]),
        hat=said("hats"),
        clothes=said("clothes")
        or any_of("clothes", _CLOTHES[gender] if age > 14 else ["tee", "sweater"]),
        creature=_creature(role, text),
    )


def _hair_colour(text: str) -> str | None:
    phrases = " ".join(_OF_HAIR.findall(text)).replace("-", " ")
    return vocabulary("looks", "hair_colours").first(phrases)


def _garment_colour(text: str) -> str | None:
    for _, garment in vocabulary("looks", "clothes").matches(text):
        before = _WORDS_BEFORE.search(text[max(garment.start() - 40, 0) : garment.start()])
        if before and (colour := vocabulary("looks", "colours").first(before[0])):
            return colour
    return None


def _creature(role: str, text: str) -> str:
    """By a name that is just that, or a description that opens with it: `a small grey dog`."""
    creatures = vocabulary("looks", "creatures")
    opening = re.match(
        r"(?:an?|the|his|her|their) (?:[\w-]+ ){0,3}?([\w-]+)(?:[,.]| with| who| that|$)", text
    )
    return (
        (" " not in role and creatures.first(role))
        or (opening and creatures.first(opening[1]))
        or ""
    )
