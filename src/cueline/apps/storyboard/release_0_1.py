"""The recipes of release 0.1 that have changed since, so that their takes stay fresh."""

import re
from collections.abc import Sequence
from dataclasses import replace

from cueline import prompts
from cueline.apps.storyboard.breakdown.directions import directed
from cueline.apps.storyboard.breakdown.locations import location_of
from cueline.apps.storyboard.picture import frame_size
from cueline.apps.storyboard.recipes import clip, manner
from cueline.cast.characters import narrator_voice, present, speaker, voice_of
from cueline.cast.inferred import has_work, is_own
from cueline.core.documents.editor import Editor
from cueline.core.documents.items import Item
from cueline.core.renders.recipes import Recipe
from cueline.prompts import Subject
from cueline.speech.release_0_1 import speech

_UNSEEN = re.compile(
    r"\b(?:V\.? ?O|O\.? ?[SC]|OFF|VOICE|PRE-?LAP|FILTERED|(?:ON|OVER) RADIO)\b", re.I
)
_SETTING = re.compile(r"(?:(INT\.?/EXT|EXT\.?/INT|I\.?/E)|(INT)|EXT|EST)\b[-. ]*", re.I)
_HEADING_BREAK = re.compile(r"\s[-–—]+\s")


def voice(line: Item) -> Recipe | None:
    character = speaker(line, line["character"])
    if (line["redirected"] and manner(line)) or (character and character["language"]):
        return None
    return speech(line, line["text"], voice_of(line, line["character"]))


def note_redirections(editor: Editor) -> None:
    """For `fill`. That release ignored directions, so `voice` has to be told of a new one."""
    for item_id, before in list(editor.changes.edited.items()):
        if "direction" in before or "extension" in before:
            line = editor.document.stored(item_id)
            if "redirected" in line.spec.fields and line.takes("voice") and manner(line):
                editor.change(line, {"redirected": True})


def narration(shot: Item) -> Recipe | None:
    if shot.root["coverage"] and directed(shot["description"]).spoken != shot["description"]:
        return None
    return speech(shot, shot["description"], narrator_voice(shot))


def card(shot: Item) -> Recipe:
    width, height = frame_size(shot)
    speakers = dict.fromkeys(name for line in shot.children() if (name := line["character"]))
    words = {
        "heading": shot.parent["heading"],
        "text": shot["description"],
        "speakers": [*speakers],
    }
    size = {"width": width, "height": height}
    return Recipe("image", words | size, model="cards", placeholder=True)


def frame(shot: Item) -> Recipe | None:
    if _is_broken_down(shot.parent, [shot]):
        return None
    return _unmarked(prompts.picture(shot, _subject(shot, shot["prompt"]), frame_size(shot)))


def suggestion(shot: Item) -> Recipe | None:
    return None if _is_broken_down(shot.parent, [shot]) else prompts.refinement(_subject(shot, ""))


def shot_clip(shot: Item) -> Recipe | None:
    if _is_broken_down(shot.parent, [shot]):
        return None
    return _unmarked(clip([shot], _subject(shot, shot["prompt"])))


def scene_clip(scene: Item) -> Recipe | None:
    if not (shots := scene.children()) or _is_broken_down(scene, shots):
        return None
    action = scene["synopsis"] or " ".join(each["prompt"] or each["description"] for each in shots)
    speakers = _seen_speaking([line for shot in shots for line in shot.children()])
    characters = _present(scene, action, speakers)
    return _unmarked(clip(shots, Subject(action, _place(scene["heading"]), "", characters)))


def _is_broken_down(scene: Item, shots: Sequence[Item]) -> bool:
    """The board was recut, or somebody has set what release 0.1 could not read."""
    location = location_of(scene)
    return bool(
        scene.root["coverage"]
        or any(scene[field] for field in ("location", "time", "weather"))
        or any(shot["present"] or shot["subject"] for shot in shots)
        or (location and (has_work(location) or location.clocks.get("name")))
    )


def _unmarked(recipe: Recipe) -> Recipe:
    return replace(recipe, params={k: v for k, v in recipe.params.items() if k != "plain"})


def _subject(shot: Item, prompt: str) -> Subject:
    speakers = _seen_speaking(shot.children())
    talk = f"{' and '.join(speakers).title()} speaking" if speakers else ""
    action = prompt or shot["description"] or talk
    characters = _present(shot, f"{shot['description']} {prompt}".strip(), speakers)
    return Subject(action, _place(shot.parent["heading"]), shot["framing"], characters)


def _present(item: Item, text: str, speakers: Sequence[str]) -> list[Item]:
    """Without the looks that rules have since read from the script."""
    return [
        each
        if is_own(each, "description")
        else replace(each, values=each.values | {"description": ""})
        for each in present(item, text, speakers)
    ]


def _seen_speaking(lines: Sequence[Item]) -> list[str]:
    seen = (line["character"] for line in lines if not _UNSEEN.search(line["extension"]))
    return list(dict.fromkeys(filter(None, seen)))


def _place(heading: str) -> str:
    parts = []
    if setting := _SETTING.match(heading):
        heading = heading[setting.end() :]
        parts = [] if setting[1] else ["interior" if setting[2] else "exterior"]
    parts += [part for part in _HEADING_BREAK.split(heading) if part.upper() != "CONTINUOUS"]
    return ", ".join(filter(None, parts)).capitalize()
