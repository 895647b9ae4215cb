"""Brings a station's songs into line with its music, reading only the files that have changed."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random

from cueline.apps.station.library.catalog import Catalog, SongFile, song_id
from cueline.apps.station.library.music_files import find_music, no_music
from cueline.apps.station.library.tags import read_song, song_from_name
from cueline.core.store import Store
from cueline.errors import InvalidInput

# The first songs are wanted at once, however large or slow the disk.
_SLICE_SECONDS = 0.5

_Found = tuple[str, str, str]


@dataclass
class Scan:
    """One pass. Each of its `steps` is short and commits, so a station plays while it goes on."""

    store: Store
    station: str
    source: Path
    random: Random = field(default_factory=Random)
    found: int = 0
    read: int = 0
    notes: list[str] = field(default_factory=list)

    def steps(self) -> Iterator[None]:
        """Raises if there is no music, and then forgets no song: its disk may be unplugged."""
        with self.store.read() as view:
            known = Catalog(view.transaction, self.station).signatures()
        seen: set[str] = set()
        changed: list[_Found] = []
        pause_at = time.monotonic() + _SLICE_SECONDS
        for path, signature in find_music(self.source, self.notes):
            if (identity := song_id(path)) not in seen:
                seen.add(identity)
                self.found += 1
                changed += [(identity, path, signature)] if known.get(identity) != signature else []
            if time.monotonic() > pause_at:
                self._read_some(changed)
                yield
                pause_at = time.monotonic() + _SLICE_SECONDS
        if not seen:
            raise no_music(self.source, self.notes)
        with self.store.write() as write:
            Catalog(write.transaction, self.station).forget(known.keys() - seen)
        while changed:
            self._read_some(changed)
            yield

    def _read_some(self, changed: list[_Found]) -> None:
        """At random, or the first hour would all come from the first folders."""
        files: list[SongFile] = []
        stop_at = time.monotonic() + _SLICE_SECONDS
        while changed and time.monotonic() < stop_at:
            index = self.random.randrange(len(changed))
            changed[index], changed[-1] = changed[-1], changed[index]
            files.append(self._read(*changed.pop()))
        if files:
            with self.store.write() as write:
                Catalog(write.transaction, self.station).put(files, self.random)
                write.record("library", self.station)
            self.read += len(files)

    def _read(self, identity: str, location: str, signature: str) -> SongFile:
        path = Path(location)
        try:
            return SongFile(read_song(identity, path), path, signature)
        except InvalidInput as error:
            file = SongFile(song_from_name(identity, path), path, signature, problem=str(error))
            # If its disk went away, the next scan tries again.
            return file if file.is_as_scanned() else replace(file, signature="")
