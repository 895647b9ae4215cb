"""Reads what an editor's timeline shows, from OpenTimelineIO or Final Cut Pro 7 XML."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any
from urllib.parse import unquote

import opentimelineio as otio

from cueline.apps.storyboard.media_names import ShotName, label_of, shot_name
from cueline.errors import InvalidInput, TooLarge
from cueline.formats.source import Source, decoded, read_limited

MAX_BYTES = 64 * 1024**2
MAX_CLIPS = 50_000
_ADAPTERS = {".otio": "otio_json", ".xml": "fcp_xml"}
_MOST_NESTED = 8
_DIGITS = 5


@dataclass(frozen=True, slots=True)
class EditedClip:
    """In seconds. `shot` is None for a clip that did not come from a board."""

    name: str
    start: float
    end: float
    shot: ShotName | None
    document: str | None = None


def read_clips(source: Source) -> list[EditedClip]:
    """The enabled clips of every picture track, from the bottom track up."""
    name = source.path.name
    text = decoded(read_limited(source.path, MAX_BYTES), name)
    try:
        read = otio.adapters.read_from_string(text, _ADAPTERS[source.path.suffix.lower()])
        timelines = list(read) if isinstance(read, otio.schema.SerializableCollection) else [read]
        clips = [list(_clips(each.tracks, 0, 0)) for each in timelines]
    # The adapters check nothing, and fail in whatever way a missing part leads to.
    except (
        otio.exceptions.OTIOError,
        ArithmeticError,
        AttributeError,
        LookupError,
        RuntimeError,
        SyntaxError,
        TypeError,
        ValueError,
    ):
        raise InvalidInput(
            f"{name} is not a timeline that can be read. Export the cut as OpenTimelineIO or as "
            "Final Cut Pro 7 XML."
        ) from None
    ours = [each for each in clips if any(clip.shot for clip in each)]
    if not ours:
        raise InvalidInput(f"{name} has no shots that were exported from a storyboard.")
    if len(ours) > 1:
        raise InvalidInput(f"{name} holds {len(ours)} cuts. Export only the one that you want.")
    if len(ours[0]) > MAX_CLIPS:
        raise TooLarge(f"A cut is limited to {MAX_CLIPS:,} clips.")
    return ours[0]


def seen(clips: list[EditedClip]) -> list[EditedClip]:
    """The parts that no later clip covers, in order. Parts of one shot that touch are joined."""
    edges = sorted({edge for clip in clips for edge in (clip.start, clip.end)})
    waiting = sorted(enumerate(clips), key=lambda each: -each[1].start)
    showing: dict[int, EditedClip] = {}
    found: list[EditedClip] = []
    for start, end in pairwise(edges):
        while waiting and waiting[-1][1].start <= start:
            showing.update([waiting.pop()])
        showing = {height: clip for height, clip in showing.items() if clip.end > start}
        if not showing:
            continue
        top = showing[max(showing)]
        if found and (found[-1].shot, found[-1].end) == (top.shot, start):
            start = found.pop().start
        found.append(replace(top, start=start, end=end))
    return found


def _clips(holder: Any, start: float, depth: int) -> Iterator[EditedClip]:
    """The parts of a track follow one another, and those of a stack start together."""
    is_track = isinstance(holder, otio.schema.Track)
    if depth > _MOST_NESTED or (is_track and holder.kind != otio.schema.TrackKind.Video):
        return
    for part in holder:
        if isinstance(part, otio.schema.Transition):
            continue
        span = part.trimmed_range()
        end = start + span.duration.to_seconds()
        if not 0 <= end - start < 10**7:
            raise ValueError(end)
        window = round(start, _DIGITS), round(end, _DIGITS)
        if isinstance(part, otio.schema.Clip) and _is_enabled(part):
            yield _clip(part, *window)
        elif isinstance(part, otio.core.Composition) and _is_enabled(part):
            for clip in _clips(part, start - span.start_time.to_seconds(), depth + 1):
                first, last = max(clip.start, window[0]), min(clip.end, window[1])
                if first < last:
                    yield replace(clip, start=first, end=last)
        start = end if is_track else start


def _is_enabled(part: Any) -> bool:
    return bool(part.enabled) and part.metadata.get("fcp_xml", {}).get("enabled") != "FALSE"


def _clip(clip: Any, start: float, end: float) -> EditedClip:
    origin = clip.metadata.get("cueline", {})
    address = unquote(getattr(clip.media_reference, "target_url", "") or "")
    shot = shot_name(address) or shot_name(clip.media_reference.name) or shot_name(clip.name)
    if not shot and isinstance(item := origin.get("item"), str):
        shot = ShotName(label_of(item), None)
    document = origin.get("document")
    name = clip.name[:80] or "A clip"
    return EditedClip(name, start, end, shot, document if isinstance(document, str) else None)
