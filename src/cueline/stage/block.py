"""Blocks a scene: for each shot, where everybody is and what they do, and what the camera wants."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from cueline.stage.action import Doing, doing_in, doings
from cueline.stage.creatures import with_creatures
from cueline.stage.geometry import ahead, bearing, clamped, wrapped
from cueline.stage.layout import CROWD, Layout, layout
from cueline.stage.locations import passing_props, scenery_of
from cueline.stage.marks import Mark, Marks
from cueline.stage.picture import Figure, Picture, Scenery, Setup, Spot
from cueline.stage.script import Actor, ActorNote, Beat, StagedScene
from cueline.stage.setups import is_jump_cut, other_angle, setup_for
from cueline.stage.tables import table

# More than this are a crowd.
MOST_FIGURES = 8
_LASTING = ("sit", "lie", "kneel", "phone", "drive", "carry")
_RETAKES = (0, 12, -12, 22, -22, 6, -6)


@dataclass(frozen=True, slots=True)
class Blocking:
    """`figures` are all who are present, in frame or not."""

    scenery: Scenery
    figures: tuple[Figure, ...]
    setup: Setup

    def retaken(self, times: int) -> "Blocking":
        swing = self.setup.swing + _RETAKES[times % len(_RETAKES)]
        return replace(self, setup=replace(self.setup, swing=swing)) if times else self

    def picture(self, width: int, height: int) -> Picture:
        """It leaves out whoever the shot is not of, so that a change to them leaves it fresh."""
        setup = self.setup
        shown = [each for each in self.figures if each.name in (*setup.subjects, setup.over)]
        if setup.viewpoint:
            # A camera placed by hand sees the others too, unless they would stand in its way.
            away = {each: math.dist(each.at, setup.viewpoint.at[::2]) for each in self.figures}
            nearest = min(map(away.__getitem__, shown), default=0)
            shown = [each for each in self.figures if away[each] >= nearest * 0.8]
        if setup.thing and not setup.subjects:
            holders = [each for each in self.figures if each.holds == setup.thing]
            holders += [each for each in self.figures if each.gesture == "hold" and not each.holds]
            shown = [Figure(each.name, each.look, (0, 0)) for each in holders[:1]]
        return Picture(self.scenery, tuple(shown), setup, width, height)


@lru_cache(maxsize=1024)
def block(scene: StagedScene) -> tuple[Blocking, ...]:
    blocker = _Blocker(with_creatures(scene))
    return tuple(blocker.next_shot(index) for index in range(len(scene.beats)))


class _Blocker:
    """Walks through a scene, carrying what lasts from each shot into the next."""

    def __init__(self, scene: StagedScene) -> None:
        self.beats = scene.beats
        self.scenery = scenery_of(scene.place, [beat.action for beat in scene.beats])
        self.laid = layout(self.scenery)
        self.actors = {actor.name: actor for actor in scene.actors}
        self.casts = [_cast(beat, self.actors) for beat in scene.beats]
        self.read = list(_read(scene.beats, self.casts))
        order = list(dict.fromkeys(actor.name for cast in self.casts for actor in cast))
        if scene.right_to_left:
            order[:2] = order[1::-1]
        usual = "sit" if self.laid.entry.get("seated") else "stand"
        self.lasting = {name: Doing(usual) for name in order}
        done = [each for doings in (self.lasting, *self.read) for each in doings.items()]
        sitters = {name for name, doing in done if doing.stance == "sit"}
        sleeper = next((name for name, doing in done if doing.stance == "lie"), "")
        self.marks = Marks(self.laid, order, sitters, sleeper)
        if driver := next((name for name, doing in done if doing.gesture == "drive"), ""):
            self.marks.put_at_wheel(driver)
        self.turns: dict[str, float] = {}
        self.last: Setup | None = None

    def next_shot(self, index: int) -> Blocking:
        beat, done = self.beats[index], self.read[index]
        names = [actor.name for actor in self.casts[index]]
        now = {name: _now(self.lasting[name], done.get(name), self.laid) for name in names}
        for name, doing in now.items():
            if prop := self.laid.find(doing.near):
                self.marks.send(name, prop.at)
        for note in beat.notes.people:
            if note.name in now:
                _obey(note, now[note.name], self.marks, self.turns)
        self.lasting |= {name: _lasting(doing) for name, doing in now.items()}
        placed = self.marks.settle({name: doing.stance for name, doing in now.items()})
        partners = {name: _partner(name, index, self.beats, [*done], placed) for name in now}
        figures = {
            name: self._figure(name, now[name], beat, placed[name], placed.get(partners[name]))
            for name in names
        }
        _draw_together(figures, partners, placed)
        _run_together(figures, self.turns)

        setup = setup_for(beat, index, figures, [*done], partners, self.laid)
        if self.last and is_jump_cut(self.last, setup) and beat.notes.swing is None:
            setup = replace(setup, swing=other_angle(setup, figures))
        self.last = setup
        extras = (*passing_props(beat.action), *[CROWD] * (len(beat.present) > MOST_FIGURES))
        added = tuple(dict.fromkeys((*self.scenery.added, *extras)))
        return Blocking(replace(self.scenery, added=added), tuple(figures.values()), setup)

    def _figure(
        self, name: str, doing: Doing, beat: Beat, mark: Mark, partner: Mark | None
    ) -> Figure:
        speaks, lift = name in beat.speakers, mark.seat.lift if mark.seat else 0
        stance = "lie" if lift else doing.stance
        if stance == "sit" and not mark.seat:
            stance = "sit on the floor"
        gaze = partner.at if partner and doing.move != "out" and name not in self.turns else None
        prop = self.laid.find(doing.near) if doing.gesture and not partner else None
        turn = self.turns.get(name, _turn(mark, stance, doing.move, prop.at if prop else gaze))

        gesture, wheel = doing.gesture, self.laid.find("steering-wheel")
        if wheel and not gesture and math.dist(wheel.at, mark.at) < 0.7:
            gesture = "drive"
        # Not on every line, or a conversation would be all hands.
        if speaks and not gesture and stance in ("stand", "sit") and len(beat.action + name) % 3:
            gesture = "talk"
        awake = speaks and doing.expression == "asleep"
        look = self.actors[name].look
        return Figure(
            name,
            replace(look, hat="") if lift else look,
            mark.at,
            round(turn),
            stance,
            gesture,
            "tired" if awake else doing.expression or "neutral",
            speaks,
            gaze,
            doing.holds,
            doing.move,
            lift,
        )


def _turn(mark: Mark, stance: str, move: str, toward: Spot | None) -> float:
    inward = -1 if mark.at[0] > 0 else 1
    if mark.seat:
        behind = toward and abs(wrapped(bearing(mark.at, toward) - mark.seat.turn)) > 105
        # They swivel to someone whom a turn of the head would not find.
        if toward and behind and stance == "sit":
            return math.copysign(25, toward[0] - mark.at[0])
        return mark.seat.turn
    if move == "out":
        return -inward * 78
    if stance == "lie":
        return inward * 90
    if toward:
        # Bodies are opened toward the front, as on any stage.
        return clamped(wrapped(bearing(mark.at, toward)), -62, 62)
    return inward * (32 if stance == "stand" else 68)


def _cast(beat: Beat, actors: Mapping[str, Actor]) -> list[Actor]:
    noted = [
        *(beat.notes.subjects or ()),
        beat.notes.over or "",
        *(note.name for note in beat.notes.people),
    ]
    needed = [
        name
        for name in dict.fromkeys([*beat.speakers, *noted, *beat.subjects, *beat.present])
        if name in actors
    ]
    kept = needed[:MOST_FIGURES]
    return [actors[name] for name in dict.fromkeys([*beat.present, *kept]) if name in kept]


def _read(beats: Sequence[Beat], casts: Sequence[Sequence[Actor]]) -> Iterator[dict[str, Doing]]:
    last = ""
    for beat, cast in zip(beats, casts, strict=True):
        done = doings(beat.action, cast, last) if beat.action else {}
        for name, direction in beat.speeches:
            if direction:
                done.setdefault(name, Doing()).update(doing_in(direction))
        for note in beat.notes.people:
            if note.stance:
                done.setdefault(note.name, Doing()).stance = note.stance
        last = next(iter([*beat.speakers[-1:], *done]), last)
        yield done


def _now(lasting: Doing, done: Doing | None, laid: Layout) -> Doing:
    now = replace(lasting)
    if done and (done.stance or done.gesture):
        now.gesture, now.holds = "", ""
    now.update(done or Doing())
    if laid.room and laid.room[2] < 2:
        # Nobody stands up in a car.
        now.stance, now.move = "sit", ""
    return now


def _obey(note: ActorNote, doing: Doing, marks: Marks, turns: dict[str, float]) -> None:
    doing.gesture = doing.gesture if note.gesture is None else note.gesture
    doing.expression = note.expression or doing.expression
    if note.at:
        marks.fix(note.name, note.at)
    if note.turn is not None:
        turns[note.name] = note.turn


def _lasting(doing: Doing) -> Doing:
    keeps = doing.gesture in _LASTING or (doing.gesture == "hold" and bool(doing.holds))
    stance = doing.stance if doing.stance in _LASTING else "stand"
    return Doing(stance, doing.gesture * keeps, holds=doing.holds * keeps)


def _partner(
    name: str, index: int, beats: Sequence[Beat], named: list[str], placed: Mapping[str, Mark]
) -> str:
    """Whom they look at: whoever speaks now, just before or next, and else whoever is nearest."""
    around = [
        beats[at].speakers
        for at in (index - 1, index + 1, index - 2, index + 2)
        if 0 <= at < len(beats)
    ]
    nearest = sorted(placed, key=lambda other: math.dist(placed[other].at, placed[name].at))
    candidates = [
        *beats[index].speakers,
        *named,
        *(each for speakers in around for each in speakers),
        *nearest,
    ]
    return next((other for other in candidates if other != name and other in placed), "")


def _run_together(figures: dict[str, Figure], turned: Mapping[str, float]) -> None:
    """Those who run at once go the same way, where they would otherwise collide."""
    runners = [
        each for each in figures.values() if each.stance == "run" and each.name not in turned
    ]
    if len(runners) > 1:
        for each in runners:
            figures[each.name] = replace(each, turn=runners[0].turn, gaze=None)


def _draw_together(
    figures: dict[str, Figure], partners: Mapping[str, str], placed: Mapping[str, Mark]
) -> None:
    """An embrace or a fight brings someone who is on their feet up to the other."""
    for name, figure in figures.items():
        gesture = table("poses")["gestures"].get(figure.gesture, {})
        reach, other = gesture.get("together"), figures.get(partners[name])
        if reach and other and not (placed[name].seat or placed[name].fixed):
            at = ahead(
                other.at, bearing(other.at, figure.at), min(reach, math.dist(other.at, figure.at))
            )
            figures[name] = replace(figure, at=at)
            if gesture.get("shared") and other.stance == "stand":
                figures[other.name] = replace(other, gesture=figure.gesture)
