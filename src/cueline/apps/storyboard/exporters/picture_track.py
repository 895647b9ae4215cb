"""A timeline's shots and transitions as stretches of picture, with what is burnt into them."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from enum import StrEnum
from itertools import pairwise

from cueline.apps.storyboard.exporters.preflight import Staged
from cueline.apps.storyboard.script_terms import Change
from cueline.apps.storyboard.timeline import TimedShot, Timeline
from cueline.errors import InvalidInput
from cueline.media.captions import Cue
from cueline.media.footage import Excerpt, Footage, Moving, Still
from cueline.media.overlays import Overlay, Spot, titles_overlay
from cueline.media.stretches import Blend, Stretch
from cueline.store.files import Files

# An overlay, after the frame that it starts on. It lasts until the next.
_Change = tuple[int, Overlay | None]


class Burn(StrEnum):
    SHOT = "shot"
    TIMECODE = "timecode"
    SUBTITLES = "subtitles"


def burns_in(option: str) -> set[Burn]:
    try:
        return {Burn(word) for word in option.lower().replace(",", " ").split()}
    except ValueError:
        raise InvalidInput(
            f"The option burn lists any of {', '.join(Burn)}, not {option!r}."
        ) from None


def footage_of(shot: TimedShot, staged: Staged, files: Files) -> Footage:
    screen, mark = staged.timeline.screen, staged.mark(shot)
    titles = (titles_overlay(texts),) if (texts := shot.titles) else ()
    if shot.clip:
        return Excerpt(files.path(shot.clip.sha256), screen, shot.clip_from, mark, titles)
    still = Still(files.path(shot.frame.sha256) if shot.frame else None, screen, mark, titles)
    return Moving(still, shot.move, shot.frames) if shot.move and shot.frame else still


def stretches_of(staged: Staged, files: Files) -> list[Stretch]:
    screen, shots, found = staged.timeline.screen, staged.timeline.shots, []
    footage = [footage_of(shot, staged, files) for shot in shots]
    for index, (shot, shown) in enumerate(zip(shots, footage, strict=True)):
        into, out = shot.into, shot.out
        if into.kind is Change.FADE:
            found.append(Stretch(Blend(None, shown, screen, into.after), into.after))
        found.append(Stretch(shown.shifted(into.after), shot.frames - into.after - out.before))
        if out.frames:
            leaving = shown.shifted(shot.frames - out.before)
            dissolves = out.kind is Change.DISSOLVE
            coming = footage[index + 1].shifted(-out.before) if dissolves else None
            frames = out.frames if dissolves else out.before
            found.append(Stretch(Blend(leaving, coming, screen, frames), frames))
    return [stretch for stretch in found if stretch.frames]


def burnt(
    stretches: Sequence[Stretch], timeline: Timeline, cues: Sequence[Cue], burns: Collection[Burn]
) -> Iterator[Stretch]:
    """Each is cut wherever the words on it change."""
    rows: list[list[_Change]] = []
    if Burn.SHOT in burns:
        rows.append([(shot.start, Overlay(shot.label, Spot.SHOT)) for shot in timeline.shots])
    if Burn.SUBTITLES in burns:
        rows.append(_subtitles(cues, timeline))
    changes, start = sorted({frame for row in rows for frame, _ in row}), 0
    for stretch in stretches:
        end = start + stretch.frames
        inside = changes[bisect_right(changes, start) : bisect_left(changes, end)]
        for first, last in pairwise([start, *inside, end]):
            shown = (row[bisect_right(row, first, key=lambda each: each[0]) - 1][1] for row in rows)
            yield replace(
                stretch.part(first - start, last - first),
                burnt=tuple(filter(None, shown)),
                timecode=first if Burn.TIMECODE in burns else None,
            )
        start = end


def _subtitles(cues: Sequence[Cue], timeline: Timeline) -> list[_Change]:
    row: list[_Change] = [(0, None)]
    for cue in cues:
        start, end = (round(each * timeline.screen.fps / 1000) for each in (cue.start, cue.end))
        row += [(start, Overlay(cue.text, Spot.SUBTITLE)), (end, None)]
    return row
