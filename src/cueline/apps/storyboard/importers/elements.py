"""What every screenplay reader yields, whatever its format, and the rules that they share."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from cueline.apps.storyboard.script_terms import Change, change_of, framing_of, is_continued

# A word joiner prints as nothing. It keeps text from being read as markup that has no escape.
GUARD = "\u2060"

_LONGEST_CUE = 60
_LONGEST_PARENTHETICAL = 8
_EXTENSION = re.compile(r"\(([^()]*)\)")
_PARENTHETICAL = re.compile(r"\(([^()]*(?:\([^()]*\)[^()]*)*)\)")
# People also put one between the sentences of a line: `(whispering) Hello? (beat) Ada?`
_INLINE_PARENTHETICAL = re.compile(r"(?:^|(?<=[.!?…]) )\(([a-z][^()]*)\)(?= [^a-z]|$)")


@dataclass(frozen=True, slots=True)
class Heading:
    """`text` is without the `number`. `id` is a real id, if the format has them."""

    text: str
    number: str | None = None
    id: str | None = None


@dataclass(frozen=True, slots=True)
class Action:
    text: str


@dataclass(frozen=True, slots=True)
class Centred:
    """Text in the middle of the page, such as `THE END`."""

    text: str


@dataclass(frozen=True, slots=True)
class Shot:
    """A camera direction, such as `CLOSE ON THE KEY`. The action after it is in the same shot."""

    text: str


@dataclass(frozen=True, slots=True)
class Parenthetical:
    """`text` is without its brackets. It stood before the character `at` of its speech's text."""

    text: str
    at: int = 0


@dataclass(frozen=True, slots=True)
class Speech:
    """`cue` is as written, such as `ADA (V.O.)`. `dual` marks the second of two at once."""

    cue: str
    text: str
    parentheticals: tuple[Parenthetical, ...] = ()
    dual: bool = False

    @property
    def direction(self) -> str:
        return "; ".join(each.text for each in self.parentheticals)


@dataclass(frozen=True, slots=True)
class Transition:
    text: str

    @property
    def change(self) -> Change:
        return change_of(self.text.upper()) or Change.CUT


@dataclass(frozen=True, slots=True)
class Note:
    """A writer's note, or a mark such as `ACT ONE`. It is kept with its shot, and never spoken."""

    text: str


@dataclass(frozen=True, slots=True)
class Synopsis:
    text: str


Element = Heading | Action | Centred | Shot | Speech | Transition | Note | Synopsis


def is_camera_direction(line: str) -> bool:
    return line.isupper() and framing_of(line) is not None


def looks_like_a_cue(line: str) -> bool:
    """`BANG!` and `SUPER:` are action, and McCOY is a name."""
    name = line.partition("(")[0].strip()
    capitals = re.sub(r"\bMa?c(?=[A-Z])", "", name).isupper()
    return capitals and len(name) <= _LONGEST_CUE and not name.endswith(("!", ":"))


def read_cue(cue: str) -> tuple[str, str]:
    """The speaker, and any extensions other than `CONT'D`."""
    extensions = [each.strip() for each in _EXTENSION.findall(cue)]
    name = " ".join(_EXTENSION.sub(" ", cue).split())
    return name, ", ".join(each for each in extensions if each and not is_continued(each))


def speech(cue: str, lines: Sequence[str], *, dual: bool = False) -> Speech:
    """From the lines under a cue, with parentheticals in their brackets."""
    asides, spoken, at = [], [], 0
    for line in _with_whole_parentheticals(lines):
        if aside := _PARENTHETICAL.fullmatch(line):
            asides.append(Parenthetical(aside[1].strip(), at))
            continue
        parts = _INLINE_PARENTHETICAL.split(line)
        words = "".join(parts[::2])
        offset = len(words.lstrip()) - len(words)
        for before, inline in zip(parts[::2], parts[1::2], strict=False):
            offset += len(before)
            asides.append(Parenthetical(inline.strip(), at + max(offset, 0)))
        spoken.append(words.strip())
        at += len(spoken[-1]) + 1
    text = "\n".join(spoken)
    within = (each if each.at <= len(text) else replace(each, at=len(text)) for each in asides)
    return Speech(cue, text, tuple(within), dual)


def speech_rows(said: Speech) -> Iterator[tuple[bool, str]]:
    """The lines under its cue, each with whether it is a parenthetical."""
    start = 0
    for aside in (*said.parentheticals, Parenthetical("", len(said.text))):
        lines = map(str.strip, said.text[start : aside.at].splitlines())
        yield from ((False, line) for line in lines if line)
        if aside.text:
            yield True, aside.text
        start = aside.at


def unguarded(element: Element) -> Element:
    bare = replace(element, text=element.text.replace(GUARD, ""))
    if not isinstance(bare, Speech):
        return bare
    asides = tuple(
        Parenthetical(each.text.replace(GUARD, ""), each.at - element.text.count(GUARD, 0, each.at))
        for each in bare.parentheticals
    )
    return replace(bare, cue=bare.cue.replace(GUARD, ""), parentheticals=asides)


def _with_whole_parentheticals(lines: Sequence[str]) -> Iterable[str]:
    """One that wraps is put on one line."""
    index = 0
    while index < len(lines):
        count = 1
        if lines[index].startswith("(") and not _PARENTHETICAL.match(lines[index]):
            ahead = lines[index : index + _LONGEST_PARENTHETICAL]
            count = next(_counts_that_close(ahead), 1)
        yield " ".join(lines[index : index + count])
        index += count


def _counts_that_close(lines: Sequence[str]) -> Iterator[int]:
    return (n for n in range(2, len(lines) + 1) if _PARENTHETICAL.match(" ".join(lines[:n])))
