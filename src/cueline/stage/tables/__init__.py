"""What the stage knows, as TOML files beside this module: sets, props, poses, faces and words."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__name__).joinpath(f"{name}.toml").read_text(encoding="utf-8"))


class Vocabulary:
    """Finds a table's entries in a text. Each lists its `words`, which may end in `s` or `es`."""

    def __init__(self, entries: Mapping[str, Mapping[str, Any] | str]) -> None:
        self._meanings = {
            word: name
            for name, entry in reversed(list(entries.items()))
            for word in _listed(entry if isinstance(entry, str) else entry.get("words", ""))
        }
        longest_first = sorted(self._meanings, key=len, reverse=True)
        words = "|".join(map(re.escape, longest_first)) or "(?!)"
        self._pattern = re.compile(rf"(?<![\w-])({words})(?:e?s)?(?![\w])")

    def matches(self, text: str) -> Iterator[tuple[str, re.Match[str]]]:
        found = self._pattern.finditer(text.lower().replace("’", "'"))
        return ((self._meanings[each[1]], each) for each in found)

    def all(self, text: str) -> list[str]:
        return list(dict.fromkeys(name for name, _ in self.matches(text)))

    def first(self, text: str) -> str | None:
        return next((name for name, _ in self.matches(text)), None)


@cache
def vocabulary(name: str, section: str = "") -> Vocabulary:
    return Vocabulary(table(name)[section] if section else table(name))


def _listed(words: str) -> Sequence[str]:
    return [word for each in words.lower().split(",") if (word := " ".join(each.split()))]
