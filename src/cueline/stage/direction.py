"""A director's change to one shot, and the notes that it leaves."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from cueline.errors import InvalidInput, suggest
from cueline.stage.block import Blocking
from cueline.stage.drags import Drag, dragged_spot, dragged_viewpoint, held_viewpoint
from cueline.stage.geometry import Camera, clamped
from cueline.stage.picture import Viewpoint
from cueline.stage.records import LENSES, read_notes
from cueline.stage.script import Actor, ActorNote, Notes
from cueline.stage.tables import table
from cueline.stage.typed_notes import Floor, noted, to_field

# A camera that was placed by hand would hide a change to any of these.
_FRAMING = {"size", "angle", "swing", "subjects", "over"}


@dataclass(frozen=True, slots=True)
class Instruction:
    """`camera` holds fields of the notes, and `people` those of each person, by name.

    None gives a field, or a person, back to the rules, and `reset` first gives back everything.
    """

    typed: str = ""
    camera: Mapping[str, Any] = field(default_factory=dict)
    people: Mapping[str, Mapping[str, Any] | None] = field(default_factory=dict)
    drag: Drag | None = None
    reset: bool = False


def directed(
    notes: Notes, change: Instruction, now: Blocking, camera: Camera, cast: Sequence[Actor]
) -> dict[str, Any]:
    """The new `staging` field. `now` and `camera` are the shot as it stands."""
    was = notes = Notes() if change.reset else notes
    if change.typed:
        spots, words = {each.name: each.at for each in now.figures}, change.typed.lower()
        # Naming someone who is not there brings them in.
        named = [each for each in cast if each.name in spots or each.name.lower() in words]
        named.sort(key=lambda each: each.name not in spots)
        notes = noted(notes, change.typed, named, Floor(spots, camera.turn))
    notes = _with_fields(notes, change, cast)
    if change.drag:
        notes = _dragged(notes, change.drag, now, camera)
    if notes.over and (notes.over, notes.subjects) != (was.over, was.subjects):
        notes = replace(notes, subjects=(_seen_over(notes.over, notes, now),))
        if (notes.size or now.setup.size) == "insert":
            notes = replace(notes, size="medium close-up")
    staging = to_field(notes)
    _read(staging)
    return staging


def _with_fields(notes: Notes, change: Instruction, cast: Sequence[Actor]) -> Notes:
    names = {each.name.casefold(): each.name for each in cast}

    def known(name: str) -> str:
        if name.casefold() not in names:
            raise InvalidInput(f"Nobody is called {name!r}. {suggest(name, names.values())}")
        return names[name.casefold()]

    staging = to_field(notes)
    people = {each["name"]: each for each in staging.get("people", ())}
    for typed, fields in change.people.items():
        name = known(typed)
        kept = {} if fields is None else {**people.get(name, {}), **fields}
        people[name] = {**kept, "name": name}
    freed = {"viewpoint": None} if _FRAMING & change.camera.keys() else {}
    notes = _read({**staging, **freed, "people": [*people.values()], **change.camera})
    if change.camera.get("subjects"):
        notes = replace(notes, subjects=tuple(map(known, notes.subjects or ())))
    if change.camera.get("over"):
        notes = replace(notes, over=known(notes.over or ""))
    return replace(notes, people=tuple(e for e in notes.people if e != ActorNote(e.name)))


def _dragged(notes: Notes, drag: Drag, now: Blocking, camera: Camera) -> Notes:
    if drag.moves != "person":
        return _placed(notes, dragged_viewpoint(drag, camera), now, camera)
    figure = next((each for each in now.figures if each.name == drag.name), None)
    if not figure:
        raise InvalidInput(f"{drag.name!r} is not in this shot.")
    people = {each.name: each for each in notes.people}
    note = people.get(figure.name, ActorNote(figure.name))
    people[figure.name] = replace(note, at=dragged_spot(figure.at, drag, camera))
    notes = replace(notes, people=tuple(people.values()))
    # Left to the rules, the camera would follow them, and they would not move in the frame.
    return _placed(notes, held_viewpoint(camera), now, camera) if drag.on == "frame" else notes


def _placed(notes: Notes, viewpoint: Viewpoint, now: Blocking, camera: Camera) -> Notes:
    """It keeps the lens that the rules had fitted, so that the picture does not jump."""
    usual = table("camera")["sizes"][now.setup.size]["lens"]
    lens = round(clamped(camera.lens, *LENSES), 1)
    return replace(notes, viewpoint=viewpoint, lens=notes.lens if lens == usual else lens)


def _seen_over(over: str, notes: Notes, now: Blocking) -> str:
    """Over a shoulder there must be one other person: the shot's subject, or else the nearest."""
    spots = {each.name: each.at for each in now.figures}
    shoulder = spots.get(over, (0, 0))
    nearest = sorted(spots, key=lambda name: math.dist(spots[name], shoulder))
    own = [each for each in nearest if each in now.setup.subjects]
    candidates = (*(notes.subjects or ()), *own, *nearest, *(each.name for each in notes.people))
    if not (seen := next((each for each in candidates if each != over), None)):
        raise InvalidInput(f"There is nobody to see over {over}'s shoulder.")
    return seen


def _read(staging: Mapping[str, Any]) -> Notes:
    try:
        return read_notes(staging)
    except ValueError as error:
        raise InvalidInput(f"staging: {str(error).rstrip('.')}.") from None
