"""Reads a Final Draft script. Only what would be printed is read, so script notes are not."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element as Node
from xml.etree.ElementTree import ParseError, TreeBuilder
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import XMLParser

from cueline.apps.storyboard.importers import screenplay
from cueline.apps.storyboard.importers.screenplay import (
    Action,
    Heading,
    Note,
    Shot,
    Speech,
    Synopsis,
)
from cueline.errors import InvalidInput, TooLarge
from cueline.formats.drafts import Draft
from cueline.formats.importing import DraftImporter
from cueline.formats.source import Source

MAX_DEPTH = 32
MAX_TAGS = 500_000

_SPOKEN = {"dialogue", "lyrics", "singing", "parenthetical"}
_UNPRINTED = re.compile(r"outline.*|notes?|script ?note|summary|sequence|beat|cast list")
_MARKS = {"transition", "new act", "end of act", "act break", "cold opening"}
_CREDIT = re.compile(r"(?:(?:written|screenplay|teleplay|story|created) )?by\b[: ]*", re.I)


class _Paragraph(NamedTuple):
    style: str
    text: str
    node: Node
    dual: bool


def read(source: Source) -> Draft:
    script = _parse(source.text, source.path.name)
    paragraphs = (each for body in script.iterfind("Content") for each in _paragraphs(body))
    draft = screenplay.board(_elements(paragraphs), _title_page(script))
    if not draft.children:
        raise InvalidInput(f"{source.path.name} has no scenes, action or dialogue.")
    return draft


IMPORTER = DraftImporter("storyboard", read)


class _ShallowBuilder(TreeBuilder):
    depth = 0

    def start(self, tag: Any, attributes: Any) -> Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise TooLarge(f"A Final Draft file is limited to {MAX_DEPTH} levels of nesting.")
        return super().start(tag, attributes)

    def end(self, tag: str) -> Node:
        self.depth -= 1
        return super().end(tag)


def _parse(text: str, name: str) -> Node:
    if text.count("<") > MAX_TAGS:
        raise TooLarge(f"{name} is over the limit of {MAX_TAGS:,} XML tags.")
    parser = XMLParser(target=_ShallowBuilder(), forbid_dtd=True)
    try:
        parser.feed(text.lstrip())
        script: Node = parser.close()
    except ParseError as error:
        line = error.position[0] + text.count("\n") - text.lstrip().count("\n")
        raise InvalidInput(
            f"{name}, line {line}: {ErrorString(error.code)}. It is damaged, or is "
            "not a Final Draft file. Save it again as .fdx."
        ) from None
    except DefusedXmlException:
        raise InvalidInput(f"{name} has a DOCTYPE, which Final Draft never writes.") from None
    if script.tag != "FinalDraft":
        raise InvalidInput(f"{name} is XML, but is not a Final Draft script.")
    return script


def _paragraphs(parent: Node) -> Iterator[_Paragraph]:
    """Dual dialogue is nested, and every speaker in it but the first talks over someone."""
    speakers = 0
    for node in parent:
        if node.tag == "Paragraph" and (text := _text(node)):
            style = node.get("Type", "").casefold()
            speakers += style == "character"
            yield _Paragraph(style, text, node, parent.tag == "DualDialogue" and speakers > 1)
        elif node.get("Type") == "Scene Heading" and node.get("Number"):
            yield _Paragraph("scene heading", "", node, dual=False)
        for pair in [node] if node.tag == "DualDialogue" else node.iterfind("DualDialogue"):
            yield from _paragraphs(pair)


def _elements(paragraphs: Iterable[_Paragraph]) -> Iterator[screenplay.Element]:
    speech: list[_Paragraph] = []
    for paragraph in paragraphs:
        if _UNPRINTED.fullmatch(paragraph.style):
            continue
        if speech and paragraph.style in _SPOKEN:
            speech.append(paragraph)
            continue
        if speech:
            yield _speech(speech)
        speech = [paragraph] if paragraph.style in ("character", "dialogue") else []
        if not speech:
            yield from _unspoken(paragraph)
    if speech:
        yield _speech(speech)


def _speech(paragraphs: list[_Paragraph]) -> screenplay.Element:
    first = paragraphs[0]
    cue, body = (first.text, paragraphs[1:]) if first.style == "character" else ("", paragraphs)
    if not body:
        return Action(cue)
    asides = [each.text.strip("() ") for each in body if each.style == "parenthetical"]
    spoken = [each.text for each in body if each.style != "parenthetical"]
    # Final Draft shows cues in capitals, however they were typed.
    return Speech(cue.upper(), "\n".join(spoken), "; ".join(asides), first.dual)


def _unspoken(paragraph: _Paragraph) -> Iterator[screenplay.Element]:
    style, text, node, _ = paragraph
    if style == "scene heading":
        yield Heading(" ".join(text.upper().split()), node.get("Number") or None)
        yield from map(Synopsis, map(_text, node.iterfind("SceneProperties/Summary/Paragraph")))
    elif style in _MARKS or text.upper() == "FADE IN:":
        yield Note(text.upper())
    elif style == "shot" or screenplay.is_camera_direction(text):
        yield Shot(text.upper())
    else:
        yield Action(text)


def _title_page(script: Node) -> dict[str, Any]:
    """It is laid out by hand: a centred title, then a credit and the author."""
    paragraphs = script.findall("TitlePage/Content/Paragraph")
    centred = [_text(each) for each in paragraphs if each.get("Alignment") == "Center"]
    lines = [" ".join(line.split()) for line in centred if line]
    title = list(takewhile(lambda line: not _CREDIT.match(line), lines[1:]))
    credit = [_CREDIT.sub("", line, count=1) for line in lines[1 + len(title) :][:1]]
    author = next(filter(None, [*credit, *lines[2 + len(title) :]]), None)
    return {"title": " ".join(lines[:1]), "author": author}


def _text(paragraph: Node) -> str:
    text = "".join(run.text or "" for run in paragraph.iterfind("Text"))
    return unicodedata.normalize("NFC", text.strip())
