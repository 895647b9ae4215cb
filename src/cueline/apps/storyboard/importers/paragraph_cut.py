"""Cuts a screenplay paragraph by paragraph, as release 0.1 did, for a board without `coverage`.

Each paragraph of action opens a shot, and the first speech after it plays in that shot. After
that the camera cuts to whoever speaks, unless they are off screen or talk over someone. So a
change to the script alters only the shots beside it.
"""

from collections.abc import Iterable

from cueline.apps.storyboard.importers.elements import (
    Action,
    Centred,
    Element,
    Heading,
    Note,
    Shot,
    Speech,
    Synopsis,
    Transition,
    read_cue,
)
from cueline.apps.storyboard.script_terms import framing_of, is_off_screen
from cueline.formats.drafts import Draft, given

_SPEAKER_FRAMING = "Medium close-up"
_OPENING_FRAMING = "Wide shot"


def cut_by_paragraph(elements: Iterable[Element]) -> list[Draft]:
    artist = _Artist()
    for element in elements:
        artist.draw(element)
    return artist.finish()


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
            case Action(text) | Centred(text) if text.strip():
                self._act(text)
            case Shot(text) if text.strip():
                self._open_shot(text, framing_of(text) or "")
                self._awaits_action = True
            case Note(text) | Transition(text) if text.strip():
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
        fields, labels = given({"heading": heading.text}), given({"number": heading.number})
        self._scenes.append(Draft("scene", fields, id=heading.id, labels=labels))

    def _close_scene(self) -> None:
        if not self._scenes:
            return
        if not self._shots:
            self._open_shot("", _OPENING_FRAMING)
        self._close_shot()
        self._scenes[-1].fields |= given({"synopsis": "\n".join(self._synopses)})
        self._synopses = []

    def _open_shot(self, description: str, framing: str) -> None:
        if self._shots:
            self._close_shot()
        self._shots.append(Draft("shot", given({"description": description, "framing": framing})))

    def _close_shot(self) -> None:
        self._shots[-1].fields |= given({"notes": "\n".join(self._notes)})
        self._notes, self._awaits_action, self._on_camera = [], False, None

    def _act(self, text: str) -> None:
        if self._awaits_action:
            fields = self._shots[-1].fields
            fields["description"] = f"{fields['description'].rstrip('.:- ')}.\n{text}"
            self._awaits_action = False
        else:
            self._open_shot(text, framing_of(text) or ("" if self._shots else _OPENING_FRAMING))

    def _speak(self, speech: Speech) -> None:
        name, extension = read_cue(speech.cue)
        seen = not is_off_screen(extension)
        dual = speech.dual and bool(self._shots and self._shots[-1].children)
        if not self._shots:
            self._open_shot("", _OPENING_FRAMING)
        elif seen and not dual and self._on_camera not in (None, name):
            self._open_shot("", _SPEAKER_FRAMING)
        fields = {"character": name, "text": speech.text, "direction": speech.direction}
        line = Draft("line", given(fields | {"extension": extension, "dual": dual or None}))
        self._shots[-1].children.append(line)
        self._on_camera = self._on_camera or (name if seen else None)
        self._awaits_action = False
