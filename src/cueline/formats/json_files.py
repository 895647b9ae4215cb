"""JSON from other programs, within limits."""

from pathlib import Path
from typing import Any

import orjson

from cueline.errors import InvalidInput, TooLarge
from cueline.formats.source import decoded, read_limited

MAX_DEPTH = 64
MAX_VALUES = 2_000_000


def read_json(path: Path) -> Any:
    return parse_json(decoded(read_limited(path), path.name), path.name)


def parse_json(text: str, name: str) -> Any:
    if not text.strip():
        raise InvalidInput(f"{name} is empty.")
    if sum(map(text.count, ",[{")) > MAX_VALUES:
        raise TooLarge(f"{name} is over the limit of {MAX_VALUES:,} JSON values.")
    try:
        content = orjson.loads(text)
    except orjson.JSONDecodeError as error:
        if "depth" in error.msg or "recursion" in error.msg:
            raise _too_deep(name) from None
        raise InvalidInput(f"{name}, line {error.lineno}: damaged JSON ({error.msg}).") from None
    level = [content]
    for _ in range(MAX_DEPTH):
        level = [inner for value in level for inner in _inside(value)]
    if level:
        raise _too_deep(name)
    return content


def _inside(value: Any) -> Any:
    return value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()


def _too_deep(name: str) -> TooLarge:
    return TooLarge(f"{name} is over the limit of {MAX_DEPTH} levels of nesting.")
