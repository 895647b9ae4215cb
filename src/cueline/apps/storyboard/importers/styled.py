"""Turns paragraphs that have a screenplay's styles into its elements."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cueline.apps.storyboard.importers.elements import (
    Action,
    Centred,
    Element,
    Heading,
    Note,
    Shot,
    Synopsis,
    Transition,
    is_camera_direction,
    speech,
)
from cueline.apps.storyboard.importers.headings import heading
from cueline.apps.storyboard.script_terms import change_of

_SPOKEN = {"dialogue", "lyrics", "singing", "parenthetical"}
_UNPRINTED = re.compile(r"outline.*|notes?|script ?note|summary|sequence|beat|cast list")
_MARKS = {"new act", "end of act", "act break", "cold opening"}


class Styled(NamedTuple):
    """`style` is Final Draft's name for it, in lower case. Any that is not known is action."""

    style: str
    text: str
    number: str | None = None
    dual: bool = False
    centred: bool = False


def styled_elements(paragraphs: Iterable[Styled]) -> Iterator[Element]:
    said: list[Styled] = []
    for paragraph in paragraphs:
        if _UNPRINTED.fullmatch(paragraph.style):
            continue
        if said and paragraph.style in _SPOKEN:
            said.append(paragraph)
            continue
        if said:
            yield _speech(said)
        said = [paragraph] if paragraph.style in ("character", "dialogue") else []
        if not said:
            yield _unspoken(paragraph)
    if said:
        yield _speech(said)


def _speech(paragraphs: list[Styled]) -> Element:
    first = paragraphs[0]
    cue, body = (first.text, paragraphs[1:]) if first.style == "character" else ("", paragraphs)
    if not body:
        return Action(cue)
    lines = [_bracketed(each.text) if each.style == "parenthetical" else each.text for each in body]
    # The style shows cues in capitals, however they were typed.
    return speech(cue.upper(), lines, dual=first.dual)


def _bracketed(text: str) -> str:
    return text if text.startswith("(") and text.endswith(")") else f"({text.strip('() ')})"


def _unspoken(paragraph: Styled) -> Element:
    style, text, number, _, centred = paragraph
    if style == "scene heading":
        typed = None if number else heading(text.upper())
        found = typed or Heading(text.upper(), number)
        return Heading(" ".join(found.text.split()), found.number)
    if style == "synopsis":
        return Synopsis(text)
    if style in _MARKS:
        return Note(text.upper())
    if style == "transition" or change_of(text) or text.upper() == "FADE IN:":
        return Transition(text.upper())
    if style == "shot" or is_camera_direction(text):
        return Shot(text.upper())
    return Centred(text) if centred else Action(text)
