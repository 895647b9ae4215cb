"""Reads a cast from a script's action and cues. It knows no kind of document."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from cueline.cast import gender
from cueline.cast.looks import age_in, age_suggested, look_around
from cueline.cast.names import (
    Mention,
    Names,
    is_role,
    owner_of_voice,
    proper_words,
    speakers_in,
    without_age,
    words_of,
)
from cueline.cast.words import FIRST_NAMES, PERSON_NOUNS, TITLES, Gender, word_set

_CAPITALS = (
    r"(?:(?:MRS?|MS|DR|ST|LT|SGT|DET|COL|REV|CAPT|PROF)\.|(?:Ma?c)?[A-ZÀ-Þ][A-ZÀ-Þ'’-]*[A-ZÀ-Þ])"
)
IN_CAPITALS = re.compile(rf"(?<![\w'’\"“-]){_CAPITALS}(?: {_CAPITALS}){{0,4}}(?: #\d+)?(?!\w)")
_AGE_FOLLOWS = re.compile(r" ?\(([^()]{1,80})\)|, ([^,.]{1,30})")
_NO_PART_OF_A_NAME = word_set("a an the another on of to and pov angle close insert reveal see we")
_ADULT = 18
# A character who is named more often than this has been introduced.
_MENTIONS_READ = 40


@dataclass(frozen=True, slots=True)
class Person:
    name: str
    aliases: tuple[str, ...] = ()
    gender: Gender | None = None
    age: int | None = None
    look: str = ""


def read_cast(
    actions: Iterable[str],
    speeches: Iterable[tuple[str, str]],
    known: Mapping[str, Sequence[str]] | None = None,
) -> list[Person]:
    """Everyone who speaks or is introduced. `speeches` are cues, each with its parenthetical.

    Those who are `known`, by name and aliases, stay people of their own.
    """
    texts = [text for text in dict.fromkeys(actions) if text]
    said = [(name, aside) for cue, aside in speeches for name in speakers_in(cue) if name]
    people = {name: list(aliases) for name, aliases in (known or {}).items()}
    _add_speakers(people, dict.fromkeys(name for name, _ in said))
    _join_full_names(people, [name for name, _ in said], known or {})
    _add_introduced(people, dict.fromkeys(name for text in texts for name in _introduced(text)))

    names = Names(people)
    mentions = {text: names.mentions(text) for text in texts}
    votes = gender.pronoun_votes(mentions, ((names.owner(n) or n, a) for n, a in said if a))
    places = defaultdict[str, list[tuple[str, Mention]]](list)
    for text, found in mentions.items():
        for each in found:
            if not each.possessive and not without_age(text[each.start : each.end]):
                places[each.name].append((text, each))
    return [_person(name, aliases, places[name], votes[name]) for name, aliases in people.items()]


def _add_speakers(people: dict[str, list[str]], cues: Iterable[str]) -> None:
    owners = {words_of(each): name for name, aliases in people.items() for each in aliases}
    owners |= {words_of(name): name for name in people}
    # The shortest first, so that WILL is there before YOUNG WILL.
    for cue in sorted(cues, key=lambda cue: bool(owner_of_voice(cue)) + bool(without_age(cue))):
        if words_of(cue) in owners:
            continue
        plain = owner_of_voice(cue) or cue
        owner = owners.get(words_of(plain)) or owners.get(words_of(without_age(plain) or plain))
        owner = owner or (cue if is_role(plain) else plain)
        owners[words_of(cue)] = owners[words_of(owner)] = owner
        people.setdefault(owner, []).extend([cue] if cue != owner else [])


def _join_full_names(
    people: dict[str, list[str]], cues: Sequence[str], known: Collection[str]
) -> None:
    """`ANN LEE` is the `ANN` of other cues, unless there are more Anns or they talk together."""
    talking = {frozenset(pair) for pair in pairwise(cues)}
    by_first = defaultdict[str, list[str]](list)
    for name in people:
        if proper_words(name) == list(words_of(name)) and len(words_of(name)) == 2:
            by_first[name.split()[0]].append(name)
    for first, (full, *more) in by_first.items():
        is_apart = more or full in known or frozenset((first, full)) in talking
        if first in people and first != full and not is_apart:
            people[first] += [full, *people.pop(full)]


def _add_introduced(people: dict[str, list[str]], found: Iterable[tuple[str, bool]]) -> None:
    """`WILL BLOOM` is the `WILL` who speaks, and `DR. ANN LEE` the `LEE`."""
    names, added = Names(people), dict[tuple[str, ...], str]()
    shared = {(word,) for name in people for word in proper_words(name)}
    for name, is_someone in found:
        if names.owner(name) or words_of(name) in added or words_of(name) in shared:
            continue
        # `VERY TALL MAN` is the `TALL MAN` who speaks.
        if is_role(name) and name.count(" ") > 1 and (owner := names.owner(name.split(" ", 1)[1])):
            people[owner].append(name)
            continue
        own = proper_words(name)
        first = (names.owner(own[0]) or added.get((own[0],))) if own else None
        last = names.owner(own[-1]) if own and is_someone else None
        owner = next((each for each in (first, last) if each and _may_be(name, each)), None)
        if owner and (is_someone or len(own) <= 2):
            people[owner] += [name] if is_someone or not own[-1].endswith(("s", "ing")) else []
        elif is_someone:
            people[name], owner = [], name
            added |= {(word,): name for word in own[:1]}
        if owner:
            added[words_of(name)] = owner


def _may_be(name: str, other: str) -> bool:
    """One has all the names of the other, and they are not `MR.` and `MRS.`"""
    ours, theirs = set(proper_words(name)), set(proper_words(other))
    genders = {gender.of_person([each], "") for each in (name, other)}
    return bool(theirs) and (ours <= theirs or theirs <= ours) and len(genders - {None}) < 2


def _introduced(text: str) -> Iterator[tuple[str, bool]]:
    """Each run of capitals, and whether it is surely a person. Scripts put sounds in them too."""
    for line in text.splitlines():
        for found in () if line.isupper() else IN_CAPITALS.finditer(line):
            parts = re.sub(r"['’]S$", "", found[0]).split()
            while parts and parts[0].lower() in _NO_PART_OF_A_NAME:
                del parts[0]
            if not (words := words_of(name := " ".join(parts))):
                continue
            aside = _AGE_FOLLOWS.match(line, found.end())
            aged = aside is not None and age_in(aside[1] or aside[2]) is not None
            noun = next((word for word in reversed(words) if not word.isdigit()), "")
            named = words[0] in FIRST_NAMES or (words[0] in TITLES and len(words) > 1)
            plural = noun.endswith("s") and not noun.endswith("ss")
            simple = len(words) <= 3 and not any(word.endswith("'s") for word in words)
            is_someone = aged or noun in PERSON_NOUNS or (named and simple and not plural)
            if is_someone or simple:
                yield name, is_someone


def _person(
    name: str, aliases: list[str], places: Sequence[tuple[str, Mention]], votes: int
) -> Person:
    looks = [
        look
        for index, (text, each) in enumerate(places[:_MENTIONS_READ])
        if index == 0 or text[each.start : each.end].isupper() or text[each.end :][:2] == " ("
        if (look := look_around(text, each.start, each.end))
    ]
    # Somebody who is first seen as a child, and then grown, is drawn grown.
    grown = (look for look in looks if (age_in(look) or 0) >= _ADULT)
    look = looks[0] if looks else ""
    if (age := age_in(look)) is not None and age < _ADULT:
        look = next(grown, look)
    ages = (age for each in (look, *looks) if (age := age_in(each)) is not None)
    age = next(ages, None) or age_suggested(name if is_role(name) else "") or age_suggested(look)
    sex = gender.of_person([name, *aliases], look, votes)
    return Person(name, tuple(dict.fromkeys(aliases)), sex, age, look)
