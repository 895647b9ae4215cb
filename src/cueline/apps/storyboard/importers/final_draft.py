"""Reads a Final Draft script. Only what would be printed is read, so script notes are not."""

import unicodedata
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element as Node
from xml.etree.ElementTree import ParseError, TreeBuilder
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import XMLParser

from cueline.apps.storyboard.importers.elements import unguarded
from cueline.apps.storyboard.importers.screenplay import board
from cueline.apps.storyboard.importers.styled import Styled, styled_elements
from cueline.apps.storyboard.importers.title_page import title_and_author
from cueline.errors import InvalidInput, TooLarge
from cueline.formats.drafts import Draft
from cueline.formats.importing import DraftImporter
from cueline.formats.source import Source

MAX_DEPTH = 32
MAX_TAGS = 500_000


def read(source: Source) -> Draft:
    script = _parse(source.text, source.path.name)
    paragraphs = (each for body in script.iterfind("Content") for each in _paragraphs(body))
    return board(map(unguarded, styled_elements(paragraphs)), _title_page(script), source.path.name)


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


def _paragraphs(parent: Node) -> Iterator[Styled]:
    """Dual dialogue is nested, and every speaker in it but the first talks over someone."""
    speakers = 0
    for node in parent:
        style, text, number = node.get("Type", "").casefold(), _text(node), node.get("Number")
        if node.tag == "Paragraph" and (text or (number and style == "scene heading")):
            speakers += style == "character"
            dual = parent.tag == "DualDialogue" and speakers > 1
            yield Styled(style, text, number or None, dual, _is_centred(node))
            for summary in node.iterfind("SceneProperties/Summary/Paragraph"):
                yield Styled("synopsis", _text(summary))
        for pair in [node] if node.tag == "DualDialogue" else node.iterfind("DualDialogue"):
            yield from _paragraphs(pair)


def _title_page(script: Node) -> dict[str, Any]:
    paragraphs = script.findall("TitlePage/Content/Paragraph")
    return title_and_author([_text(each) for each in paragraphs if _is_centred(each)])


def _is_centred(paragraph: Node) -> bool:
    return paragraph.get("Alignment") == "Center"


def _text(paragraph: Node) -> str:
    text = "".join(run.text or "" for run in paragraph.iterfind("Text"))
    return unicodedata.normalize("NFC", text.replace("\xa0", " ").strip())
