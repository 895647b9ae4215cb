"""A guess at who is a woman and who a man, so that a first cast needs little correcting.

It reads only what an English script says of a character. First names prove too little.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from enum import Enum


class Gender(Enum):
    FEMALE = 1
    MALE = -1


def _words(choices: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{choices})(?![a-z'’])", re.IGNORECASE)


# Piper's and OpenAI's by name. Kokoro's say it in their second letter.
_VOICES = {
    Gender.FEMALE: _words("female|ljspeech|cori|coral|nova|sage|shimmer|^[a-z]f(?=_)"),
    Gender.MALE: _words("male|john|ash|echo|fable|onyx|^[a-z]m(?=_)"),
}
_NOUNS = {
    Gender.FEMALE: _words(
        "female|woman|girl|lady|mrs|ms|miss|queen|princess|mother|mum|mom|grandma|grandmother|"
        "aunt|sister|daughter|wife|widow|waitress"
    ),
    Gender.MALE: _words(
        "male|man|boy|guy|mr|sir|lord|king|prince|father|dad|grandpa|grandfather|uncle|brother|"
        "son|husband|widower|waiter"
    ),
}
# `him`, and `her` as an object, usually mean someone other than the subject.
_PRONOUNS = {
    Gender.FEMALE: _words(
        "she|herself|her(?= (?!(?:an?|the|and|as|at|in|on|to|up|out|off) )[a-z])"
    ),
    Gender.MALE: _words("he|himself|his"),
}
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
# As in `MARIA (40s), a tall woman,` and `her son THEO`.
_APPOSITION = re.compile(r"(?: \([^()]*\))?, (?:an?|the|his|her) [^,.]*")
_WORD_BEFORE = re.compile(r"\w+,? $")
_LONGEST_NOUN = 14
_NOUN_WEIGHT = 3


def of_voice(voice: str) -> Gender | None:
    return _gender(_leaning(_VOICES, voice))


def of_characters(looks: Mapping[str, str], actions: Iterable[str]) -> dict[str, Gender | None]:
    """`looks` has each name's description. That and the name itself outrank the action."""
    votes = _votes(list(looks), actions)
    return {
        name: _gender(_leaning(_NOUNS, f"{name} {described}") or votes[name.casefold()])
        for name, described in looks.items()
    }


def _votes(names: list[str], actions: Iterable[str]) -> Counter[str]:
    """A pronoun stands for the first who is named in its sentence, or else in the one before."""
    choices = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    named = re.compile(rf"(?<!\w)(?:{choices})(?!\w)", re.IGNORECASE)
    votes: Counter[str] = Counter()
    for action in actions:
        subject = None
        for sentence in _SENTENCE_END.split(action):
            mentions = [each for each in named.finditer(sentence) if not each[0].islower()]
            for each in mentions:
                votes[each[0].casefold()] += _NOUN_WEIGHT * _leaning(_NOUNS, _introduction(each))
            if mentions:
                subject, sentence = mentions[0][0].casefold(), sentence[mentions[0].end() :]
            if subject:
                votes[subject] += _leaning(_PRONOUNS, sentence)
            subject = subject if mentions else None
    return votes


def _introduction(name: re.Match[str]) -> str:
    """Only a name in capitals is being introduced."""
    if not name[0].isupper():
        return ""
    before = _WORD_BEFORE.search(name.string, max(name.start() - _LONGEST_NOUN, 0), name.start())
    after = _APPOSITION.match(name.string, name.end())
    return " ".join(each[0] for each in (before, after) if each)


def _leaning(patterns: Mapping[Gender, re.Pattern[str]], text: str) -> int:
    return sum(gender.value * len(pattern.findall(text)) for gender, pattern in patterns.items())


def _gender(leaning: int) -> Gender | None:
    return Gender(1 if leaning > 0 else -1) if leaning else None
