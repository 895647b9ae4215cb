"""Filling many slots from a folder of drawings, recordings or clips, with the match shown first."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from cueline.core.documents.document import Document
from cueline.core.documents.items import Item
from cueline.core.documents.numbers import number_of, own_number
from cueline.core.renders.slots import contents
from cueline.core.store import Store
from cueline.errors import InvalidInput, NotFound, StaleTarget, TooLarge, suggest
from cueline.formats.drafts import SPEAKER
from cueline.formats.selection import select
from cueline.formats.unplaced import caption
from cueline.media.intake import keep_file
from cueline.media.picture_types import PICTURE_SUFFIXES
from cueline.services.file_match import FilePlace, MatchRule, match_files, natural_key, numbers_in
from cueline.services.upload import keep_whole
from cueline.store.files import Media

MAX_FILES = 20_000
_HOLDS = {
    **dict.fromkeys(PICTURE_SUFFIXES, "image"),
    **dict.fromkeys(
        [
            ".wav",
            ".aif",
            ".aiff",
            ".mp3",
            ".aac",
            ".m4a",
            ".flac",
            ".ogg",
            ".oga",
            ".opus",
            ".weba",
        ],
        "audio",
    ),
    **dict.fromkeys([".mp4", ".m4v", ".mov", ".mkv", ".webm", ".ogv"], "video"),
}
# What file managers keep in a folder. No person put it there.
_LITTER = re.compile(r"\._.*|\.DS_Store|__MACOSX|Thumbs\.db|desktop\.ini|\.cueline")
_DECODERS = 2


@dataclass(frozen=True, slots=True)
class FileMatch:
    """Where a file goes, or else the `problem` that keeps it out.

    `number` and `caption` tell a person which item that is. Of several files for one slot, all
    become takes and the last is pinned.
    """

    file: str
    item: str | None = None
    slot: str | None = None
    rule: MatchRule = MatchRule.CHOSEN
    number: str = ""
    caption: str = ""
    problem: str | None = None


def files_in(folder: Path) -> list[str]:
    """Their paths within it. A link to a folder is listed, and not followed."""
    if not folder.is_dir():
        raise NotFound(f"There is no folder {str(folder)!r}.")
    found: list[str] = []
    for place, folders, files in os.walk(folder, onerror=_refuse):
        folders[:] = [name for name in folders if not _LITTER.fullmatch(name)]
        links = [name for name in folders if Path(place, name).is_symlink()]
        found += (Path(place, name).relative_to(folder).as_posix() for name in files + links)
        _check_count(found)
    return found


def match_uploads(
    document: Document,
    names: Sequence[str],
    *,
    slot: str | None = None,
    only: str | None = None,
    character: str | None = None,
    in_order: bool = False,
) -> list[FileMatch]:
    """A match for every file, in the order of their names."""
    _check_count(names)
    groups, matches = defaultdict(list), {}
    for name in dict.fromkeys(names):
        path = PurePosixPath(name)
        if any(map(_LITTER.fullmatch, path.parts)):
            continue
        if any(part.startswith(".") for part in path.parts):
            matches[name] = FileMatch(name, problem="It is hidden: its name starts with a dot.")
        elif holds := _HOLDS.get(path.suffix.lower()):
            groups[holds].append(name)
        else:
            matches[name] = FileMatch(name, problem="It is not a picture, sound or video.")
    if not groups:
        raise InvalidInput("The folder has no pictures, sounds or videos.")
    slots = _slots(document, slot)
    for holds, files in groups.items():
        if holds not in slots:
            problem = f"No slot that was asked for holds {holds}."
            matches |= {name: FileMatch(name, problem=problem) for name in files}
            continue
        items = _candidates(document, *slots[holds], only, character)
        matches |= {each.file: each for each in _matched(files, items, slots[holds][1], in_order)}
    return sorted(matches.values(), key=lambda each: natural_key(each.file or "_"))


def upload_matched(
    store: Store, name: str, folder: Path, matches: Sequence[FileMatch], *, keep_silence: bool
) -> list[FileMatch]:
    """One edit. A file that cannot be used stops no other, and comes back with its `problem`."""

    def kept(match: FileMatch) -> Media | FileMatch:
        if match.problem or not (match.item and match.slot):
            return replace(match, problem=match.problem or "No item was chosen for it.")
        try:
            return keep_file(store.files, folder / match.file)
        except InvalidInput as error:
            return replace(match, problem=str(error).removeprefix(f"{Path(match.file).name}: "))

    with store.read() as view:
        view.document(name)
    # Decoding is slow, so other writers must not wait for it.
    with ThreadPoolExecutor(_DECODERS) as pool:
        decoded = list(pool.map(kept, matches))
    done = []
    with store.write() as write:
        editor = write.editor(name)
        editor.document.load_all()
        for match, media in zip(matches, decoded, strict=True):
            if isinstance(media, FileMatch):
                done.append(media)
                continue
            assert match.item and match.slot
            try:
                item = editor.item(match.item)
                editor.upload(item, match.slot, media)
            except (InvalidInput, NotFound, StaleTarget) as error:
                done.append(replace(match, problem=str(error)))
                continue
            if keep_silence:
                keep_whole(editor, item.id, match.slot)
            done.append(match)
    return done


def _slots(document: Document, wanted: str | None) -> dict[str, tuple[str, str]]:
    """The item kind and slot for each type of file: a required one, on the smallest kind."""
    every = [
        (slot.required, depth, slot.holds, kind.name, name)
        for depth, kind in enumerate(document.kind.items)
        for name, slot in reversed(list(kind.slots.items()))
        if kind.group == "items" and slot.holds in _HOLDS.values()
    ]
    if wanted and wanted not in (known := {each[-1] for each in every}):
        raise NotFound(f"A folder cannot fill a slot {wanted!r}. {suggest(wanted, known)}")
    ranked = sorted(every, key=lambda each: each[:2])
    return {str(holds): (kind, name) for *_, holds, kind, name in ranked if wanted in (None, name)}


def _candidates(
    document: Document, kind: str, slot: str, only: str | None, character: str | None
) -> list[Item]:
    items = [item for top in select(document, only) for item in top.walk() if item.kind == kind]
    if SPEAKER not in document.kind.item_kind(kind).fields:
        return items
    # Nobody records a pause.
    items = [item for item in items if contents(item, slot).plan]
    if not character:
        return items
    if spoken := [item for item in items if item[SPEAKER].casefold() == character.casefold()]:
        return spoken
    advice = suggest(character, {item[SPEAKER] for item in items})
    raise NotFound(f"{character!r} has no lines there. {advice}")


def _matched(
    files: Sequence[str], items: Sequence[Item], slot: str, in_order: bool
) -> list[FileMatch]:
    by_id = {item.id: item for item in items}
    found = match_files(files, [_place(item) for item in items], in_order=in_order)
    is_in_order = any(rule is MatchRule.ORDER for _, rule in found.values()) or not items
    problem = "There are more files than places." if is_in_order else "Its name matches no number."
    matches = [FileMatch(name, problem=problem) for name in files if name not in found]
    for name, (place, rule) in found.items():
        item = by_id[place.item]
        matches.append(
            FileMatch(name, item.id, slot, rule, ".".join(_numbers(item)), caption(item))
        )
    return matches


def _place(item: Item) -> FilePlace:
    return FilePlace(item.id, numbers_in(" ".join(_numbers(item))), own_number(item))


def _numbers(item: Item) -> list[str]:
    return [*_numbers(item.parent), number_of(item)] if item.parent_id is not None else []


def _check_count(names: Sequence[str]) -> None:
    if len(names) > MAX_FILES:
        raise TooLarge(f"A folder is limited to {MAX_FILES:,} files.")


def _refuse(error: OSError) -> None:
    raise InvalidInput(f"Cannot read {error.filename}: {error.strerror}.")
