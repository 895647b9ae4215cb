"""How long one shot lasts, and when each of its speeches starts. Lengths are in frames."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from cueline.core.documents.items import Item
from cueline.core.renders.slots import Contents, contents
from cueline.core.renders.takes import Take
from cueline.media.screen import Screen
from cueline.speech.markup import plain_text

# In seconds.
BETWEEN_SPEECHES = 0.25
AFTER_SPEECH = 0.4
PAUSE = 0.8
SHORTEST_SILENT_SHOT = 2
LONGEST_SILENT_SHOT = 10

_LETTERS_SAID_A_SECOND = 14
_LETTERS_READ_A_SECOND = 17
# Narration with less room than this would be only a syllable.
_LEAST_NARRATION = 1
_PAUSES = " \n.,;:"


@dataclass(frozen=True, slots=True)
class Speech:
    """A line's `voice` or a shot's `narration`. With no take, it is a silence of that length.

    If it is `cut_short`, `text` is only the part that is heard.
    """

    item: Item
    slot: str
    take: Take | None
    speaker: str
    text: str
    start: int
    frames: int
    cut_short: bool = False

    @property
    def end(self) -> int:
        return self.start + self.frames


@dataclass(frozen=True, slots=True)
class Timing:
    """Only a length that was set can hold part of a frame. Speeches start from 0."""

    frames: Fraction
    speeches: Sequence[Speech]
    overruns: bool = False


def time_shot(shot: Item, screen: Screen) -> Timing:
    """A length that was set cuts narration short, but is itself stretched to hold dialogue."""
    narration, dialogue = _narration(shot, screen), _dialogue(shot, screen)
    speeches = _in_turn(narration, dialogue, screen)
    if not shot["seconds"]:
        return Timing(_natural_length(shot, speeches, screen), speeches)
    wanted = max(Fraction(str(shot["seconds"])) * screen.fps, Fraction(1))
    room = math.ceil(wanted)
    if (excess := _end_of(speeches) - room) <= 0:
        return Timing(wanted, speeches)
    speeches = _in_turn(_shortened(narration, excess, screen), dialogue, screen)
    fits = _end_of(speeches) <= room
    return Timing(wanted if fits else _natural_length(shot, speeches, screen), speeches, True)


def _narration(shot: Item, screen: Screen) -> Speech | None:
    held = contents(shot, "narration")
    if not (held.take or held.plan):
        return None
    text = plain_text(shot["description"])
    frames = screen.frames(_seconds(held, text))
    return Speech(shot, "narration", held.take, "", text, 0, frames)


def _dialogue(shot: Item, screen: Screen) -> list[Speech]:
    said: list[Speech] = []
    start = end = 0
    for line in shot.children():
        if said and not line["dual"]:
            start = end + screen.frames(BETWEEN_SPEECHES)
        held, text = contents(line, "voice"), plain_text(line["text"])
        frames = screen.frames(_seconds(held, text))
        said.append(Speech(line, "voice", held.take, line["character"], text, start, frames))
        end = max(end, start + frames)
    return said


def _seconds(held: Contents, text: str) -> float:
    if held.take:
        return held.take.seconds or PAUSE
    return max(len(text) / _LETTERS_SAID_A_SECOND, PAUSE) if held.plan else PAUSE


def _in_turn(narration: Speech | None, dialogue: list[Speech], screen: Screen) -> list[Speech]:
    if narration is None:
        return dialogue
    delay = narration.frames + screen.frames(BETWEEN_SPEECHES)
    return [narration, *(replace(line, start=line.start + delay) for line in dialogue)]


def _shortened(narration: Speech | None, excess: int, screen: Screen) -> Speech | None:
    if narration is None or narration.frames - excess < screen.frames(_LEAST_NARRATION):
        return None
    frames = narration.frames - excess
    text = _heard(narration.text, frames / narration.frames)
    return replace(narration, text=text, frames=frames, cut_short=True)


def _heard(text: str, share: float) -> str:
    """The whole words in the first `share` of a speech, going by their length."""
    end = int(len(text) * share)
    words = text[: end + 1].rsplit(maxsplit=1)
    if text[end : end + 1].isspace() or len(words) < 2:
        return f"{text[:end].rstrip(_PAUSES)}…"
    return f"{words[0].rstrip(_PAUSES)}…"


def _natural_length(shot: Item, speeches: Sequence[Speech], screen: Screen) -> Fraction:
    if speeches:
        return Fraction(_end_of(speeches) + screen.frames(AFTER_SPEECH))
    return Fraction(screen.frames(_silent_seconds(shot)))


def _silent_seconds(shot: Item) -> float:
    """Long enough to play its clip, or else to read its description and hear its sound."""
    if (clip := shot.take("clip")) and clip.seconds:
        return clip.seconds
    reading = len(shot["description"]) / _LETTERS_READ_A_SECOND
    hearing = (sound.seconds or 0) if (sound := shot.take("sound")) else 0
    return min(max(reading, hearing, SHORTEST_SILENT_SHOT), LONGEST_SILENT_SHOT)


def _end_of(speeches: Sequence[Speech]) -> int:
    return max((speech.end for speech in speeches), default=0)
