"""A timeline with its media, for an editor to carry on: OpenTimelineIO, or Final Cut Pro 7 XML."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import opentimelineio as otio

from cueline.apps.storyboard.exporters.animatic import CACHE_FOLDER
from cueline.apps.storyboard.exporters.editors_media import Assets
from cueline.apps.storyboard.exporters.picture_track import footage_of
from cueline.apps.storyboard.exporters.preflight import HEARD_AND_SEEN, Staged, stage
from cueline.apps.storyboard.exporters.soundtrack import Soundtrack
from cueline.apps.storyboard.script_terms import Change
from cueline.apps.storyboard.tracks import Track
from cueline.apps.storyboard.transitions import CUT, ShotTransition
from cueline.core.documents.items import Item
from cueline.core.documents.numbers import number_of
from cueline.errors import InvalidInput
from cueline.formats.exporting import Export
from cueline.media.captions import one_line
from cueline.media.moves import Move
from cueline.media.pieces import Pieces
from cueline.media.screen import Screen, frame_rate
from cueline.media.sound import RATE
from cueline.media.stretches import Stretch
from cueline.store.files import Files

PICTURE = "Picture"
HANDLE_SECONDS = 2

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
    # The frames that its file has before and after those that are shown.
    handles: int = 0
    into: ShotTransition = CUT
    out: ShotTransition = CUT
    move: Move | None = None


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
        assets = Assets(export.document, folder, Pieces(export.cache / CACHE_FOLDER))
        files = export.files
        clips = [*_pictures(staged, files, assets), *_sounds(staged, files, assets)]
        assets.write(export.progress)
        timeline = _timeline(staged, list(map(_centred, clips)) if suffix == ".xml" else clips)
        if suffix == ".otioz":
            otio.adapters.write_to_file(timeline, str(export.partial), "otioz")
        else:
            # The library's own writer says nothing when the disk is full.
            text = otio.adapters.write_to_string(timeline, _TEXT_ADAPTERS[suffix])
            export.partial.write_bytes(text.encode())
            export.notes.append(f"Its media is in {beside}.")
    export.progress(1)


def _pictures(staged: Staged, files: Files, assets: Assets) -> Iterator[_Clip]:
    least = staged.timeline.screen.frames(HANDLE_SECONDS)
    for scene in staged.timeline.scenes:
        for shot in scene.shots:
            name = f"{scene.title}, shot {number_of(shot.item)}"
            handles = max(least, shot.into.before, shot.out.after)
            footage = footage_of(shot, staged, files).shifted(-handles)
            path = assets.picture(shot.item, Stretch(footage, shot.frames + 2 * handles))
            place = shot.start, shot.frames, path, handles
            yield _Clip(PICTURE, shot.item, name, *place, shot.into, shot.out, shot.move)


def _centred(clip: _Clip) -> _Clip:
    """FCP XML finds a dissolve's cut at its middle, so one that was shortened must stay even."""
    into = clip.into
    if into.kind is Change.DISSOLVE:
        before = min(into.before, into.after)
        into = ShotTransition(into.kind, before, min(into.after, before + 1) if before else 0)
    return replace(clip, into=into)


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
        into, out = clip.into, clip.out
        if into.kind is Change.DISSOLVE and into.frames:
            track.append(_transition(into.before, into.after, screen))
        elif into.after:
            track.append(_transition(0, into.after, screen))
        track.append(_clip(clip, screen))
        if out.kind is Change.FADE and out.before:
            # Editors know a fade as a dissolve to or from a gap, which here has no length.
            track.append(_transition(out.before, 0, screen))
            track.append(otio.schema.Gap(source_range=_span(0, 0, screen)))
        end = clip.start + clip.frames
    return track


def _clip(clip: _Clip, screen: Screen) -> Any:
    whole = _span(0, clip.frames + 2 * clip.handles, screen)
    media = otio.schema.ExternalReference(clip.path.as_uri(), whole)
    origin: dict[str, Any] = {"document": clip.item.document.name, "item": clip.item.id}
    if clip.move:
        origin["move"] = {"start": clip.move.start._asdict(), "end": clip.move.end._asdict()}
    shown = _span(clip.handles, clip.frames, screen)
    return otio.schema.Clip(one_line(clip.name), media, shown, {"cueline": origin})


def _transition(before: int, after: int, screen: Screen) -> Any:
    offsets = (_span(0, frames, screen).duration for frames in (before, after))
    kind = otio.schema.TransitionTypes.SMPTE_Dissolve
    return otio.schema.Transition("Cross Dissolve", kind, *offsets)


def _span(start: int, frames: int, screen: Screen) -> Any:
    times = (otio.opentime.RationalTime(each, float(screen.fps)) for each in (start, frames))
    return otio.opentime.TimeRange(*times)
