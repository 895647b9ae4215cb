"""Reads PortOS's records, in which any field may be missing or of another type. Pure."""

from collections.abc import Iterator, Mapping
from typing import Any

Record = Mapping[str, Any]

STORYBOARDS, COMIC_PAGES = "storyboards", "comicPages"
AUDIO, EPISODE_VIDEO = "audio", "episodeVideo"


def record(holder: Any, *keys: str) -> Record:
    for key in keys:
        holder = holder.get(key) if isinstance(holder, dict) else None
    return holder if isinstance(holder, dict) else {}


def entries(holder: Record, key: str) -> list[Any]:
    found = holder.get(key)
    return found if isinstance(found, list) else []


def text(holder: Record, key: str) -> str:
    found = holder.get(key)
    return str(found).strip() if type(found) in (str, int, float) else ""


def speeches(holder: Record) -> Iterator[tuple[str, str]]:
    for entry in entries(holder, "dialogue"):
        speech = {"line": entry} if isinstance(entry, str) else record(entry)
        if text(speech, "character") or text(speech, "line"):
            yield text(speech, "character"), text(speech, "line")


def rest(holder: Record, *used: str) -> dict[str, Any]:
    """The fields that Cueline has no place for."""
    return given({key: value for key, value in holder.items() if key not in used})


def given(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value not in (None, "", [], {})}
