"""Tells a scene heading by its words, and takes its number from it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from cueline.apps.storyboard.importers.elements import Element, Heading
from cueline.apps.storyboard.script_terms import SCENE_WORDS, SETTINGS, TIMES, any_of, folded

NUMBER = r"[A-Z]{0,2}\d{1,4}(?:[.-]\d{1,3})?(?:[A-Z]{1,2}| ?BIS)?"

_LONGEST = 200
_SETTING, _TIME = any_of(SETTINGS), any_of(TIMES)
# As Fountain has them, in any case.
_USUAL = re.compile(r"(?:INT|EXT|EST|INT\.? ?/ ?EXT|EXT\.? ?/ ?INT|I\.?/E)[. ]", re.I)
# `INTERIOR MINISTER` is a speaker, so a whole word needs a mark after it, or a time of day.
_SPELT_OUT = re.compile(rf"{_SETTING}(?: ?[.,:/–—]| -|-\w*-|.*\b{_TIME}).*\w")
_PLACE_FIRST = re.compile(
    rf".*\w[ .,/()–—-]+(?:{_SETTING}[ .,/–—-]+{_TIME}|{_TIME}[ .,/–—-]+{_SETTING})[.)]?"
)
# After a number, less will do: `9 - CHALET, salon - EXT+INT/FIN DE MATINÉE`.
_SETTING_LATER = re.compile(rf"[ –—-](?:{_SETTING}|I-E) ?[/+&]")
_NUMBERED = re.compile(
    rf"(?:(?P<word>[^\W\d]{{2,9}})\.? ?(?:N[°º] ?|#)?)??(?P<number>{NUMBER})\b"
    r"(?:[.):]?\s*[-–—/]\s*|[.):]\s*|\s+|$)(?P<rest>.*)"
)
_MARGIN = re.compile(r"\s\s+|\t")
_NUMBER = re.compile(rf"({NUMBER})\.?")
_ENDS_IN_A_TIME = re.compile(rf"\b{_TIME}\W*$")


@lru_cache(maxsize=64)
def heading(line: str) -> Heading | None:
    """`12  INT. HALL - DAY  12`, `ESCENA 3. EXTERIOR - PATIO - NOCHE`, `KÜCHE - INNEN/TAG`."""
    if len(line) > _LONGEST:
        return Heading(line) if _USUAL.match(line) else None
    if (found := _NUMBERED.fullmatch(line)) and (numbered := _numbered(found)):
        return numbered
    if not _names_a_setting(line):
        return None
    *text, last = _MARGIN.split(line)
    if text and (number := _NUMBER.fullmatch(last)) and _ENDS_IN_A_TIME.search(folded(text[-1])):
        return Heading(" ".join(text), number[1])
    return Heading(line)


def with_numbers_joined(elements: Iterable[Element]) -> Iterator[Element]:
    """`SCENE 4` on a line of its own is the number of the heading under it."""
    label: Heading | None = None
    for element in elements:
        if label and isinstance(element, Heading) and not element.number:
            element = replace(element, number=label.number)
        elif label:
            yield label
        label = element if isinstance(element, Heading) and _is_only_a_number(element) else None
        if not label:
            yield element
    if label:
        yield label


def _is_only_a_number(found: Heading) -> bool:
    numbered = _NUMBERED.fullmatch(found.text)
    return bool(numbered and numbered["word"] and not numbered["rest"])


def _numbered(found: re.Match[str]) -> Heading | None:
    word, number, rest = found["word"], found["number"], found["rest"]
    if word and folded(word) not in SCENE_WORDS:
        return None
    if not rest:
        return Heading(found[0], number) if word and word.isupper() else None
    before = rest.rstrip("* \t").removesuffix(".")
    text = before.removesuffix(number)
    in_both_margins = text != before and text.endswith(("  ", "\t"))
    if in_both_margins or (text != before and text[-1:] == " " and _ENDS_IN_A_TIME.search(text)):
        rest = text.strip()
    is_labelled = (word or in_both_margins) and rest.isupper()
    # In lower case, `1. Est. cost` is a list.
    is_usual = rest[:3].isupper() and (_names_a_setting(rest) or _SETTING_LATER.search(rest))
    return Heading(" ".join(rest.split()), number) if is_labelled or is_usual else None


def _names_a_setting(line: str) -> bool:
    if _USUAL.match(line):
        return True
    # People leave `ß` in `AUßEN`, and may write the place itself in lower case.
    line = line.replace("ß", "SS")
    if not (line.isupper() or (line[:3].isupper() and line[-3:].isupper())):
        return False
    text = folded(line)
    return bool((line.isupper() and _SPELT_OUT.match(text)) or _PLACE_FIRST.fullmatch(text))
