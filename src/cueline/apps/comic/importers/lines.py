"""What one line of a comic script is, by its own look. Pure."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

_UNITS = "one|two|three|four|five|six|seven|eight|nine"
_TEENS = "ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen"
_TENS = "(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
_SPELT = rf"{_TENS}(?:[- ](?:{_UNITS}))?|{_TEENS}|{_UNITS}"
_HUNDREDS = rf"(?:{_UNITS})[- ]hundred(?:(?: and)?[- ](?:{_SPELT}))?"
_NUMBER = rf"(?:\d{{1,4}}[a-z]?|{_HUNDREDS}|{_SPELT})\b"
# "Page 3 of the diary lies open" is a description.
_THEN = r"(?= ?$| ?[:：.(\[/|–—-]|,? (?-i:[A-Z])|,? (?:panel|\w+ panels?)\b)"
_PAGE = re.compile(
    rf"(?:pages?|pg\.?) ?#?"
    rf"(?P<number>{_NUMBER}(?P<spread> ?(?:[-–&/]|and) ?{_NUMBER}(?! panel))?){_THEN}",
    re.I,
)
_PANEL = re.compile(rf"(?:panel|pnl\.?) ?#?{_NUMBER}(?:[.-]\d{{1,2}}\b)?{_THEN}", re.I)
_COVER = re.compile(
    r"(?:(?P<back>back )|front )?cover(?: concept| art| page)?(?=$| ?[:：–—]| -)", re.I
)
_CAST = re.compile(r"(?:cast|characters|cast of characters):?", re.I)
_ASIDE = re.compile(r"[(\[]([^()\[\]]{0,80})[)\]]")
_SEPARATORS = " :：.,/|–—-"

_MARKDOWN_PREFIX = re.compile(r"(?:#{1,6} |> ?|[-*+•] |\d{1,3}[.)] (?=[*_]|(?i:panel))){1,3}")
_EMPHASISED_LABEL = re.compile(r"(\*{1,3}|_{1,2})(?P<label>[^*_]{1,200}?) ?\1")
_EMPHASISED_ASIDE = re.compile(r"^ ?(\*{1,3}|_{1,2})(\([^()]{0,80}\):?)\1")
_RULE = re.compile(r"[-*_=~`# ]{3,}|#+|```\w*|<!--.*-->")

_CUE = re.compile(
    r"(?:\d{1,3}[.)/]? )?(?P<name>[^\W_][^:：()\[\]（!?,。、]{0,39}?)"
    r"(?P<asides>(?: ?[(\[（][^()\[\]）]{0,80}[)\]）]){0,3}) ?(?:(?P<colon>:(?!\d|//)|：) ?|$)"
)
_ABOUT_THE_PICTURE = re.compile(
    r"\b(?:description|notes?|art|image|visual|setting|location|layout|shot|angle|view|close-? ?up"
    r"|close|wide|establishing|splash|inset|insert|foreground|background|fg|bg|pov|e?cu|int|ext"
    r"|interior|exterior|colou?rs?|mood|lighting|ref|reference|flashback|cut to)\b"
    r"|^(?:later|meanwhile|inside|outside|above|below|left|right|then|now|night|day|same|time"
    r"|action|scene|characters?|camera|framing|composition|expression)$",
    re.I,
)
# These start a description, and no name: `Behind her: a door.`
_NOT_A_NAME = re.compile(
    r"(?:an?|about|above|across|after|against|along|and|around|at|before|behind|below|beneath"
    r"|beside|between|beyond|but|by|finally|for|from|her|his|in|inside|it|its|near|next|on|one"
    r"|outside|over|suddenly|their|there|this|through|to|under|we|with)\b"
    r"|.*\b(?:reads?|says?|shows?|is|are)$|.*\b(?-i:[a-z])\w*\. ",
    re.I,
)
_NUMBERED = re.compile(r"[#>*_ ]{0,8}(?P<number>\d{1,2})[.)][*_]{0,3}(?: (?P<rest>.*)|$)")
_LABELLED = {
    "caption": re.compile(
        r"(?:(?:.+/ ?)?cap(?:tion)?(?: ?/.+)?|\w+ caption|narration|narrator"
        r"|sign|title|credits|(?:on[- ]?screen )?text(?: on screen)?)(?: box)?(?: ?#?\d+)?",
        re.I,
    ),
    "sfx": re.compile(r"(?:sfx|fx|sound|sound effects?)(?: ?#?\d+)?", re.I),
}
_DIRECTED = {
    "caption": re.compile(r"\b(?:cap|caption|narrat\w+|v\.?o)\b", re.I),
    "whisper": re.compile(r"\b(?:whisper\w*|small|quiet\w*|sotto)\b", re.I),
    "thought": re.compile(r"\b(?:thought|think\w*)\b", re.I),
    "shout": re.compile(r"\b(?:shout\w*|yell\w*|scream\w*|burst|loud\w*)\b", re.I),
}
_OFF_PANEL = re.compile(r"\b(?:off|o\.?p|o\.?s|o/p)\b", re.I)


class ComicHeading(NamedTuple):
    """`kind` is page, panel, front, back or cast. `aside` stood in brackets after it."""

    kind: str
    number: str = ""
    aside: str = ""
    rest: str = ""
    spread: bool = False
    names_a_panel: bool = False


class BalloonCue(NamedTuple):
    """A balloon's fields. With no `text`, its words are on the lines that follow."""

    fields: dict[str, Any]
    text: str
    has_colon: bool


def unmarked(line: str) -> str:
    """Without the Markdown of a heading, a list or a bold label, and with single spaces."""
    line = " ".join(line.split())
    if _RULE.fullmatch(line):
        return ""
    if prefix := _MARKDOWN_PREFIX.match(line):
        line = line[prefix.end() :].rstrip("# ") if "#" in prefix[0] else line[prefix.end() :]
    if emphasised := _EMPHASISED_LABEL.match(line):
        label, rest = emphasised["label"], _EMPHASISED_ASIDE.sub(r" \2", line[emphasised.end() :])
        if not rest or label[-1] in ":：" or rest.lstrip()[0] in ":：(" or heading(label):
            return label + rest
    return line


def heading(line: str) -> ComicHeading | None:
    if found := _PAGE.match(line):
        return ComicHeading("page", found["number"], *_after(line, found), bool(found["spread"]))
    if found := _PANEL.match(line):
        return ComicHeading("panel", "", *_after(line, found))
    if found := _COVER.match(line):
        return ComicHeading("back" if found["back"] else "front", "", *_after(line, found))
    return ComicHeading("cast") if _CAST.fullmatch(line) else None


def headings(line: str) -> Iterator[ComicHeading]:
    """There are two in `Page 1, Panel 2`."""
    if not (found := heading(line)):
        return
    panel = heading(found.rest) if found.kind == "page" else None
    if panel and panel.kind == "panel":
        yield from (found._replace(rest="", names_a_panel=True), panel)
    else:
        yield found


def numbered(line: str) -> tuple[int, str] | None:
    """`2. The lamp explodes.` as its number and its words."""
    found = _NUMBERED.fullmatch(" ".join(line.split()))
    return (int(found["number"]), unmarked(found["rest"] or "")) if found else None


def cue(line: str, *, any_case: bool = False) -> BalloonCue | None:
    """`any_case` is for scripts whose speakers are not in capitals, as in `Old man: urgh`."""
    if not (found := _CUE.match(line)):
        return None
    name, text = found["name"].strip(), line[found.end() :]
    direction = ", ".join(filter(None, map(str.strip, re.split(r"[()\[\]（）]", found["asides"]))))
    if kind := next((kind for kind, label in _LABELLED.items() if label.fullmatch(name)), None):
        return BalloonCue({"type": kind, "direction": direction or None}, text, has_colon=True)
    has_colon = bool(found["colon"])
    if not (_is_a_name(name, text, has_colon) or (any_case and has_colon and _may_be_one(name))):
        return None
    fields = {
        "type": balloon_type(direction),
        "character": name,
        "direction": direction or None,
        "off_panel": bool(_OFF_PANEL.search(direction)) or None,
    }
    return BalloonCue(fields, text, has_colon)


def balloon_type(direction: str) -> str | None:
    """None is plain speech."""
    return next((kind for kind, words in _DIRECTED.items() if words.search(direction)), None)


def _is_a_name(name: str, text: str, has_colon: bool) -> bool:
    words = name.split()
    if _ABOUT_THE_PICTURE.search(name) or not any(map(str.isalpha, name)):
        return False
    if not has_colon:
        return name.isupper() and len(words) <= 3 and name[-1] not in ".…-–—"
    if name.upper() == name.lower():
        return len(words) <= 3 and len(name) <= 16
    capitalised = all(not word[0].islower() for word in words) and not text[:1].islower()
    return len(words) <= 5 if name.isupper() else capitalised and len(words) <= 3


def _may_be_one(name: str) -> bool:
    words = name.split()
    if _ABOUT_THE_PICTURE.search(name) or _NOT_A_NAME.match(name) or name.isupper():
        return False
    return name[0].isalpha() and len(words) <= (4 if name[0].isupper() else 1)


def _after(line: str, found: re.Match[str]) -> tuple[str, str]:
    rest = line[found.end() :].lstrip(_SEPARATORS)
    if aside := _ASIDE.match(rest):
        return aside[1].strip(), rest[aside.end() :].lstrip(_SEPARATORS)
    return "", rest
