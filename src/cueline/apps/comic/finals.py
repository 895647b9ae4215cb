"""Finished art: asking an engine for it, and giving your own."""

from cueline.apps.comic.kind import VOLUME
from cueline.apps.comic.parts import FINAL, PROOF, is_one_picture, is_sheet, is_uploaded
from cueline.core.documents.document import Document, Target
from cueline.core.documents.editor import Editor
from cueline.core.documents.items import Item
from cueline.core.renders.records import Address
from cueline.core.renders.slots import contents
from cueline.errors import InvalidInput
from cueline.formats.selection import select


def ask_finals(
    editor: Editor, only: str | None = None, *, keep_sketches: bool = False
) -> list[Address]:
    """Of every page and cover, or of a range of them. A page asks for its panels. Pins stand."""
    for item in sketches(editor.document, only) if keep_sketches else ():
        use_own_art(editor.write.editor(item.document.name), item, finished=True)
    return [
        editor.write.editor(sheet.document.name).render(sheet, FINAL)
        for sheet in _sheets(editor.document, only)
        if contents(sheet, FINAL).wants_render
    ]


def sketches(document: Document, only: str | None = None) -> list[Item]:
    """What has a person's own picture as its proof, which a new final would displace in print."""
    sheets = _sheets(document, only)
    parts = (each for top in sheets for each in ([top] if is_one_picture(top) else top.children()))
    return [
        part
        for part in parts
        if is_uploaded(part, PROOF) and not _has_final(part) and not contents(part, FINAL).pinned
    ]


def use_own_art(editor: Editor, target: Target, *, finished: bool) -> None:
    """Make an uploaded sketch the finished art, or uploaded finished art a sketch to draw from."""
    item = editor.item(target)
    source, slot = (PROOF, FINAL) if finished else (FINAL, PROOF)
    if not (is_uploaded(item, source) and (take := item.take(source))):
        raise InvalidInput(f"This {item.kind} has no picture of your own as its {source}.")
    editor.upload(item, slot, take)
    if not finished:
        editor.unpin(item, FINAL)


def _has_final(item: Item) -> bool:
    take = (held := contents(item, FINAL)).take
    return bool(held.fresh and take and take.recipe and not take.placeholder)


def _sheets(document: Document, only: str | None) -> list[Item]:
    """A volume's range counts its comics."""
    tops = select(document.load_all(), only)
    if document.kind.name == VOLUME.name:
        chosen = {top["comic"] for top in tops if not is_sheet(top)}
        comics = (part.load_all() for part in document.parts() if part.name in chosen)
        tops = [*tops, *(top for comic in comics for top in comic.children())]
    if not (sheets := list(filter(is_sheet, tops))):
        raise InvalidInput(f"{document.name} has no comic pages or covers there, so no finals.")
    return sheets
