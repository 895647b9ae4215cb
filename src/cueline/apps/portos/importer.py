"""Imports a whole library. Each document is written whole, or is listed and skipped."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

from cueline.apps.portos.apply import PlanWriter
from cueline.apps.portos.comics import plan_comic, plan_volume
from cueline.apps.portos.plans import Plan
from cueline.apps.portos.queue import Queue
from cueline.apps.portos.records import Record, entries, record, text
from cueline.apps.portos.stores import data_folder, read_library
from cueline.apps.portos.storyboards import plan_storyboard
from cueline.errors import Conflict, InvalidInput
from cueline.formats.importing import Destination
from cueline.formats.reimport import ImportReport
from cueline.formats.source import Source

_NOTES_IN_AN_ERROR = 10


class _LibraryImporter:
    kind = None
    asks_for_renders = True

    def recognises(self, source: Source) -> bool:
        return data_folder(source.folder) is not None

    def run(self, destination: Destination, source: Source) -> Sequence[ImportReport]:
        reports = _Import(destination, source).run()
        if not reports:
            advice = "If PortOS keeps its records in PostgreSQL, import its postgresql:// address."
            details = source.notes[:_NOTES_IN_AN_ERROR] + [advice] * ("://" not in source.location)
            raise InvalidInput("\n".join(["No storyboard or comic was imported.", *details]))
        reports[-1].notes += source.notes
        return reports


IMPORTER = _LibraryImporter()


class _Import:
    def __init__(self, destination: Destination, source: Source) -> None:
        self._library = read_library(source)
        self._prefix = source.name if source.named else ""
        self._queue = Queue(self._library)
        self._writer = PlanWriter(destination, with_media=self._library.data is not None)
        self._reports: list[ImportReport] = []
        self._comics = defaultdict[tuple[str, str], list[str]](list)

    def run(self) -> list[ImportReport]:
        styled = {key: self._with_universe(each) for key, each in self._library.series.items()}
        for issue in sorted(self._library.issues.values(), key=_reading_order):
            self._import_issue(issue, styled.get(text(issue, "seriesId"), {}))
        for series in styled.values():
            seasons = {text(each, "id"): each for each in map(record, entries(series, "seasons"))}
            for season_id, season in seasons.items():
                if season_id:
                    self._import_season(season, series)
        self._library.notes += self._queue.skipped()
        return self._reports

    def _with_universe(self, series: Record) -> Record:
        key = text(series, "universeId")
        if key and key not in self._library.universes:
            self._library.notes.append(
                f"The series {series['id']} lacks the style of its universe {key}, which is gone."
            )
        return {**series, "universe": self._library.universes.get(key)}

    def _import_issue(self, issue: Record, series: Record) -> None:
        title = f"{text(series, 'name'):.30} {text(issue, 'number'):.9} {text(issue, 'title'):.30}"
        what = f"of the issue {issue['id']}"
        self._apply(partial(plan_storyboard, issue, series), title, f"storyboard {what}")
        if name := self._apply(
            partial(plan_comic, issue, series), f"{title} comic", f"comic {what}"
        ):
            self._comics[text(issue, "seriesId"), text(issue, "seasonId")].append(name)

    def _import_season(self, season: Record, series: Record) -> None:
        comics = self._comics[series["id"], text(season, "id")]
        title = f"{text(series, 'name'):.30} volume {text(season, 'number'):.9}"
        self._apply(partial(plan_volume, season, series, comics), title, f"volume {season['id']}")

    def _apply(self, make: Callable[[Queue], Plan | None], title: str, what: str) -> str | None:
        try:
            if plan := make(self._queue):
                self._reports.append(self._writer.apply(plan, f"{self._prefix} {title}"))
                return self._reports[-1].name
        except (InvalidInput, Conflict) as error:
            self._library.notes.append(f"The {what} was skipped: {error}")
        return None


def _reading_order(issue: Record) -> tuple[str, float]:
    number = issue.get("number")
    return text(issue, "seriesId"), number if isinstance(number, int | float) else float("inf")
