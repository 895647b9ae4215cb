"""Asks for finished art."""

from cueline.apps.comic.parts import FINAL, is_sheet
from cueline.core.documents.editor import Editor
from cueline.core.renders.records import Address
from cueline.core.renders.slots import contents
from cueline.errors import InvalidInput
from cueline.formats.exporting import select


def ask_finals(editor: Editor, only: str | None = None) -> list[Address]:
    """Of every page and cover, or of a range of pages. A page asks for its panels. Pins stand."""
    document = editor.document.load_all()
    if not (sheets := list(filter(is_sheet, select(document, only)))):
        raise InvalidInput(f"{document.name} has no comic pages or covers there, so no finals.")
    return [editor.render(sheet, FINAL) for sheet in sheets if contents(sheet, FINAL).wants_render]
