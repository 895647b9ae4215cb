"""Builds the timeline for a timed export, and checks which of its takes are missing."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from cueline.apps.storyboard.notices import Notice
from cueline.apps.storyboard.timeline import TimedShot, Timeline, timeline_of
from cueline.apps.storyboard.tracks import Tracks
from cueline.core.renders.slots import remembering_contents
from cueline.core.renders.status import SlotStatus
from cueline.errors import InvalidInput, TooLarge
from cueline.formats.exporting import Export, described
from cueline.media.captions import one_line
from cueline.speech.markup import plain_text

MAX_HOURS = 6
HEARD = ("narration", "voice")
HEARD_AND_SEEN = (*HEARD, "frame", "clip")

_NOTICES_NAMED = 10


@dataclass(frozen=True, slots=True)
class Staged:
    """`gaps` is by item id."""

    title: str
    timeline: Timeline
    tracks: Tracks
    gaps: dict[str, list[SlotStatus]]

    def mark(self, shot: TimedShot) -> str:
        """What a draft says across a shot, such as `DRAFT: no frame, old voice`."""
        items = (shot.item.parent, shot.item, *shot.item.children())
        lacks = Counter(
            f"{'old' if gap.take else 'no'} {gap.address.slot}"
            for item in items
            for gap in self.gaps.get(item.id, ())
        )
        listed = [what if count == 1 else f"{what} ({count})" for what, count in lacks.items()]
        return f"DRAFT: {', '.join(listed)}" if listed else ""


@remembering_contents()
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
    timeline = timeline_of(board, export.selection, export.cache)
    if not timeline.frames:
        raise InvalidInput(f"There are no shots to export in {board.name}.")
    if timeline.screen.seconds(timeline.frames) > MAX_HOURS * 3600:
        raise TooLarge(f"An export is limited to {MAX_HOURS} hours. Choose some --scenes.")
    if missing:
        export.notes.append(f"This is a draft. These takes are missing:\n{described(missing)}")
    tracks = Tracks(timeline)
    export.notes += _notes([*timeline.notices, *tracks.notices])
    gaps = defaultdict(list)
    for gap in missing:
        gaps[gap.address.item].append(gap)
    return Staged(one_line(plain_text(board.root["title"])) or board.name, timeline, tracks, gaps)


def _notes(notices: Sequence[Notice]) -> list[str]:
    notes = [f"{notice.item.id}: {notice.message}" for notice in notices]
    if (more := len(notes) - _NOTICES_NAMED) > 0:
        notes[_NOTICES_NAMED:] = [f"{more} more lengths, trims or transitions did not fit."]
    return notes
