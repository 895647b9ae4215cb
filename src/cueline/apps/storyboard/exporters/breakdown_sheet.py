"""A breakdown sheet: a row for each scene, with who and what is in it."""

import re
from collections.abc import Iterable, Iterator, Sequence

from cueline.apps.storyboard.breakdown.board import (
    characters,
    people_in,
    scene_breakdown,
    shot_breakdown,
)
from cueline.apps.storyboard.breakdown.locations import place_of
from cueline.apps.storyboard.cut_fields import EFFECTS
from cueline.cast.names import speakers_in
from cueline.core.documents.items import Item
from cueline.core.documents.numbers import number_of
from cueline.formats.spreadsheet_writer import Cell
from cueline.stage.tables import vocabulary

_HEADER = (
    *("Scene", "Heading", "Setting", "Location", "Time", "Weather"),
    *("Speaking", "Silent", "Voice only", "Props", "Sounds", "Shots", "Synopsis"),
)
# `a note` is a thing, and `they note` is not.
_LEADS_TO_A_NOUN = re.compile(r"(?:\b(?:an?|the|his|her|their|its|some|two|of)|['’]s) (?:\w+ )?$")


def breakdown_rows(scenes: Sequence[Item]) -> list[Sequence[Cell]]:
    return [_HEADER, *map(_row, scenes)]


def props_in(action: str) -> Iterator[str]:
    for _, found in vocabulary("things").matches(action):
        if _LEADS_TO_A_NOUN.search(found.string[max(found.start() - 30, 0) : found.start()]):
            yield found[0]


def _row(scene: Item) -> Sequence[Cell]:
    shots, found, present = scene.children(), scene_breakdown(scene), people_in(scene)
    cues = [line["character"] for shot in shots for line in shot.children() if line["text"]]
    speakers = characters(scene, [name for cue in cues if cue for name in speakers_in(cue)])
    return (
        *(number_of(scene), scene["heading"], place_of(scene)[0]),
        *(found.location["name"] if found.location else None, found.time, found.weather),
        _listed(each["name"] for each in present if each in speakers),
        _listed(each["name"] for each in present if each not in speakers),
        _listed(each["name"] for each in speakers if each not in present),
        _listed(prop for shot in shots for prop in props_in(shot_breakdown(shot).action)),
        _listed(effect["name"] for shot in shots for effect in shot.children(EFFECTS)),
        *(len(shots), scene["synopsis"]),
    )


def _listed(names: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(filter(None, names)))
