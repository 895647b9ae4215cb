"""An issue's storyboards stage as a storyboard."""

from contextlib import suppress

from cueline.apps.portos.audio import add_audio
from cueline.apps.portos.ids import stamped_ids
from cueline.apps.portos.owners import Place
from cueline.apps.portos.plans import Plan, issue_fields
from cueline.apps.portos.queue import Queue
from cueline.apps.portos.records import (
    EPISODE_VIDEO,
    STORYBOARDS,
    Record,
    entries,
    record,
    rest,
    speeches,
    text,
)
from cueline.apps.storyboard.importers.elements import read_cue
from cueline.apps.storyboard.kind import MAX_SHOT_SECONDS, STORYBOARD
from cueline.errors import InvalidInput
from cueline.formats.drafts import Draft

DEFAULT_SECONDS = 4
_FRAMINGS = {
    "extreme-wide": "Extreme wide shot",
    "wide": "Wide shot",
    "medium": "Medium shot",
    "close": "Close-up",
    "extreme-close": "Extreme close-up",
}


def plan_storyboard(issue: Record, series: Record, queue: Queue) -> Plan | None:
    stage = record(issue, "stages", STORYBOARDS)
    plan = Plan(STORYBOARD.name, queue)
    plan.draft.fields = issue_fields(issue, series, STORYBOARDS, "scenes")
    ids = stamped_ids(entries(stage, "scenes"), "scene")
    for position, scene in plan.records_in(stage, "scenes"):
        _add_scene(plan, scene, str(ids[position]), (issue["id"], STORYBOARDS, position))
    if not plan.draft.children:
        return None
    _set_aspect(plan, text(record(issue, "stages", EPISODE_VIDEO), "aspectRatio"))
    add_audio(plan, issue)
    return plan


def _set_aspect(plan: Plan, aspect: str) -> None:
    try:
        if aspect:
            plan.draft.fields["aspect"] = STORYBOARD.fields["aspect"].checked("aspect", aspect)
    except InvalidInput:
        plan.notes.append(f"The aspect {aspect!r:.20} was skipped: it is no shape of a frame.")


def _add_scene(plan: Plan, scene: Record, scene_id: str, place: Place) -> None:
    heading = "slugline" if text(scene, "slugline") else "heading"
    fields = {
        "heading": text(scene, heading),
        "synopsis": text(scene, "description"),
        "extra": rest(scene, "id", heading, "description", "dialogue", "shots"),
    }
    draft = plan.add(plan.draft, "scene", fields, scene_id)
    ids = stamped_ids(entries(scene, "shots"), "shot")
    for position, shot in plan.records_in(scene, "shots"):
        # PortOS's shot ids are unique only within their scene.
        _add_shot(plan, draft, shot, f"{scene_id}.{ids[position]}", (*place, position))

    has_shots = bool(draft.children)
    if not has_shots:
        plan.add(draft, "shot", {"description": fields["synopsis"]}, f"{scene_id}.shot-01")
    first = draft.children[0]
    for cue, line in speeches(scene):
        character, extension = read_cue(cue)
        plan.add(first, "line", {"character": character, "extension": extension, "text": line})
    plan.fill(first, "frame", plan.queue.find(place, text(scene, "imageJobId")), spare=has_shots)
    plan.fill(draft, "clip", plan.queue.find(place, text(scene, "sceneVideoJobId"), holds="video"))


def _add_shot(plan: Plan, scene: Draft, shot: Record, shot_id: str, place: Place) -> None:
    framing = text(shot, "shotType")
    fields = {
        "description": text(shot, "description"),
        "seconds": _seconds(shot),
        "framing": _FRAMINGS.get(framing, framing),
        "extra": rest(shot, "id", "description", "durationSeconds", "shotType"),
    }
    found = plan.queue.find(place, text(shot, "startFrameJobId"), text(shot, "startFrameFilename"))
    plan.fill(plan.add(scene, "shot", fields, shot_id), "frame", found)


def _seconds(shot: Record) -> float:
    with suppress(ValueError):
        if 0.01 <= (seconds := float(text(shot, "durationSeconds"))) <= MAX_SHOT_SECONDS:
            return seconds
    return DEFAULT_SECONDS
