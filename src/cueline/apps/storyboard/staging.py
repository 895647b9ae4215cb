"""Tells the stage a storyboard's scenes, and gives each shot its picture."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import orjson

from cueline.apps.storyboard.breakdown.board import (
    characters,
    scene_breakdown,
    shot_breakdown,
    speakers_seen,
)
from cueline.apps.storyboard.breakdown.locations import place_of
from cueline.apps.storyboard.picture import frame_size
from cueline.cast.appearance import actor
from cueline.cast.characters import member
from cueline.core.documents.items import Item
from cueline.core.renders.slots import seed_field
from cueline.stage.offer import Drawn
from cueline.stage.picture import Picture
from cueline.stage.records import read_notes
from cueline.stage.script import Beat, Place, StagedScene

if TYPE_CHECKING:
    from cueline.stage.block import Blocking

# A longer scene is blocked in parts, since each of its frames follows all the shots of its part.
_MOST_SHOTS = 120
_MOST_LOOKED_BACK = 12
_OPENING_SHOTS = 3


def picture_of(shot: Item) -> Picture:
    """Each new take is from another angle."""
    return (
        blocking_of(shot)
        .retaken(shot.values.get(seed_field("frame")) or 0)
        .picture(*frame_size(shot))
    )


def blocking_of(shot: Item) -> "Blocking":
    part, index = divmod(shot.position - 1, _MOST_SHOTS)
    return shot.parent.once(_blocked, part)[index]


FRAME = Drawn(blocking_of, picture_of)


def cast_of(scene: Item) -> set[Item]:
    names = {line["character"] for shot in scene.children() for line in shot.children()}
    return {who for name in names if (who := member(scene, name))}


def _blocked(scene: Item, part: int) -> Sequence["Blocking"]:
    # NumPy is slow to import, and most commands plan no frame.
    from cueline.stage.block import block

    return block(
        staged_scene(scene, scene.children()[part * _MOST_SHOTS : (part + 1) * _MOST_SHOTS])
    )


def staged_scene(scene: Item, shots: Sequence[Item]) -> StagedScene:
    beats = tuple(map(_beat, shots))
    names = dict.fromkeys(name for each in beats for name in each.present)
    return StagedScene(
        _place_or_surroundings(scene), tuple(map(actor, characters(scene, [*names]))), beats
    )


def _beat(shot: Item) -> Beat:
    found, notes = shot_breakdown(shot), read_notes(shot["staging"])
    setup = found.setup
    noted = [*(notes.subjects or ()), notes.over or "", *(each.name for each in notes.people)]
    placed = (each["name"] for each in characters(shot, [name for name in noted if name]))
    present = tuple(dict.fromkeys([*found.present, *placed]))
    # The stage frames whoever speaks, and an insert is not of them.
    speeches = tuple(
        (name, line["direction"])
        for line in shot.children()
        for name in speakers_seen(line)
        if name in setup.in_frame or not setup.thing
    )
    return Beat(found.action, present, speeches, setup.framing, setup.subjects, setup.thing, notes)


def _place_or_surroundings(scene: Item) -> Place:
    """A heading such as `AT THE DOOR`, with no INT. or EXT., is somewhere in the place before."""
    from cueline.stage.locations import has_set

    place = _place(scene)
    if place.indoors is not None or has_set(place):
        return place
    before = map(_place, filter(None, map(scene.sibling, range(-1, -_MOST_LOOKED_BACK, -1))))
    around = next((each for each in before if each.indoors is not None), None)
    return around or _place_in_action(scene, place)


def _place_in_action(scene: Item, headed: Place) -> Place:
    """A story has no headings, so its opening words say where and when it is."""
    from cueline.stage.places import moved

    told = Place()
    for shot in scene.children()[:_OPENING_SHOTS]:
        if (told := moved(told, shot["description"])).name:
            return replace(
                headed, name=told.name, indoors=told.indoors, time=headed.time or told.time
            )
    return headed


def _place(scene: Item) -> Place:
    found, own = scene_breakdown(scene), scene.root["scenery"]
    setting, name = place_of(scene)
    location = found.location.fields if found.location else {}
    setting = location.get("setting") or setting
    return Place(
        location.get("name") or name,
        None if setting is None else setting == "interior",
        location.get("description") or "",
        found.time,
        found.weather,
        location.get("set") or "",
        orjson.dumps(own, option=orjson.OPT_SORT_KEYS).decode() if own else "",
    )
