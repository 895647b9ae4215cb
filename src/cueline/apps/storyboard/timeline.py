"""When everything in a storyboard happens. The film, its other exports and the player share it.

Positions and lengths are whole frames, and positions count from the start of the timeline.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from cueline.apps.storyboard import pan_zoom
from cueline.apps.storyboard.notices import Notice, NoticeCode
from cueline.apps.storyboard.picture import frame_size
from cueline.apps.storyboard.shot_length import TimedSpeech, Timing, time_shot
from cueline.apps.storyboard.transitions import CUT, ShotTransition, transitions_of
from cueline.apps.storyboard.trims import trimmed
from cueline.core.documents.document import Document
from cueline.core.documents.items import Item
from cueline.core.documents.numbers import number_of
from cueline.core.renders.recipes import Recipe
from cueline.core.renders.slots import contents
from cueline.core.renders.takes import Take
from cueline.media.captions import one_line
from cueline.media.measurements import Measurements
from cueline.media.moves import AT_REST, Crop, Move, move_for, move_named
from cueline.media.screen import Screen, frame_rate
from cueline.speech.markup import plain_text

_LONGEST_TITLE = 200


@dataclass(frozen=True, slots=True)
class TimedShot:
    """It shows `clip`, from the clip's frame `clip_from`, and otherwise `frame` under `move`.

    `into` and `out` are the transitions at its ends. While it is `pending`, its frame is missing
    or stale.
    """

    item: Item
    start: int
    frames: int
    speeches: Sequence[TimedSpeech]
    frame: Take | None
    pending: bool
    move: Move | None
    clip: Take | None = None
    clip_from: int = 0
    into: ShotTransition = CUT
    out: ShotTransition = CUT

    @property
    def end(self) -> int:
        return self.start + self.frames

    @property
    def label(self) -> str:
        return label_of_shot(self.item)

    @property
    def titles(self) -> list[str]:
        return titles_of(self.item)


@dataclass(frozen=True, slots=True)
class Scene:
    item: Item
    shots: Sequence[TimedShot]

    @property
    def start(self) -> int:
        return self.shots[0].start

    @property
    def end(self) -> int:
        return self.shots[-1].end

    @property
    def title(self) -> str:
        heading = one_line(plain_text(self.item["heading"]))[:_LONGEST_TITLE]
        return heading or f"Scene {self.item.position}"


@dataclass(frozen=True, slots=True)
class Timeline:
    """`screen.seconds` turns frames into seconds. A scene with no shots is left out."""

    screen: Screen
    scenes: Sequence[Scene]
    notices: Sequence[Notice]
    measurements: Measurements

    @property
    def frames(self) -> int:
        return self.scenes[-1].end if self.scenes else 0

    @property
    def shots(self) -> list[TimedShot]:
        return [shot for scene in self.scenes for shot in scene.shots]

    @property
    def speeches(self) -> list[TimedSpeech]:
        """In the order that they start."""
        spoken = (speech for shot in self.shots for speech in shot.speeches)
        return sorted(spoken, key=lambda speech: speech.start)


def screen_of(board: Document) -> Screen:
    return Screen(*frame_size(board), frame_rate(board.root["fps"]))


def label_of_shot(shot: Item) -> str:
    """Such as `12.3`."""
    return f"{number_of(shot.parent)}.{number_of(shot)}"


def titles_of(shot: Item) -> list[str]:
    return [text for title in shot["titles"] if (text := plain_text(title).strip())]


def timeline_of(
    board: Document, scenes: Sequence[Item] | None = None, cache: Path | None = None
) -> Timeline:
    """Lay out some or all scenes with the takes that they have now, stale or not.

    `cache` is the store's, where what is measured of recordings is kept.
    """
    screen, measurements = screen_of(board), Measurements(board.view.files, cache)
    scenes = board.children() if scenes is None else scenes
    notices: list[Notice] = []
    items = [item for scene in scenes for item in scene.children()]
    spans = list(_spans(items, screen, measurements, notices))
    lengths = [(item, frames) for item, (_, frames, _) in zip(items, spans, strict=True)]
    transitions, shortened = transitions_of(lengths, screen)
    shots = {
        item.id: _shot(item, span, transitions[index : index + 2], screen, measurements, notices)
        for index, (item, span) in enumerate(zip(items, spans, strict=True))
    }
    laid_out = [
        Scene(scene, _under_clip(scene, its_shots, screen, measurements, notices))
        for scene in scenes
        if (its_shots := [shots[item.id] for item in scene.children()])
    ]
    return Timeline(screen, laid_out, notices + shortened, measurements)


def move_of(shot: Item, asked_for: bool = False) -> Move | None:
    """The `camera` note's move, with either end that has been set. None if nothing moves."""
    move = (move_for if asked_for else move_named)(shot["camera"])
    start, end = (
        _within(Crop(**given)) if (given := shot[field]) else noted
        for field, noted in (("move_start", move.start), ("move_end", move.end))
    )
    return None if (move := Move(start, end)) == AT_REST else move


_Span = tuple[int, int, list[TimedSpeech]]


def _spans(
    items: Sequence[Item], screen: Screen, measurements: Measurements, notices: list[Notice]
) -> Iterator[_Span]:
    """Each shot's start, length and speeches."""
    # The exact time is kept and only cuts are rounded, so odd lengths never add up to drift.
    elapsed, busy, spoken_until = Fraction(0), 0, 0
    for item in items:
        timing = time_shot(item, screen, measurements, busy)
        start, end = _nearest(elapsed), _nearest(elapsed := elapsed + timing.frames)
        speeches = [_placed(each, start, notices) for each in timing.speeches]
        busy = timing.busy
        if timing.overruns:
            notices.append(_overrun(item, timing, screen))
        spoken_until = max([spoken_until, *(each.end for each in speeches)])
        # A length that is part of a frame may be rounded down under its last word.
        if item is items[-1] and spoken_until > start + math.ceil(timing.frames):
            end = spoken_until
            message = f"It is held for {screen.seconds(end - start):.1f} s, until the last word."
            notices.append(Notice(item, "seconds", NoticeCode.SHOT_HELD, message))
        yield start, end - start, speeches


def _placed(speech: TimedSpeech, shot_start: int, notices: list[Notice]) -> TimedSpeech:
    turn = shot_start + speech.start
    if speech.played and speech.played.notice:
        notices.append(speech.played.notice)
    if turn + speech.offset < 0:
        notices.append(too_early(speech.item, speech.slot))
    start = max(turn + speech.offset, 0)
    return replace(speech, start=start, offset=start - turn)


def too_early(item: Item, slot: str) -> Notice:
    message = f"Its {slot} would start before the film, so it starts with it."
    return Notice(item, f"{slot}_mix", NoticeCode.OFFSET_SHORTENED, message)


def _overrun(shot: Item, timing: Timing, screen: Screen) -> Notice:
    lead = f"It is set to {shot['seconds']:g} s, which is less than its speech, so"
    if timing.frames <= screen.frames(shot["seconds"]):
        message = f"{lead} its narration is cut short."
        return Notice(shot, "seconds", NoticeCode.NARRATION_CUT, message)
    seconds = float(timing.frames / screen.fps)
    message = f"{lead} it is held for {seconds:.1f} s, to finish its dialogue."
    return Notice(shot, "seconds", NoticeCode.SHOT_HELD, message)


def _shot(
    item: Item,
    span: _Span,
    ends: Sequence[ShotTransition],
    screen: Screen,
    measurements: Measurements,
    notices: list[Notice],
) -> TimedShot:
    # A frame's recipe is most of a timeline's cost, and with no take it decides nothing.
    frame = contents(item, "frame") if item.document.takes_of(item.id, "frame") else None
    shown = (frame.take, frame.wants_render) if frame else (None, True)
    clip, is_a_move = None, False
    if item.document.takes_of(item.id, "clip") and (held := contents(item, "clip")).take:
        # A built-in move was rendered for an estimated length. Made here, it lasts the whole shot.
        model = held.plan.model if isinstance(held.plan, Recipe) else None
        is_a_move = model == pan_zoom.MODEL and bool(held.take.recipe) and held.fresh
        clip = None if is_a_move else held.take
    move = None if clip else move_of(item, asked_for=is_a_move)
    first = _first_frame(item, clip, screen, measurements, notices) if clip else 0
    return TimedShot(item, *span, *shown, move, clip, first, *ends)


def _under_clip(
    scene: Item,
    shots: list[TimedShot],
    screen: Screen,
    measurements: Measurements,
    notices: list[Notice],
) -> list[TimedShot]:
    """A scene's clip covers the shots that start while it runs, unless they have their own."""
    if not scene.document.takes_of(scene.id, "clip") or not (clip := scene.take("clip")):
        return shots
    start, first = shots[0].start, _first_frame(scene, clip, screen, measurements, notices)
    frames = screen.frames(trimmed(scene, "clip", clip, measurements).seconds)
    return [
        shot
        if shot.start - start >= frames or shot.item.take("clip")
        else replace(shot, move=None, clip=clip, clip_from=first + shot.start - start)
        for shot in shots
    ]


def _first_frame(
    item: Item, clip: Take, screen: Screen, measurements: Measurements, notices: list[Notice]
) -> int:
    played = trimmed(item, "clip", clip, measurements)
    if played.notice:
        notices.append(played.notice)
    return round(played.skip * screen.fps)


def _within(crop: Crop) -> Crop:
    return Crop(min(crop.x, 1 - crop.size), min(crop.y, 1 - crop.size), crop.size)


def _nearest(frames: Fraction) -> int:
    """Halves always go up, so adding whole frames before a shot never changes its length."""
    return math.floor(frames + Fraction(1, 2))
