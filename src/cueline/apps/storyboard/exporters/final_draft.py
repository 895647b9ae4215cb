"""Writes a screenplay's elements as a Final Draft file."""

import re
from collections.abc import Iterable, Mapping
from typing import Any
from xml.etree.ElementTree import Comment, SubElement, indent, tostring
from xml.etree.ElementTree import Element as Node

from cueline.apps.storyboard.importers.elements import (
    GUARD,
    Action,
    Centred,
    Element,
    Heading,
    Note,
    Shot,
    Speech,
    Synopsis,
    Transition,
    speech_rows,
)

_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="no"?>\n'
_STYLES = {Action: "Action", Shot: "Shot", Transition: "Transition"}
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]")
_LINES_ABOVE_A_TITLE = 16


def final_draft_text(fields: Mapping[str, Any], elements: Iterable[Element], mark: str = "") -> str:
    script = Node("FinalDraft", DocumentType="Script", Template="No", Version="1")
    body = SubElement(script, "Content")
    scene: Node | None = None
    # The paragraphs of the last speech, while another may still join it as dual dialogue.
    said: list[Node] = []
    for element in elements:
        before, said = said, []
        match element:
            case Heading():
                scene = _paragraph(body, element.text or GUARD, Type="Scene Heading")
                scene.attrib |= {"Number": element.number} if element.number else {}
            case Speech() if element.dual and before:
                del body[-len(before) :]
                pair = SubElement(SubElement(body, "Paragraph"), "DualDialogue")
                pair.extend(before)
                _speech(pair, element)
            case Speech():
                said = _speech(body, element)
            case Centred(text):
                _paragraph(body, text, Type="Action", Alignment="Center")
            case Synopsis(text) if scene is not None:
                scene.insert(0, properties := Node("SceneProperties"))
                _paragraph(SubElement(properties, "Summary"), text)
            case Note(text) if len(body):
                body[-1].insert(0, note := Node("ScriptNote"))
                _paragraph(note, text)
            case Action(text) | Shot(text) | Transition(text):
                _paragraph(body, text, Type=_STYLES[type(element)])
    _title_page(script, fields)
    script.extend([Comment(f" {mark} ")] if mark else [])
    indent(script)
    return _DECLARATION + _NOT_IN_XML.sub("", tostring(script, "unicode")) + "\n"


def _speech(parent: Node, said: Speech) -> list[Node]:
    paragraphs = [_paragraph(parent, said.cue, Type="Character")]
    for is_aside, row in speech_rows(said):
        text, style = (f"({row})", "Parenthetical") if is_aside else (row, "Dialogue")
        paragraphs.append(_paragraph(parent, text, Type=style))
    return paragraphs


def _title_page(script: Node, fields: Mapping[str, Any]) -> None:
    if title := fields.get("title"):
        page = SubElement(SubElement(script, "TitlePage"), "Content")
        credit = ["", "Written by", "", fields["author"]] if fields.get("author") else []
        for line in [*[""] * _LINES_ABOVE_A_TITLE, title, *credit]:
            _paragraph(page, line, Alignment="Center")


def _paragraph(parent: Node, text: str, **attributes: str) -> Node:
    paragraph = SubElement(parent, "Paragraph", attributes)
    SubElement(paragraph, "Text").text = text
    return paragraph
