"""Checks a model's rewording of a break. If it is in doubt, the template's text is used."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from cueline.apps.station.break_words import (
    CLOCK_TIME,
    MAX_WORDS_CHARACTERS,
    Facts,
    mentions,
    place_of,
)
from cueline.apps.station.order.everyday_words import EVERYDAY
from cueline.apps.station.song import Song, folded

_QUOTED = re.compile(r'["“«]([^"“”«»]+)["”»]')
_SENTENCE_END = re.compile(r"[.!?…\n]")
_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*")
# What leads up to a name in a presenter's talk.
_INTRODUCTION = re.compile(
    r"\b(?:by|from|featuring|called|titled|that was|here's|here is|next(?: up| is)?|coming up"
    r"|then|later|some|playing|heard?)[,:]? (?:the )?$",
    re.IGNORECASE,
)
_ENDING = re.compile(r"(?:'\w+|s|ly|ing|ed)$")
# A shorter name turns up in ordinary speech.
_TELLING_CHARACTERS = 4


def unfaithful(
    words: str,
    text: str,
    states: Facts,
    others: Iterable[Song],
    own_names: str = "",
    *,
    english: bool = True,
) -> str | None:
    """Why a model's rewording of `text` cannot be trusted.

    `others` are songs that it may know. It may use the names in `own_names`, such as its own.
    """
    if not any(map(str.isalnum, words)):
        return "the model's answer was blank"
    if len(words) > MAX_WORDS_CHARACTERS:
        return "the model's answer was too long"
    given = [name for song in states.songs for name in (song.title, song.artist)]
    names = sorted((n for n in given if mentions(text, n)), key=lambda n: place_of(text, n))
    if missing := [name for name in names if not mentions(words, name)]:
        return f"the model left out {missing[0]}"
    known = (name for song in others for name in (song.title, song.artist))
    mentioned = [
        *(name for name in known if len(name) >= _TELLING_CHARACTERS and mentions(words, name)),
        *_QUOTED.findall(words),
        *(name for name in _possible_names(words, english) if not mentions(own_names, name)),
    ]
    if wrong := [name for name in mentioned if not mentions(text, name)]:
        return f"the model named {wrong[0]}"
    if names != sorted(names, key=lambda name: place_of(words, name)):
        return "the model mixed up the tracks"
    if set(CLOCK_TIME.findall(folded(words))) - set(CLOCK_TIME.findall(folded(text))):
        return "the model gave a time"
    return None


def _possible_names(words: str, english: bool) -> Iterator[str]:
    """Where capitals cannot mark a name, any word that is not common may be one."""
    has_capitals = words != words.lower()
    for sentence in _SENTENCE_END.split(words.replace("’", "'")):
        for index, found in enumerate(_WORD.finditer(sentence)):
            word = found[0].removesuffix("'s")
            if word.partition("'")[0] in ("I", "i"):
                continue
            if index and word[0].isupper():
                yield word
            elif english and not _is_everyday(word.lower()):
                is_introduced = _INTRODUCTION.search(sentence[: found.start()])
                if is_introduced or not (index and has_capitals and _is_common_word(word)):
                    yield word


def _is_everyday(word: str) -> bool:
    stem = _ENDING.sub("", word)
    return not EVERYDAY.isdisjoint((word, stem, f"{stem}e"))


def _is_common_word(word: str) -> bool:
    """The dictionary spells names with a capital, and is American."""
    return any(map(_dictionary().lookup, (word, word.replace("our", "or"))))


@cache
def _dictionary() -> Any:
    from spylls.hunspell import Dictionary

    return Dictionary.from_files("en_US")
