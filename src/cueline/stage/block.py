"""Blocks a scene: for each shot, where everybody is and what they do, and what the camera wants."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from cueline.stage.action import Doing, doing_in, doings
from cueline.stage.geometry import ahead, bearing, clamped, wrapped
from cueline.stage.layout import CROWD, Layout, layout
from cueline.stage.locations import passing_props, scenery_of
from cueline.stage.marks import Mark, Marks
from cueline.stage.picture import Figure, Picture, Scenery, Setup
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
        shown = [
            each
            for each in self.figures
            if setup.viewpoint or each.name in (*setup.subjects, setup.over)
        ]
        if setup.thing and not setup.subjects:
            holders = [each for each in self.figures if each.holds == setup.thing]
            shown = [Figure(each.name, each.look, (0, 0)) for each in holders[:1]]
        return Picture(self.scenery, tuple(shown), setup, width, height)


@lru_cache(maxsize=1024)
def block(scene: StagedScene) -> tuple[Blocking, ...]:
    scenery = scenery_of(scene.place, [beat.action for beat in scene.beats])
    laid = layout(scenery)
    actors = {actor.name: actor for actor in scene.actors}
    casts = [_cast(beat, actors) for beat in scene.beats]
    read = list(_read(scene.beats, casts))
    order = list(dict.fromkeys(actor.name for cast in casts for actor in cast))
    stances = [(name, doing.stance) for each in read for name, doing in each.items()]
    seated = bool(laid.entry.get("seated"))
    sitters = {name for name, stance in stances if stance == "sit"} | (
        {*order} if seated else set()
    )
    marks = Marks(
        laid, order, sitters, next((name for name, stance in stances if stance == "lie"), "")
    )

    lasting = {name: Doing("sit" if seated else "stand") for name in order}
    turns: dict[str, float] = {}
    blocked: list[Blocking] = []
    for index, (beat, cast, done) in enumerate(zip(scene.beats, casts, read, strict=True)):
        now = {actor.name: _now(lasting[actor.name], done.get(actor.name), laid) for actor in cast}
        for note in beat.notes.people:
            if note.name in now:
                _obey(note, now[note.name], marks, turns)
        lasting |= {name: _lasting(doing) for name, doing in now.items()}
        placed = marks.settle({name: doing.stance for name, doing in now.items()})
        partners = {name: _partner(name, index, scene.beats, list(done), placed) for name in now}
        figures = {
            name: _figure(
                actors[name],
                doing,
                beat,
                placed[name],
                placed.get(partners[name]),
                turns.get(name),
                laid,
            )
            for name, doing in now.items()
        }
        _draw_together(figures, partners, placed)
        setup = setup_for(beat, index, figures, list(done), partners, laid)
        extras = (*passing_props(beat.action), *[CROWD] * (len(beat.present) > MOST_FIGURES))
        here = replace(scenery, added=tuple(dict.fromkeys((*scenery.added, *extras))))
        if blocked and is_jump_cut(blocked[-1].setup, setup) and beat.notes.swing is None:
            setup = replace(setup, swing=other_angle(setup, figures))
        blocked.append(Blocking(here, tuple(figures.values()), setup))
    return tuple(blocked)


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


def _figure(
    actor: Actor,
    doing: Doing,
    beat: Beat,
    mark: Mark,
    partner: Mark | None,
    turn: float | None,
    laid: Layout,
) -> Figure:
    speaks = actor.name in beat.speakers
    inward = -1 if mark.at[0] > 0 else 1
    gaze = partner.at if partner and doing.move != "out" else None
    stance, gesture = doing.stance, doing.gesture
    if mark.seat and mark.seat.lift:
        stance = "lie"
    elif stance == "sit" and not mark.seat:
        stance = "sit on the floor"
    if turn is not None:
        gaze = None
    elif mark.seat:
        behind = wrapped(bearing(mark.at, gaze) - mark.seat.turn) if gaze and stance == "sit" else 0
        # They swivel to someone whom a turn of the head would not find.
        turn = (
            mark.seat.turn
            if abs(behind) < 105 or not gaze
            else math.copysign(25, gaze[0] - mark.at[0])
        )
    elif doing.move == "out":
        turn = -inward * 78
    elif stance == "lie":
        turn = inward * 90
    elif partner:
        # Bodies are opened toward the front, as on any stage.
        turn = clamped(wrapped(bearing(mark.at, partner.at)), -62, 62)
    else:
        turn = inward * (68 if stance not in ("stand", "sit") else 32)
    wheel = laid.find("steering-wheel")
    if wheel and not gesture and math.dist(wheel.at, mark.at) < 0.7:
        gesture = "drive"
    if (
        speaks
        and not gesture
        and stance in ("stand", "sit")
        and len(beat.action + actor.name) % 3 != 1
    ):
        gesture = "talk"
    lift = mark.seat.lift if mark.seat else 0
    expression = "" if speaks and doing.expression == "asleep" else doing.expression
    look = replace(actor.look, hat="") if lift else actor.look
    figure = Figure(actor.name, look, mark.at, round(turn), stance, gesture, gaze=gaze)
    return replace(
        figure,
        expression=expression or "neutral",
        speaks=speaks,
        holds=doing.holds,
        move=doing.move,
        lift=lift,
    )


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
