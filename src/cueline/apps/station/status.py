"""What airs, what is next and why it is quiet, read from the database by any process."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

import sqlalchemy as sa

from cueline.apps.station.kind import BREAK, RUNNING_ORDER, TRACK, TRAY, station_title
from cueline.apps.station.lease import live_report, station_names
from cueline.apps.station.library.catalog import Catalog
from cueline.apps.station.memory import Report
from cueline.apps.station.order.history import latest
from cueline.apps.station.order.lineup import (
    LineupEntry,
    entries_of,
    entry_of,
    surroundings,
    why_no_audio,
    why_unfit,
)
from cueline.apps.station.song import Song
from cueline.core.documents.items import Item
from cueline.core.renders.records import ReasonCode
from cueline.core.renders.status import NO_WORKER, SlotState, slot_status
from cueline.core.view import View
from cueline.errors import NotFound
from cueline.store.schema import documents

_SHOWN_AHEAD = 60
_SHOWN_BEHIND = 20
_PROBLEMS_SHOWN = 200

_ANY_STATION = sa.select(documents.c.name).where(documents.c.kind == RUNNING_ORDER.name).limit(1)

Shown = Sequence[dict[str, Any]]


def has_station(view: View) -> bool:
    """Whether one has been opened here, played yet or not."""
    return bool(view.transaction.execute(_ANY_STATION).first())


def find_station(view: View, name: str | None) -> str:
    """With no name, the one that was played last."""
    living = set(view.names())
    name = name or next((each for each in station_names(view.transaction) if each in living), None)
    if name is None:
        raise NotFound("There is no station. Start one with `cueline station MUSIC`.")
    if view.document(name).kind.name != RUNNING_ORDER.name:
        raise NotFound(f"{name!r} is not a station.")
    return name


def station_status(view: View, name: str) -> dict[str, Any]:
    document, report = view.document(name), live_report(view.transaction, name)
    root, tray = document.root, document.lookup(TRAY)
    cued = _cued(view, root, report)
    taken = {each["id"] for each in cued}
    upcoming = [item for item in root.children() if item.id not in taken]
    requests = [item for item in tray.children() if item.id not in taken] if tray else []
    begun = [each for each in cued if each["starts_in"] <= 0]
    shown, near, far = report or Report(), upcoming[:_SHOWN_AHEAD], upcoming[_SHOWN_AHEAD:]
    ahead = _ahead(root, near, cued, view.now if shown.on_air else None)
    return {
        "name": name,
        "title": station_title(root),
        "mode": root["mode"],
        "on_air": shown.on_air,
        "listeners": shown.listeners,
        "host": shown.host or None,
        "quiet": why_quiet(report, cued, ahead, voice_trouble(view, near)),
        "playing": next((each for each in reversed(begun) if each["kind"] == TRACK.name), None),
        "speaking": next((each for each in begun if each["kind"] == BREAK.name), None),
        "next": [*(each for each in cued if each["starts_in"] > 0), *ahead],
        "later": {"count": len(far), "added": _added(far)},
        "planned_seconds": sum(item["seconds"] for item in upcoming if item.kind == TRACK.name),
        "requests": [_item_json(item, entry_of(item)) for item in requests],
        "recent": list(map(asdict, latest(view.transaction, name, _SHOWN_BEHIND))),
        "library": _library(Catalog(view.transaction, name), shown),
        "icecast": shown.relay,
    }


def why_quiet(report: Report | None, cued: Shown, ahead: Shown, voice: str | None) -> str | None:
    """One sentence, or None if there is music and breaks can be spoken."""
    if report is None:
        return "Nothing is playing this station. Start it with `cueline station MUSIC`."
    if not _has_track(cued):
        is_starting = report.scanning or _has_track(ahead)
        return report.library_trouble or (
            "The library is being read, and the first track is on its way."
            if is_starting
            else "None of the library's files can be played."
        )
    if not report.on_air:
        return "Nobody is listening, so the station is resting until someone tunes in."
    return voice and f"The music plays, but nobody talks: {voice}."


def voice_trouble(view: View, upcoming: Sequence[Item]) -> str | None:
    engines = [engine for engine in view.engines if engine.capability == "speech"]
    if not view.workers:
        return NO_WORKER
    if not engines:
        return "there is no speech engine; add one to cueline.toml (see `cueline init`)"
    if not any(engine.state.in_service for engine in engines):
        return "; ".join(dict.fromkeys(f"{e.name}: {e.reason or e.state}" for e in engines))
    # The engine is well, and yet no break gets its audio: its voice or model may be wrong.
    breaks = [item for item in upcoming if item.kind == BREAK.name and item["text"]]
    reasons = [_why_stuck(item) for item in breaks]
    return reasons[0] if reasons and all(reasons) else None


def _why_stuck(item: Item) -> str | None:
    status, render = slot_status(item, "audio"), item.document.render_of(item.id, "audio")
    is_waiting = status.state is SlotState.WAITING and render and not render.needs
    is_stuck = status.state is SlotState.FAILED or (
        is_waiting and status.code is not ReasonCode.QUEUED
    )
    return status.reason if is_stuck else None


def _library(catalog: Catalog, report: Report) -> dict[str, Any]:
    files = catalog.problems(_PROBLEMS_SHOWN)
    unplayable = catalog.count_problems() if len(files) == _PROBLEMS_SHOWN else len(files)
    return {
        "files": report.files,
        "songs": max(report.files - unplayable, 0),
        "scanning": report.scanning,
        "trouble": report.library_trouble,
        "problems": [*report.notes, *dict.fromkeys(file.note for file in files)],
        "more_problems": report.more_notes + unplayable - len(files),
        "companions": report.companions,
        "last_scan": report.last_scan,
    }


def _added(items: Sequence[Item]) -> list[dict[str, Any]]:
    """The tracks that people have added, however far off they are."""
    return [_item_json(item, entry_of(item)) for item in items if "song" in item.clocks]


def _has_track(items: Shown) -> bool:
    return any(each["kind"] == TRACK.name for each in items)


def _cued(view: View, root: Item, report: Report | None) -> list[dict[str, Any]]:
    if report is None:
        return []
    passed = view.now - report.at if report.on_air else 0
    return [
        _item_json(item, entry_of(item))
        | {"cued": True, "seconds": each["ends_in"] - each["starts_in"]}
        | {moment: each[moment] - passed for moment in ("starts_in", "ends_in")}
        for each in report.cued
        if (item := root.document.lookup(each["id"]))
    ]


def _ahead(
    root: Item, items: Sequence[Item], cued: Shown, now: float | None
) -> list[dict[str, Any]]:
    """`now` is None off air, when there is no telling what time it will be."""
    crossfade = root["crossfade_seconds"]
    start = max([crossfade, *(each["ends_in"] for each in cued)]) - crossfade
    playing = [Song("", each["title"], each["artist"]) for each in cued if "title" in each]
    schedule = surroundings(entries_of(items), playing[-1] if playing else None, start, crossfade)
    shown, gap = [], list[LineupEntry]()
    for item, (entry, facts) in zip(items, schedule, strict=True):
        unfit = None
        if not (entry.song or entry.urgency):
            time = entry.states.time if now is None else now + (facts.time or 0)
            on_air = replace(facts, previous=facts.previous or entry.states.previous, time=time)
            unfit = why_unfit(entry, on_air, gap)
        gap = [] if entry.song else gap if unfit or not entry.audio else [*gap, entry]
        shown.append(_item_json(item, entry) | {"starts_in": facts.time, "dropped": unfit})
    return shown


def _item_json(item: Item, entry: LineupEntry) -> dict[str, Any]:
    own = {"id": item.id, "kind": item.kind, "type": entry.type, "seconds": entry.seconds}
    own |= {"cued": False, "version": item.version, "added": "song" in item.clocks}
    if entry.song:
        return own | {name: item[name] for name in ("title", "artist", "album")}
    audio = slot_status(item, "audio")
    told = {name: item[name] for name in ("urgency", "deadline", "note")}
    return (
        own | told | {"words": entry.words, **audio.to_json(), "reason": why_no_audio(item, audio)}
    )
