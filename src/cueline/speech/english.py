"""Spells out what an English reader says differently from how it is written."""

import re
from collections.abc import Callable

from cueline.speech.numbers import amount, cardinal, digits, ordinal, pair, plural, year

Match = re.Match[str]
Rule = tuple[re.Pattern[str], str | Callable[[Match], str]]

_FIGURE = r"(?:\d{1,3}(?:,\d{3}){1,5}(?!\d)|\d+)(?:\.\d+)?"
_START = r"(?<![\w.])"
_ARTICLE = re.compile(r"\b[Aa]n? $")
_MONTHS = "January|February|March|April|May|June|July|August|September|October|November|December"
_CURRENCIES = {
    "$": ("dollar", "dollars", "cent", "cents"),
    "£": ("pound", "pounds", "penny", "pence"),
    "€": ("euro", "euros", "cent", "cents"),
    "¥": ("yen", "yen", "sen", "sen"),
    "₹": ("rupee", "rupees", "paisa", "paise"),
}
_SCALES = {"k": "thousand", "m": "million", "b": "billion", "bn": "billion", "t": "trillion"}
_UNITS = {
    "%": ("percent", "percent"),
    "¢": ("cent", "cents"),
    "°C": ("degree Celsius", "degrees Celsius"),
    "°F": ("degree Fahrenheit", "degrees Fahrenheit"),
    "°": ("degree", "degrees"),
    "km/h": ("kilometre an hour", "kilometres an hour"),
    "mph": ("mile an hour", "miles an hour"),
    "km": ("kilometre", "kilometres"),
    "cm": ("centimetre", "centimetres"),
    "mm": ("millimetre", "millimetres"),
    "kg": ("kilogram", "kilograms"),
    "lbs": ("pound", "pounds"),
    "lb": ("pound", "pounds"),
    "ft": ("foot", "feet"),
}
_FRACTIONS = {
    **{"1/2": "a half", "1/3": "a third", "2/3": "two thirds", "1/4": "a quarter"},
    **{"3/4": "three quarters", "½": "a half", "¼": "a quarter", "¾": "three quarters"},
}
_TITLES = {
    **{"mr": "Mister", "mrs": "Missus", "ms": "Miz", "dr": "Doctor", "prof": "Professor"},
    **{"capt": "Captain", "lt": "Lieutenant", "sgt": "Sergeant", "rev": "Reverend", "mt": "Mount"},
}
_SHORTHAND = {"e.g.": "for example", "i.e.": "that is", "vs.": "versus", "approx.": "about"}
_NOISES = {"shh+": "shush", "m+-?hm+": "uh-huh", "mmm+": "hmm"}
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


def read_aloud(text: str) -> str:
    for trigger, rules in _RULES:
        if trigger.search(text):
            for pattern, replacement in rules:
                text = pattern.sub(replacement, text)
    return text


def _money(found: Match) -> str:
    one, many, small_one, small_many = _CURRENCIES[found["sign"]]
    whole, _, cents = found["figure"].partition(".")
    # As in "a $5 bill".
    if _ARTICLE.search(found.string, max(found.start() - 4, 0), found.start()):
        many = one
    if scale := found["scale"] or _SCALES.get((found["short"] or "").lower()):
        return f"{amount(found['figure'])} {scale.lower()} {many}"
    if len(cents) != 2:
        return f"{amount(found['figure'])} {one if found['figure'] == '1' else many}"
    large = f"{amount(whole)} {one if whole == '1' else many}"
    small = f"{cardinal(int(cents))} {small_one if cents == '01' else small_many}"
    return large if cents == "00" else small if whole == "0" else f"{large} and {small}"


def _time(found: Match) -> str:
    hour, minutes = int(found["hour"]), int(found["minutes"] or 0)
    if half := found["half"]:
        tail = f"{pair(minutes)} " if minutes else ""
        return f"{cardinal(hour)} {tail}{half.upper()}M{_full_stop(found)}"
    sharp = "o'clock" if 1 <= hour <= 12 else "hundred"
    return f"{cardinal(hour)} {pair(minutes) if minutes else sharp}"


def _full_stop(found: Match) -> str:
    """An abbreviation's dot is kept where it also ends the sentence."""
    following = found.string[found.end() : found.end() + 2].strip()
    return "." if found[0].endswith(".") and (not following or following.isupper()) else ""


def _date(found: Match) -> str:
    month = _MONTHS.split("|")[int(found[2]) - 1]
    return f"{month} {ordinal(cardinal(int(found[3])))}, {year(int(found[1]))}"


def _measure(found: Match) -> str:
    return f"{amount(found[1])} {_UNITS[found[2]][found[1] != '1']}"


def _fraction(found: Match) -> str:
    return (f"{found[1]} and " if found[1] else "") + _FRACTIONS[found[2]]


def _decade(found: Match) -> str:
    return plural(year(int(found[1])) if len(found[1]) == 4 else cardinal(int(found[1])))


def _bare(found: Match) -> str:
    """It is set apart from any letters that it touches, as in `R2D2`."""
    before = found.string[max(found.start() - 1, 0) : found.start()]
    after = found.string[found.end() : found.end() + 1]
    return " " * before.isalpha() + amount(found[0]) + " " * after.isalpha()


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


def _month(found: Match) -> str:
    return next(month for month in _MONTHS.split("|") if month.startswith(found[1]))


def _title(found: Match) -> str:
    """In lower case, `rev.` and `ms.` are words that end a sentence."""
    return f"{_TITLES[found[1].lower()]} " if found[1][0].isupper() else found[0]


def _rule(pattern: str, replacement: str | Callable[[Match], str]) -> Rule:
    return re.compile(pattern), replacement


_HALF = r" ?(?P<half>[AaPp])(?:\.[Mm]\.?|[Mm])(?!\w)"
_FIGURES = [
    # At the start of a sentence, "No." is an answer.
    _rule(r"(?:(?<=\w )No\. |\b[Nn]o\.|(?<!\w)#|№ ?)(?=\d)", "number "),
    _rule(r"(?<=\d)[-–](?=[$£€]\d)", " to "),
    _rule(r"\b24/7\b", "twenty-four seven"),
    _rule(r"(?i)\b(call\w*|dial\w*) (911|999|112)\b", lambda at: f"{at[1]} {digits(at[2])}"),
    _rule(r"\b(Jan|Feb|Mar|Apr|Aug|Sept?|Oct|Nov|Dec)\.(?= \d)", _month),
    _rule(r"(?<![\w,.)%-])-(?=[$£€]?\d)", "minus "),
    _rule(
        rf"(?:US)?(?P<sign>[$£€¥₹]) ?(?P<figure>{_FIGURE})"
        r"(?: (?P<scale>(?i:thousand|[mb]illion|trillion))\b|(?P<short>(?i:bn|[kmbt]))\b)?"
        r"(?: (?:dollars|pounds|euros)\b)?",
        _money,
    ),
    _rule(rf"{_START}(?P<figure>{_FIGURE}) ?(?P<sign>€)(?P<scale>)(?P<short>)", _money),
    _rule(r"\b([12]\d{3})-(0[1-9]|1[0-2])-([0-3]\d)\b", _date),
    _rule(rf"{_START}(?P<hour>1[0-2]|0?[1-9])(?:[:.](?P<minutes>[0-5]\d))?{_HALF}", _time),
    _rule(r"\b(?P<hour>[01]?\d|2[0-3]):(?P<minutes>[0-5]\d)\b(?P<half>)", _time),
    _rule(
        r"(?<![\w-])(?:\(\d{3}\) ?|\d{3}-)?\d{3}-\d{4}\b",
        lambda found: ", ".join(map(digits, re.findall(r"\d+", found[0]))),
    ),
    _rule(r"(?<![\w-])(\d{1,4})[-–](?=\d{1,4}(?![\d-]))", r"\1 to "),
    _rule(r"\b(\d)'(\d\d?)\"", r"\1 foot \2"),
    _rule(rf"{_START}({_FIGURE}) ?({'|'.join(_UNITS)})(?!\w)", _measure),
    _rule(r"(?<![\w/])(?:(\d+) ??)??((?<!\d)(?:1/[234]|2/3|3/4)|[½¼¾])(?![\w/])", _fraction),
    _rule(rf"{_START}({_FIGURE})(?i:st|nd|rd|th)\b", lambda found: ordinal(amount(found[1]))),
    _rule(
        rf"\b({_MONTHS}) ([12]?\d|3[01])\b(?![,.]\d)",
        lambda found: f"{found[1]} {ordinal(cardinal(int(found[2])))}",
    ),
    _rule(r"'?\b((?:1\d|20)?\d0)'?[sS]\b", _decade),
    _rule(r"(?<![\w.,])(1[1-9]\d\d|20\d\d)\b(?![,.]\d)", lambda found: year(int(found[1]))),
    _rule(r"(?<=\d) ?[x×*] ?(?=\d)", " times "),
    _rule(r"(?<![\w.])\.(?=\d)", "point "),
    _rule(r"(?<=[A-Za-z])-(?=\d)", " "),
    _rule(r"(?<![\d.])\d+(?:\.\d+){2,}", lambda found: found[0].replace(".", " point ")),
    _rule(_FIGURE, _bare),
]
_ADDRESSES = [
    _rule(r"\bhttps?://(?:www\.)?([\w.-]+\w)(?:/\S*[^\s.,!?)])?/?", r"\1"),
    _rule(r"(?<=\w)\.(?=(?:com|org|net|io|gov|edu)\b)", " dot "),
]
_ABBREVIATIONS = [
    _rule(rf"\b(?i:({'|'.join(_TITLES)}))\. (?=[A-Z])", _title),
    # After a name it is a street.
    _rule(r"(?:^|(?<=[,.!?] )|(?<!\w)([a-z]+ |At |In |To ))St\. (?=[A-Z])", r"\1Saint "),
    _rule(r"(?<![\w.])(?:e\.g\.|i\.e\.|vs\.|approx\.)", lambda found: _SHORTHAND[found[0]]),
    _rule(r"\betc\.", lambda found: f"et cetera{_full_stop(found)}"),
]
_SIGNS = [_rule("&", " and "), _rule("@", " at "), _rule(r"\+", " plus "), _rule(" = ", " equals ")]
_CAPITALS = [
    # Before a word, `IV` is a drip.
    _rule(rf"\b(?!(?i:an|the|his|her) )([A-Z]\w+) (?!IV \w)({'|'.join(_ROMAN)})\b", _roman),
    _rule(r"\b[A-Z][A-Z']*[A-Z](?: [A-Z][A-Z']*\b)*(?![A-Za-z])", _capitals),
]
# Engines spell out a word that has no vowel.
_SOUNDS = [_rule(rf"(?i)\b{noise}\b", said) for noise, said in _NOISES.items()]

# Most text needs few of the rules, so each set is tried only when its first pattern is seen.
_RULES = [
    (re.compile(r"[A-Z][A-Z']"), _CAPITALS),
    (re.compile(r"\.[a-z]"), _ADDRESSES),
    (re.compile(r"[\d½¼¾]"), _FIGURES),
    (re.compile(r"\.(?:.|(?<=etc\.))"), _ABBREVIATIONS),
    (re.compile(r"[&@+=]"), _SIGNS),
    (re.compile(r"(?i)hh|hm|mmm"), _SOUNDS),
]
