"""Spells out what an English reader says differently from how it is written.

Only what is sure is rewritten. The rest is left for the engine to read.
"""

import re
from collections.abc import Callable, Sequence

from cueline.speech.capitals import calmed
from cueline.speech.foreign import is_foreign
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
TITLES = {
    **{"mr": "Mister", "mrs": "Missus", "ms": "Miz", "dr": "Doctor", "prof": "Professor"},
    **{"capt": "Captain", "lt": "Lieutenant", "sgt": "Sergeant", "rev": "Reverend", "mt": "Mount"},
}
_SHORTHAND = {"e.g.": "for example", "i.e.": "that is", "vs.": "versus", "approx.": "about"}
_NOISES = {"shh+": "shush", "m+-?hm+": "uh-huh", "mmm+": "hmm"}
_COUNTED = "war|part|act|scene|chapter|book|volume|episode|phase|mark"
_MONARCHS = (
    "alexander|benedict|catherine|charles|edward|elizabeth|frederick|george|gregory|henry|ivan"
    "|james|john|leo|louis|napoleon|nicholas|paul|peter|philip|pius|ramses|richard|wilhelm|william"
)
_UNITS_IN_ROMAN = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
# After a title, one of these starts a new sentence, and is not a name.
_OPENERS = "A|An|And|But|He|Her|His|How|I|If|It|No|She|So|That|The|Then|They|This|We|What|Why|You"
_YEAR = r"(?:1[1-9]\d\d|20\d\d)"
_UNSURE = re.compile(
    r"(?<![\w.,$£€¥₹#/:-])("
    # A date, in an order that is not known; a ratio; a size; a range that looks like a telephone's.
    r"\d\d?(?:/\d\d?/|-\d\d?-|\.\d\d?\.)(?:\d\d){1,2}|(?!24/7\b|1/[234]\b|2/3\b|3/4\b)\d+(?:/\d+)+"
    r"|\d+:\d\d:\d\d|\d+x\d+|\d00-\d000|911(?![,.]\d| ?[%€])"
    # A count that looks like a year.
    rf"|(?<!\b[Ii]n )(?<!ince )(?<!\b[Tt]he )(?<!\b[Bb]y ){_YEAR}"
    r"(?= (?:[a-z]{3,}s|people|men|women|children|feet)\b)"
    r")(?![\w/-])"
)


def read_aloud(text: str) -> str:
    return calmed(text) if is_foreign(text) else rewritten(text, _RULES)


def rewritten(text: str, rule_sets: Sequence[tuple[re.Pattern[str], Sequence[Rule]]]) -> str:
    """Most text needs few of the rules, so each set is tried only when its pattern is seen."""
    for trigger, rules in rule_sets:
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


def _sure_figures(found: Match) -> str:
    parts = _UNSURE.split(found[0])
    parts[::2] = [rewritten(part, [FIGURES]) for part in parts[::2]]
    return "".join(parts)


def _roman(found: Match) -> str:
    number = cardinal(10 * len(found["tens"]) + _UNITS_IN_ROMAN.index(found["units"]))
    return f"{found[1]} {f'the {ordinal(number)}' if found['monarch'] else number}"


def _title(found: Match) -> str:
    """In lower case, `rev.` and `ms.` are words that end a sentence."""
    return f"{TITLES[found[1].lower()]} " if found[1][0].isupper() else found[0]


def _month(found: Match) -> str:
    return next(month for month in _MONTHS.split("|") if month.startswith(found[1]))


def rule(pattern: str, replacement: str | Callable[[Match], str]) -> Rule:
    return re.compile(pattern), replacement


_HALF = r" ?(?P<half>[AaPp])(?:\.[Mm]\.?|[Mm])(?!\w)"
_FIGURES = [
    # At the start of a sentence, "No." is an answer.
    rule(r"(?:(?<=\w )No\. |\b[Nn]o\.|(?<!\w)#|№ ?)(?=\d)", "number "),
    rule(r"(?<=\d)[-–](?=[$£€]\d)", " to "),
    rule(r"\b24/7\b", "twenty-four seven"),
    rule(r"(?i)\b(call\w*|dial\w*) (911|999|112)\b", lambda at: f"{at[1]} {digits(at[2])}"),
    rule(r"\b(Jan|Feb|Mar|Apr|Aug|Sept?|Oct|Nov|Dec)\.(?= \d)", _month),
    rule(r"(?<![\w,.)%-])-(?=[$£€]?\d)", "minus "),
    rule(
        rf"(?:US)?(?P<sign>[$£€¥₹]) ?(?P<figure>{_FIGURE})"
        r"(?: (?P<scale>(?i:thousand|[mb]illion|trillion))\b|(?P<short>(?i:bn|[kmbt]))\b)?"
        r"(?: (?:dollars|pounds|euros)\b)?",
        _money,
    ),
    rule(rf"{_START}(?P<figure>{_FIGURE}) ?(?P<sign>€)(?P<scale>)(?P<short>)", _money),
    rule(r"\b([12]\d{3})-(0[1-9]|1[0-2])-([0-3]\d)\b", _date),
    rule(rf"{_START}(?P<hour>1[0-2]|0?[1-9])(?:[:.](?P<minutes>[0-5]\d))?{_HALF}", _time),
    rule(r"\b(?P<hour>[01]?\d|2[0-3]):(?P<minutes>[0-5]\d)\b(?P<half>)", _time),
    rule(
        r"(?<![\w-])(?:\(\d{3}\) ?|\d{3}-)?\d{3}-\d{4}\b",
        lambda found: ", ".join(map(digits, re.findall(r"\d+", found[0]))),
    ),
    rule(r"(?<![\w-])(\d{1,4})[-–](?=\d{1,4}(?![\d-]))", r"\1 to "),
    rule(r"\b(\d)'(\d\d?)\"", r"\1 foot \2"),
    rule(rf"{_START}({_FIGURE}) ?({'|'.join(_UNITS)})(?!\w)", _measure),
    rule(r"(?<![\w/])(?:(\d+) ??)??((?<!\d)(?:1/[234]|2/3|3/4)|[½¼¾])(?![\w/])", _fraction),
    rule(rf"{_START}({_FIGURE})(?i:st|nd|rd|th)\b", lambda found: ordinal(amount(found[1]))),
    rule(
        rf"\b({_MONTHS}) ([12]?\d|3[01])\b(?![,.]\d)",
        lambda found: f"{found[1]} {ordinal(cardinal(int(found[2])))}",
    ),
    rule(r"'?\b((?:1\d|20)?\d0)'?[sS]\b", _decade),
    rule(r"(?<![\w.,])(1[1-9]\d\d|20\d\d)\b(?![,.]\d)", lambda found: year(int(found[1]))),
    rule(r"(?<=\d) ?[x×*] ?(?=\d)", " times "),
    rule(r"(?<![\w.])\.(?=\d)", "point "),
    rule(r"(?<=[A-Za-z])-(?=\d)", " "),
    rule(r"(?<![\d.])\d+(?:\.\d+){2,}", lambda found: found[0].replace(".", " point ")),
    rule(_FIGURE, _bare),
]
_ADDRESSES = [
    rule(r"\bhttps?://(?:www\.)?([\w.-]+\w)(?:/\S*[^\s.,!?)])?/?", r"\1"),
    rule(r"(?<=\w)\.(?=(?:com|org|net|io|gov|edu)\b)", " dot "),
]
_SHORT_FORMS = [
    rule(r"(?<![\w.])(?:e\.g\.|i\.e\.|vs\.|approx\.)", lambda found: _SHORTHAND[found[0]]),
    rule(r"\betc\.", lambda found: f"et cetera{_full_stop(found)}"),
]
_SIGNS = [rule("&", " and "), rule("@", " at "), rule(r"\+", " plus "), rule(" = ", " equals ")]
# Engines spell out a word that has no vowel.
_SOUNDS = [rule(rf"(?i)\b{noise}\b", said) for noise, said in _NOISES.items()]

_BEFORE_A_NAME = rf"\. (?=[A-Z])(?!(?:{_OPENERS})\b(?!\.))"
_NAME_FOLLOWS = (
    r"(?:^|(?<=[.!?] )|(?<=\b[Aa]t )|(?<=\b[IiOo]n )|(?<=\b[Tt]o )|(?<=\bof )|(?<=from ))"
)
_TITLED = [
    rule(rf"\b(?i:(mrs?|ms)){_BEFORE_A_NAME}", _title),
    # After a name or a number, `Dr.` is a drive. After a comma or `the`, it may end the sentence.
    rule(
        rf"(?:{_NAME_FOLLOWS}|(?<=\band )|(?<=\bis )|(?<=with ))(?i:({'|'.join(TITLES)}))"
        + _BEFORE_A_NAME,
        _title,
    ),
    rule(rf"{_NAME_FOLLOWS}St{_BEFORE_A_NAME}", "Saint "),
]
_CAPITALS = [
    # One letter is more often an initial, as in Malcolm X. Before a word, `IV` is a drip.
    rule(
        rf"\b(?=[A-Z])(?i:({_COUNTED}|(?P<monarch>{_MONARCHS}))) (?!IV \w)(?=[IVX]{{2}})"
        r"(?P<tens>X{0,3})(?P<units>IX|IV|V?I{0,3})\b",
        _roman,
    ),
    rule(r"(?s).+", lambda found: calmed(found[0])),
]
_EMERGENCY = [
    rule(r"(?i)\b((?:call|dial)\w* )911\b", r"\1nine one one"),
    rule(r"(?i)(?<![\w.,$£€])911(?= (?:call|operator|dispatch|emergenc))", "nine one one"),
]

ADDRESSES = re.compile(r"\.[a-z]"), _ADDRESSES
FIGURES = re.compile(r"[\d½¼¾]"), _FIGURES
SHORT_FORMS = re.compile(r"\.(?:.|(?<=etc\.))"), _SHORT_FORMS
SIGNS = re.compile(r"[&@+=]"), _SIGNS
SOUNDS = re.compile(r"(?i)hh|hm|mmm"), _SOUNDS
_RULES = [
    (re.compile(r"[A-ZÀ-Þ][^\W\d_a-z]|[A-Z]'"), _CAPITALS),
    ADDRESSES,
    (re.compile(r"\. [A-Z]"), _TITLED),
    (FIGURES[0], [*_EMERGENCY, rule(r"(?s).+", _sure_figures)]),
    SHORT_FORMS,
    SIGNS,
    SOUNDS,
]
