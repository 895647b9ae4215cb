"""Asks for finished art."""

from cueline.comic.kind import COVER, PAGE
from cueline.comic.parts import FINAL
from cueline.core.editor import Editor
from cueline.core.renders import Address
from cueline.core.slots import contents
from cueline.errors import InvalidInput
from cueline.formats.exporting import select


def ask_finals(editor: Editor, only: str | None = None) -> list[Address]:
    """Of every page and cover, or of a range of pages. A page asks for its panels. Pins stand."""
    document = editor.document.load_all()
    if COVER not in document.kind.items:
        raise InvalidInput(f"{document.name} is a {document.kind.name}, and has no finals.")
    sheets = [item for item in select(document, only) if item.kind in (PAGE.name, COVER.name)]
    return [editor.render(sheet, FINAL) for sheet in sheets if contents(sheet, FINAL).wants_render]
