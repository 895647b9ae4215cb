"""Speech as release 0.1 prepared it, so that its takes stay fresh. It is never rendered.

The rules that it still shares with `english` must be copied here before they are changed.
"""

import re

from cueline.core.documents.items import Item
from cueline.core.renders.recipes import Recipe
from cueline.speech import english, prepare
from cueline.speech.english import TITLES, Match, rule
from cueline.speech.numbers import cardinal, ordinal

# One letter is more often an initial, as in Malcolm X.
_ROMAN = {
    **{"II": 2, "III": 3, "IV": 4, "VI": 6, "VII": 7, "VIII": 8, "IX": 9},
    **{"XII": 12, "XIII": 13, "XIV": 14, "XV": 15, "XVI": 16},
}
_COUNTED = ("war", "part", "act", "scene", "chapter", "book", "volume", "episode", "phase", "mark")
_INITIALISMS = re.compile(
    r"USA?|UK|EU|UN|LA|CIA|DEA|CEO|UFO|VIP|ID|IQ|AI|OK|ER|ICU|IV|ETA|SOS|SUV|POV|DIY|IOU|LAPD|NYPD|UCLA"
)
# Up to three capitals are a word if they can be said as one: TOM and EVE, but not IRS or FBI.
_SHORT_WORD = re.compile(
    r"(?:[^AEIOU]|[BCFGPS]L|[BCDFGPT]R|[CSTW]H|S[KPT]|TW)?[AEIOUY]{1,3}"
    r"(?:[^AEIOU][AEIOY]?|([^AEIOU])\1|[CS]H|[LNR][DKMT]|SK|CT)?"
)


def speech(item: Item, text: str, voice: str | None) -> Recipe | None:
    return prepare.speech(item, text, voice, read_aloud)


def read_aloud(text: str) -> str:
    return english.rewritten(text, _RULES)


def _capitals(found: Match) -> str:
    """Scripts shout, and introduce people, in capitals, which engines would spell out."""
    words = found[0].split(" ")
    return " ".join(map(_calmed, words, ["", *words]))


def _calmed(word: str, previous: str) -> str:
    if word == "US" and previous not in ("", "THE"):
        return "us"
    stem = word.partition("'")[0]
    sayable = re.search("[AEIOUY]", stem) if len(stem) > 3 else _SHORT_WORD.fullmatch(stem)
    return word.capitalize() if sayable and not _INITIALISMS.fullmatch(stem) else word


def _roman(found: Match) -> str:
    number = cardinal(_ROMAN[found[2]])
    return f"{found[1]} {number if found[1].lower() in _COUNTED else f'the {ordinal(number)}'}"


def _title(found: Match) -> str:
    """In lower case, `rev.` and `ms.` are words that end a sentence."""
    return f"{TITLES[found[1].lower()]} " if found[1][0].isupper() else found[0]


_TITLED = [
    rule(rf"\b(?i:({'|'.join(TITLES)}))\. (?=[A-Z])", _title),
    # After a name it is a street.
    rule(r"(?:^|(?<=[,.!?] )|(?<!\w)([a-z]+ |At |In |To ))St\. (?=[A-Z])", r"\1Saint "),
]
_CAPITALS = [
    # Before a word, `IV` is a drip.
    rule(rf"\b(?!(?i:an|the|his|her) )([A-Z]\w+) (?!IV \w)({'|'.join(_ROMAN)})\b", _roman),
    rule(r"\b[A-Z][A-Z']*[A-Z](?: [A-Z][A-Z']*\b)*(?![A-Za-z])", _capitals),
]
_RULES = [
    (re.compile(r"[A-Z][A-Z']"), _CAPITALS),
    english.ADDRESSES,
    english.FIGURES,
    (english.SHORT_FORMS[0], _TITLED),
    english.SHORT_FORMS,
    english.SIGNS,
    english.SOUNDS,
]
