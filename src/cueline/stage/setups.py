"""What a shot asks of the camera: its size, its angle, and whom or what it is of."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from cueline.stage.geometry import bearing, wrapped
from cueline.stage.layout import Layout
from cueline.stage.picture import Figure, Setup
from cueline.stage.script import BLACK, SAYS_BLACK, Beat, Notes
from cueline.stage.skeleton import HEAD, skeleton
from cueline.stage.tables import table, vocabulary

_OVER = re.compile(r"\bover\b.{0,40}\bshoulder|\bOTS\b", re.I)
_PAIR = re.compile(r"\b(?:two|2)[- ]shot", re.I)


def setup_for(
    beat: Beat,
    index: int,
    figures: Mapping[str, Figure],
    named: list[str],
    partners: Mapping[str, str],
    laid: Layout,
) -> Setup:
    notes = beat.notes
    if SAYS_BLACK.match(beat.action) and not (named or beat.speakers) and notes == Notes():
        return Setup("insert", thing=BLACK)
    wanted = notes.subjects or [*beat.subjects, *beat.speakers] or ([] if beat.thing else named)
    subjects = [name for name in dict.fromkeys(wanted) if name in figures]
    size = (
        notes.size
        or vocabulary("camera", "sizes").first(beat.framing)
        or _usual_size(beat, index, subjects)
    )
    angle = notes.angle or vocabulary("camera", "angles").first(beat.framing) or "eye level"
    setup = Setup(
        size, angle=angle, lens=notes.lens, swing=notes.swing or 0, viewpoint=notes.viewpoint
    )
    loose = table("camera")["sizes"][size]["span"] > 2
    if not subjects and (thing := _thing(beat, size, laid)):
        return replace(setup, thing=thing)
    if loose and not subjects and not index and beat.action and not notes.people:
        # A scene that opens on its place shows the place, before anyone is in it.
        return setup
    if (loose and notes.subjects is None) or not subjects:
        subjects = list(figures)
    if len(subjects) == 1 and _PAIR.search(beat.framing) and notes.subjects is None:
        subjects += filter(None, [partners[subjects[0]]])
    if len(subjects) == 2 and subjects[1:] == beat.speakers and not _PAIR.search(beat.framing):
        # A reaction is seen past whoever is speaking.
        listener, speaker = (figures[name] for name in subjects)
        if table("camera")["sizes"][size]["span"] < 1 and _can_look_over(speaker, listener):
            return replace(setup, subjects=(listener.name,), over=speaker.name)
    if len(subjects) != 1:
        return replace(
            setup,
            subjects=tuple(sorted(subjects)),
            size=size if subjects or loose else "medium wide",
        )

    subject = figures[subjects[0]]
    other = figures.get(notes.over or partners[subject.name])
    asked = bool(_OVER.search(beat.framing)) if notes.over is None else bool(notes.over)
    if other and other is not subject and asked and (notes.over or _can_look_over(other, subject)):
        return replace(setup, subjects=(subject.name,), over=other.name)
    return replace(setup, subjects=(subject.name,), line=subject.gaze)


def _usual_size(beat: Beat, index: int, subjects: Sequence[str]) -> str:
    if _OVER.search(beat.framing) or (index and len(subjects) == 1 and not beat.action):
        return "medium close-up"
    return "wide" if not index or not subjects or len(subjects) > 3 else "medium wide"


def _thing(beat: Beat, size: str, laid: Layout) -> str:
    """A prop that is on the set, a small thing, or in an insert whatever the script calls it."""
    words = beat.thing or (beat.action if size == "insert" else "")
    on_set = next((name for name in vocabulary("props").all(words) if laid.find(name)), "")
    if table("camera")["sizes"][size]["span"] > 1.2:
        return on_set
    return on_set or vocabulary("things").first(words) or beat.thing[:40]


def _can_look_over(over: Figure, subject: Figure) -> bool:
    faces = abs(wrapped(bearing(subject.at, over.at) - subject.turn)) < 65
    upright = not {over.stance, subject.stance} & {"lie", "fall", "run", "lean", "sit on the floor"}
    tall, short = sorted((skeleton(each).joints[HEAD, 1] for each in (over, subject)), reverse=True)
    return faces and upright and tall - short < 0.5 and 0.8 < math.dist(over.at, subject.at) < 2.6


def is_jump_cut(last: Setup, setup: Setup) -> bool:
    return replace(last, line=None) == replace(setup, line=None) and not setup.viewpoint


def other_angle(setup: Setup, figures: Mapping[str, Figure]) -> float:
    """Over 30° round, and toward the front, so that it stays on its side of the line."""
    if len(setup.subjects) != 1:
        return -32
    subject = figures[setup.subjects[0]]
    toward = figures[setup.over].at if setup.over else setup.line
    looks_right = wrapped(bearing(subject.at, toward) if toward else -subject.turn) > 0
    return -32 if looks_right else 32
