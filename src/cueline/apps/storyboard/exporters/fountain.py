"""Writes a screenplay's elements in Fountain. What would be read as markup is escaped."""

import re
from collections.abc import Iterable, Iterator, Mapping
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
    read_cue,
    speech,
    speech_rows,
)
from cueline.apps.storyboard.importers.headings import heading
from cueline.apps.storyboard.script_terms import change_of

_SETTINGS = ("style", "negative", "aspect", "resolution", "fps", "language", "narration")
_KEY = re.compile(r"\w[\w ]{0,30}")
_USUAL_HEADING = re.compile(r"(?:INT|EXT|EST|INT\.?/EXT|I/E)[. ]")
_LEADING_MARKS = tuple("!@~>#=.")
# Fountain has no escape for these: notes, and the tags and links that some readers take.
_UNESCAPABLE = re.compile(r"\[(?=\[)|\](?=[\](])|~(?=~)|<(?=/?[A-Za-z])")


def fountain_text(fields: Mapping[str, Any], elements: Iterable[Element], mark: str = "") -> str:
    """`mark` is left at the end, where nothing prints it."""
    blocks = ["\n".join(_title_page(fields)), *map(_block, elements), mark and f"/* {mark} */"]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _title_page(fields: Mapping[str, Any]) -> Iterator[str]:
    sounds = fields.get("pronunciations") or {}
    page = {name: fields.get(name) for name in ("title", "author", *_SETTINGS)}
    page["pronunciations"] = "\n".join(f"{word} = {sound}" for word, sound in sounds.items())
    extra = (fields.get("extra") or {}).items()
    page |= {k: v for k, v in extra if isinstance(v, str) and _KEY.fullmatch(k) and k not in page}
    written = {key: rows for key, value in page.items() if (rows := _rows(_setting(value)))}
    # A page with no key that a reader knows would be taken for action.
    if written and "title" not in written:
        yield "Title:"
    for key, rows in written.items():
        values = [GUARD * bool(heading(row)) + _escaped(row) for row in rows]
        yield f"{key.capitalize()}:" + ("\n    " if rows[1:] else " ") + "\n    ".join(values)


def _setting(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else str(value).removesuffix(".0" * isinstance(value, float))


def _block(element: Element) -> str:
    match element:
        case Heading():
            return _heading(element)
        case Speech():
            return _speech(element)
        case Action(text):
            return _action(text)
        case Shot(text):
            return _escaped(text)
        case Centred(text):
            return "\n".join(f"> {_escaped(row)} <" for row in _rows(text))
        case Transition(text):
            is_usual = text.endswith(" TO:") and change_of(text) and text[0].isalpha()
            return _escaped(text) if is_usual else f"> {_escaped(text)}{GUARD * text.endswith('<')}"
        case Note(text):
            return "\n\n".join(f"[[{_guarded_note(row)}]]" for row in _rows(text))
        case Synopsis(text):
            return "\n\n".join(f"= {_escaped(row)}" for row in _rows(text))


def _heading(scene: Heading) -> str:
    text = " ".join(_rows(scene.text))
    is_itself = heading(text) in (None, Heading(text))
    line = _escaped(text) + GUARD * text.endswith("#")
    if not (is_itself and _USUAL_HEADING.match(text)):
        line = f".{GUARD * (not (is_itself and text[:1].isalnum()))}{line}"
    number = re.sub(r"[\s#]", "", scene.number or "")
    return f"{line} #{_escaped(number)}#" if number else line


def _action(text: str) -> str:
    first, *others = (line.strip() for line in text.strip().splitlines())
    is_other = heading(first) or change_of(first) or is_camera_direction(first)
    is_key = re.match(r"[^:]{1,32}:", first)
    forced = is_other or is_key or first.startswith(_LEADING_MARKS) or (others and _shouts(first))
    lines = ["!" * bool(forced) + _escaped(first)]
    lines += [
        "!" * (not line or line.startswith(_LEADING_MARKS)) + _escaped(line) for line in others
    ]
    return "\n".join(lines)


def _speech(said: Speech) -> str:
    cue = " ".join(said.cue.split())
    is_other = heading(cue) or change_of(cue) or is_camera_direction(cue) or ":" in cue
    name = read_cue(cue)[0]
    is_usual = name.isupper() and name[0].isalpha() and looks_like_a_cue(cue) and not is_other
    lines = ["@" * (not is_usual) + _escaped(cue) + GUARD * cue.endswith("^") + " ^" * said.dual]
    for is_aside, row in speech_rows(said):
        lines.append(f"({_escaped(row)})" if is_aside else _spoken(row))
    return "\n".join(lines)


def _spoken(row: str) -> str:
    line = _escaped(row)
    if row.startswith("(") or speech("", [row]).parentheticals:
        line = line.replace("(", f"{GUARD}(")
    return GUARD * row.startswith(("~", "=")) + line


def _shouts(line: str) -> bool:
    """Readers differ over what is a speaker's name."""
    return looks_like_a_cue(line.removesuffix("^")) or line.partition("(")[0].isupper()


def _escaped(text: str) -> str:
    text = re.sub(r"\\(?=[*_\\])|\*", r"\\\g<0>", text)
    # One underscore by itself underlines nothing.
    if text.count("_") > 1 or "\\_" in text:
        text = text.replace("_", "\\_")
    return _UNESCAPABLE.sub(rf"\g<0>{GUARD}", text)


def _guarded_note(text: str) -> str:
    """A note is read as it stands, with no escapes."""
    return re.sub(r"^(?=\[)|(?<=[\[\]/])(?=[\[\]*])|(?<=\])$", GUARD, text)


def _rows(text: str) -> list[str]:
    return [row for line in text.splitlines() if (row := line.strip())]
