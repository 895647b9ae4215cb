"""What a timed export starts from: a timeline whose takes are there, or whose gaps are known."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from cueline.apps.storyboard.timeline import Shot, Timeline, timeline_of
from cueline.core.renders.status import SlotStatus
from cueline.errors import InvalidInput, TooLarge
from cueline.formats.exporting import Export, described
from cueline.media.captions import one_line
from cueline.speech.markup import plain_text

MAX_HOURS = 6
HEARD = ("narration", "voice")
HEARD_AND_SEEN = (*HEARD, "frame", "clip")

_OVERRUNS_NAMED = 10


@dataclass(frozen=True, slots=True)
class Staged:
    """`gaps` is by item id."""

    title: str
    timeline: Timeline
    gaps: dict[str, list[SlotStatus]]

    def mark(self, shot: Shot) -> str:
        """What a draft says across a shot, such as `DRAFT: no frame, old voice`."""
        items = (shot.item.parent, shot.item, *shot.item.children())
        lacks = Counter(
            f"{'old' if gap.take else 'no'} {gap.address.slot}"
            for item in items
            for gap in self.gaps.get(item.id, ())
        )
        listed = [what if count == 1 else f"{what} ({count})" for what, count in lacks.items()]
        return f"DRAFT: {', '.join(listed)}" if listed else ""


def stage(export: Export, slots: Collection[str]) -> Staged:
    """Refuses to go on if one of these slots lacks its take, unless the export is a draft."""
    board = export.document
    missing = export.require(
        (item, slot)
        for scene in export.selection
        for item in scene.walk()
        for slot in item.wanted_slots()
        if slot in slots
    )
    timeline = timeline_of(board, export.selection)
    if not timeline.frames:
        raise InvalidInput(f"There are no shots to export in {board.name}.")
    if timeline.screen.seconds(timeline.frames) > MAX_HOURS * 3600:
        raise TooLarge(f"An export is limited to {MAX_HOURS} hours. Choose some --scenes.")
    if missing:
        export.notes.append(f"This is a draft. These takes are missing:\n{described(missing)}")
    export.notes += _overruns(timeline)
    gaps = defaultdict(list)
    for gap in missing:
        gaps[gap.address.item].append(gap)
    return Staged(one_line(plain_text(board.root["title"])) or board.name, timeline, gaps)


def _overruns(timeline: Timeline) -> list[str]:
    notes = [_overrun(shot, timeline) for shot in timeline.shots if shot.overruns]
    if (more := len(notes) - _OVERRUNS_NAMED) > 0:
        notes[_OVERRUNS_NAMED:] = [f"{more} more shots are set shorter than their speech"]
    return notes


def _overrun(shot: Shot, timeline: Timeline) -> str:
    wanted, screen = shot.item["seconds"], timeline.screen
    held = shot.frames > screen.frames(wanted)
    outcome = (
        f"it is held for {screen.seconds(shot.frames):.1f} s, to finish its dialogue"
        if held
        else "its narration is cut short"
    )
    return f"{shot.item.id} is set to {wanted:g} s, which is less than its speech, so {outcome}"
