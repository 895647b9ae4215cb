"""Parts a speech at its pauses, and around the stretch where the camera looks at the listener."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from cueline.apps.storyboard.breakdown.directions import pause_among
from cueline.apps.storyboard.importers.elements import Speech
from cueline.cast.names import SENTENCE_END

# In letters. A long speech takes about twenty seconds to say.
_LONG_SPEECH = 280
_LEAST_PART = 25


@dataclass(frozen=True, slots=True)
class Part:
    """`pause` is the silence before it. A `reaction` is heard over the listener's face."""

    text: str
    direction: str = ""
    pause: float | None = None
    reaction: bool = False


def whole_speech(speech: Speech) -> Part:
    opening = (pause_among(each.text) for each in speech.parentheticals if not each.at)
    return Part(speech.text, speech.direction, next(filter(None, opening), None))


def parts_of(speech: Speech, *, listened_to: bool) -> Iterator[Part]:
    text = speech.text
    reaction = _middle(text) if listened_to else ()
    pauses = {e.at: pause for e in speech.parentheticals if (pause := pause_among(e.text))}
    first, last = len(text) - len(text.lstrip()), len(text.rstrip())
    inside = (at for at in (*pauses, *reaction) if first < at < last)
    places = [each.at for each in speech.parentheticals]
    cuts = [0, *sorted(set(inside)), len(text) + 1]
    for start, end in pairwise(cuts):
        within = speech.parentheticals[bisect_left(places, start) : bisect_left(places, end)]
        asides = "; ".join(each.text for each in within)
        heard_over = bool(reaction) and reaction[0] <= start < reaction[1]
        if (words := text[start:end].strip()) or not start:
            yield Part(words, asides, pauses.get(start), heard_over)


def _middle(text: str) -> tuple[int, ...]:
    """Where the sentences in the middle of a long speech start and end."""
    if len(text) < _LONG_SPEECH:
        return ()
    breaks = [
        each.end()
        for each in SENTENCE_END.finditer(text)
        if not text[each.end() : each.end() + 1].islower()
    ]
    starts = [at for at in breaks if len(text) / 3 <= at]
    ends = [at for at in starts if starts[0] + _LEAST_PART <= at <= len(text) - _LEAST_PART]
    return (starts[0], ends[0]) if ends else ()
