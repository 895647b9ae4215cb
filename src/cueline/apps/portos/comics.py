"""An issue's comic pages as a comic, and a season as a volume."""

from collections.abc import Iterator, Sequence
from typing import Any

from cueline.apps.comic.importers.lines import cue
from cueline.apps.comic.importers.script import MAX_BALLOONS, MAX_PANELS
from cueline.apps.comic.kind import COMIC, COVER_IDS, VOLUME
from cueline.apps.comic.parts import FINAL, PROOF
from cueline.apps.portos.owners import SEASON, Place
from cueline.apps.portos.plans import Plan, issue_fields, series_fields
from cueline.apps.portos.queue import Queue
from cueline.apps.portos.records import (
    COMIC_PAGES,
    Record,
    entries,
    given,
    record,
    rest,
    speeches,
    text,
)
from cueline.errors import TooLarge
from cueline.formats.drafts import Draft

_COVER_KEYS = {"front": "cover", "back": "backCover"}


def plan_comic(issue: Record, series: Record, queue: Queue) -> Plan | None:
    stage, place = record(issue, "stages", COMIC_PAGES), (issue["id"], COMIC_PAGES)
    if not (entries(stage, "pages") or _has_covers(stage)):
        return None
    plan = Plan(COMIC.name, queue)
    plan.draft.fields = issue_fields(issue, series, COMIC_PAGES, "pages", *_COVER_KEYS.values())
    plan.draft.fields |= _numbering(issue, series)
    _add_cover(plan, stage, "front", place)
    for position, page in plan.records_in(stage, "pages"):
        _add_page(plan, page, (*place, position))
    _add_cover(plan, stage, "back", place)
    return plan


def plan_volume(season: Record, series: Record, comics: Sequence[str], queue: Queue) -> Plan | None:
    if not (comics or _has_covers(season)):
        return None
    plan, place = Plan(VOLUME.name, queue), (SEASON, series["id"], text(season, "id"))
    extra = rest(season, "title", *_COVER_KEYS.values()) | {"seriesId": series["id"]}
    own = given({"title": text(season, "title"), "extra": extra})
    plan.draft.fields = series_fields(series) | _numbering(season, series) | own
    _add_cover(plan, season, "front", place)
    for name in comics:
        plan.add(plan.draft, "issue", {"comic": name})
    _add_cover(plan, season, "back", place)
    return plan


def _has_covers(holder: Record) -> bool:
    return any(record(holder, key) for key in _COVER_KEYS.values())


def _numbering(book: Record, series: Record) -> dict[str, Any]:
    return given({"series": text(series, "name"), "number": text(book, "number")})


def _add_cover(plan: Plan, holder: Record, side: str, place: Place) -> None:
    cover = record(holder, _COVER_KEYS[side])
    fields = {"side": side, "description": text(cover, "script"), "extra": rest(cover, "script")}
    draft = plan.add(plan.draft, "cover", fields, COVER_IDS[side])
    _add_art(plan, draft, cover, (*place, _COVER_KEYS[side]))


def _add_page(plan: Plan, page: Record, place: Place) -> None:
    if len(entries(page, "panels")) > MAX_PANELS:
        raise TooLarge(f"A page is limited to {MAX_PANELS} panels.")
    draft = plan.add(plan.draft, "page", {"extra": rest(page, "panels")})
    for _, panel in plan.records_in(page, "panels"):
        _add_panel(plan, draft, panel, place[:2])
    if not draft.children:
        draft.fields |= given({"description": text(page, "rawText")})
    if _add_art(plan, draft, page, place):
        draft.fields["art"] = "page"


def _add_panel(plan: Plan, page: Draft, panel: Record, stage: Place) -> None:
    extra = rest(panel, "description", "caption", "dialogue", "sfx")
    draft = plan.add(page, "panel", {"description": text(panel, "description"), "extra": extra})
    for count, balloon in enumerate(_balloons(panel)):
        if count == MAX_BALLOONS:
            raise TooLarge(f"A panel is limited to {MAX_BALLOONS} balloons.")
        plan.add(draft, "balloon", balloon)
    plan.fill(draft, PROOF, plan.queue.find(stage, text(panel, "imageJobId")))


def _balloons(panel: Record) -> Iterator[Record]:
    if caption := text(panel, "caption"):
        yield {"type": "caption", "text": caption}
    for speaker, line in speeches(panel):
        said = cue(f"{speaker}:")
        yield {**(said.fields if said else {"character": speaker}), "text": line}
    if sound := text(panel, "sfx"):
        yield {"type": "sfx", "text": sound}


def _add_art(plan: Plan, draft: Draft, sheet: Record, place: Place) -> bool:
    """Whether it has been drawn whole, or is about to be."""
    images = {slot: record(sheet, f"{slot}Image") for slot in (PROOF, FINAL)}
    # Old records have one picture, on the sheet itself.
    old = {"jobId": text(sheet, "imageJobId"), "filename": text(sheet, "filename")}
    old_slot = FINAL if plan.queue.place_of(old["jobId"]) == (*place, FINAL) else PROOF
    if not given(images[old_slot]):
        images[old_slot] = old
    unfinished = False
    for slot, image in images.items():
        found = plan.queue.find((*place, slot), text(image, "jobId"), text(image, "filename"))
        plan.fill(draft, slot, found)
        unfinished |= found.unfinished
    if draft.uploads:
        # PortOS has its image model draw the words.
        draft.fields["lettering"] = False
    return unfinished or bool(draft.uploads)
