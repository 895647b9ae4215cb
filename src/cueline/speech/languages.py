"""Which language a name, a code or a text stands for."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

ENGLISH = "en"

# Other codes, and names that people write in place of a code.
_ALSO = {
    **{"iw": "he", "nb": "no", "nn": "no", "cmn": "zh", "mandarin": "zh", "farsi": "fa"},
    **{"español": "es", "espanol": "es", "castellano": "es", "français": "fr", "francais": "fr"},
    **{"deutsch": "de", "italiano": "it", "português": "pt", "portugues": "pt", "polski": "pl"},
    **{"nederlands": "nl", "svenska": "sv", "русский": "ru", "中文": "zh", "日本語": "ja"},
    **{"eng": "en", "spa": "es", "fra": "fr", "fre": "fr", "deu": "de", "ger": "de", "ita": "it"},
    **{"por": "pt", "rus": "ru", "zho": "zh", "jpn": "ja"},
}
_CODE = re.compile(r"([a-z]{2,3})(?:[-_]\w+)*")
_NOT_WORDS = re.compile(r"[^\w']+")
# The share is in percent. Less, of either, could be a foreign phrase in an English script.
_LEAST_TEXT, _MOST_TEXT, _LEAST_SHARE = 60, 200_000, 60


@lru_cache(maxsize=256)
def language_code(written: str) -> str:
    """`es` for `es-MX`, `Spanish` or `Español`. What is not known is left as it is."""
    lowered = written.strip().lower()
    if found := _CODE.fullmatch(lowered):
        return _ALSO.get(found[1], found[1])
    codes = {name.lower(): code for code, name in _names().items()} | _ALSO
    return next((codes[word] for word in _NOT_WORDS.split(lowered) if word in codes), written)


def language_name(code: str) -> str:
    return _names().get(code, code)


def detect_language(texts: Iterable[str]) -> str | None:
    """None if there is too little text, or no one language clearly has most of it."""
    import pycld2

    # It refuses control characters.
    sample = _NOT_WORDS.sub(" ", " ".join(texts)[:_MOST_TEXT])
    reliable, size, ((_, code, share, _), *_) = pycld2.detect(sample, isPlainText=True)
    sure = reliable and size >= _LEAST_TEXT and share >= _LEAST_SHARE and code != "un"
    return language_code(code) if sure else None


@cache
def _names() -> dict[str, str]:
    import pycld2

    named = [(_ALSO.get(code, code), name) for name, code in pycld2.LANGUAGES if code.isalpha()]
    return {code: name.replace("_", " ").title() for code, name in reversed(named)}
