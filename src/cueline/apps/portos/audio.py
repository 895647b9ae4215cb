"""An issue's recorded lines and its music, as takes of its storyboard."""

from collections import defaultdict, deque

from cueline.apps.portos.plans import Plan
from cueline.apps.portos.records import AUDIO, Record, entries, record, text
from cueline.apps.storyboard.importers.elements import read_cue
from cueline.formats.drafts import Draft


def add_audio(plan: Plan, issue: Record) -> None:
    stage = record(issue, "stages", AUDIO)
    _add_recordings(plan, stage)
    _add_music(plan, stage)


def _add_recordings(plan: Plan, stage: Record) -> None:
    """PortOS copies the scenes' dialogue in order, so only speaker and words tie the two."""
    lines = defaultdict[tuple[str, str], deque[Draft]](deque)
    for draft in plan.draft.walk():
        if draft.kind == "line":
            speaker = draft.fields.get("character", "")
            lines[speaker.casefold(), draft.fields.get("text", "")].append(draft)
    for recording in map(record, entries(stage, "lines")):
        speaker, _ = read_cue(text(recording, "characterName"))
        words, filename = text(recording, "text"), text(recording, "audioFilename")
        if alike := lines[speaker.casefold(), words]:
            plan.fill(alike.popleft(), "voice", plan.queue.sound("audio", filename))
        elif filename:
            plan.notes.append(
                f"The recording audio/{filename} was skipped: no scene has the line {words[:60]!r}."
            )


def _add_music(plan: Plan, stage: Record) -> None:
    track = text(record(stage, "music"), "trackFilename")
    unplaced = [text(record(cue), "trackFilename") for cue in entries(stage, "cues")]
    # A record from before there were modes plays its track.
    if text(stage, "audioMode") in ("", "uploaded-track"):
        found = plan.queue.sound("music", track)
        for scene in plan.draft.children:
            plan.fill(scene, "music", found)
    else:
        unplaced.insert(0, track)
    plan.notes += [
        f"The music {name} was skipped. Upload it to the `music` of the scenes that it is for."
        for name in dict.fromkeys(unplaced)
        if name
    ]
