"""Tells the stage a storyboard's scenes, and gives each shot its picture."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

import orjson

from cueline.apps.storyboard.picture import frame_size
from cueline.apps.storyboard.script_terms import (
    SETTINGS,
    Setting,
    Time,
    any_of,
    is_off_screen,
    setting_of,
    times_in,
)
from cueline.cast.appearance import actor
from cueline.cast.characters import member, present
from cueline.core.documents.items import Item
from cueline.core.renders.recipes import Recipe
from cueline.core.renders.slots import seed_field
from cueline.stage.engine import drawing
from cueline.stage.picture import Picture
from cueline.stage.records import read_notes
from cueline.stage.script import Beat, Place, StagedScene

if TYPE_CHECKING:
    from cueline.stage.block import Blocking

# A longer scene is blocked in parts, since each of its frames follows all the shots of its part.
_MOST_SHOTS = 60
_SETTING = re.compile(rf"^(?:{any_of(SETTINGS)}[./ -]*)+", re.I)


def frame_drawing(shot: Item) -> Recipe:
    return drawing(picture_of(shot))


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
    cast: dict[Item, None] = {}
    beats = []
    for shot in shots:
        seen = [line for line in shot.children() if not is_off_screen(line["extension"])]
        speeches = [
            (who, line["direction"]) for line in seen if (who := member(shot, line["character"]))
        ]
        notes = read_notes(shot["staging"])
        noted = [*(notes.subjects or ()), notes.over or "", *(each.name for each in notes.people)]
        cast |= dict.fromkeys(
            present(
                shot,
                shot["description"],
                [*(who["name"] for who, _ in speeches), *filter(None, noted)],
            )
        )
        names = tuple(each["name"] for each in cast)
        said = tuple((who["name"], direction) for who, direction in speeches)
        beats.append(Beat(shot["description"], names, said, shot["framing"], notes=notes))
    return StagedScene(_place(scene), tuple(map(actor, cast)), tuple(beats))


def _place(scene: Item) -> Place:
    heading = scene["heading"]
    setting = setting_of(heading)
    times = [each for each in times_in(heading) if each not in (Time.CONTINUOUS, Time.LATER)]
    name = _SETTING.sub("", heading)
    own = scene.root["scenery"]
    return Place(
        name.rpartition(" - ")[0] if times_in(heading) and " - " in name else name,
        None if setting is None else setting is not Setting.EXTERIOR,
        time=" ".join(times),
        own=orjson.dumps(own, option=orjson.OPT_SORT_KEYS).decode() if own else "",
    )
