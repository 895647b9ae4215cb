"""What a script says of somebody's age and look, around the place where it names them."""

import re
from collections.abc import Iterator

from cueline.cast.names import SENTENCE_END, words_of
from cueline.cast.words import AGED_NOUNS, APPEARANCE, PERSON_NOUNS

_UNITS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = {word: number for number, word in enumerate(_UNITS.split())}
_NUMBERS |= {word: 10 * tens for tens, word in enumerate(_TENS.split(), 2)}
_NUMBERS |= {word[:-1] + "ie": 10 * tens for tens, word in enumerate(_TENS.split(), 2)}
_AGE = re.compile(
    r"(?:^|(?<=[,;] )|\b(?:aged?|now|also|about|around|maybe|barely|his|her|of|an?) |"
    r"(?=early|mid|late))"
    r"(?P<part>early|mid|late)?[- ]?"
    rf"(?P<number>\d\d?|(?:{'|'.join(sorted(_NUMBERS, key=len, reverse=True))}))"
    rf"(?:-(?P<unit>{'|'.join(_UNITS.split()[1:10])}))?(?P<decade>['’]?s|-?ish|-?something)?"
    r"(?=$|[,;.)/]| (?:and|with|but|or|in)\b|[- ]years?\b|-\d)",
    re.I,
)
_INTO_DECADE = {"early": 2, "late": 8}
_BRACKETS = re.compile(r" ?\(([^()]{1,200})\)")
_DASHES = re.compile(r" ?(?:--|[–—]| - ) ?(.{1,200}?) ?(?:--|[–—]| - |\.?$)")
_IS = re.compile(r" (?:is|looks) (.*)| ((?:wears|has) .*)")
_SHE_IS = re.compile(r"(?:He|She)(?:(?: is|['’]s) (.*)| ((?:wears|has) .*))")
_BEFORE = re.compile(r"(?:^|\b(?:an?|the|his|her|their|\w+['’]s) )((?:[\w-]+,? ){1,3})$", re.I)
# In the present tense, as scripts are: `sits`, but neither `glasses` nor `gorgeous`.
_VERB = re.compile(
    r"(?:and |then |\w+ly )?(?:who|whom|which|as|while|when|but|are|we|he|she|they|everyone|"
    r"(?!wearing|balding|gr[ae]ying|charming|striking|aging)[a-z]{2,}ing|"
    r"(?!his|glasses|jeans|\w+ties|\w+(?:ous|less))[a-z]+s)\b"
)
_LEADS_A_LOOK = re.compile(r"(?:an?|in|with|wearing|his|her) ")
_BARE_AGE = re.compile(r"(?:^|(?<=, ))(?:(?:now|also|age) )?(\d\d?)(?=,|$| with| and)", re.I)
_SOMEONE_ELSE = re.compile(
    r"(?:and )?[A-Z]{2}|and (?:an?|the|his|her) |(?:and )?[A-Z]\w+(?: \(| and |$)"
)
_FURTHEST = 300


def age_in(look: str) -> int | None:
    """`40s` is 45, and `late twenties` 28."""
    if not (found := _AGE.search(look)):
        return None
    number = found["number"].lower()
    age = int(number) if number.isdigit() else _NUMBERS[number]
    age += _NUMBERS[found["unit"].lower()] if found["unit"] else 0
    if found["decade"] and age % 10 == 0 and not found["decade"].endswith("ish"):
        age += _INTO_DECADE.get((found["part"] or "").lower(), 5)
    return age


def age_suggested(words: str) -> int | None:
    return next((AGED_NOUNS[word] for word in words_of(words) if word in AGED_NOUNS), None)


def look_around(text: str, start: int, end: int) -> str:
    """From `his tall bride JO (28), in a red coat, waves`: `tall bride, 28, in a red coat`."""
    before = SENTENCE_END.split(text[max(start - _FURTHEST, 0) : start])[-1]
    after, *later = SENTENCE_END.split(" ".join(f"x{text[end : end + _FURTHEST]}".split()))
    parts = [_epithet(before), *_after(after[1:].rstrip(".!…"))]
    if later and (said := _SHE_IS.fullmatch(later[0].rstrip(".!…"))):
        parts += _predicate(said)
    look = ", ".join(filter(None, (part.strip(" ,;:-") for part in parts)))
    return _BARE_AGE.sub(r"aged \1", look)


def _epithet(before: str) -> str:
    found = _BEFORE.search(before)
    kept: list[str] = []
    for word in reversed(found[1].lower().split() if found else ()):
        if not (_describes(word) or word.rstrip(",") in PERSON_NOUNS):
            break
        kept.insert(0, word)
    return " ".join(kept)


def _after(rest: str) -> Iterator[str]:
    if aside := _BRACKETS.match(rest):
        if not aside[1].isupper() or age_in(aside[1]):
            yield aside[1]
        rest = rest[aside.end() :]
    if (aside := _DASHES.match(rest)) and _describes(aside[1]):
        yield aside[1]
    elif said := _IS.fullmatch(rest):
        yield from _predicate(said)
    elif rest.startswith(", "):
        yield from _appositions(rest[2:].split(", "))
    elif rest.startswith((" in ", " with ", " wearing ")):
        yield from _appositions([_up_to_verb(rest[1:])], only_looks=True)


def _appositions(parts: list[str], *, only_looks: bool = False) -> Iterator[str]:
    for index, part in enumerate(parts):
        if _VERB.match(part) or (_SOMEONE_ELSE.match(part) and not _BARE_AGE.match(part)):
            return
        enclosed = any(_VERB.match(each) for each in parts[index + 1 :])
        if enclosed:
            yield part
        elif _describes(part) or (_LEADS_A_LOOK.match(part) and not only_looks):
            yield part.partition(" who ")[0]


def _up_to_verb(text: str) -> str:
    words = text.partition(", ")[0].split()
    verbs = (n for n in range(3, len(words)) if _VERB.match(words[n]) and not _describes(words[n]))
    return " ".join(words[: next(verbs, None)])


def _predicate(said: re.Match[str]) -> list[str]:
    words = said[1] or said[2]
    first = words.partition(", ")[0]
    is_a = words.startswith(("a ", "an ")) and not PERSON_NOUNS.isdisjoint(words_of(first))
    acts = said[1] and _VERB.match(words)
    return [words] if (is_a or _describes(first)) and not acts else []


def _describes(text: str) -> bool:
    words = re.findall(r"[a-z]+", text.lower())
    return not APPEARANCE.isdisjoint(words) or age_in(text.strip()) is not None
