"""How a line is said, from its direction and its extension: `(whispering)`, `ADA (ON PHONE)`."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, TypeVar

T = TypeVar("T")


def _any(choices: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{choices})(?!\w)")


_THROUGH = (
    r"(?<!turns )(?<!turning )(?<!switches )(?<!puts )"
    r"(?:on|over|via|through|thru|from) (?:the |an? )?(?:\w+ )?"
)
_PHONES = r"(?:tele|cell ?|speaker ?)?phone|voice ?mail|answering machine|tel[eé]fono|téléphone"
_RADIOS = r"radio|walkie(?:[- ]talkie)?|comms?|headset|earpiece|intercom"
_HORNS = r"p\.? ?a\.?|loud ?speakers?|megaphone|bullhorn|tannoy"
_MANNERS = {
    "whisper": _any(
        r"whisper(?:s|ed|ing)?|hushed|sotto(?: voce)?|under (?:his|her|their) breath"
        r"|susurr(?:a|ando)|chuchot(?:e|ant)|flüster(?:t|nd)|sussurr(?:a|ando)"
    ),
    "shout": _any(
        r"(?:shout|yell|scream|bellow|holler|roar)(?:s|ed|ing)?|call(?:s|ing) out|loudly"
        r"|grit(?:a|ando)|cri(?:e|ant)|schrei(?:t|end)|urla(?:ndo)?"
    ),
}
_DEVICES = {
    "pa": _any(rf"{_THROUGH}(?:{_HORNS})|^(?:{_HORNS})$|into (?:the |an? )?(?:{_HORNS})|amplified"),
    "radio": _any(rf"{_THROUGH}(?:{_RADIOS})|^(?:{_RADIOS})$"),
    "telephone": _any(rf"{_THROUGH}(?:{_PHONES})|^(?:{_PHONES})$|filtered"),
}
_SPEEDS = {
    0.85: _any(r"^(?:very )?slow$|slowly|drawl(?:s|ing)?|haltingly|lentamente|lentement|langsam"),
    1.15: _any(
        r"^(?:very )?(?:quick|fast)$|quickly|rapid(?:ly|-fire)|hurried(?:ly)?|hastily|rushed"
        r"|(?:talk|speak)(?:s|ing) fast|rápido|rapidement|schnell"
    ),
}
_CLAUSE = re.compile(r"[,;()/]| - | -- |\bthen\b|\bbut\b")
# What follows these is not how the line is said.
_DENIED = re.compile(r"\b(?:not?|never|without|stops?|over the|hears?|hearing)\b.*|\w+n't\b.*")
# There, `slowly` is about something else that they do.
_OTHER_ACTION = _any(
    r"(?:turn|nod|walk|ris|stand|sit|look|mov|back|cross|open|clos|shak|smil|eat|dress)(?:e?s|t?ing)"
)
_AWAY = _any(r"v\.? ?o\.?|o\.? ?[sc]\.?|off|voice")
_IN_THE_ROOM = _any(r"on (?:the |his |her |an? )?(?:tele|cell ?)?phone")
_TAKES_INSTRUCTIONS = re.compile(r"(?:^|/)gpt-")


def delivery(direction: str, extension: str, settings: Mapping[str, Any]) -> dict[str, Any]:
    """The parameters to add to a speech recipe, in a document with these settings."""
    if not (direction or extension):
        return {}
    manner, device, speed = _understood(direction, extension)
    if direction.strip() and _takes_instructions(settings):
        asked: dict[str, Any] = {
            "instructions": " ".join(direction.split()),
            "effects": device and [device],
        }
    else:
        asked = {"effects": [each for each in (manner, device) if each], "speed": speed}
    return {name: value for name, value in asked.items() if value}


def _takes_instructions(settings: Mapping[str, Any]) -> bool:
    declared = "instructions" in (settings.get("speech_options") or {})
    return declared or bool(_TAKES_INSTRUCTIONS.search(settings.get("speech_model") or ""))


@lru_cache(maxsize=4096)
def _understood(direction: str, extension: str) -> tuple[str | None, str | None, float | None]:
    own, cue = (_clauses(each) for each in (direction, extension))
    how = [_DENIED.sub("", clause).strip() for clause in own + cue]
    # Someone who is seen `(on the phone)` is in the room. In a cue, it says how they are heard.
    away = bool(_AWAY.search(extension.lower()))
    heard = cue + [clause for clause in own if away or not _IN_THE_ROOM.search(clause)]
    brief = [clause for clause in how if not _OTHER_ACTION.search(clause)]
    return _only(_MANNERS, how), _first(_DEVICES, heard), _only(_SPEEDS, brief)


def _clauses(text: str) -> list[str]:
    return [clause.strip() for clause in _CLAUSE.split(text.lower().replace("’", "'"))]


def _first(table: Mapping[T, re.Pattern[str]], clauses: Sequence[str]) -> T | None:
    return next((key for key, words in table.items() if any(map(words.search, clauses))), None)


def _only(table: Mapping[T, re.Pattern[str]], clauses: Sequence[str]) -> T | None:
    """A line that is both whispered and shouted is left plain."""
    found = [key for key, words in table.items() if any(map(words.search, clauses))]
    return found[0] if len(found) == 1 else None
