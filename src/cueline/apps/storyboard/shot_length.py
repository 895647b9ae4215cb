"""How long one shot lasts, and when each of its speeches starts. Lengths are in frames."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from cueline.apps.storyboard.cut_fields import EFFECTS, mix_of, narration_choice
from cueline.apps.storyboard.recipes import narrated_words
from cueline.apps.storyboard.trims import Trimmed, trimmed
from cueline.core.documents.items import Item
from cueline.core.renders.slots import Contents, contents
from cueline.core.renders.takes import Take
from cueline.media.measurements import Measurements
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
class TimedSpeech:
    """A line's `voice` or a shot's `narration`. With nothing `played`, it is a silence.

    `offset` is how far it has been slid from its turn. If it is `cut_short`, `text` is only the
    part that is heard. While it is `pending`, its take is missing or stale.
    """

    item: Item
    slot: str
    played: Trimmed | None
    speaker: str
    text: str
    start: int
    frames: int
    offset: int = 0
    pending: bool = False
    cut_short: bool = False

    @property
    def take(self) -> Take | None:
        return self.played.take if self.played else None

    @property
    def end(self) -> int:
        return self.start + self.frames


@dataclass(frozen=True, slots=True)
class Timing:
    """Only a length that was set can hold part of a frame. Speeches are in their turns, from 0.

    `busy` is how long the next shot's speech must wait for this one's.
    """

    frames: Fraction
    speeches: Sequence[TimedSpeech]
    overruns: bool = False
    busy: int = 0


def time_shot(shot: Item, screen: Screen, measurements: Measurements, busy: int = 0) -> Timing:
    """A length that was set cuts narration short, but is itself stretched to hold dialogue."""
    narration = _narration(shot, screen, measurements)
    dialogue = _dialogue(shot, screen, measurements)
    speeches = _in_turn(narration, dialogue, busy, screen)
    wanted, overruns = None, False
    if shot["seconds"]:
        wanted = max(Fraction(str(shot["seconds"])) * screen.fps, Fraction(1))
        if (excess := _room_for(speeches) - math.ceil(wanted)) > 0 and not shot["runs_over"]:
            speeches = _in_turn(_shortened(narration, excess, screen), dialogue, busy, screen)
            wanted, overruns = wanted if _room_for(speeches) <= math.ceil(wanted) else None, True
    frames = wanted or Fraction(_natural_length(shot, speeches, screen, measurements))
    if speeches and shot["runs_over"]:
        busy = _end_of(speeches) + screen.frames(BETWEEN_SPEECHES)
    return Timing(frames, speeches, overruns, max(busy - math.ceil(frames), 0))


def _narration(shot: Item, screen: Screen, measurements: Measurements) -> TimedSpeech | None:
    held = contents(shot, "narration")
    if not (held.take or held.plan) or narration_choice(shot) is False:
        return None
    return _speech(shot, "narration", held, narrated_words(shot), screen, measurements)


def _dialogue(shot: Item, screen: Screen, measurements: Measurements) -> list[TimedSpeech]:
    said: list[TimedSpeech] = []
    start = end = 0
    for line in shot.children():
        if said and not line["dual"]:
            start = end + screen.frames(BETWEEN_SPEECHES)
        held, pause = contents(line, "voice"), _whole_frames(line["pause"], screen)
        speech = _speech(line, "voice", held, line["text"], screen, measurements, start + pause)
        # A line with nothing to say is its pause.
        is_pause = pause and not (held.take or held.plan)
        said.append(replace(speech, start=start, frames=pause) if is_pause else speech)
        end = max(end, said[-1].end)
    return said


def _speech(
    item: Item,
    slot: str,
    held: Contents,
    text: str,
    screen: Screen,
    measurements: Measurements,
    start: int = 0,
) -> TimedSpeech:
    text = plain_text(text)
    played = trimmed(item, slot, held.take, measurements) if held.take else None
    if played:
        seconds = played.seconds or PAUSE
    else:
        seconds = max(len(text) / _LETTERS_SAID_A_SECOND, PAUSE) if held.plan else PAUSE
    speaker = item["character"] if slot == "voice" else ""
    frames, offset = screen.frames(seconds), _whole_frames(mix_of(item, slot).offset, screen)
    return TimedSpeech(item, slot, played, speaker, text, start, frames, offset, held.wants_render)


def _in_turn(
    narration: TimedSpeech | None, dialogue: list[TimedSpeech], busy: int, screen: Screen
) -> list[TimedSpeech]:
    first = [replace(narration, start=busy) if busy else narration] if narration else []
    delay = first[0].end + screen.frames(BETWEEN_SPEECHES) if first else busy
    return first + [replace(line, start=line.start + delay) if delay else line for line in dialogue]


def _shortened(narration: TimedSpeech | None, excess: int, screen: Screen) -> TimedSpeech | None:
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


def _natural_length(
    shot: Item, speeches: Sequence[TimedSpeech], screen: Screen, measurements: Measurements
) -> int:
    pause = _whole_frames(shot["pause"], screen)
    if speeches:
        return _end_of(speeches) + screen.frames(AFTER_SPEECH) + pause
    return screen.frames(_silent_seconds(shot, measurements)) + pause


def _silent_seconds(shot: Item, measurements: Measurements) -> float:
    """Long enough to play its clip, or else to read its words and hear its sounds."""
    if (clip := shot.take("clip")) and clip.seconds:
        return trimmed(shot, "clip", clip, measurements).seconds
    reading = len(shot["description"] + "".join(shot["titles"])) / _LETTERS_READ_A_SECOND
    hearing = [
        trimmed(item, "sound", take, measurements).seconds
        for item in (shot, *shot.children(EFFECTS))
        if (take := item.take("sound"))
    ]
    return min(max(reading, *hearing, SHORTEST_SILENT_SHOT), LONGEST_SILENT_SHOT)


def _whole_frames(seconds: float | None, screen: Screen) -> int:
    return round(seconds * screen.fps) if seconds else 0


def _room_for(speeches: Sequence[TimedSpeech]) -> int:
    """A speech that is slid earlier needs less, and one that is slid later may cross the cut."""
    return max((speech.end + min(speech.offset, 0) for speech in speeches), default=0)


def _end_of(speeches: Sequence[TimedSpeech]) -> int:
    return max((speech.end for speech in speeches), default=0)
