"""Says which place in a library a job's owner string names. Pure."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from typing import Any
from urllib.parse import unquote

from cueline.apps.portos.ids import stamped_ids
from cueline.apps.portos.records import COMIC_PAGES, STORYBOARDS, Record, entries, record

PREFIX = "pipeline:"
SEASON = "season"

# Steps down the library, with positions from zero:
#   (issue, "storyboards", scene[, shot])
#   (issue, "comicPages", "cover" or "backCover" or page, variant)
#   ("season", series, season, "cover" or "backCover", variant)
#   (issue, stage), which is all that a panel's job or a scene's still says
Place = tuple[str | int, ...]

_N = "([0-9]{1,9})"
_SHOT = re.compile(rf"([^:]+):{STORYBOARDS}:scene{_N}:shot{_N}(?::sid([^:]*):tid([^:]*))?")
_SCENE = re.compile(rf"([^:]+):{STORYBOARDS}:scene{_N}(?::sid([^:]*))?")
_SHEET = re.compile(rf"([^:]+):{COMIC_PAGES}:(?:(cover|backCover)|page{_N})(?::(proof|final))?")
_VOLUME = re.compile(rf"{SEASON}:([^:]+):([^:]+):(cover|backCover)(?::(proof|final))?")
_STAGE = re.compile(rf"([^:]+):({STORYBOARDS}|{COMIC_PAGES})")
_MALFORMED_ESCAPE = re.compile(r"%(?![0-9A-Fa-f]{2})")


class Owners:
    def __init__(self, issues: Mapping[str, Record]) -> None:
        self._issues = issues
        self._positions = cache(self._positions_by_id)

    def place(self, owner: str) -> Place | None:
        """None if the owner has no known form, or names an id that is gone."""
        steps = owner.removeprefix(PREFIX)
        if found := _SHOT.fullmatch(steps):
            issue = found[1]
            scene = self._position(int(found[2]), found[4], issue)
            shot = None if scene is None else self._position(int(found[3]), found[5], issue, scene)
            return None if scene is None or shot is None else (issue, STORYBOARDS, scene, shot)
        if found := _SCENE.fullmatch(steps):
            scene = self._position(int(found[2]), found[3], found[1])
            return None if scene is None else (found[1], STORYBOARDS, scene)
        if found := _SHEET.fullmatch(steps):
            return found[1], COMIC_PAGES, found[2] or int(found[3]), found[4] or "proof"
        if found := _VOLUME.fullmatch(steps):
            return SEASON, found[1], found[2], found[3], found[4] or "proof"
        return found.groups() if (found := _STAGE.fullmatch(steps)) else None

    def _position(
        self, position: int, encoded_id: str | None, issue: str, scene: int | None = None
    ) -> int | None:
        """An id never falls back to the position, which only chooses among duplicates."""
        if not (wanted := decoded_id(encoded_id or "")).strip():
            return position
        holders = self._positions(issue, scene).get(wanted, {})
        return position if position in holders else next(iter(holders), None)

    def _positions_by_id(self, issue: str, scene: int | None) -> dict[Any, dict[int, None]]:
        """An entry answers to the id that it has, and to the one that it is stamped with."""
        listed = entries(record(self._issues, issue, "stages", STORYBOARDS), "scenes")
        if scene is not None:
            listed = entries(record(listed[scene]), "shots") if scene < len(listed) else []
        positions = defaultdict[Any, dict[int, None]](dict)
        for position, stamped in enumerate(
            stamped_ids(listed, "scene" if scene is None else "shot")
        ):
            positions[stamped][position] = None
            if isinstance(own := record(listed[position]).get("id"), str):
                positions[own][position] = None
        return positions


def decoded_id(encoded: str) -> str:
    """One malformed escape leaves the whole id as it is, as in PortOS."""
    try:
        return encoded if _MALFORMED_ESCAPE.search(encoded) else unquote(encoded, errors="strict")
    except UnicodeDecodeError:
        return encoded
