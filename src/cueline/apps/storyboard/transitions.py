"""Dissolves and fades. Each lies across its cut, so it changes no shot's length."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from cueline.apps.storyboard.notices import Notice, NoticeCode
from cueline.apps.storyboard.script_terms import Change
from cueline.core.documents.items import Item
from cueline.media.screen import Screen

DEFAULT_SECONDS = 1


@dataclass(frozen=True, slots=True)
class ShotTransition:
    """The frames that it takes from the shots `before` and `after` the cut."""

    kind: Change = Change.CUT
    before: int = 0
    after: int = 0

    @property
    def frames(self) -> int:
        return self.before + self.after


CUT = ShotTransition()


def transitions_of(
    shots: Sequence[tuple[Item, int]], screen: Screen
) -> tuple[list[ShotTransition], list[Notice]]:
    """One for each cut between these shots and lengths, and for the film's start and end."""
    items = [None, *(item for item, _ in shots), None]
    wanted = [_wanted(*pair, screen) for pair in pairwise(items)]
    shares = [
        shared(frames, into.after, out.before)
        for (_, frames), (into, out) in zip(shots, pairwise(wanted), strict=True)
    ]
    fitted, notices = [], []
    for index, asked in enumerate(wanted):
        before = shares[index - 1][1] if index else 0
        after = shares[index][0] if index < len(shares) else 0
        fitted.append(ShotTransition(asked.kind, before, after) if before + after else CUT)
        if before + after < asked.frames:
            item = items[index + 1] or items[index]
            assert item
            had, has = screen.seconds(asked.frames), screen.seconds(before + after)
            message = f"Its {asked.kind} is shortened from {had:.2g} s to {has:.2g} s, to fit."
            code = NoticeCode.TRANSITION_SHORTENED
            notices.append(Notice(item, "transition_seconds", code, message))
    return fitted, notices


def shared(frames: int, head: int, tail: int) -> tuple[int, int]:
    """A shot's frames, between the transitions at its ends. Each is sure of half."""
    head = min(head, max(frames - tail, frames // 2))
    return head, min(tail, frames - head)


def _wanted(earlier: Item | None, shot: Item | None, screen: Screen) -> ShotTransition:
    kind = Change(shot["transition"]) if shot else Change.CUT
    fades_out = bool(earlier and earlier["fade_out"])
    if kind is Change.CUT and not fades_out:
        return CUT
    timed = earlier if kind is Change.CUT else shot
    assert timed
    seconds = timed["transition_seconds"]
    frames = round((DEFAULT_SECONDS if seconds is None else seconds) * screen.fps)
    if kind is Change.CUT:
        return ShotTransition(Change.FADE, frames, 0)
    if earlier is None:
        return ShotTransition(Change.FADE, 0, frames)
    return ShotTransition(Change.FADE if fades_out else kind, frames // 2, frames - frames // 2)
