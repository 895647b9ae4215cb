"""A shot's lines as one cell of text, such as `ADA (V.O.) [softly]: Come in.` Pure."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import orjson

from cueline.apps.storyboard.kind import LINE
from cueline.apps.storyboard.script_terms import is_off_screen

Line = dict[str, Any]

_CUE = re.compile(
    r"(?P<character>[^\W\d][^:：()\[\]^\"“,!?，。]{0,40}?)"
    r"(?: ?\((?P<aside>[^()]{0,200})\))?(?P<dual> \^)?(?: \[(?P<direction>[^\[\]]{0,200})\])?"
    r" ?(?::(?!\d|//)|：) ?"
)
_MOST_WORDS_IN_A_NAME = 3
_CONTINUATION = "  "


def read_lines(cell: str, speaker: str = "") -> list[Line]:
    """`speaker` says what has no cue. A row with no cue, or indented, continues a speech."""
    speeches: list[tuple[Line, list[str]]] = []
    for row in cell.split("\n") if cell.strip() else ():
        if opened := _exact(row) or _cued(row):
            speeches.append((opened, [opened.get("text", "")]))
        elif speeches:
            speeches[-1][1].append(row.removeprefix(_CONTINUATION))
        else:
            speeches.append(({"character": speaker}, [row]))
    return [_said(line, rows) for line, rows in speeches]


def write_lines(lines: Iterable[Mapping[str, Any]]) -> str:
    rows: list[str] = []
    for line in map(_given, lines):
        plain = _plain(line)
        # A line that would be misread in the plain form is spelt out in full.
        stands_alone = not rows or _cued(plain.partition("\n")[0])
        faithful = stands_alone and "\r" not in plain and read_lines(plain.strip()) == [line]
        rows.append(plain if faithful else orjson.dumps({"text": "", **line}).decode())
    return "\n".join(rows)


def _plain(line: Line) -> str:
    marks = {"character": "{}", "extension": " ({})", "dual": " ^", "direction": " [{}]"}
    cue = "".join(mark.format(line[name]) for name, mark in marks.items() if name in line)
    text: str = line.get("text", "").replace("\n", f"\n{_CONTINUATION}")
    return f"{cue}: {text}" if cue else text


def _cued(row: str) -> Line | None:
    if not (cue := _CUE.match(row)) or not _is_name(cue["character"]):
        return None
    aside = (cue["aside"] or "").strip()
    extends = aside.isupper() or is_off_screen(aside) or bool(cue["direction"])
    return {
        "character": cue["character"].strip(),
        "text": row[cue.end() :],
        "extension": aside if extends else "",
        "direction": cue["direction"] if extends else aside,
        "dual": bool(cue["dual"]),
    }


def _is_name(text: str) -> bool:
    """`Dr. Vale` is a name, and `Listen to me` is not."""
    words = text.split()
    short = len(words) <= _MOST_WORDS_IN_A_NAME
    return text.isupper() or (short and not any(word[0].islower() for word in words))


def _exact(row: str) -> Line | None:
    try:
        line = orjson.loads(row) if row.startswith('{"text":') else {}
    except orjson.JSONDecodeError:
        return None
    fields = LINE.fields
    fits = all(name in fields and type(line[name]) is fields[name].type for name in line)
    return line if line and fits else None


def _said(line: Line, rows: list[str]) -> Line:
    text = "\n".join(rows)
    return _given({**line, "text": text if len(rows) == 1 else text.strip("\n")})


def _given(line: Mapping[str, Any]) -> Line:
    return {name: value for name, value in line.items() if value}
