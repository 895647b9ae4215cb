"""What is known of a voice from its name, and which voices the built-in engines can fetch."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from typing import Literal

from cueline.engines import kokoro_voices, piper
from cueline.engines.piper_voices import PUBLISHED
from cueline.engines.voice_names import blend_of, parts_of
from cueline.speech.languages import language_code

Sex = Literal["woman", "man"]

# The models whose voices take treatments, such as `:low`.
BUILT_IN = (piper.MODEL, kokoro_voices.MODEL)

_SEXES: dict[str, Sex] = {"f": "woman", "m": "man"}
# OpenAI's voices, and those that say it in their names.
_SEX_IN_NAME: dict[Sex, re.Pattern[str]] = {
    "woman": re.compile(r"(?<![a-z])(female|ljspeech|cori|coral|nova|sage|shimmer)(?![a-z])"),
    "man": re.compile(r"(?<![a-z])(male|john|ash|echo|fable|onyx)(?![a-z])"),
}
_NAMES = {"ljspeech": "LJ"}
_TREATMENTS = {
    **{"deep": "much lower", "low": "lower", "high": "higher", "light": "much higher"},
    **{"dark": "darker", "bright": "brighter", "slow": "slower", "quick": "quicker"},
}


@dataclass(frozen=True, slots=True)
class Voice:
    """`name` is for people. With no `locale`, it may speak any language."""

    id: str
    name: str
    locale: str | None
    sex: Sex | None

    @property
    def language(self) -> str | None:
        return self.locale and language_code(self.locale)

    def speaks(self, language: str) -> bool:
        return self.language in (None, language)


@lru_cache(maxsize=4096)
def describe(voice: str) -> Voice:
    parts = parts_of(voice)
    sex = next((sex for sex, told in _SEX_IN_NAME.items() if told.search(voice.lower())), None)
    locale: str | None = None
    if found := PUBLISHED.fullmatch(parts.model):
        name, locale = _NAMES.get(found[3]) or _readable(found[3]), found[1].replace("_", "-")
        name = f"{name} {_readable(parts.speaker)}" if parts.speaker else name
        sex = _piper_voices().get(parts.base) or sex
    elif blend := list(blend_of(parts.model)):
        name = " + ".join(_readable(each[3:]) for each in blend)
        locale = kokoro_voices.locale_of(blend[0])
        sex = _SEXES[blend[0][1]] if len({each[1] for each in blend}) == 1 else None
    else:
        name = _readable(re.sub(r"\.(wav|mp3)$", "", parts.base))
    return Voice(
        voice, ", ".join([name, *map(_TREATMENTS.__getitem__, parts.treatments)]), locale, sex
    )


def catalogue(model: str | None) -> Sequence[str]:
    """Nothing for a model that is not built in."""
    if model == piper.MODEL:
        return list(_piper_voices())
    return kokoro_voices.VOICES if model == kokoro_voices.MODEL else ()


def voices_for(language: str, model: str | None, listed: Sequence[str]) -> list[str]:
    """Those of a document's voices that speak a language, or else the catalogue's.

    Where the language has a region, as `pt-PT` has, that region's voices from the catalogue lead.
    """
    code, locale = language_code(language), language.replace("_", "-").lower()
    if own := [voice for voice in listed if describe(voice).speaks(code)]:
        return own
    found = [each for each in map(describe, catalogue(model)) if each.language == code]
    return [each.id for each in sorted(found, key=lambda e: str(e.locale).lower() != locale)]


def _readable(name: str) -> str:
    return " ".join(word[:1].upper() + word[1:] for word in name.split("_"))


@cache
def _piper_voices() -> dict[str, Sex | None]:
    table = tomllib.loads((files(__package__) / "piper_catalogue.toml").read_text("utf-8"))
    rows = (row.partition(" ") for rows in table.values() for row in rows)
    return {voice: _SEXES.get(sex) for voice, _, sex in rows}
