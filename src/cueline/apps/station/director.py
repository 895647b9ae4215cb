"""Runs a station one step at a time. It has no thread and no clock of its own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from cueline.apps.station.air.audience import Audience
from cueline.apps.station.air.preload import NOT_IN_LIBRARY, Cueing
from cueline.apps.station.air.timeline import AirTimeline, Clip, Role
from cueline.apps.station.kind import TRACK, TRAY, AirOutcome, station_title
from cueline.apps.station.lease import Lease
from cueline.apps.station.library.catalog import Catalog, SongFile
from cueline.apps.station.library.sounds import Sounds
from cueline.apps.station.order.history import Ending, provide_holders, retire
from cueline.apps.station.order.lineup import (
    LineupEntry,
    entries_of,
    entry_of,
    outline_of,
    surroundings,
)
from cueline.apps.station.order.planner import OrderPlanner
from cueline.apps.station.order.presenter import Presenter, Schedule
from cueline.cast.characters import narrator_voice
from cueline.core.documents.editor import Editor
from cueline.core.documents.items import Item
from cueline.core.queue.demand import Demand, declare_demand
from cueline.core.renders.recipes import Lane
from cueline.core.write import Write

# How long before a boundary its break and track are handed to the mixer.
LEAD_SECONDS = 4.0
# How many items ahead have their files checked and their breaks rendered.
WINDOW = 60
_DEMAND_SECONDS = 120.0
_BY_A_PERSON = "a person skipped it"


@dataclass(frozen=True)
class _Outlook:
    """What the last write left for cueing, which opens files and so is done outside it."""

    now: float = 0
    upcoming: Sequence[LineupEntry] = ()
    interrupts: Sequence[LineupEntry] = ()
    files: Mapping[str, SongFile] = field(default_factory=dict)


class Director:
    def __init__(self, lease: Lease, sounds: Sounds, random: Random | None = None) -> None:
        self.timeline = AirTimeline(crossfade=0)
        self.on_air = False
        self.title = ""
        self._lease = lease
        self._cueing = Cueing(self.timeline, sounds)
        self._random = random or Random()
        self._audience = Audience()
        self._outlook = _Outlook()
        self._cued: dict[str, Clip] = {}
        self._began_at: dict[str, float] = {}
        self._resume = lease.memory.resume
        self._demanded: tuple[list[Demand], float] = ([], 0)

    @property
    def is_due(self) -> bool:
        """Whether playback has reached a point at which `step` has work to do."""
        position, outlook = self.timeline.position, self._outlook
        return (
            any(clip.is_over(position) or self._has_just_begun(clip) for clip in self._clips)
            or (self._wants_track and any(entry.song for entry in outlook.upcoming))
            or (self._can_interrupt and bool(outlook.interrupts))
        )

    def step(self, listeners: int | None) -> None:
        self._revise(listeners)
        # Once more, so that what was cued or refused is in the database at once.
        if self._cue():
            self._revise(listeners)

    def stop(self) -> None:
        """Save the playing position, so that another process can take over."""
        with self._lease.write(release=True) as write:
            with (editor := self._editor(write)).derived():
                self._settle(editor)
            self._remember(write.now, self._cued)
            for capability in ("speech", "text"):
                declare_demand(write, self._source(capability), Demand(Lane("", ""), False), 0)

    def _revise(self, listeners: int | None) -> None:
        with self._lease.write() as write:
            editor = self._editor(write)
            root, now = editor.document.root, write.now
            self.timeline.crossfade = root["crossfade_seconds"]
            self.title = station_title(root)
            audience = self._audience.counted(listeners, now)
            with editor.derived():
                provide_holders(editor)
                cued = self._settle(editor)
                # It does not stand down in the middle of a sentence.
                talking = any(clip.role is not Role.MUSIC for clip in cued.values())
                on_air = talking or audience.keeps_on_air(root["mode"], root["linger_seconds"], now)
                outlook = self._plan(editor, cued, audience, on_air)
            demanded = self._declare(editor, on_air)
            self._remember(now, cued)
            self._lease.report.on_air, self._lease.report.listeners = on_air, listeners
        # Only now, since a write that fails is done again.
        self._cueing.refused.clear()
        self._began_at = {key: at for key, at in self._began_at.items() if key in cued}
        self._cued, self._audience, self._outlook = cued, audience, outlook
        self.on_air, self._demanded = on_air, demanded

    def _settle(self, editor: Editor) -> dict[str, Clip]:
        """Record what has ended. Returns the clips that have not."""
        now, timeline = editor.write.now, self.timeline
        catalog = Catalog(editor.write.transaction, self._lease.station)
        for refusal in self._cueing.refused:
            retire(editor, refusal.ending(now))
            if refusal.file:
                catalog.blame(refusal.file, refusal.reason, lasting=refusal.lasting)
        left = {}
        for key, clip in self._cued.items():
            if self._has_just_begun(clip):
                self._began_at[key] = now - (timeline.position - clip.start)
            item = editor.document.lookup(key)
            if timeline.position >= clip.start and not (item and item.alive and not item["skip"]):
                timeline.cut(clip, _BY_A_PERSON)
            if not clip.is_over(timeline.position):
                left[key] = clip
                continue
            outcome = AirOutcome.SKIPPED if clip.cut else AirOutcome.AIRED
            heard = clip.offset + clip.seconds if key in self._began_at else 0
            retire(
                editor, Ending(clip.entry, outcome, self._began_at.get(key, now), clip.cut, heard)
            )
        return left

    def _plan(
        self, editor: Editor, cued: Mapping[str, Clip], audience: Audience, on_air: bool
    ) -> _Outlook:
        planner = OrderPlanner(editor, self._lease.memory, cued, self._random)
        presenter = Presenter(editor, self._lease.memory, self._random)
        planner.follow_settings()
        _weed(editor, [*self._tray(editor, cued), *planner.upcoming()[:WINDOW]])
        # With its disk unplugged, the whole library would be planned and skipped in turn.
        if not self._lease.report.library_trouble:
            planner.top_up(scanning=self._lease.report.scanning)
        if audience.arrived:
            presenter.welcome()

        def schedule(*, whole: bool = False) -> Schedule:
            wait = self.timeline.next_start(Role.MUSIC) - self.timeline.position
            items, start = planner.upcoming(), editor.write.now + wait
            entries = [
                *entries_of(items[:WINDOW]),
                *map(outline_of, items[WINDOW:] if whole else ()),
            ]
            return list(
                surroundings(entries, self._cueing.previous, start, self.timeline.crossfade)
            )

        held_up = "no boundary came in time" if on_air else "nobody was listening"
        placed = [item for item in planner.upcoming() if item.values.get("urgency")]
        for entry in entries_of([*placed, *self._tray(editor, cued)]):
            presenter.tend_request(entry, schedule, held_up)
        planned = schedule(whole=True)
        if on_air and planner.plant_by_clock(planned[:WINDOW]):
            planned = schedule(whole=True)
        presenter.write(planned, on_air=on_air)
        presenter.ask(planned[:WINDOW] if on_air else planned, on_air=on_air)

        upcoming = entries_of(planner.upcoming()[:WINDOW])
        interrupts = [
            entry
            for entry in entries_of(self._tray(editor, cued))
            if entry.audio and (entry.type != "welcome" or audience.listeners != 0)
        ]
        catalog = Catalog(editor.write.transaction, self._lease.station)
        files = catalog.files(entry.song.id for entry in upcoming if entry.song)
        return _Outlook(editor.write.now, upcoming, interrupts, files)

    def _cue(self) -> bool:
        outlook, cueing = self._outlook, self._cueing
        clips = self._cue_music(outlook) if self._wants_track else []
        if self._can_interrupt and outlook.interrupts:
            clips += cueing.voice(outlook.interrupts[0], Role.OVER)
        self._cued |= {clip.entry.id: clip for clip in clips}
        return bool(clips or cueing.refused)

    def _cue_music(self, outlook: _Outlook) -> list[Clip]:
        tracks = {entry.id: entry for entry in outlook.upcoming if entry.song}
        resume, self._resume = self._resume, None
        if resume and resume[0] in tracks:
            key, offset, began_at = resume
            self._began_at |= {key: began_at} if offset else {}
            return self._cueing.track_alone(tracks[key], outlook.files, offset)
        if self.on_air:
            return self._cueing.boundary(iter(outlook.upcoming), outlook.files, outlook.now)
        # Off air, a track stands ready for the first listener.
        return self._cueing.boundary(iter(tracks.values()), outlook.files, None)

    def _remember(self, now: float, cued: Mapping[str, Clip]) -> None:
        position = self.timeline.position
        self._lease.report.cued = [
            {
                "id": key,
                "starts_in": clip.start - clip.offset - position,
                "ends_in": clip.end - position,
            }
            for key, clip in cued.items()
        ]
        self._lease.report.at = now
        playing = (
            (key, clip.offset + position - clip.start, self._began_at.get(key, now))
            for key, clip in cued.items()
            if clip.role is Role.MUSIC and clip.start <= position
        )
        self._lease.memory.resume = next(playing, self._resume)

    def _declare(self, editor: Editor, on_air: bool) -> tuple[list[Demand], float]:
        """Keep the models warm while on air, however long the gaps between breaks."""
        root, now = editor.document.root, editor.write.now
        lanes = [Lane("speech", root["speech_model"] or "", narrator_voice(root))]
        lanes += [Lane("text", root["text_model"] or "")] if root["persona"] else []
        demands = [Demand(lane, on_air) for lane in lanes]
        if demands == self._demanded[0] and now < self._demanded[1]:
            return self._demanded
        for demand in demands:
            source = self._source(demand.lane.capability)
            declare_demand(editor.write, source, demand, _DEMAND_SECONDS)
        return demands, now + _DEMAND_SECONDS / 3

    def _editor(self, write: Write) -> Editor:
        """Raises if the order has been deleted."""
        return write.editor(write.document(self._lease.station).name)

    def _source(self, capability: str) -> str:
        return f"station/{self._lease.station}/{capability}"

    def _tray(self, editor: Editor, cued: Mapping[str, Clip]) -> list[Item]:
        return [item for item in editor.item(TRAY).children() if item.id not in cued]

    def _has_just_begun(self, clip: Clip) -> bool:
        return self.timeline.position > clip.start and clip.entry.id not in self._began_at

    @property
    def _clips(self) -> list[Clip]:
        return list(self._cued.values())

    @property
    def _wants_track(self) -> bool:
        if not self.on_air:
            return not self._cued
        return self.timeline.next_start(Role.MUSIC) - self.timeline.position <= LEAD_SECONDS

    @property
    def _can_interrupt(self) -> bool:
        """Not over another voice, nor if a time check would be made late."""
        return self.on_air and all(
            clip.role is Role.MUSIC
            or (
                clip.role is Role.BREAK
                and clip.start > self.timeline.position
                and clip.entry.states.time is None
            )
            for clip in self._clips
        )


def _weed(editor: Editor, items: Sequence[Item]) -> None:
    """Retire what has been skipped or will not play, in time for its neighbours to be rewritten."""
    catalog = Catalog(editor.write.transaction, editor.document.name)
    files = catalog.files(item["song"] for item in items if item.kind == TRACK.name)
    for item in items:
        reason = _BY_A_PERSON if item["skip"] else None
        if item.kind == TRACK.name and (file := files.get(item["song"])):
            reason = reason or file.problem
            # A file that was retagged is announced as what it now is.
            names = [name for name in ("title", "artist", "album") if name not in item.clocks]
            editor.change(item, {name: getattr(file.song, name) for name in ("seconds", *names)})
        elif item.kind == TRACK.name:
            reason = NOT_IN_LIBRARY
        if reason:
            retire(editor, Ending(entry_of(item), AirOutcome.SKIPPED, editor.write.now, reason))
