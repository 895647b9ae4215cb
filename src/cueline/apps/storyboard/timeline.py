"""When everything in a storyboard happens. The film, its other exports and the player share it.

Positions and lengths are whole frames, and positions count from the start of the timeline.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import groupby

from cueline.apps.storyboard.picture import frame_size
from cueline.apps.storyboard.shot_length import Speech, time_shot
from cueline.core.documents.document import Document
from cueline.core.documents.items import Item
from cueline.core.renders.takes import Take
from cueline.media.captions import one_line
from cueline.media.screen import Screen, frame_rate
from cueline.speech.markup import plain_text

_LONGEST_TITLE = 200


@dataclass(frozen=True, slots=True)
class Shot:
    """It shows `clip`, from the clip's frame `clip_from`, and otherwise `frame`.

    `overruns` says that its speech does not fit the length that was set for it.
    """

    item: Item
    start: int
    frames: int
    frame: Take | None
    clip: Take | None
    clip_from: int
    speeches: Sequence[Speech]
    overruns: bool

    @property
    def end(self) -> int:
        return self.start + self.frames


@dataclass(frozen=True, slots=True)
class Sound:
    """A shot's `sound`, or the `music` of one or more scenes, which loops."""

    item: Item
    take: Take
    start: int
    frames: int


@dataclass(frozen=True, slots=True)
class Scene:
    item: Item
    shots: Sequence[Shot]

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

    @property
    def frames(self) -> int:
        return self.scenes[-1].end if self.scenes else 0

    @property
    def shots(self) -> list[Shot]:
        return [shot for scene in self.scenes for shot in scene.shots]

    @property
    def speeches(self) -> list[Speech]:
        return [speech for shot in self.shots for speech in shot.speeches]

    @property
    def effects(self) -> list[Sound]:
        """Each starts with its shot, and rings on over cuts until it or its scene ends."""
        found = []
        for scene in self.scenes:
            for shot in scene.shots:
                if take := shot.item.take("sound"):
                    frames = min(self.screen.frames(take.seconds or 0), scene.end - shot.start)
                    found.append(Sound(shot.item, take, shot.start, frames))
        return found

    @property
    def music(self) -> list[Sound]:
        """Neighbouring scenes with the same music share one unbroken play of it."""
        found = []
        for _, run in groupby(self.scenes, key=_music_of):
            scenes = list(run)
            first, last = scenes[0], scenes[-1]
            if take := first.item.take("music"):
                found.append(Sound(first.item, take, first.start, last.end - first.start))
        return found


def screen_of(board: Document) -> Screen:
    return Screen(*frame_size(board), frame_rate(board.root["fps"]))


def timeline_of(board: Document, scenes: Sequence[Item] | None = None) -> Timeline:
    """Lay out some or all scenes with the takes that they have now, stale or not."""
    screen = screen_of(board)
    # The exact time is kept and only cuts are rounded, so odd lengths never add up to drift.
    elapsed = Fraction(0)
    laid_out = []
    for scene in board.children() if scenes is None else scenes:
        shots = []
        for item in scene.children():
            timing = time_shot(item, screen)
            start, end = _nearest(elapsed), _nearest(elapsed := elapsed + timing.frames)
            speeches = [replace(each, start=start + each.start) for each in timing.speeches]
            frame, clip = item.take("frame"), item.take("clip")
            shots.append(Shot(item, start, end - start, frame, clip, 0, speeches, timing.overruns))
        if shots:
            laid_out.append(Scene(scene, _under_clip(shots, scene.take("clip"), screen)))
    return Timeline(screen, laid_out)


def _under_clip(shots: list[Shot], clip: Take | None, screen: Screen) -> list[Shot]:
    """A scene's clip covers the shots that start while it runs, unless they have their own."""
    if clip is None:
        return shots
    start, frames = shots[0].start, screen.frames(clip.seconds or 0)
    return [
        shot
        if shot.clip or shot.start - start >= frames
        else replace(shot, clip=clip, clip_from=shot.start - start)
        for shot in shots
    ]


def _music_of(scene: Scene) -> str | None:
    return take.sha256 if (take := scene.item.take("music")) else None


def _nearest(frames: Fraction) -> int:
    """Halves always go up, so adding whole frames before a shot never changes its length."""
    return math.floor(frames + Fraction(1, 2))
