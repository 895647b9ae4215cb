"""All that one frame shows, as plain data. It is a frame's recipe, so it holds nothing else.

Lengths are in metres. From the front of a set, x runs right, y up and z toward the viewer. A `turn`
is in degrees: 0 faces the front, and 90 faces right.
"""

from dataclasses import dataclass

Point = tuple[float, float, float]
Spot = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Look:
    """Each word is a key of `tables/looks.toml`. Skin is always the paper's colour."""

    colour: str = "#9a9a96"
    gender: str = ""
    age: int = 35
    build: str = "average"
    hair: str = "short"
    hair_colour: str = "brown"
    beard: str = ""
    glasses: str = ""
    hat: str = ""
    clothes: str = "shirt"
    creature: str = ""


@dataclass(frozen=True, slots=True)
class Figure:
    """`stance` sets the legs and `gesture` the arms. `gaze` is the spot that they look at.

    `move` is `in`, `out` or `on` for an entrance, an exit or a move, which get an arrow. `lift`
    is the height of what they lie on.
    """

    name: str
    look: Look
    at: Spot
    turn: float = 0
    stance: str = "stand"
    gesture: str = ""
    expression: str = "neutral"
    speaks: bool = False
    gaze: Spot | None = None
    holds: str = ""
    move: str = ""
    lift: float = 0


@dataclass(frozen=True, slots=True)
class Scenery:
    """A set at some hour. `variant` tells apart two places that use one set.

    `added` are props that the action names, and `label` names a place that has no set. `own` is
    JSON of the document's own `sets` and `props`, if this set is one of them.
    """

    name: str
    variant: int = 0
    added: tuple[str, ...] = ()
    hour: str = "day"
    weather: str = ""
    label: str = ""
    own: str = ""


@dataclass(frozen=True, slots=True)
class Viewpoint:
    at: Point
    target: Point


@dataclass(frozen=True, slots=True)
class Setup:
    """What the camera is asked for. `viewpoint`, if a person placed it, overrules the rest.

    `subjects` are framed, from over the shoulder of `over` if given. `line` is the other end of the
    line of action, for a single. `swing` turns the camera by some degrees, and `lens` is in
    millimetres. `thing` is what a shot with no subjects shows.
    """

    size: str = "wide"
    subjects: tuple[str, ...] = ()
    over: str = ""
    line: Spot | None = None
    angle: str = "eye level"
    lens: float | None = None
    swing: float = 0
    thing: str = ""
    viewpoint: Viewpoint | None = None


@dataclass(frozen=True, slots=True)
class Picture:
    """`headroom` is the share of its height that is kept clear of heads, for words."""

    scenery: Scenery
    figures: tuple[Figure, ...] = ()
    setup: Setup = Setup()
    width: int = 1280
    height: int = 720
    headroom: float = 0
