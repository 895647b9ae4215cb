"""The one place where written text becomes what a speech engine is given."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from functools import lru_cache

from cueline.core.documents.items import Item
from cueline.core.renders.recipes import Recipe
from cueline.speech.english import read_aloud
from cueline.speech.markup import plain_text

_LOCALE_OF_VOICE = re.compile(r"([a-z]{2,3})_[A-Z]{2}-")
# Letters and digits that the next character turns into emoji.
_DISGUISED = re.compile(".[\ufe0f\u20e3]+")
_EMOTICON = re.compile(r"(?<!\S)(?:[:;]-?[()DP]|<3)(?!\S)")
_BRACKETS = re.compile(r"[\[\]{}<>*_~^|\\`]+")
_PICTURE_MARKS = re.compile("[\ufe00-\ufe0f\U000e0100-\U000e01ef]")
_BREAK = re.compile(r" ?(?:-{2,}|[—―]+) ?| [-–] ")
_LOOSE_MARK = re.compile(r" (?=[,.!?;:](?: |$))|(?<=[.!?]),(?= [A-Z])")
_TYPOGRAPHY = str.maketrans({"‘": "'", "’": "'", "“": '"', "”": '"', "…": "...", "−": "-"})
# Symbols that are read, and joiners that spell Persian and Indic words.
_KEPT = "°№\u200c\u200d"

Reader = Callable[[str], str]
Say = Callable[[Item, str, str | None], Recipe | None]


def speech(item: Item, text: str, voice: str | None, english: Reader = read_aloud) -> Recipe | None:
    """The recipe for saying `text` in an item's document, or None if it is only a pause."""
    settings = item.root.values
    language = language_of(item, voice)
    words = spoken(text, settings.get("pronunciations"), language, english)
    return Recipe("speech", {"text": words}, voice=voice) if words else None


def spoken(
    text: str,
    pronunciations: Mapping[str, str] | None = None,
    language: str = "en",
    english: Reader = read_aloud,
) -> str:
    """Text as a person would read it out, or "" if there is nothing to say.

    Numbers and abbreviations are spelt out in English only. In other languages they are left to
    the engine.
    """
    return _spoken(text, tuple((pronunciations or {}).items()), language, english) if text else ""


@lru_cache(maxsize=16384)
def _spoken(
    text: str, pronunciations: tuple[tuple[str, str], ...], language: str, english: Reader
) -> str:
    text = " ".join(plain_text(text).split())
    if not text.isascii():
        text = text.translate(_TYPOGRAPHY)
    if pronunciations:
        text = _respelt(text, pronunciations)
    text = _without_pictures(text)
    if language.lower().replace("_", "-").partition("-")[0] == "en":
        text = english(text)
    text = " ".join(_BRACKETS.sub(" ", text).split())
    text = _LOOSE_MARK.sub("", _BREAK.sub(", ", text)).strip(" ,")
    return text if any(map(str.isalnum, text)) else ""


def language_of(item: Item, voice: str | None) -> str:
    """That of the item's document, or else that of the voice."""
    found = _LOCALE_OF_VOICE.match(voice or "")
    return str(item.root.values.get("language") or (found[1] if found else "en"))


def _without_pictures(text: str) -> str:
    text = _EMOTICON.sub("", text)
    if text.isascii() and text.isprintable():
        return text
    text = _PICTURE_MARKS.sub("", _DISGUISED.sub(" ", text))
    text = "".join(_if_readable(each) for each in text)
    return re.sub(r"(?<!\S)\u200d+", "", text)


def _if_readable(character: str) -> str:
    category = unicodedata.category(character)
    if character in _KEPT or not category.startswith(("So", "Sk", "C")):
        return character
    # A soft hyphen or a direction mark may stand inside a word.
    return "" if category == "Cf" else " "


def _respelt(text: str, pronunciations: tuple[tuple[str, str], ...]) -> str:
    pattern, sounds = _lexicon(pronunciations)
    return pattern.sub(lambda found: _sound_of(found[0], sounds), text)


def _sound_of(word: str, sounds: Mapping[str, str]) -> str:
    return sounds.get(word, sounds.get(word.lower(), word))


@lru_cache(maxsize=16)
def _lexicon(pronunciations: tuple[tuple[str, str], ...]) -> tuple[re.Pattern[str], dict[str, str]]:
    """Whole words in any case, longest first. An entry in the same case has precedence."""
    exact = {" ".join(word.translate(_TYPOGRAPHY).split()): sound for word, sound in pronunciations}
    words = sorted(filter(None, exact), key=len, reverse=True)
    # Scripts without capitals often have no spaces either.
    choices = [
        re.escape(word) if not word.isascii() and word.lower() == word.upper() else _whole(word)
        for word in words
    ]
    sounds = {word.lower(): sound for word, sound in exact.items()} | exact
    return re.compile("|".join(choices) or "(?!)", re.IGNORECASE), sounds


def _whole(word: str) -> str:
    return rf"(?<!\w){re.escape(word)}(?!\w)"
