"""The names in a script: those in a cue, and those that its action calls people by."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from cueline.cast.words import AGE_PREFIXES, PERSON_NOUNS, TITLES, word_set

WORD = re.compile(r"[^\W_]+(?:(?:-|['’](?![sS]\b))[^\W_]+)*(?:['’][sS]\b)?")
SENTENCE_END = re.compile(
    r"(?<=[.!?…])(?<!\b[A-Z]\.)(?<!\b(?i:mr|ms|dr|st|lt)\.)(?<!\b(?i:mrs|sgt|det|col|rev)\.)"
    r"(?<!\b(?i:capt|prof)\.)\s+"
)
_JOINER = re.compile(r"\s+(?:&|\+|and)\s+|,\s+", re.I)
_VOICE = re.compile(r"(.+?)(?:['’]S?\s+VOICE)|(?:THE )?VOICE OF (.+)", re.I)
_SMALL_WORDS = word_set("the a an of in on at with and de la le van von voice")
_ONLY_HEARD = word_set(
    """voice voices narrator radio tv television intercom loudspeaker pa tannoy phone telephone
    voicemail machine recording computer announcement"""
)
_ANOTHER_NAME = re.compile(r"(?<=[a-z]) [A-Z][a-z]|(?<=[A-Z]) [A-Z]{2}")
_LONGEST_NAME = 5


@dataclass(frozen=True, slots=True)
class Mention:
    """`name` is the character's own, whatever the text called them."""

    name: str
    start: int
    end: int
    possessive: bool = False


@lru_cache(maxsize=4096)
def words_of(name: str) -> tuple[str, ...]:
    return tuple(WORD.findall(name.casefold().replace("’", "'")))


@lru_cache(maxsize=4096)
def speakers_in(cue: str) -> tuple[str, ...]:
    """`ANN & BOB` is two. `MAN WITH HAT AND CANE` and `SMITH, JR.` are one."""
    parts = tuple(_JOINER.split(cue.strip()))
    joined = len(parts) > cue.count(", ") + 1
    simple = all(0 < len(words := words_of(p)) <= 2 and "with" not in words for p in parts)
    return parts if joined and simple else (cue.strip(),)


def names_in_list(listed: str) -> list[str]:
    """From a field such as `present`, as people type it: `Ann, Bob and Cy`."""
    return [name for name in re.split(r"\s*[,;&]\s*|\s+(?i:and)\s+", listed.strip()) if name]


def is_voice(cue: str) -> bool:
    """`NARRATOR`, `RADIO` and `ANN'S VOICE` are heard and not seen."""
    return not _ONLY_HEARD.isdisjoint(words_of(cue)[-1:]) or owner_of_voice(cue) is not None


def is_role(name: str) -> bool:
    """`BORED BOY` and `COP #2` say what somebody is, and not who."""
    words = [word for word in words_of(name) if not word.isdigit()]
    if "the" in words[1:2]:
        return words[0] in PERSON_NOUNS
    described = any(word in ("in", "with", "at", "on") for word in words[1:])
    return bool(words) and (words[-1] in PERSON_NOUNS or words[-1] == "voice" or described)


def owner_of_voice(cue: str) -> str | None:
    return found[1] or found[2] if (found := _VOICE.fullmatch(cue)) else None


def without_age(name: str) -> str | None:
    """`YOUNG WILL` is Will, but a `YOUNG WOMAN` is not the `WOMAN`."""
    first, _, rest = name.partition(" ")
    return rest if rest and first.casefold() in AGE_PREFIXES and not is_role(rest) else None


def proper_words(name: str) -> list[str]:
    """The first names and surnames in a name."""
    if is_role(name):
        return []
    common = (TITLES, PERSON_NOUNS, AGE_PREFIXES, _SMALL_WORDS)
    words = (word for word in words_of(name) if word.isalpha() and len(word) > 1)
    return [word for word in words if not any(word in each for each in common)]


class Names:
    """Finds people in text, in time that does not grow with the cast.

    `people` has each one's name and aliases. A first name or surname that is theirs alone will do.
    """

    def __init__(self, people: Mapping[str, Sequence[str]]) -> None:
        holders = defaultdict[str, set[str]](set)
        for name, aliases in people.items():
            for word in (word for each in (name, *aliases) for word in proper_words(each)):
                holders[word].add(name)
        self._forms: dict[tuple[str, ...], str] = {
            (word,): min(names) for word, names in holders.items() if len(names) == 1
        }
        self._parts = self._forms.keys() - {
            words_of(e) for n, more in people.items() for e in (n, *more)
        }
        self._forms |= {words_of(each): name for name, others in people.items() for each in others}
        self._forms |= {words_of(name): name for name in people}
        self._forms.pop((), None)
        self._starts = {form[0].removesuffix("'s") for form in self._forms}
        self._in_lower_case = {words_of(name) for name in people if name.islower()}
        # Chinese and Japanese have neither capitals nor spaces.
        caseless = [name for name in people if name.upper() == name.lower() and not name.isascii()]
        longest_first = map(re.escape, sorted(caseless, key=len, reverse=True))
        self._caseless = re.compile("|".join(longest_first)) if caseless else None

    def owner(self, name: str) -> str | None:
        return self._forms.get(words_of(name))

    def mentions(self, text: str) -> list[Mention]:
        """Will is named by `WILL` and `Will`, but not by `will`."""
        found = list(self._spaced(text))
        if self._caseless:
            unspaced = {Mention(each[0], *each.span()) for each in self._caseless.finditer(text)}
            found = sorted({*found, *unspaced}, key=lambda each: each.start)
        return found

    def _spaced(self, text: str) -> Iterator[Mention]:
        tokens = list(WORD.finditer(text))
        words = [token[0].casefold().replace("’", "'") for token in tokens]
        reached = 0
        for index, word in enumerate(words):
            if index < reached or word.removesuffix("'s") not in self._starts:
                continue
            for last in range(min(index + _LONGEST_NAME, len(words)) - 1, index - 1, -1):
                form = (*words[index:last], words[last].removesuffix("'s"))
                start, end = tokens[index].start(), tokens[last].end()
                name = self._forms.get(form)
                # `Hill Street` is not Jenny Hill.
                if (
                    form in self._parts
                    and _ANOTHER_NAME.match(text, end)
                    and not words[last].endswith("'s")
                ):
                    continue
                if name and (not tokens[last][0].islower() or form in self._in_lower_case):
                    yield Mention(name, start, end, words[last].endswith("'s"))
                    reached = last + 1
                    break
