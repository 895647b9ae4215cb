"""Boards a screenplay, whatever format it was read from.

Each paragraph of action opens a shot, and the first speech after it plays in that shot. After
that the camera cuts to whoever speaks, unless they are off screen or talk over someone. So a
change to the script alters only the shots beside it.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from cueline.apps.storyboard.recipes import is_off_screen
from cueline.formats.drafts import Draft

_SPEAKER_FRAMING = "Medium close-up"
_OPENING_FRAMING = "Wide shot"
_FRAMINGS = {
    r"EXTREME CLOSE|ECU\b": "Extreme close-up",
    r"CLOSE[- ]?UP|CLOSE (?:ON|SHOT)|CLOSER\b|CU\b|TIGHT ON": "Close-up",
    r"INSERT\b": "Insert",
    r"MEDIUM SHOT|MED\. SHOT": "Medium shot",
    r"TWO[- ]SHOT": "Two shot",
    r"WIDE (?:ON|SHOT|ANGLE)|WIDER\b|LONG SHOT|ESTABLISHING SHOT": _OPENING_FRAMING,
    r"AERIAL\b|OVERHEAD SHOT": "Overhead shot",
    r"(?:[\w.]+(?: [\w.]+)?['’]S )?(?:POV\b|P\.O\.V\.)": "Point of view",
    r"(?:NEW |REVERSE )?ANGLE ON|(?:NEW|REVERSE|ANOTHER) ANGLE": "",
}
_CAMERA_DIRECTION = re.compile("|".join(f"({pattern})" for pattern in _FRAMINGS))
_EXTENSION = re.compile(r"\(([^()]*)\)")
_CONTINUED = re.compile(r"CONT(?:['’]?D|INUED|INUING)?\.?", re.I)


@dataclass(frozen=True, slots=True)
class Heading:
    """`id` is a real id, if the format has them."""

    text: str
    number: str | None = None
    id: str | None = None


@dataclass(frozen=True, slots=True)
class Action:
    text: str


@dataclass(frozen=True, slots=True)
class Shot:
    """A camera direction, such as `CLOSE ON THE KEY`. The action after it is in the same shot."""

    text: str


@dataclass(frozen=True, slots=True)
class Speech:
    """`cue` is as written, such as `ADA (V.O.)`. `dual` marks the second of two at once."""

    cue: str
    text: str
    direction: str = ""
    dual: bool = False


@dataclass(frozen=True, slots=True)
class Note:
    """A transition or a writer's note. It is kept with its shot, and is never spoken."""

    text: str


@dataclass(frozen=True, slots=True)
class Synopsis:
    text: str


Element = Heading | Action | Shot | Speech | Note | Synopsis


def board(elements: Iterable[Element], fields: Mapping[str, Any] | None = None) -> Draft:
    """`fields` are the document's own, such as its title."""
    artist = _Artist()
    for element in elements:
        artist.draw(element)
    return Draft(fields=_given(fields or {}), children=artist.finish())


def is_camera_direction(line: str) -> bool:
    return line.isupper() and bool(_CAMERA_DIRECTION.match(line))


class _Artist:
    def __init__(self) -> None:
        self._scenes: list[Draft] = []
        self._awaits_action = False
        self._on_camera: str | None = None
        self._notes: list[str] = []
        self._synopses: list[str] = []

    def draw(self, element: Element) -> None:
        match element:
            case Heading():
                self._open_scene(element)
            case Speech():
                self._speak(element)
            case Action(text) if text.strip():
                self._act(text)
            case Shot(text) if text.strip():
                self._open_shot(text, _framing_of(text))
                self._awaits_action = True
            case Note(text) if text.strip():
                self._notes.append(text)
            case Synopsis(text) if text.strip():
                self._synopses.append(text)

    def finish(self) -> list[Draft]:
        self._close_scene()
        return self._scenes

    @property
    def _shots(self) -> list[Draft]:
        if not self._scenes:
            self._scenes.append(Draft("scene"))
        return self._scenes[-1].children

    def _open_scene(self, heading: Heading) -> None:
        self._close_scene()
        fields, labels = _given({"heading": heading.text}), _given({"number": heading.number})
        self._scenes.append(Draft("scene", fields, id=heading.id, labels=labels))

    def _close_scene(self) -> None:
        if not self._scenes:
            return
        if not self._shots:
            self._open_shot("", _OPENING_FRAMING)
        self._close_shot()
        self._scenes[-1].fields |= _given({"synopsis": "\n".join(self._synopses)})
        self._synopses = []

    def _open_shot(self, description: str, framing: str) -> None:
        if self._shots:
            self._close_shot()
        self._shots.append(Draft("shot", _given({"description": description, "framing": framing})))

    def _close_shot(self) -> None:
        self._shots[-1].fields |= _given({"notes": "\n".join(self._notes)})
        self._notes, self._awaits_action, self._on_camera = [], False, None

    def _act(self, text: str) -> None:
        if self._awaits_action:
            fields = self._shots[-1].fields
            fields["description"] = f"{fields['description'].rstrip('.:- ')}.\n{text}"
            self._awaits_action = False
        else:
            self._open_shot(text, _framing_of(text) or ("" if self._shots else _OPENING_FRAMING))

    def _speak(self, speech: Speech) -> None:
        name, extension = read_cue(speech.cue)
        seen = not is_off_screen(extension)
        dual = speech.dual and bool(self._shots and self._shots[-1].children)
        if not self._shots:
            self._open_shot("", _OPENING_FRAMING)
        elif seen and not dual and self._on_camera not in (None, name):
            self._open_shot("", _SPEAKER_FRAMING)
        fields = {"character": name, "text": speech.text, "direction": speech.direction}
        line = Draft("line", _given(fields | {"extension": extension, "dual": dual or None}))
        self._shots[-1].children.append(line)
        self._on_camera = self._on_camera or (name if seen else None)
        self._awaits_action = False


def _framing_of(text: str) -> str:
    found = _CAMERA_DIRECTION.match(text)
    return list(_FRAMINGS.values())[found.lastindex - 1] if found and found.lastindex else ""


def read_cue(cue: str) -> tuple[str, str]:
    """The speaker, and any extensions other than `CONT'D`."""
    extensions = [each.strip() for each in _EXTENSION.findall(cue)]
    name = " ".join(_EXTENSION.sub(" ", cue).split())
    return name, ", ".join(each for each in extensions if each and not _CONTINUED.fullmatch(each))


def _given(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value not in (None, "", {})}
