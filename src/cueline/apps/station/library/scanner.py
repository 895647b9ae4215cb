"""Brings a station's songs into line with its music, reading only the files that have changed."""

import time
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import astuple, dataclass, field, replace
from pathlib import Path
from random import Random

from cueline.apps.station.library.catalog import Catalog, FilePart, SongFile, song_id
from cueline.apps.station.library.music_files import LeftOut, MusicFile, find_music, no_music
from cueline.apps.station.library.tags import read_song, song_from_name, song_of_track
from cueline.core.renders.recipes import digest
from cueline.core.store import Store
from cueline.errors import InvalidInput

# The first songs are wanted at once, however large or slow the disk.
_SLICE_SECONDS = 0.5

_Unread = tuple[str, int, MusicFile]


@dataclass
class Scan:
    """One pass. Each of its `steps` is short and commits, so a station plays while it goes on.

    Of the songs that it has `read`, some were `added`, and the others had changed.
    """

    store: Store
    station: str
    source: Path
    random: Random = field(default_factory=Random)
    shuffle: bool = True
    found: int = 0
    read: int = 0
    added: int = 0
    removed: int = 0
    left_out: LeftOut = field(default_factory=LeftOut)

    def steps(self) -> Iterator[None]:
        """Raises if there is no music, and then forgets no song: its disk may be unplugged."""
        with self.store.read() as view:
            known = Catalog(view.transaction, self.station).as_scanned()
        positions: dict[str, int] = {}
        moved: dict[str, int] = {}
        unread = deque[_Unread]()
        pause_at = time.monotonic() + _SLICE_SECONDS
        for identity, found in _identified(find_music(self.source, self.left_out)):
            position = positions[identity] = self.found
            self.found += 1
            self.added += identity not in known
            signature, was_at = known.get(identity, ("", None))
            # A song with no position was read by a release that knew fewer tags.
            if signature != _signature(found) or was_at is None:
                unread.append((identity, position, found))
            elif was_at != position:
                moved[identity] = position
            if time.monotonic() > pause_at:
                self._read_some(unread)
                yield
                pause_at = time.monotonic() + _SLICE_SECONDS
        if not positions:
            raise no_music(self.source, self.left_out)
        with self.store.write(lock=[self.station]) as write:
            catalog = Catalog(write.transaction, self.station)
            catalog.forget(gone := known.keys() - positions.keys())
            catalog.reposition(moved)
        self.removed = len(gone)
        while unread:
            self._read_some(unread)
            yield

    def _read_some(self, unread: deque[_Unread]) -> None:
        files: list[SongFile] = []
        stop_at = time.monotonic() + _SLICE_SECONDS
        while unread and time.monotonic() < stop_at:
            # Or a shuffled station's first hour would all come from the first folders.
            unread.rotate(self.random.randrange(len(unread)) if self.shuffle else 0)
            files.append(_read(*unread.popleft()))
        if files:
            with self.store.write(lock=[self.station]) as write:
                Catalog(write.transaction, self.station).put(files, self.random)
                write.events.record("library", self.station)
            self.read += len(files)


def _identified(music: Iterator[MusicFile]) -> Iterator[tuple[str, MusicFile]]:
    """Each track of a cue sheet has an id of its own, as has each repeat in a playlist."""
    seen = Counter[str]()
    for found in music:
        key = f"{found.path}\0{found.track.number}" if found.track else found.path
        yield song_id(f"{key}\0again {seen[key]}" if seen[key] else key), found
        seen[key] += 1


def _signature(found: MusicFile) -> str:
    return f"{found.signature} {digest(astuple(found.track))}" if found.track else found.signature


def _read(identity: str, position: int, found: MusicFile) -> SongFile:
    path, track = Path(found.path), found.track
    file = SongFile(song_from_name(identity, path), path, _signature(found), position=position)
    try:
        song = read_song(identity, path)
        if track is None:
            return replace(file, song=song)
        return replace(file, song=song_of_track(song, track), part=FilePart(track.start, track.end))
    except InvalidInput as error:
        # If its disk went away, the next scan tries again.
        signature = file.signature if file.is_as_scanned() else ""
        return replace(file, problem=str(error), signature=signature)
