"""Lengths of time as people type them in a shot list. Pure."""

import re
import unicodedata

_NUMBER = r"(?:\d{1,9}(?:[.,]\d{0,17})?|[.,]\d{1,17})(?:e[-+]\d\d)?"
_CLOCK = re.compile(rf"(?:(\d{{1,2}}):)?(\d{{0,3}}):({_NUMBER})")
_TIMECODE = re.compile(r"(\d\d?):(\d\d):(\d\d)[:;](\d\d)")
_AMOUNT = re.compile(rf"""({_NUMBER}) ?([^\W\d]+|''|["'′])?\.? ?""")
_THOUSANDS = re.compile(r"(?<=\d)[., ](?=\d{3}(?!\d))")
_UNSET = {"", "-", "--", "–", "—", "?", "n/a", "na", "tbd", "tbc", "auto"}
_LONGEST = 40

FRAMES = "frames"
_SPELLINGS = {
    "ms": "msec millisecond milliseconds",
    "s": "sec secs second seconds sek sekunden secondes seg segundos 秒 \" ''",
    "min": "m mins minute minutes minuten minutos 分 ' ′",
    FRAMES: "f fr frame",
}
UNITS = {word: unit for unit, words in _SPELLINGS.items() for word in (unit, *words.split())}


class TooManyFrames(ValueError):
    """A timecode that was written at a higher frame rate than the one given."""


def parse_seconds(text: str, unit: str = "s", fps: float = 24) -> float | None:
    """None if no length was given. `unit` is for a bare number. Raises `ValueError`."""
    text = " ".join(unicodedata.normalize("NFKC", text.replace("″", '"')).casefold().split())
    text = text.removeprefix("~").strip()
    if text in _UNSET:
        return None
    if len(text) > _LONGEST:
        raise ValueError(text)
    if found := _TIMECODE.fullmatch(text):
        hours, minutes, seconds, frames = map(int, found.groups())
        if frames >= fps:
            raise TooManyFrames(text)
        return hours * 3600 + minutes * 60 + seconds + frames / fps
    if found := _CLOCK.fullmatch(text):
        return int(found[1] or 0) * 3600 + int(found[2] or 0) * 60 + _number(found[3])
    if unit in ("ms", FRAMES):
        text = _THOUSANDS.sub("", text)
    return _sum_of_amounts(text, unit, {"ms": 0.001, "s": 1, "min": 60, FRAMES: 1 / fps})


def _sum_of_amounts(text: str, unit: str, sizes: dict[str, float]) -> float:
    total, at, bare = 0.0, 0, unit
    while at < len(text):
        found = _AMOUNT.match(text, at)
        if not found or (found[2] or bare) not in UNITS:
            raise ValueError(text)
        read_as = UNITS[found[2] or bare]
        total += _number(found[1]) * sizes[read_as]
        # As in `1m30`, only seconds may follow without their unit.
        at, bare = found.end(), "s" if found[2] and read_as == "min" else ""
    return round(total, 9)


def _number(text: str) -> float:
    return float(text.replace(",", "."))
