"""Reads what a director types, such as "low angle, over Ines's shoulder, Walter sits"."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from cueline.errors import InvalidInput
from cueline.stage.action import Doing, doing_in, doings
from cueline.stage.geometry import ahead, bearing, wrapped
from cueline.stage.picture import Spot
from cueline.stage.records import LENSES, to_json
from cueline.stage.script import Actor, ActorNote, Notes
from cueline.stage.tables import table, vocabulary

_MOST_CHARACTERS = 500
_LENS = re.compile(r"(\d{1,4}) ?mm\b", re.I)
_OVER = re.compile(r"\bover\b.*\bshoulder|\bOTS\b", re.I)
_EYES_OF = re.compile(r"['’]s? (?:pov|point of view)\b", re.I)
_SWING = re.compile(r"\b(?:from|to|camera)(?: the)? (left|right)\b", re.I)
_SWING_DEGREES = 30
_SAID = ("stance", "gesture", "expression")
_TURN_OR_STEP = re.compile(
    r"\b(?:(?P<turns>faces|turns|looks)|moves|steps|goes|comes|walks|backs)\b", re.I
)
# In degrees from the way that the camera looks.
_WAYS = {"left": 90, "right": -90, "away": 0, "back": 0}
_WAYS |= dict.fromkeys(("camera", "us", "forward", "closer"), 180)
_WAY = re.compile(rf"\b(?:{'|'.join(_WAYS)})\b", re.I)
_STEP = 0.8
_ARMS_LENGTH = 0.7
_EXAMPLES = (
    'Try a size, an angle, a lens or a person: "close-up on {0}, low angle, 35 mm, {0} sits".'
)


@dataclass(frozen=True, slots=True)
class Floor:
    """Where people are, and the camera's turn: left and right are those of the frame."""

    spots: Mapping[str, Spot]
    camera: float = 180


def noted(notes: Notes, typed: str, actors: Sequence[Actor], floor: Floor | None = None) -> Notes:
    """Every phrase must be understood, or none is obeyed."""
    if len(typed) > _MOST_CHARACTERS:
        raise InvalidInput(f"A direction is limited to {_MOST_CHARACTERS} characters.")
    last = ""
    for phrase in filter(None, map(str.strip, re.split(r"[,;\n]|\.\s", typed))):
        spelt = _with_capitals(phrase, actors)
        done = doings(spelt, actors, last)
        named = list(done)
        people = _people(done or {last: doing_in(spelt)})
        doer = next(iter(named), last)
        if moved := floor and _moved(spelt, doer, named[1:], floor):
            # "Walks to the left" is a place, not a camera on the left.
            people[doer], camera = people.get(doer, {}) | moved, {}
        elif named and _EYES_OF.search(spelt):
            others = floor.spots if floor else [each.name for each in actors]
            seen = named[1:] or [name for name in others if name != doer]
            camera = _camera(spelt, [], acts=False)
            camera.update(subjects=tuple(seen), over="")
        else:
            camera = _camera(spelt, named, acts=bool(people))
        if camera and not named:
            people = {}
        if not (camera or people):
            hint = _EXAMPLES.format(actors[0].name.title() if actors else "someone")
            raise InvalidInput(
                f"The stage does not understand {phrase!r}, so nothing changed. {hint}"
            )
        held = {each.name: each for each in notes.people}
        for name, fields in people.items():
            held[name] = replace(held.get(name, ActorNote(name)), **fields)
        notes, last = replace(notes, **camera, people=tuple(held.values())), doer
    return notes


def to_field(notes: Notes) -> dict[str, Any]:
    """Only what has been set."""

    def given(record: Mapping[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in record.items() if value is not None}

    plain = to_json(notes)
    return given(plain | {"people": [given(each) for each in plain["people"]] or None})


def _with_capitals(phrase: str, actors: Sequence[Actor]) -> str:
    """In a direction, unlike a script, `will` is Will."""
    names = "|".join(re.escape(word) for each in actors for word in each.name.split())
    return re.sub(rf"\b(?:{names})\b", lambda found: found[0].upper(), phrase, flags=re.I)


def _camera(phrase: str, named: list[str], *, acts: bool) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    if lens := _LENS.search(phrase):
        if not LENSES[0] <= int(lens[1]) <= LENSES[1]:
            raise InvalidInput(f"A lens must be from {LENSES[0]} to {LENSES[1]} mm.")
        changes["lens"] = float(lens[1])
    if acts and named and phrase.upper().startswith(named[0].upper().split()[0]):
        # "Ada leans closer" says nothing of the camera.
        return changes
    for field, section in (("size", "sizes"), ("angle", "angles")):
        if word := vocabulary("camera", section).first(phrase):
            changes |= {field: word, "viewpoint": None}
    if "size" in changes and table("camera")["sizes"][changes["size"]]["span"] > 2:
        changes |= {"over": "", "subjects": None}
    if swing := _SWING.search(phrase):
        changes |= {
            "swing": _SWING_DEGREES * (1 if swing[1].lower() == "right" else -1),
            "viewpoint": None,
        }
    if over := _OVER.search(phrase):
        # Whoever is named before it is seen: "on Ben over Ada's shoulder".
        after = phrase[over.start() :].upper()
        near = next((name for name in named if name.upper().split()[0] in after), "")
        near = near or "".join(named[:1])
        seen = tuple(name for name in named if name != near) or None
        return changes | {"over": near, "viewpoint": None, "subjects": seen} if near else {}
    is_on = named and f" ON {named[0].upper().split()[0]}" in f" {phrase.upper()}"
    if is_on or (named and changes and not acts):
        changes |= {"subjects": tuple(named), "over": "", "viewpoint": None}
    return changes


def _people(done: Mapping[str, Doing]) -> dict[str, dict[str, Any]]:
    said = {
        name: {field: word for field in _SAID if (word := getattr(doing, field))}
        for name, doing in done.items()
    }
    return {name: fields for name, fields in said.items() if name and fields}


def _moved(phrase: str, name: str, others: Sequence[str], floor: Floor) -> dict[str, Any]:
    """A turn or a step, toward another person or some way in the frame."""
    verb, at = _TURN_OR_STEP.search(phrase), floor.spots.get(name)
    if not (verb and at):
        return {}
    other = next((floor.spots[each] for each in others if each in floor.spots), None)
    way = _WAY.search(phrase, verb.end())
    if not (other or way):
        return {}
    turn = bearing(at, other) if other else floor.camera + _WAYS[way[0].lower() if way else ""]
    if way and other and way[0].lower() in ("away", "back"):
        turn += 180
    elif other and not verb["turns"]:
        return {"at": ahead(at, turn, max(math.dist(at, other) - _ARMS_LENGTH, 0))}
    return {"turn": round(wrapped(turn))} if verb["turns"] else {"at": ahead(at, turn, _STEP)}
