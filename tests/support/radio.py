"""A station on a manual clock: the real director, store and worker, with time that jumps."""

from dataclasses import dataclass
from itertools import product
from pathlib import Path
from random import Random

from cueline.apps.station.air.timeline import Clip, Role
from cueline.apps.station.director import LEAD_SECONDS, Director
from cueline.apps.station.lease import Lease
from cueline.apps.station.library.catalog import Catalog, SongFile, song_id
from cueline.apps.station.library.sounds import DecodedSound
from cueline.apps.station.order import requests
from cueline.apps.station.order.history import whole_log
from cueline.apps.station.song import Song
from cueline.apps.station.station import open_order
from cueline.apps.station.status import station_status
from cueline.core.documents.ids import ROOT
from cueline.media.sound import Tape
from cueline.testing import Stepper

NAME = "night"
COLOURS = ["Amber", "Cobalt", "Ivory", "Jade", "Ochre", "Sable", "Teal", "Umber"]
THINGS = ["Anchor", "Bridge", "Comet", "Ferry", "Lantern"]
BANDS = ["Foxglove", "Marram", "Nettle", "Sorrel", "Teasel", "Vetch", "Yarrow"]


def songs(count=40, seconds=lambda: 200):
    titles = [" ".join(each) for each in product(COLOURS, THINGS)][:count]
    return [
        Song(song_id(title), title, BANDS[index % len(BANDS)], "", seconds())
        for index, title in enumerate(titles)
    ]


class Lengths:
    """Sounds that have a length and no samples, so that a day needs no decoding."""

    def song(self, file, offset=0):
        return DecodedSound(Tape([]), file.song.seconds - offset)

    def voice(self, take):
        return DecodedSound(Tape([]), 6)


@dataclass
class Heard:
    at: float
    clip: Clip

    @property
    def entry(self):
        return self.clip.entry


class Radio:
    def __init__(self, workspace, clock, library=(), sounds=None, **fields):
        self.workspace, self.clock, self.listeners = workspace, clock, 0
        self.sounds = sounds or Lengths()
        self.stepper = Stepper(workspace)
        self.heard = []
        self._random = Random(1)
        open_order(workspace.store, NAME, {"timezone": "UTC", **fields})
        with workspace.write() as write:
            files = [SongFile(song, Path(song.title), "") for song in library]
            Catalog(write.transaction, NAME).put(files, self._random)
        self.start()

    def start(self, dead=()):
        self.lease = Lease(self.workspace.store, NAME)
        assert self.lease.take(dead)
        self.director = Director(self.lease, self.sounds, self._random)
        self._seen = set()

    def crash_and_restart(self):
        self.start(dead=[self.lease.holder])

    def step(self):
        # After a jump in time, the worker has to be heard from again.
        self.stepper.worker.tick()
        self.director.step(self.listeners)
        if self.stepper.drain() or self.director.is_due:
            self.director.step(self.listeners)

    def run(self, seconds, stride=30):
        """Step at each moment that the timeline calls for, and at least every `stride`."""
        end = self.clock.now + seconds
        while (left := end - self.clock.now) > 1e-6:
            self.step()
            self._pass(min(left, stride, self._until_due()))
        self.step()

    def run_until(self, look, seconds=3600, stride=30):
        end = self.clock.now + seconds
        self.step()
        while not (found := look()):
            assert self.clock.now < end, "it never happened"
            self._pass(min(stride, self._until_due()))
            self.step()
        return found

    def edit(self):
        return self.workspace.edit(NAME)

    def set(self, **fields):
        with self.edit() as editor:
            editor.change(ROOT, fields)

    def say(self, text, urgency="next", **options):
        with self.edit() as editor:
            return requests.request_break(editor, requests.Request(text, urgency, **options)).id

    def skip(self, item_id):
        with self.edit() as editor:
            requests.skip(editor, item_id)

    def status(self):
        with self.workspace.read() as view:
            return station_status(view, NAME)

    def upcoming(self, kind=None):
        found = [each for each in self.status()["next"] if not each["cued"]]
        return [each for each in found if kind in (None, each["type"])]

    def log(self, kind=None):
        with self.workspace.read() as view:
            return [each for each in whole_log(view.transaction, NAME) if kind in (None, each.type)]

    def fate(self, item_id):
        return next((line for line in self.log() if line.item == item_id), None)

    def _until_due(self):
        timeline = self.director.timeline
        if not self.director.on_air:
            return float("inf")
        moments = [timeline.next_start(Role.MUSIC) - LEAD_SECONDS]
        moments += [clip.yields_at for clip in timeline.clips]
        ahead = [each - timeline.position for each in moments if each > timeline.position]
        return min(ahead, default=float("inf")) + 0.05

    def _pass(self, seconds):
        self.clock.advance(seconds)
        if self.director.on_air:
            timeline = self.director.timeline
            for clip in sorted(timeline.advance(seconds)[1], key=lambda clip: clip.start):
                if clip.start < timeline.position and clip not in self._seen:
                    self._seen.add(clip)
                    self.heard.append(Heard(self.clock.now - timeline.position + clip.start, clip))
