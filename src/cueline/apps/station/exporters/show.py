"""A stretch of the order as one MP3 with chapters, through the cueing and mixer of the stream."""

import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence

from cueline.apps.station.air.mixer import Mixer
from cueline.apps.station.air.preload import Cueing, RefusedEntry
from cueline.apps.station.air.timeline import AirTimeline, Clip
from cueline.apps.station.kind import TRACK, station_title
from cueline.apps.station.library.catalog import Catalog
from cueline.apps.station.library.sounds import Sounds
from cueline.apps.station.order.lineup import LineupEntry, entries_of
from cueline.apps.station.order.presenter import model_fault
from cueline.core.documents.items import Item
from cueline.errors import InvalidInput
from cueline.formats.exporting import Export
from cueline.media.sound import RATE, Chapter, Samples, write_sound

_NAMED_IN_A_NOTE = 3


def export(job: Export) -> None:
    """As on air, a break that is not ready or not true is left out, and so is any time check."""
    root = job.document.root
    entries = entries_of(_with_their_breaks(job.selection, root.children()))
    with job.read() as view:
        catalog = Catalog(view.transaction, job.document.name)
        files = catalog.files(entry.song.id for entry in entries if entry.song)

    timeline = AirTimeline(root["crossfade_seconds"])
    cueing = Cueing(timeline, Sounds(job.files, eager=False))
    # A request was for that moment's listeners.
    remaining = (entry for entry in _faithful(job, entries) if not entry.urgency)
    clips: list[Clip] = []
    while cued := cueing.boundary(remaining, files, None):
        clips += cued
    job.notes += _notes(cueing.refused, job.document.name)
    if not any(clip.entry.song for clip in clips):
        raise InvalidInput(
            f"{job.document.name} has no track to play. Start the station, which plans some."
        )
    end = max(clip.end for clip in clips)
    tags = {"title": station_title(root)}
    write_sound(job.partial, _mixed(job, timeline, end), tags=tags, chapters=_chapters(clips, end))


def _with_their_breaks(selection: Sequence[Item], order: Sequence[Item]) -> list[Item]:
    """A break goes with the track that it leads into."""
    chosen, stretch, breaks = set(selection), [], list[Item]()
    for item in order:
        if item.kind != TRACK.name:
            breaks.append(item)
            continue
        stretch += [*breaks, item] if item in chosen else []
        breaks = []
    return stretch


def _faithful(job: Export, entries: Sequence[LineupEntry]) -> Iterator[LineupEntry]:
    """Checks a model's words here too, since the station may never have played them."""
    songs = [entry.song for entry in entries if entry.song]
    for entry in entries:
        if not entry.song and (fault := model_fault(job.document.item(entry.id), songs)):
            job.notes.append(f"Left out “{entry.words}”: {fault}")
        else:
            yield entry


def _mixed(job: Export, timeline: AirTimeline, end: float) -> Iterator[Samples]:
    mixer, total = Mixer(timeline), round(end * RATE)
    for done in range(0, total, RATE):
        job.progress(done / total)
        yield mixer.mix(min(RATE, total - done))


def _chapters(clips: Sequence[Clip], end: float) -> list[Chapter]:
    starts = [(clip.entry.song.label, clip.start) for clip in clips if clip.entry.song]
    ends = [*(start for _, start in starts[1:]), end]
    return [(label, start, until) for (label, start), until in zip(starts, ends, strict=True)]


def _notes(refused: Sequence[RefusedEntry], name: str) -> list[str]:
    by_reason = defaultdict[str, list[str]](list)
    for each in refused:
        entry = each.entry
        label = entry.song.label if entry.song else f"“{entry.words}”" if entry.words else "a break"
        by_reason[each.reason].append(label)
    notes = []
    for reason, names in by_reason.items():
        more = len(names) - _NAMED_IN_A_NOTE
        listed = ", ".join(names[:_NAMED_IN_A_NOTE]) + (f" and {more} more" if more > 0 else "")
        notes.append(f"Left out {listed}: {reason}")
    if any(each.entry.words and not each.entry.audio for each in refused):
        notes.append(
            "A resting station renders no breaks. To have them in the show, first press Render "
            f"breaks in the console, or run `cueline render {shlex.quote(name)}`."
        )
    return notes
