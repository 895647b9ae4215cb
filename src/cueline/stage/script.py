"""A scene as the stage is told it. Each application makes one from its own items."""

import re
from dataclasses import dataclass

from cueline.stage.picture import Look, Spot, Viewpoint

# The thing that a shot is of, when nothing is to be seen.
BLACK = "black screen"
SAYS_BLACK = re.compile(
    r"(?:(?:over|on) black|(?:an? |the )?black screen|blackness|black)[.:]*(?:$|(?<=[.:])\s)", re.I
)


@dataclass(frozen=True, slots=True)
class Actor:
    """`aliases` are the other names that the action may call them."""

    name: str
    look: Look
    aliases: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class ActorNote:
    """What a director has set for one person. `at`, `turn` and a stance last into later shots."""

    name: str
    at: Spot | None = None
    turn: float | None = None
    stance: str | None = None
    gesture: str | None = None
    expression: str | None = None


@dataclass(frozen=True, slots=True)
class Notes:
    """What a director has set for one shot. Whatever is None is left to the rules."""

    size: str | None = None
    angle: str | None = None
    lens: float | None = None
    swing: float | None = None
    subjects: tuple[str, ...] | None = None
    over: str | None = None
    viewpoint: Viewpoint | None = None
    people: tuple[ActorNote, ...] = ()


@dataclass(frozen=True, slots=True)
class Beat:
    """One shot or panel. `present` are all who are there, and `subjects` those whom it is of.

    `speeches` are the on-screen speakers, each with their parenthetical. `framing` is in a
    person's words, and `thing` is what the shot is of if it is of nobody.
    """

    action: str = ""
    present: tuple[str, ...] = ()
    speeches: tuple[tuple[str, str], ...] = ()
    framing: str = ""
    subjects: tuple[str, ...] = ()
    thing: str = ""
    notes: Notes = Notes()

    @property
    def speakers(self) -> list[str]:
        return list(dict.fromkeys(name for name, _ in self.speeches))


@dataclass(frozen=True, slots=True)
class Place:
    """`set` names an entry of the table, in place of the one that the words would choose."""

    name: str = ""
    indoors: bool | None = None
    description: str = ""
    time: str = ""
    weather: str = ""
    set: str = ""
    own: str = ""


@dataclass(frozen=True, slots=True)
class StagedScene:
    """Where it is read `right_to_left`, whoever comes first stands on the right."""

    place: Place
    actors: tuple[Actor, ...]
    beats: tuple[Beat, ...]
    right_to_left: bool = False
