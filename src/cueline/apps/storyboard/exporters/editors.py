"""A timeline with its media, for an editor to carry on: OpenTimelineIO, or Final Cut Pro 7 XML."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import opentimelineio as otio

from cueline.apps.storyboard.exporters.animatic import CACHE_FOLDER
from cueline.apps.storyboard.exporters.editors_media import Assets
from cueline.apps.storyboard.exporters.picture_track import footage_of
from cueline.apps.storyboard.exporters.preflight import HEARD_AND_SEEN, Staged, stage
from cueline.apps.storyboard.exporters.soundtrack import Soundtrack
from cueline.apps.storyboard.tracks import Track
from cueline.core.documents.items import Item
from cueline.core.documents.numbers import number_of
from cueline.errors import InvalidInput
from cueline.formats.exporting import Export
from cueline.media.captions import one_line
from cueline.media.pieces import Pieces
from cueline.media.screen import Screen, frame_rate
from cueline.media.sound import RATE
from cueline.media.stretches import Stretch
from cueline.store.files import Files

PICTURE = "Picture"

_TEXT_ADAPTERS = {".otio": "otio_json", ".xml": "fcp_xml"}
_XML_RATES = (23.976, 24, 25, 29.97, 30, 48, 50, 59.94, 60)


@dataclass(frozen=True, slots=True)
class _Clip:
    track: str
    item: Item
    name: str
    start: int
    frames: int
    path: Path


def export(export: Export) -> None:
    staged, suffix = stage(export, HEARD_AND_SEEN), export.output.suffix.lower()
    if suffix == ".xml" and staged.timeline.screen.fps not in map(frame_rate, _XML_RATES):
        raise InvalidInput(
            f"FCP XML needs an fps of {', '.join(map(str, _XML_RATES))}. Set one of those, or "
            "export .otio instead."
        )
    with TemporaryDirectory(prefix=".partial-", dir=export.output.parent) as scratch:
        beside = export.output.with_name(f"{export.output.stem}-media")
        folder = (Path(scratch) if suffix == ".otioz" else beside).resolve()
        assets = Assets(folder, Pieces(export.cache / CACHE_FOLDER))
        files = export.files
        clips = [*_pictures(staged, files, assets), *_sounds(staged, files, assets)]
        assets.write(export.progress)
        timeline = _timeline(staged, clips)
        if suffix == ".otioz":
            otio.adapters.write_to_file(timeline, str(export.partial), "otioz")
        else:
            # The library's own writer says nothing when the disk is full.
            text = otio.adapters.write_to_string(timeline, _TEXT_ADAPTERS[suffix])
            export.partial.write_bytes(text.encode())
            export.notes.append(f"Its media is in {beside}.")
    export.progress(1)


def _pictures(staged: Staged, files: Files, assets: Assets) -> Iterator[_Clip]:
    for scene in staged.timeline.scenes:
        for shot in scene.shots:
            name = f"{scene.title}, shot {number_of(shot.item)}"
            path = assets.picture(shot.item, Stretch(footage_of(shot, staged, files), shot.frames))
            yield _Clip(PICTURE, shot.item, name, shot.start, shot.frames, path)


def _sounds(staged: Staged, files: Files, assets: Assets) -> Iterator[_Clip]:
    timeline = staged.timeline
    soundtrack = Soundtrack(timeline, staged.tracks, files)
    said = {id(sound): speech for speech, sound in staged.tracks.speeches}
    for sound in staged.tracks.sounds:
        name = track = sound.track.title()
        if speech := said.get(id(sound)):
            name = f"{speech.speaker or track}: {speech.text[:60]}"
        frames = min(sound.frames, timeline.frames - sound.start)
        count = math.ceil(frames * RATE / timeline.screen.fps)
        path = assets.sound(sound.item, soundtrack.layer(sound), count, soundtrack.channels)
        yield _Clip(track, sound.item, name, sound.start, frames, path)


def _timeline(staged: Staged, clips: list[_Clip]) -> Any:
    screen = staged.timeline.screen
    timeline = otio.schema.Timeline(staged.title, global_start_time=_span(0, 0, screen).start_time)
    # Without this, an editor that opens the XML has to guess the size of the picture.
    size = {"width": str(screen.width), "height": str(screen.height), "pixelaspectratio": "square"}
    timeline.metadata["fcp_xml"] = {"media": {"video": {"format": {"samplecharacteristics": size}}}}
    for name in (PICTURE, *(track.title() for track in Track)):
        for number, lane in enumerate(_lanes(each for each in clips if each.track == name), 1):
            timeline.tracks.append(
                _track(name if number == 1 else f"{name} {number}", lane, screen)
            )
    for scene in staged.timeline.scenes:
        marked = _span(scene.start, scene.end - scene.start, screen)
        timeline.tracks.markers.append(otio.schema.Marker(scene.title, marked))
    return timeline


def _lanes(clips: Iterable[_Clip]) -> list[list[_Clip]]:
    """Clips that overlap, such as dual dialogue, go on tracks of their own."""
    lanes: list[list[_Clip]] = []
    for clip in clips:
        free = (lane for lane in lanes if lane[-1].start + lane[-1].frames <= clip.start)
        if lane := next(free, None):
            lane.append(clip)
        elif clip.frames:
            lanes.append([clip])
    return lanes


def _track(name: str, clips: list[_Clip], screen: Screen) -> Any:
    kinds = otio.schema.TrackKind
    track, end = otio.schema.Track(name, kind=kinds.Video if name == PICTURE else kinds.Audio), 0
    for clip in clips:
        if clip.start > end:
            track.append(otio.schema.Gap(source_range=_span(0, clip.start - end, screen)))
        whole = _span(0, clip.frames, screen)
        media = otio.schema.ExternalReference(clip.path.as_uri(), whole)
        origin = {"cueline": {"document": clip.item.document.name, "item": clip.item.id}}
        track.append(otio.schema.Clip(one_line(clip.name), media, whole, origin))
        end = clip.start + clip.frames
    return track


def _span(start: int, frames: int, screen: Screen) -> Any:
    times = (otio.opentime.RationalTime(each, float(screen.fps)) for each in (start, frames))
    return otio.opentime.TimeRange(*times)
