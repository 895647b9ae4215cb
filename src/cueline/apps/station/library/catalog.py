"""A station's songs in the database."""

import hashlib
import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from random import Random
from typing import Any, NamedTuple
from urllib.parse import quote, unquote_to_bytes

import sqlalchemy as sa

from cueline.apps.station.lease import ask_rescan
from cueline.apps.station.library.playlists import readable
from cueline.apps.station.song import Song, searchable
from cueline.apps.station.tables import songs
from cueline.store.database import Transaction
from cueline.store.keys import in_keys

_OURS = songs.c.station == sa.bindparam("of")
_THIS = sa.and_(_OURS, songs.c.id == sa.bindparam("song"))
_PLAYABLE = songs.c.problem.is_(None)
_SONGS = sa.select(*songs.c["id", "title", "artist", "album", "seconds"]).where(_OURS)
_NEXT_UP = (
    _SONGS.add_columns(songs.c.turn)
    .where(_PLAYABLE)
    .order_by(songs.c.turn)
    .limit(sa.bindparam("most"))
)
_FILES = songs.select().where(_OURS, in_keys(songs.c.id))
_UPDATE = songs.update().where(_THIS)
_FORGET = songs.delete().where(_OURS, in_keys(songs.c.id))
_MOST_SEARCH_WORDS = 10


class FilePart(NamedTuple):
    """A stretch of a file, in seconds. With no `end` it runs to the file's."""

    start: float = 0
    end: float | None = None


@dataclass(frozen=True, slots=True)
class SongFile:
    """`signature` changes when the file does. `loudness` is None until it has been measured.

    `position` is its place in the playlist or folder. A cue sheet's track is a `part` of the file.
    """

    song: Song
    path: Path
    signature: str
    loudness: dict[str, Any] | None = None
    problem: str | None = None
    position: int | None = None
    part: FilePart | None = None

    @property
    def note(self) -> str:
        return f"{readable(f'{self.path.parent.name}/{self.path.name}')}: {self.problem}"

    def is_as_scanned(self) -> bool:
        try:
            return signature_of(self.path.stat()) == self.signature.partition(" ")[0]
        except OSError:
            return False


def song_id(path: str | Path) -> str:
    return hashlib.sha256(os.fsencode(path)).hexdigest()[:16]


def signature_of(status: os.stat_result) -> str:
    return f"{status.st_size}/{status.st_mtime_ns}/{status.st_ctime_ns}"


@dataclass(frozen=True)
class Catalog:
    """Songs take turns in rounds, each shuffled: a turn is a round plus a random fraction."""

    transaction: Transaction
    station: str

    def as_scanned(self) -> dict[str, tuple[str, int | None]]:
        """Each song's signature and position."""
        rows = self._run(sa.select(*songs.c["id", "signature", "position"]).where(_OURS))
        return {row.id: (row.signature, row.position) for row in rows}

    def files(self, ids: Iterable[str]) -> dict[str, SongFile]:
        return {row.id: _file(row) for row in self.transaction.among(_FILES, ids, of=self.station)}

    def next_up(self, most: int) -> list[Song]:
        return [Song(*row[:-1]) for row in self._run(_NEXT_UP, most=most)]

    def after(self, position: int, most: int) -> list[SongFile]:
        """In the source's order, whether they can be played or not."""
        later = songs.select().where(_OURS, songs.c.position > position)
        return [_file(row) for row in self._run(later.order_by(songs.c.position).limit(most))]

    def search(self, text: str, most: int, offset: int = 0) -> list[Song]:
        words = searchable(text).split()[:_MOST_SEARCH_WORDS]
        matches = [songs.c.searchable.contains(word, autoescape=True) for word in words]
        first, names = sa.func.min(songs.c.id), songs.c["title", "artist", "album"]
        found = (
            sa.select(first, *names, sa.func.min(songs.c.seconds))
            .where(_OURS, _PLAYABLE, *matches)
            # A song that a playlist repeats is found once.
            .group_by(*songs.c["searchable", "path", "part_start"], *names)
            .order_by(songs.c.searchable, first)
        )
        return [Song(*row) for row in self._run(found.limit(most).offset(offset))]

    def problems(self, most: int | None = None) -> list[SongFile]:
        found = songs.select().where(_OURS, ~_PLAYABLE).order_by(songs.c.path).limit(most)
        return [_file(row) for row in self._run(found)]

    def count_problems(self) -> int:
        return int(self._run(sa.select(sa.func.count()).where(_OURS, ~_PLAYABLE)).scalar_one())

    def reposition(self, positions: Mapping[str, int]) -> None:
        rows = [{"of": self.station, "song": i, "position": at} for i, at in positions.items()]
        self.transaction.each(_UPDATE, rows)

    def put(self, files: Sequence[SongFile], random: Random) -> None:
        """Add or replace songs. They join the round that is being played."""
        first = self._run(_NEXT_UP, most=1).first()
        start = first.turn if first else 0.0
        self.forget([file.song.id for file in files])
        turns = (random.uniform(start, int(start) + 1) for _ in files)
        rows = [_row(self.station, file, turn) for file, turn in zip(files, turns, strict=True)]
        self.transaction.insert(songs, rows)

    def forget(self, ids: Collection[str]) -> None:
        self.transaction.among(_FORGET, ids, of=self.station)

    def take_turns(self, ids: Collection[str], random: Random) -> None:
        """Send songs that have been planned to their next round."""
        rows = self.transaction.among(_FILES, ids, of=self.station)
        turns = {row.id: int(row.turn) + 1 for row in rows}
        self.transaction.each(
            _UPDATE,
            [{"of": self.station, "song": i, "turn": turns[i] + random.random()} for i in ids],
        )

    def measured(self, file: SongFile, loudness: dict[str, Any], seconds: float) -> None:
        self._amend(file, loudness=loudness, seconds=seconds)

    def blame(self, file: SongFile, problem: str, *, lasting: bool) -> None:
        """Take a song out of rotation: until its file changes, or else until the next scan."""
        self._amend(file, problem=problem, signature=file.signature if lasting else "")
        if not lasting:
            ask_rescan(self.transaction, self.station)

    def _amend(self, file: SongFile, **values: Any) -> None:
        unchanged = _UPDATE.where(songs.c.signature == file.signature)
        self._run(unchanged.values(**values), song=file.song.id)

    def _run(self, statement: sa.Executable, **values: Any) -> sa.CursorResult[*tuple[Any, ...]]:
        return self.transaction.execute(statement, of=self.station, **values)


def _row(station: str, file: SongFile, turn: float) -> dict[str, Any]:
    song = file.song
    return asdict(song) | {
        "station": station,
        "path": quote(os.fsencode(file.path)),
        "signature": file.signature,
        "searchable": searchable(f"{song.artist} {song.title} {song.album}"),
        "turn": turn,
        "loudness": file.loudness,
        "problem": file.problem,
        "position": file.position,
        "part_start": file.part.start if file.part else None,
        "part_end": file.part.end if file.part else None,
    }


def _file(row: Any) -> SongFile:
    song = Song(row.id, row.title, row.artist, row.album, row.seconds)
    path = Path(os.fsdecode(unquote_to_bytes(row.path)))
    part = None if row.part_start is None else FilePart(row.part_start, row.part_end)
    return SongFile(song, path, row.signature, row.loudness, row.problem, row.position, part)
