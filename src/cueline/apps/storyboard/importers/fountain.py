"""Reads Fountain, the plain-text screenplay format (https://fountain.io/syntax)."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any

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
    is_camera_direction,
    looks_like_a_cue,
    speech,
    unguarded,
)
from cueline.apps.storyboard.importers.headings import heading
from cueline.apps.storyboard.importers.printed_script import has_printed_layout, read_printed
from cueline.apps.storyboard.importers.screenplay import board
from cueline.apps.storyboard.script_terms import change_of
from cueline.errors import InvalidInput
from cueline.formats.drafts import Draft
from cueline.formats.importing import DraftImporter
from cueline.formats.source import Source
from cueline.speech.markup import plain_text

_BONEYARD = re.compile(r"/\*.*?(?:(\*/)|\Z)", re.S)
_NOTE = re.compile(r"\[\[((?:(?!\[\[|\]\]|\n\n).)*+)\]\]", re.S)
# Marks where a note or a boneyard was, so that its line is not taken for a blank one.
_CUT = "\0"
_FORCED_HEADING = re.compile(r"\.[^\s.]")
_SCENE_NUMBER = re.compile(r"#([^#\s]+)#$")
_PAGE_BREAK = re.compile(r"={3,}")
_SECTION = re.compile(r"#+(?!\d)")

_TITLE_KEY = re.compile(r"(\w[\w ]{0,30}):(.*)")
_SETTINGS = ("title", "author", "style", "negative", "aspect", "resolution", "fps", "language")
_OTHER_KEYS = ("credit", "source", "draft date", "date", "contact", "copyright", "notes")
_KNOWN_KEYS = {*_SETTINGS, *_OTHER_KEYS, "narration", "pronunciations"}


def read(source: Source) -> Draft:
    if source.path.suffix.lower() == ".txt" and has_printed_layout(source.text):
        return read_printed(source.text, source)
    return read_text(source.text, source)


def read_text(text: str, source: Source) -> Draft:
    lines = _lines(text)
    title_page = _title_page(lines)
    elements = map(unguarded, _elements(lines)) if GUARD in text else _elements(lines)
    return board(elements, _fields(title_page), source.path.name)


IMPORTER = DraftImporter("storyboard", read)


def _lines(text: str) -> list[str]:
    """Without the boneyard, and with each note on one line. A `/*` that never closes is text."""
    # Text that was pasted from a page or a word processor has no-break spaces.
    text = text.lstrip("\ufeff").replace("\xa0", " ")
    text = _BONEYARD.sub(lambda found: _CUT if found[1] else found[0], text)
    text = _NOTE.sub(lambda found: " ".join(found[0].split()), text)
    lines = [line for line in text.splitlines() if _CUT not in line or line.strip(f"{_CUT} \t")]
    return [line.replace(_CUT, "") for line in lines]


def _title_page(lines: list[str]) -> dict[str, list[str]]:
    """Takes it off the top of the lines. `FADE IN:` looks like a key, so one must be known."""
    start = next((index for index, line in enumerate(lines) if line.strip()), 0)
    page: dict[str, list[str]] = {}
    values: list[str] = []
    end = start
    for line in lines[start:]:
        if key := _TITLE_KEY.fullmatch(line.rstrip()):
            name = key[1].strip().lower()
            values = page.setdefault("author" if name == "authors" else name, [])
            line = key[2]
        elif not page or not line.strip() or _is_heading(line.strip()):
            break
        values += [plain_text(line.strip()).replace(GUARD, "")] if line.strip() else []
        end += 1
    if _KNOWN_KEYS.isdisjoint(page):
        return {}
    del lines[:end]
    return page


def _fields(page: dict[str, list[str]]) -> dict[str, Any]:
    fields: dict[str, Any] = {
        name: " ".join(page.pop(name, ())) for name in (*_SETTINGS, "narration")
    }
    entries = [entry.partition("=") for entry in page.pop("pronunciations", ())]
    if wrong := next((word for word, sign, _ in entries if not sign), None):
        raise InvalidInput(f"Pronunciations: write {wrong!r} as WORD = SOUND, one to a line.")
    fields["pronunciations"] = {word.strip(): sound.strip() for word, _, sound in entries}
    return fields | {"extra": {key: "\n".join(values) for key, values in page.items() if values}}


def _elements(lines: Sequence[str]) -> Iterator[Element]:
    paragraph: list[str] = []
    aside: list[Element] = []
    for index, line in enumerate([*lines, ""]):
        if "[[" in line:
            aside += [Note(note.strip()) for note in _NOTE.findall(line)]
            if not (line := _NOTE.sub("", line).replace("  ", " ").strip()):
                continue
        text = line.strip()
        if text.startswith("=") and not _PAGE_BREAK.fullmatch(text) and not _speaks(paragraph):
            aside.append(Synopsis(plain_text(text[1:].strip())))
        elif text and not _PAGE_BREAK.fullmatch(text):
            paragraph.append(text)
        elif not _holds_speech_open(line, paragraph, lines[index + 1 : index + 3]):
            yield from _paragraph(paragraph)
            yield from aside
            paragraph, aside = [], []


def _holds_speech_open(blank: str, paragraph: Sequence[str], following: Sequence[str]) -> bool:
    """Two spaces keep a speech going, unless they are an editor's leftovers before a new part."""
    if blank != "  " or not _speaks(paragraph):
        return False
    ahead = list(takewhile(bool, map(str.strip, following)))
    return bool(ahead) and not (_is_heading(ahead[0]) or _speaks(ahead))


def _speaks(paragraph: Sequence[str]) -> bool:
    return len(paragraph) > 1 and _is_cue(paragraph[0])


def _paragraph(lines: Sequence[str]) -> Iterator[Element]:
    """People often leave out the blank line after a heading, a section or a transition."""
    for index, line in enumerate(lines):
        following = lines[index + 1] if index + 1 < len(lines) else ""
        if _SECTION.match(line):
            continue
        if _is_heading(line) and not (following and _is_prose_or_list(line, following)):
            yield _heading(line)
        elif line.startswith(">") and not line.endswith("<"):
            yield Transition(plain_text(line[1:].strip()))
        elif line[0] not in "!@" and change_of(plain_text(line)):
            yield Transition(plain_text(line))
        elif is_camera_direction(line):
            yield Shot(plain_text(line))
        else:
            rest = lines[index:]
            yield _speech(rest) if _speaks(rest) else _unspoken(rest)
            return


def _is_heading(line: str) -> bool:
    return bool(_FORCED_HEADING.match(line) or (line[:1] not in "!@>~" and heading(_bare(line))))


def _bare(line: str) -> str:
    """Without emphasis or a `#1#`."""
    return _SCENE_NUMBER.sub("", line.strip("*_")).rstrip("*_")


def _is_prose_or_list(line: str, following: str) -> bool:
    """Whether what looks like a heading, with text straight after it, is something else."""
    if line[0] == "." or ((found := heading(_bare(line))) and found.number):
        return False
    return not line.lstrip("*_")[:3].isupper() or _is_heading(following)


def _heading(line: str) -> Heading:
    text = plain_text(line.removeprefix("."))
    if number := _SCENE_NUMBER.search(text):
        return Heading(plain_text(text[: number.start()].strip()), number[1])
    return heading(text) or Heading(text)


def _is_cue(line: str) -> bool:
    if line.startswith("@"):
        return True
    marked = line.startswith(("!", "~", ">", "#"))
    return not marked and looks_like_a_cue(line.removesuffix("^")) and not _is_heading(line)


def _speech(lines: Sequence[str]) -> Speech:
    cue, *body = (plain_text(line) for line in lines)
    name = cue.removeprefix("@").removesuffix("^").strip()
    return speech(name, [line.removeprefix("~").strip() for line in body], dual=cue.endswith("^"))


def _unspoken(lines: Sequence[str]) -> Action | Centred:
    is_centred = all(line.startswith(">") and line.endswith("<") for line in lines)
    return (Centred if is_centred else Action)("\n".join(map(_action, lines)))


def _action(line: str) -> str:
    if line.startswith(">") and line.endswith("<"):
        line = line[1:-1]
    elif line.startswith(("!", "~")):
        line = line[1:]
    return plain_text(line.strip())
