"""Tells the directions in a script, which are obeyed, from its action, which is shown and read."""

import re
from dataclasses import dataclass
from functools import lru_cache

from cueline.apps.storyboard.script_terms import change_of, framing_of
from cueline.stage.script import SAYS_BLACK

# In seconds.
SHORT_PAUSE, BEAT, LONG_PAUSE = 0.5, 1.0, 2.5

_PAUSE = re.compile(
    r"(?:(?:then|after|there is|there's|and),? )?(?:an?other |an? )?(?P<kind>(?:[a-z]+,? ){0,2})"
    r"(?:beat|pause|silence|(?<=[a-z] )moment|pausa|silencio|temps|stille)(?: passes)?"
    r"(?:[,.;] (?:and )?then)?[-.:,…– ]*",
    re.I,
)
_PAUSE_KINDS = re.compile(
    r"(?:(?:(?P<long>long|longer|lengthy|endless|awkward|uncomfortable|heavy|tense|dead|stunned|"
    r"larga|lunga|lange)|(?P<short>short|brief|slight|small|tiny|half|quick)|very|an?|un|una|"
    r"takes),? )*",
    re.I,
)
_TITLE = re.compile(
    r"(?:SUPER(?:IMPOSED?)?(?: TITLE)?|"
    r"(?:ON[- ]?SCREEN |MAIN |INSERT )?TITLES?(?: CARD| OVER| UP)?|"
    r"CHYRON|CAPTION|SUBTITLE|LEGEND|TEXT ON SCREEN|ON[- ]?SCREEN TEXT|SOBREIMPRESI[OÓ]N|"
    r"R[OÓ]TULO|CARTON|EINBLENDUNG|DIDASCALIA|LETREIRO)"
    r"(?: (?:IN|READS|APPEARS|OVER BLACK|ON BLACK))?"
    r" ?(?::| -+ |(?=[\"“]))\s*(.*)",
    re.S,
)
# What `script_terms.FRAMINGS` does not size.
_ANGLES = {
    r"LOW[- ]ANGLE": "Low angle wide shot",
    r"HIGH[- ]ANGLE": "High angle wide shot",
    r"(?:EXTREME|VERY) (?:WIDE|LONG)": "Extreme wide shot",
    r"MEDIUM CLOSE|MCU\b": "Medium close-up",
    r"OVER (?:THE|[\w.]+['’]S) SHOULDER|OTS\b": "Over the shoulder",
    r"(?:FULL|MASTER|GROUP) SHOT|WIDE(?=$|:| -)": "Wide shot",
    r"CLOSE(?=$|:| -)": "Close-up",
    r"BACK (?:TO|ON)\b|REVERSE(?=$|:| -| ON\b)|ON\b(?= [^a-z]+$)|INTERCUT\b|FAVOU?RING\b": "",
}
_ANGLE = re.compile("|".join(f"({pattern})" for pattern in _ANGLES))
_TERMS = re.compile(
    r"(?:(?:EXTREME|VERY|MEDIUM|MED\.|CLOSER?|UP|TIGHT|WIDER?|LONG|FULL|MASTER|GROUP|TWO|SHOT|"
    r"ESTABLISHING|AERIAL|OVERHEAD|LOW|HIGH|NEW|ANOTHER|REVERSE|ANGLE|INSERT|ECU|MCU|CU|OTS|POV|"
    r"P\.O\.V\.|BACK|TO|SCENE|INTERCUT|FAVOU?RING|OVER (?:THE|[\w.]+['’]S) SHOULDER|ON|OF|VIEW|"
    r"[\w.]+(?: [\w.]+)?['’]S(?= P\.?O\.?V))(?!\w)[-–—:., ]*)+"
)
_LEADING_CAPITALS = re.compile(r"(?:[^\W\d_a-zà-ÿ]{2,}\b[-–—:.,' ]*)*")
_NAMES_ONLY = 3


@dataclass(frozen=True, slots=True)
class Directed:
    """A shot's description, taken apart. `framing` is None with no camera direction.

    `target` is what the camera was pointed at. `shown` has that and the action, and `spoken` has
    only what a narrator can read.
    """

    framing: str | None
    target: str
    shown: str
    spoken: str


def pause_in(text: str) -> float | None:
    """The seconds that `(long pause)` or `A beat.` asks for."""
    found = _PAUSE.fullmatch(text.strip()) if len(text) < 60 else None
    if not (found and (kind := _PAUSE_KINDS.fullmatch(found["kind"]))):
        return None
    return LONG_PAUSE if kind["long"] else SHORT_PAUSE if kind["short"] else BEAT


def pause_among(parenthetical: str) -> float | None:
    """`(beat; softly)` has one too."""
    return next(filter(None, map(pause_in, re.split(r"[,;]", parenthetical))), None)


def title_in(text: str) -> str | None:
    """The words after `SUPER:`. They are "" when they follow in the next paragraph."""
    return unquoted(found[1]) if (found := _TITLE.match(text)) else None


def unquoted(text: str) -> str:
    return found[1] if (found := re.fullmatch(r'["“]([^"“”]*)["”]\.?', text.strip())) else text


def camera_framing(line: str) -> str | None:
    """It is "" for a camera direction that gives no size."""
    found = _ANGLE.match(line)
    return (
        list(_ANGLES.values())[found.lastindex - 1]
        if found and found.lastindex
        else framing_of(line)
    )


@lru_cache(maxsize=4096)
def directed(description: str) -> Directed:
    framing, target, shown, spoken = None, "", [], []
    for line in description.split("\n"):
        if title_in(line) is not None or change_of(line) or pause_in(line):
            continue
        if (size := camera_framing(line)) is None:
            shown.append(line)
            black = SAYS_BLACK.match(line)
            spoken.append(line[black.end() :] if black and black[0].isupper() else line)
            continue
        terms = _TERMS.match(line) or _LEADING_CAPITALS.match(line)
        rest = line[terms.end() if terms else 0 :]
        rest = rest[:1].upper() + rest[1:]
        if framing is None:
            framing, target = size, re.split(r"[.,:;]| -+ ", rest)[0].strip()
        shown.append(rest)
        first, _, more = rest.partition(". ")
        is_label = first.isupper() or len(first.split()) <= _NAMES_ONLY
        spoken.append(more.strip() if is_label else rest)
    if spoken == description.split("\n"):
        return Directed(None, "", description, description)
    return Directed(framing, target, *("\n".join(filter(None, each)) for each in (shown, spoken)))
