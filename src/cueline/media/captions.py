"""Subtitles: speeches cut into cues that can be read at a glance, and the files that hold them."""

import html
import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise
from unicodedata import east_asian_width

LINE_CHARACTERS = 42

_SENTENCE_END = re.compile(r"(?<=[.!?…])\s+|(?<=[。！？])")
_OPENS_TAG = re.compile(r"[<{](?=\S)|\\(?=[Nnh])|--(?=>)")
_BLANKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ufffe\uffff]+")
_WORD_JOINER = "\u2060"


@dataclass(frozen=True, slots=True)
class Cue:
    """Times are in milliseconds."""

    start: int
    end: int
    text: str


def one_line(text: str) -> str:
    """Text with no line breaks or control characters, which subtitles, tags and XML cannot hold."""
    return _BLANKS.sub(" ", text).strip()


def cues_for(text: str, speaker: str, start: int, end: int) -> list[Cue]:
    """A speech in cues of up to two lines, which share its time by their length."""
    words = one_line(text)
    if not words:
        return []
    label = f"{one_line(speaker)}: " if speaker else ""
    wide = sum(east_asian_width(character) in "WF" for character in words) > len(words) / 2
    screens = list(_screens(label + words, LINE_CHARACTERS // 2 if wide else LINE_CHARACTERS))
    lengths = [len(screen) for screen in screens]
    lengths[0] = max(lengths[0] - len(label), 1)
    said = [0, *accumulate(lengths)]
    times = [start + (end - start) * each // said[-1] for each in said]
    return [Cue(*span, screen) for span, screen in zip(pairwise(times), screens, strict=True)]


def one_at_a_time(cues: Iterable[Cue]) -> list[Cue]:
    """Where cues overlap, one cue shows them all, since an MP4 can hold only one at a time."""
    ordered = sorted(cues, key=lambda cue: cue.start)[::-1]
    flat: list[Cue] = []
    showing: list[Cue] = []
    for start, end in pairwise(sorted({time for cue in ordered for time in (cue.start, cue.end)})):
        while ordered and ordered[-1].start <= start:
            showing.append(ordered.pop())
        if showing := [cue for cue in showing if cue.end > start]:
            flat.append(Cue(start, end, "\n".join(cue.text for cue in showing)))
    return flat


def inert(text: str) -> str:
    """SRT and MP4 have no escapes, so an invisible character keeps text from reading as a tag."""
    return _OPENS_TAG.sub(rf"\g<0>{_WORD_JOINER}", text)


def as_srt(cues: Iterable[Cue]) -> str:
    return "".join(
        f"{number}\n{_span(cue, ',')}\n{inert(cue.text)}\n\n" for number, cue in enumerate(cues, 1)
    )


def as_vtt(cues: Iterable[Cue]) -> str:
    blocks = (f"{_span(cue, '.')}\n{html.escape(cue.text, quote=False)}\n\n" for cue in cues)
    return "WEBVTT\n\n" + "".join(blocks)


def _screens(text: str, width: int) -> Iterator[str]:
    """Whole sentences while they fit on two lines. A longer one is spread evenly over several."""
    if len(text) <= width:
        yield text
        return
    screen = ""
    for sentence in filter(None, _SENTENCE_END.split(text)):
        if screen and len(textwrap.wrap(f"{screen} {sentence}", width)) > 2:
            yield from _spread(screen, width)
            screen = ""
        screen = f"{screen} {sentence}".lstrip()
    yield from _spread(screen, width)


def _spread(text: str, width: int) -> Iterator[str]:
    needed = len(textwrap.wrap(text, width))
    count = needed + needed % 2 if needed > 1 else 1
    longest_word = max(map(len, text.split()))
    narrowest = max(len(text) // count, longest_word if longest_word <= width else 1)
    wrappings = (textwrap.wrap(text, each) for each in range(min(narrowest, width), width + 1))
    lines = next(each for each in wrappings if len(each) <= count)
    for first in range(0, len(lines), 2):
        yield "\n".join(lines[first : first + 2])


def _span(cue: Cue, point: str) -> str:
    return f"{_clock(cue.start, point)} --> {_clock(cue.end, point)}"


def _clock(milliseconds: int, point: str) -> str:
    seconds, thousandths = divmod(milliseconds, 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{point}{thousandths:03}"
