"""Reads what a director types, such as "low angle, over Ines's shoulder, Walter sits"."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from cueline.errors import InvalidInput
from cueline.stage.action import doing_in, doings
from cueline.stage.records import LENSES, to_json
from cueline.stage.script import Actor, ActorNote, Notes
from cueline.stage.tables import vocabulary

_MOST_CHARACTERS = 500
_LENS = re.compile(r"(\d{1,4}) ?mm\b", re.I)
_OVER = re.compile(r"\bover\b.*\bshoulder|\bOTS\b", re.I)
_SWING = re.compile(r"\b(?:from|to|camera)(?: the)? (left|right)\b", re.I)
_SWING_DEGREES = 30
_EXAMPLES = (
    'Try a size, an angle, a lens or a person: "close-up on {0}, low angle, 35 mm, {0} sits".'
)


def noted(notes: Notes, typed: str, actors: Sequence[Actor]) -> Notes:
    """Every phrase must be understood, or none is obeyed."""
    if len(typed) > _MOST_CHARACTERS:
        raise InvalidInput(f"A direction is limited to {_MOST_CHARACTERS} characters.")
    last = ""
    for phrase in filter(None, map(str.strip, re.split(r"[,;\n]|\.\s", typed))):
        spelt = _with_capitals(phrase, actors)
        named = list(doings(spelt, actors, last))
        changes = _camera(spelt, named) or _people(notes, spelt, actors, last)
        if not changes:
            hint = _EXAMPLES.format(actors[0].name.title() if actors else "someone")
            raise InvalidInput(
                f"The stage does not understand {phrase!r}, so nothing changed. {hint}"
            )
        notes, last = replace(notes, **changes), next(iter(named), last)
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


def _camera(phrase: str, named: list[str]) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    if _OVER.search(phrase):
        return (
            {"over": named[0], "viewpoint": None, "subjects": tuple(named[1:]) or None}
            if named
            else {}
        )
    if lens := _LENS.search(phrase):
        if not LENSES[0] <= int(lens[1]) <= LENSES[1]:
            raise InvalidInput(f"A lens must be from {LENSES[0]} to {LENSES[1]} mm.")
        changes["lens"] = float(lens[1])
    if named and phrase.upper().startswith(named[0].upper().split()[0]):
        return changes
    for field, section in (("size", "sizes"), ("angle", "angles")):
        if word := vocabulary("camera", section).first(phrase):
            changes |= {field: word, "viewpoint": None}
    if swing := _SWING.search(phrase):
        changes |= {
            "swing": _SWING_DEGREES * (1 if swing[1].lower() == "right" else -1),
            "viewpoint": None,
        }
    if named and (changes or phrase.lower().startswith("on ")):
        changes |= {"subjects": tuple(named), "over": "", "viewpoint": None}
    return changes


def _people(notes: Notes, phrase: str, actors: Sequence[Actor], last: str) -> dict[str, Any]:
    people = {each.name: each for each in notes.people}
    understood = False
    for name, doing in (doings(phrase, actors, last) or {last: doing_in(phrase)}).items():
        said = {"stance": doing.stance, "gesture": doing.gesture, "expression": doing.expression}
        if name and (said := {field: word for field, word in said.items() if word}):
            people[name] = replace(people.get(name, ActorNote(name)), **said)  # type: ignore[arg-type]
            understood = True
    return {"people": tuple(people.values())} if understood else {}
