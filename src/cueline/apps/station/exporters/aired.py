"""The log of what aired, and of what did not and why, as CSV."""

from datetime import datetime
from itertools import chain

from cueline.apps.station.kind import zone_of
from cueline.apps.station.order.history import Logged, whole_log
from cueline.formats.exporting import Export
from cueline.formats.spreadsheet_writer import Cell, write_csv

_COLUMNS = ("type", "outcome", "seconds", "artist", "title", "album", "words", "reason")


def export(job: Export) -> None:
    zone = zone_of(job.document.root)

    def row(line: Logged) -> list[Cell]:
        moment = datetime.fromtimestamp(line.at, zone).astimezone(zone)
        return [moment.isoformat(timespec="seconds"), *(getattr(line, name) for name in _COLUMNS)]

    with job.read() as view:
        lines = whole_log(view.transaction, job.document.name)
        write_csv(job.partial, chain([["time", *_COLUMNS]], map(row, lines)))
