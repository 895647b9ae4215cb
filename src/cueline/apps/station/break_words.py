"""What a break says, and whether that is still true. Pure."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime, tzinfo
from random import Random
from typing import Any

from cueline.apps.station.song import Song, folded
from cueline.errors import suggest
from cueline.speech.prepare import spoken

MAX_WORDS_CHARACTERS = 1000
# A time check airs within this of the minute that it says.
TIME_TOLERANCE_SECONDS = 60.0

PLACEHOLDERS = ("station", "time", "previous_title", "previous_artist", "next_title", "next_artist")
TEMPLATES = {
    "link": [
        "That was {previous_title}, by {previous_artist}. Next, {next_title}, by {next_artist}.",
        "{previous_artist} there, with {previous_title}. Now it's {next_artist}, and {next_title}.",
        "You just heard {previous_title}. Coming up on {station}, {next_title}.",
        "That was {previous_title}. Here's {next_title}.",
        "{previous_title}, from {previous_artist}. Stay with us for {next_title}.",
        "This is {station}, and here's {next_artist}, with {next_title}.",
        "On we go, with {next_title}.",
    ],
    "ident": [
        "You're listening to {station}.",
        "This is {station}. Thanks for being here.",
        "More music, right now, on {station}.",
        "{station}. Stay tuned.",
    ],
    "time": [
        "It's {time}, and this is {station}.",
        "The time is {time}.",
        "{time}, here on {station}.",
    ],
    "welcome": [
        "Welcome to {station}. It's good to have you with us.",
        "Hello, and welcome to {station}.",
        "You've found {station}. Make yourself at home.",
    ],
}

_PLACEHOLDER = re.compile(r"\{(\w*)\}")
CLOCK_TIME = re.compile(r"\b\d{1,2}(?: \d\d\b| ?[ap] ?m\b)|\boclock\b")


@dataclass(frozen=True, slots=True)
class Facts:
    """What surrounds a break, or the part of that which its words state. `time` is a Unix time."""

    previous: Song | None = None
    next: Song | None = None
    time: float | None = None

    @property
    def songs(self) -> list[Song]:
        return [song for song in (self.previous, self.next) if song]

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value is not None}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Facts":
        previous, following = (data.get(side) and Song(**data[side]) for side in _SIDES)
        return cls(previous, following, data.get("time"))


_SIDES = ("previous", "next")


@dataclass(frozen=True, slots=True)
class BreakText:
    template: str
    text: str
    states: Facts


def checked_templates(templates: Mapping[str, list[str]]) -> Mapping[str, list[str]]:
    """A type of break that is left out gets its usual templates."""
    for name, lines in templates.items():
        if name not in TEMPLATES:
            raise ValueError(f"there is no break called {name!r}. {suggest(name, TEMPLATES)}")
        # A welcome is said over whatever plays when its audio is ready.
        known = PLACEHOLDERS[:1] if name == "welcome" else PLACEHOLDERS
        for used in _PLACEHOLDER.findall("\n".join(lines)):
            if used not in known:
                raise ValueError(f"a {name} cannot say {{{used}}}. {suggest(used, known)}")
    return {**TEMPLATES, **templates}


def draft(
    templates: Sequence[str],
    facts: Facts,
    station: str,
    zone: tzinfo | None,
    used: Sequence[str],
    random: Random,
    spoken: Callable[[str], str] = spoken,
) -> BreakText | None:
    """Fill one of the templates that there are facts for, and that were `used` longest ago.

    A name of which nothing would be `spoken`, such as "!!!", is no fact.
    """
    minute = None if facts.time is None else round(facts.time / 60) * 60
    values = {"station": station, "time": minute and _clock_time(minute, zone)}
    for side, song in zip(_SIDES, (facts.previous, facts.next), strict=True):
        values |= {f"{side}_title": song.title, f"{side}_artist": song.artist} if song else {}
    values = {
        name: value for name, value in values.items() if value and _is_sayable(str(value), spoken)
    }
    fitting = [each for each in templates if all(map(values.get, _PLACEHOLDER.findall(each)))]
    if not fitting:
        return None
    last_used = {template: index for index, template in enumerate(used)}
    rested = sorted(fitting, key=lambda each: last_used.get(each, -1))
    template = random.choice(rested[: (len(rested) + 1) // 2])
    states = Facts(
        facts.previous if "{previous_" in template else None,
        facts.next if "{next_" in template else None,
        minute if "{time}" in template else None,
    )
    text = _PLACEHOLDER.sub(lambda match: str(values[match[1]]), template)
    return BreakText(template, text[:MAX_WORDS_CHARACTERS], states)


def untrue(states: Facts, now: Facts, tolerance: float = TIME_TOLERANCE_SECONDS) -> str | None:
    """Why a break that states these facts would be wrong in its present place."""
    sides = ((states.previous, now.previous, "before"), (states.next, now.next, "after"))
    for said, actual, where in sides:
        if said and not (actual and said.identity == actual.identity):
            return f"it names {said.label}, which no longer plays {where} it"
    if states.time is not None and (now.time is None or abs(states.time - now.time) > tolerance):
        return "the time that it gives would be wrong"
    return None


def still_stated(states: Facts, words: str) -> Facts:
    """What is left of these facts in words that a person has retyped."""
    previous, following = (
        song if song and (mentions(words, song.title) or mentions(words, song.artist)) else None
        for song in (states.previous, states.next)
    )
    return Facts(previous, following, states.time if CLOCK_TIME.search(folded(words)) else None)


def prompt_for(text: str) -> str:
    return (
        "Say this in your own style, in one or two short spoken sentences. Keep every title and "
        f"name exactly as it is, in the same order. Add no other song, artist or time.\n\n{text}"
    )


def place_of(words: str, name: str) -> int:
    # Only letters that are written with spaces between words have to end at one.
    found = re.search(rf"(?<![a-z0-9]){re.escape(folded(name))}(?![a-z0-9])", folded(words))
    return found.start() if name and found else -1


def mentions(words: str, name: str) -> bool:
    return place_of(words, name) >= 0


def _is_sayable(name: str, spoken: Callable[[str], str]) -> bool:
    return "\ufffd" not in name and bool(spoken(name))


def _clock_time(moment: float, zone: tzinfo | None) -> str:
    local = datetime.fromtimestamp(moment, zone)
    return f"{local.hour % 12 or 12}:{local.minute:02d} {'AM' if local.hour < 12 else 'PM'}"
