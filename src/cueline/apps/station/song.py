"""A song's title and artist, and how songs are compared and searched."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff]")
_APOSTROPHES = str.maketrans("", "", "'’")
# Letters that have no accent to take off, as people type them without the key.
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "ı": "i"}
)
_ACCENTS = re.compile("[\u0300-\u036f]")
MAX_NAME_CHARACTERS = 200


@dataclass(frozen=True, slots=True)
class Song:
    """`id` is its file's, in the library."""

    id: str
    title: str
    artist: str = ""
    album: str = ""
    seconds: float = 0

    @property
    def label(self) -> str:
        return f"{self.artist} - {self.title}" if self.artist else self.title

    @property
    def identity(self) -> tuple[str, str]:
        """The same for two files of one song."""
        return folded(self.artist), folded(self.title)


def one_line(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", _CONTROLS.sub(" ", text)).split())


@lru_cache(maxsize=4096)
def folded(text: str) -> str:
    """Without case or punctuation, in any script. A name that is all punctuation keeps it."""
    plain = unicodedata.normalize("NFKC", text).casefold().translate(_APOSTROPHES)
    words = "".join(" " if unicodedata.category(each)[0] in "PZC" else each for each in plain)
    return " ".join(words.split()) or plain.strip()


def searchable(text: str) -> str:
    """Folded, and without accents."""
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", folded(text)))
    return unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS)
