"""Which languages' voices can read which alphabets."""

import unicodedata
from itertools import groupby

from cueline.engines.faults import Rejected
from cueline.engines.voice_names import VoiceName

# Given another script, a voice reads out the names of its letters, and reports no error.
_READERS = {
    "ARABIC": "ar fa ur ku ps",
    "ARMENIAN": "hy",
    "BENGALI": "bn",
    "CJK": "zh cmn yue ja",
    "CYRILLIC": "ru uk sr bg kk be mk",
    "DEVANAGARI": "hi ne mr",
    "GEORGIAN": "ka",
    "GREEK": "el",
    "GUJARATI": "gu",
    "HANGUL": "ko",
    "HEBREW": "he",
    "HIRAGANA": "ja",
    "KANNADA": "kn",
    "KATAKANA": "ja",
    "MALAYALAM": "ml",
    "SINHALA": "si",
    "TAMIL": "ta",
    "TELUGU": "te",
    "THAI": "th",
}


def require_readable(text: str, voice: VoiceName, language: str) -> None:
    if text.isascii():
        return
    for script, run in groupby(text, _script_of):
        word = "".join(run)
        # A lone Greek letter is a symbol, and its name is the right reading.
        if script in _READERS and language not in _READERS[script].split():
            if len(word) > 1 or script != "GREEK":
                raise Rejected(
                    f"the voice {voice.model} cannot read {word[:20]!r}; choose a voice in that "
                    "language, or respell it in the document's pronunciations"
                )


def _script_of(character: str) -> str:
    return unicodedata.name(character, "").partition(" ")[0] if character.isalpha() else ""
