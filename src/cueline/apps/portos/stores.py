"""Reads a library from either of PortOS's stores, and never writes to one."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from cueline.apps.portos.records import (
    AUDIO,
    COMIC_PAGES,
    EPISODE_VIDEO,
    STORYBOARDS,
    Record,
    entries,
    record,
    text,
)
from cueline.errors import CuelineError, InvalidInput, NotFound, StoreUnavailable, TooLarge
from cueline.formats.json_files import parse_json, read_json
from cueline.formats.source import MAX_FILE_BYTES, Source

_JOBS = "media-jobs.json"
_MARKS = ("pipeline-issues", "pipeline-series", "pipeline-issues.imported", _JOBS)
_CONNECT_SECONDS = 10
_ROWS = """
    SELECT id, CASE WHEN octet_length(data::text) <= %s THEN data::text END
    FROM {} WHERE deleted IS NOT TRUE
"""

# A record's id, and a call that reads it.
_Stored = tuple[str, Callable[[], Any]]


@dataclass
class Library:
    """`data` is the folder with the media and the jobs, if it is known."""

    data: Source | None
    notes: list[str]
    issues: dict[str, Record] = field(default_factory=dict)
    series: dict[str, Record] = field(default_factory=dict)
    universes: dict[str, Record] = field(default_factory=dict)
    jobs: list[Any] = field(default_factory=list)


def data_folder(folder: Path) -> Path | None:
    """The folder itself, or the one in a PortOS checkout."""
    candidates = [folder] if (folder / "data").is_symlink() else [folder, folder / "data"]
    return next((each for each in candidates if any((each / m).exists() for m in _MARKS)), None)


def read_library(source: Source) -> Library:
    in_database = "://" in source.location
    data = _given_data(source) if in_database else _at(source, data_folder(source.folder))
    library = Library(data, source.notes)
    if data and not in_database:
        _add(library, "issue", _files(data, "pipeline-issues"))
        _add(library, "series", _files(data, "pipeline-series"))
        _add(library, "universe", _files(data, "universes"))
    else:
        _read_database(library, source.location)
    if data and (data.folder / _JOBS).exists():
        try:
            library.jobs = entries(record(read_json(data.beside(_JOBS))), "jobs")
        except CuelineError as error:
            library.notes.append(f"The queue was skipped: {error}")
    return library


def _given_data(source: Source) -> Source | None:
    if not (given := source.options.get("data")):
        source.notes.append(
            "Media and jobs were not read, since PortOS keeps them in its data folder. "
            "Import again with --option data=FOLDER."
        )
        return None
    if not (folder := Path(given).expanduser()).is_dir():
        raise NotFound(f"There is no folder {given!r}.")
    return _at(source, data_folder(folder) or folder)


def _at(source: Source, folder: Path | None) -> Source | None:
    return replace(source, location=str(folder.absolute())) if folder else None


def _files(data: Source, collection: str) -> Iterator[_Stored]:
    for path in data.folder.glob(f"{collection}/*/index.json"):
        relative = str(path.relative_to(data.folder))
        yield path.parent.name.encode(errors="replace").decode(), partial(_file, data, relative)


def _file(data: Source, relative: str) -> Any:
    return read_json(data.beside(relative))


def _read_database(library: Library, url: str) -> None:
    import psycopg
    from psycopg import sql

    try:
        with psycopg.connect(url, connect_timeout=_CONNECT_SECONDS) as connection:
            connection.read_only = True
            connection.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
            tables = {"issue": "pipeline_issues", "series": "pipeline_series"}
            if connection.execute("SELECT to_regclass('universes')").fetchone() != (None,):
                tables["universe"] = "universes"
            for what, table in tables.items():
                query = sql.SQL(_ROWS).format(sql.Identifier(table))
                rows = connection.cursor().stream(query, [MAX_FILE_BYTES])
                _add(library, what, ((key, partial(_row, data)) for key, data in rows))
    except (psycopg.errors.UndefinedTable, psycopg.errors.UndefinedColumn) as error:
        problem = error.diag.message_primary
        raise InvalidInput(f"This is not PortOS's database: {problem}.") from None
    except psycopg.Error as error:
        # The driver quotes a malformed address, password and all.
        if isinstance(error, psycopg.ProgrammingError) and not error.sqlstate:
            raise InvalidInput("Write the address as postgresql://USER@HOST:PORT/NAME.") from None
        problem = str(error).partition("\n")[0]
        raise StoreUnavailable(f"Cannot read PortOS's database: {problem}.") from None


def _row(data: str | None) -> Any:
    if data is None:
        raise TooLarge(f"It is empty, or over the limit of {MAX_FILE_BYTES // 1024**2} MB.")
    return parse_json(data, "its data")


def _add(library: Library, what: str, stored: Iterator[_Stored]) -> None:
    found, notes = {}, []
    for key, load in stored:
        try:
            if not isinstance(content := load(), dict):
                raise InvalidInput("It is not a JSON object.")
        except CuelineError as error:
            notes.append(f"The {what} {key} was skipped: {error}")
            continue
        if content.get("deleted") is not True:
            own_id = text(content, "id") or key
            found[own_id] = _visual(content) | {"id": own_id}
    kept = {"issue": library.issues, "series": library.series, "universe": library.universes}
    kept[what].update(sorted(found.items()))
    library.notes += sorted(notes)


def _visual(content: dict[str, Any]) -> dict[str, Any]:
    """The stages of prose and scripts are most of an issue's size, and are not imported."""
    if "stages" in content:
        stages = (STORYBOARDS, COMIC_PAGES, AUDIO, EPISODE_VIDEO)
        content["stages"] = {stage: record(content, "stages", stage) for stage in stages}
    return content
