"""Filling a slot with a person's own file."""

from pathlib import Path

from cueline.core.documents.editor import Editor
from cueline.core.renders.records import Address
from cueline.core.store import Store
from cueline.formats.source import decoded, read_limited
from cueline.media.intake import keep, keep_file
from cueline.store.files import Files, Media

TEXT_SUFFIXES = (".txt", ".md")


def upload(
    store: Store,
    name: str,
    target: str,
    slot: str,
    content: bytes | str | Path,
    *,
    keep_silence: bool = False,
) -> Address:
    with store.read() as view:
        item = view.document(name).item(target)
        holds = item.spec.slot(slot).holds
    # Decoding is slow, so other writers must not wait for it.
    media = keep_as(store.files, content, holds)
    with store.write() as write:
        write.editor(name).upload(item.id, slot, media)
        if keep_silence:
            keep_whole(write.editor(name), item.id, slot)
    return Address(name, item.id, slot)


def keep_whole(editor: Editor, target: str, slot: str) -> None:
    """Set a sound's trims to nothing, if its kind has any."""
    item = editor.item(target)
    if item.spec.slot(slot).holds == "audio" and (field := f"{slot}_mix") in item.spec.fields:
        whole = {"trim_start": 0, "trim_end": 0, "take": None}
        editor.change(item, {field: (item[field] or {}) | whole})


def keep_as(files: Files, content: bytes | str | Path, holds: str | None) -> Media:
    """For a slot that holds text, a file is read as text, however it was saved."""
    if isinstance(content, Path):
        if holds != "text":
            return keep_file(files, content, holds)
        content = decoded(read_limited(content), content.name)
    elif isinstance(content, bytes) and holds == "text":
        content = decoded(content, "The upload")
    return keep(files, content, holds)
