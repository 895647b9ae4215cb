"""The breakdown of a board as it stands. A field that is set holds, and rules answer for the rest.

The answers are not stored, so they follow every edit, and an import has none to overwrite.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from cueline.apps.storyboard.breakdown.coverage import CoverageShot, ShotFacts, cover
from cueline.apps.storyboard.breakdown.directions import directed, title_in
from cueline.apps.storyboard.breakdown.headings import time_in, weather_in
from cueline.apps.storyboard.breakdown.locations import location_of
from cueline.apps.storyboard.breakdown.presence import (
    Cast,
    Company,
    Moment,
    follow,
    is_just_outside,
)
from cueline.apps.storyboard.script_terms import is_off_screen
from cueline.cast.characters import CAST, cast_names, gender_of, member
from cueline.cast.names import is_voice, names_in_list, speakers_in
from cueline.core.documents.items import Item
from cueline.core.documents.numbers import number_of

# What `present` and `subject` hold to say that there is no one, since empty means unset.
NOBODY = "nobody"
# A longer scene is read in parts, each with the part before it.
_SHOTS_READ_TOGETHER = 60
_SCENES_LOOKED_BACK = 30


@dataclass(frozen=True, slots=True)
class ShotBreakdown:
    """People are given by their names in the cast. `action` is without its directions."""

    action: str
    present: tuple[str, ...]
    setup: CoverageShot


@dataclass(frozen=True, slots=True)
class SceneBreakdown:
    location: Item | None
    time: str
    weather: str


def shot_breakdown(shot: Item) -> ShotBreakdown:
    part = (shot.position - 1) // _SHOTS_READ_TOGETHER
    return shot.parent.once(_read_part, part)[shot.id]


def scene_breakdown(scene: Item) -> SceneBreakdown:
    return scene.once(_read_scene)


def people_in(scene: Item) -> list[Item]:
    """Everyone who is there at some point."""
    names = (name for shot in scene.children() for name in shot_breakdown(shot).present)
    return characters(scene, list(dict.fromkeys(names)))


def characters(item: Item, names: Sequence[str]) -> list[Item]:
    return [each for name in names if (each := member(item, name))]


def speakers_seen(line: Item) -> list[str]:
    unseen = is_off_screen(line["extension"]) or is_voice(line["character"])
    return [] if unseen else _speakers(line)


def titles_of(shot: Item) -> list[str]:
    """What is written over a shot."""
    written = (title_in(line) for line in shot["description"].split("\n"))
    return shot["titles"] or list(filter(None, written))


def answers(item: Item) -> dict[str, Any]:
    """What holds for those fields of a scene or a shot that rules answer for."""
    if item.kind == "scene":
        found = scene_breakdown(item)
        place = found.location["name"] if found.location else ""
        known = {"location": place, "time": found.time, "weather": found.weather}
    elif item.kind == "shot":
        shot = shot_breakdown(item)
        known = {
            "framing": shot.setup.framing,
            "subject": shot.setup.thing or ", ".join(shot.setup.subjects),
            "present": ", ".join(shot.present) or NOBODY,
        }
    else:
        return {}
    return {"number": number_of(item), **known}


def _read_scene(scene: Item) -> SceneBreakdown:
    time = weather = ""
    source: Item | None = scene
    for _ in range(_SCENES_LOOKED_BACK):
        if source is None or (time and weather):
            break
        own, carries_on = time_in(source["heading"])
        time = time or source["time"] or own
        weather = weather or source["weather"] or source.once(_weather)
        source = source.sibling(-1) if carries_on else None
    return SceneBreakdown(location_of(scene), time, weather)


def _weather(scene: Item) -> str:
    """From the heading's asides, since `RAIN FOREST` is dry, or from the first shots."""
    asides = scene["heading"].replace("(", " - ").partition(" - ")[2]
    texts = [asides, *(shot["description"] for shot in scene.children()[:3])]
    return next(filter(None, map(weather_in, texts)), "")


def _read_part(scene: Item, part: int) -> dict[str, ShotBreakdown]:
    size = _SHOTS_READ_TOGETHER
    shots = scene.children()[max(part - 1, 0) * size : (part + 1) * size]
    moments = list(map(_moment, shots))
    companies = follow(moments, scene.root.once(_cast), lambda: _last_seen(scene.sibling(-1)))
    facts = list(map(_facts, shots, moments, companies))
    return {
        shot.id: ShotBreakdown(each.action.shown, each.company.present, setup)
        for shot, each, setup in zip(shots, facts, cover(facts), strict=True)
    }


def _last_seen(scene: Item | None) -> Sequence[str]:
    if scene is None or not (shots := scene.children()[-_SHOTS_READ_TOGETHER:]):
        return ()
    last = follow(list(map(_moment, shots)), scene.root.once(_cast))[-1]
    return last.acting or last.present


def _cast(root: Item) -> Cast:
    return Cast(cast_names(root), {each["name"]: gender_of(each) for each in root.children(CAST)})


def _speakers(line: Item) -> list[str]:
    cue = line["character"]
    return [each["name"] for each in characters(line, speakers_in(cue)) or characters(line, [cue])]


def _moment(shot: Item) -> Moment:
    lines = [line for line in shot.children() if line["character"]]
    seen = dict.fromkeys(name for line in lines for name in speakers_seen(line))
    outside = (line for line in lines if is_just_outside(line["extension"]))
    unseen = (name for line in outside for name in _speakers(line) if name not in seen)
    action = " ".join(filter(None, [directed(shot["description"]).shown, shot["prompt"]]))
    present = _named(shot, shot["present"]) if shot["present"] else None
    subjects = _named(shot, shot["subject"])
    return Moment(action, tuple(seen), tuple(unseen), present, subjects)


def _facts(shot: Item, moment: Moment, company: Company) -> ShotFacts:
    subject = shot["subject"]
    thing = "" if moment.subjects or subject.casefold() == NOBODY else subject
    action = directed(shot["description"])
    return ShotFacts(action, moment.speakers, company, shot["framing"], moment.subjects, thing)


def _named(shot: Item, listed: str) -> tuple[str, ...]:
    whole = member(shot, listed) if listed else None
    names = cast_names(shot.root)
    found = (
        [whole] if whole else characters(shot, [names.owner(n) or n for n in names_in_list(listed)])
    )
    return tuple(dict.fromkeys(each["name"] for each in found))
