"""A guess at who is a woman and who a man, so that a first cast needs little correcting."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from cueline.cast.names import SENTENCE_END, Mention, words_of
from cueline.cast.words import BODY_PARTS, FIRST_NAMES, GENDERED_NOUNS, TITLES, Gender, word_set


def _words(choices: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{choices})(?![a-z])", re.IGNORECASE)


# `him`, and `her` as an object, usually mean someone other than the subject.
_PRONOUNS: dict[Gender, re.Pattern[str]] = {
    "woman": _words(
        "she|herself|her(?= (?!(?:an?|the|and|as|at|in|on|to|up|out|off|with|from|into) )[a-z])"
    ),
    "man": _words("he|himself|his"),
}
_OWN_BODY = re.compile(rf"\b(?:(?:him|her)self|(?:his|her) (?:{'|'.join(BODY_PARTS)}))\b")
# As in `(40s, F)`.
_LETTER = re.compile(r"\d['’]?s?[,/]? ?[MF](?:,|$)|^[MF][,/] ?\d")
_LEADING_PRONOUN = re.compile(r"(?:She|He|His|Her)\b")
# What follows these is somebody else: `a friend of the bride`.
_ANOTHER = word_set("of with to for and who like than")
_SIGN: dict[Gender | None, int] = {"woman": 1, "man": -1, None: 0}
_LOOK_WEIGHT, _FIRST_NAME_WEIGHT = 5, 2.5


def of_words(text: str) -> Gender | None:
    """From a name or a look: `WOMAN'S VOICE`, `BAKER'S WIFE`, `40s, a tall man`."""
    if letter := _LETTER.search(text):
        return "woman" if "F" in letter[0] else "man"
    for part in text.split(","):
        words = words_of(re.sub(r"['’]S VOICE$", "", part, flags=re.I))
        for word in words:
            if word in _ANOTHER:
                break
            if word in GENDERED_NOUNS:
                return GENDERED_NOUNS[word]
    return None


def of_person(names: Sequence[str], look: str, votes: float = 0) -> Gender | None:
    """A name such as `MRS. LEE` settles it. Else the look, pronouns and first name are weighed."""
    if told := next(filter(None, map(of_words, names)), None):
        return told
    # After a title comes a surname.
    firsts = (words[0] for name in names if (words := words_of(name)) and words[0] not in TITLES)
    usual = next((FIRST_NAMES[word] for word in firsts if word in FIRST_NAMES), None)
    own_age = re.search(r"\bin (his|her) ", look)
    described = _SIGN[of_words(look)] or (_leaning(_PRONOUNS, f"{own_age[1]} x") if own_age else 0)
    return _gender(votes + _LOOK_WEIGHT * described + _FIRST_NAME_WEIGHT * _SIGN[usual])


def pronoun_votes(
    actions: Mapping[str, Sequence[Mention]], asides: Iterable[tuple[str, str]]
) -> Counter[str]:
    """Above zero for a woman. `asides` are parentheticals, each with its speaker.

    A pronoun stands for the one person who is named in its sentence, or else in the one before.
    """
    votes: Counter[str] = Counter()
    for action, mentions in actions.items():
        ahead, subject, start = list(reversed(mentions)), None, 0
        for end in (*(each.start() for each in SENTENCE_END.finditer(action)), len(action)):
            named = []
            while ahead and ahead[-1].start < end:
                named.append(ahead.pop())
            sentence = action[start:end].lstrip()
            if subject and _LEADING_PRONOUN.match(sentence):
                own = action[start : named[0].start] if named else sentence
                votes[subject] += _leaning(_PRONOUNS, own.split(maxsplit=1)[0] + " x")
                subject = None if named else subject
            elif named:
                until = named[1].start if named[1:] else end
                leaning = _leaning(_PRONOUNS, action[named[0].end : until])
                votes[named[0].name] += 0 if named[0].possessive else max(-1, min(leaning, 1))
                subject = None if named[1:] or named[0].possessive else named[0].name
            else:
                subject = None
            start = end
    for name, aside in asides:
        if own_body := _OWN_BODY.search(aside):
            votes[name] += _leaning(_PRONOUNS, own_body[0])
    return votes


def _leaning(patterns: Mapping[Gender, re.Pattern[str]], text: str) -> int:
    return sum(_SIGN[gender] * len(pattern.findall(text)) for gender, pattern in patterns.items())


def _gender(leaning: float) -> Gender | None:
    return None if not leaning else "woman" if leaning > 0 else "man"
