"""Reads Fountain, the plain-text screenplay format (https://fountain.io/syntax)."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any

from cueline.apps.storyboard.importers.screenplay import (
    Action,
    Element,
    Heading,
    Note,
    Shot,
    Speech,
    Synopsis,
    board,
    is_camera_direction,
)
from cueline.errors import InvalidInput
from cueline.formats.drafts import Draft
from cueline.formats.importing import DraftImporter
from cueline.formats.source import Source
from cueline.speech.markup import plain_text

_BONEYARD = re.compile(r"/\*.*?(?:(\*/)|\Z)", re.S)
_NOTE = re.compile(r"\[\[((?:(?!\[\[|\]\]|\n\n).)*+)\]\]", re.S)
# Marks where a note or a boneyard was, so that its line is not taken for a blank one.
_CUT = "\0"
_HEADING = re.compile(r"(?:INT|EXT|EST|INT\.? ?/ ?EXT|EXT\.? ?/ ?INT|I\.?/E)[. ]", re.I)
_FORCED_HEADING = re.compile(r"\.[^\s.]")
_SCENE_NUMBER = re.compile(r"#([^#\s]+)#$")
_TRANSITION = re.compile(r".*\bTO:|(?:FADE|CUT|SMASH CUT) (?:IN|OUT|UP|TO BLACK|TO WHITE)[.:]?")
_PAGE_BREAK = re.compile(r"={3,}")
_SECTION = re.compile(r"#+(?!\d)")
_PARENTHETICAL = re.compile(r"\(([^()]*(?:\([^()]*\)[^()]*)*)\)")
# People also put one between the sentences of a line: `(whispering) Hello? (beat) Ada?`
_INLINE_PARENTHETICAL = re.compile(r"(?:^|(?<=[.!?…]) )\(([a-z][^()]*)\)(?= [^a-z]|$)")
_LONGEST_CUE = 60

_TITLE_KEY = re.compile(r"(\w[\w ]{0,30}):(.*)")
_SETTINGS = ("title", "author", "style", "negative", "aspect", "resolution", "fps", "language")
_OTHER_KEYS = ("credit", "source", "draft date", "date", "contact", "copyright", "notes")
_KNOWN_KEYS = {*_SETTINGS, *_OTHER_KEYS, "narration", "pronunciations"}


def read(source: Source) -> Draft:
    lines = _lines(source.text)
    title_page = _title_page(lines)
    draft = board(_elements(lines), _fields(title_page))
    if not draft.children:
        raise InvalidInput(f"{source.path.name} has no scenes, action or dialogue.")
    return draft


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
        values += [plain_text(line.strip())] if line.strip() else []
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
            yield Note(plain_text(line[1:].strip()))
        elif line.isupper() and _TRANSITION.fullmatch(plain_text(line)) and line[0] not in "!@":
            yield Note(plain_text(line))
        elif is_camera_direction(line):
            yield Shot(plain_text(line))
        else:
            rest = lines[index:]
            yield _speech(rest) if _speaks(rest) else Action("\n".join(map(_action, rest)))
            return


def _is_heading(line: str) -> bool:
    return bool(_FORCED_HEADING.match(line) or _HEADING.match(line.lstrip("*_")))


def _is_prose_or_list(line: str, following: str) -> bool:
    """Whether what looks like a heading, with text straight after it, is something else."""
    return line[0] != "." and (not line.lstrip("*_")[:3].isupper() or _is_heading(following))


def _heading(line: str) -> Heading:
    text = plain_text(line.removeprefix("."))
    if number := _SCENE_NUMBER.search(text):
        return Heading(plain_text(text[: number.start()].strip()), number[1])
    return Heading(text)


def _is_cue(line: str) -> bool:
    if line.startswith("@"):
        return True
    name = line.removesuffix("^").partition("(")[0].strip()
    if line.startswith(("!", "~", ">", "#")) or len(name) > _LONGEST_CUE or _is_heading(line):
        return False
    # `BANG!` and `SUPER:` are action, and McCOY is a name.
    return re.sub(r"\bMa?c(?=[A-Z])", "", name).isupper() and not name.endswith(("!", ":"))


def _speech(lines: Sequence[str]) -> Speech:
    cue, *body = (plain_text(line) for line in lines)
    asides, spoken = [], []
    for line in body:
        if aside := _PARENTHETICAL.fullmatch(line):
            asides.append(aside[1])
        else:
            asides += _INLINE_PARENTHETICAL.findall(line)
            spoken.append(_INLINE_PARENTHETICAL.sub("", line))
    return Speech(
        cue.removeprefix("@").removesuffix("^").strip(),
        "\n".join(line.removeprefix("~").strip() for line in spoken),
        "; ".join(aside.strip() for aside in asides),
        dual=cue.endswith("^"),
    )


def _action(line: str) -> str:
    if line.startswith(">") and line.endswith("<"):
        line = line[1:-1]
    elif line.startswith(("!", "~")):
        line = line[1:]
    return plain_text(line.strip())
