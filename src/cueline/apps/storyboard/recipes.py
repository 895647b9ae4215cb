"""What each slot of a storyboard asks of an engine."""

import math
from collections.abc import Sequence
from typing import Any

from cueline import prompts
from cueline.apps.storyboard.breakdown.board import (
    characters,
    people_in,
    scene_breakdown,
    shot_breakdown,
    speakers_seen,
)
from cueline.apps.storyboard.breakdown.coverage import CoverageShot
from cueline.apps.storyboard.breakdown.directions import directed
from cueline.apps.storyboard.breakdown.locations import place_of
from cueline.apps.storyboard.cut_fields import is_narrated
from cueline.apps.storyboard.picture import frame_size
from cueline.cast.performance import performed
from cueline.core.documents.items import Item
from cueline.core.renders.recipes import Recipe
from cueline.prompts import Subject
from cueline.speech.delivery import delivery

# A clip's length is estimated from the words, so that a new take of a voice leaves it fresh.
_WORDS_A_SECOND = 2.5
_SHORTEST_CLIP = 3
_LONGEST_ESTIMATE = 20


def voice(line: Item) -> Recipe | None:
    return performed(line, line["text"], line["character"], manner(line))


def manner(line: Item) -> dict[str, Any]:
    return delivery(line["direction"], line["extension"], line.root.values)


def narration(shot: Item) -> Recipe | None:
    if not is_narrated(shot):
        return None
    return performed(shot, narrated_words(shot))


def narrated_words(shot: Item) -> str:
    """The description without its directions. One that release 0.1 has read out stays so."""
    words = directed(shot["description"]).spoken
    is_read = not words and not shot.root["coverage"] and shot.takes("narration")
    return str(shot["description"]) if is_read else words


def frame(shot: Item) -> Recipe:
    return prompts.picture(shot, _subject(shot, shot["prompt"]), frame_size(shot))


def suggestion(shot: Item) -> Recipe | None:
    """It leaves `prompt` out, so that accepting a suggestion does not ask for another."""
    return prompts.refinement(_subject(shot, ""))


def shot_clip(shot: Item) -> Recipe:
    return clip([shot], _subject(shot, shot["prompt"]))


def scene_clip(scene: Item) -> Recipe | None:
    if not (shots := scene.children()):
        return None
    actions = (each["prompt"] or directed(each["description"]).shown for each in shots)
    action = scene["synopsis"] or " ".join(actions)
    own = [] if scene["synopsis"] else [each["prompt"] for each in shots]
    location = scene_breakdown(scene).location
    return clip(shots, Subject(action, _place(scene), "", people_in(scene), own, location))


def composed_prompt(shot: Item) -> str:
    """What an image engine is, or would be, asked to draw."""
    return str(frame(shot).params["prompt"])


def _subject(shot: Item, prompt: str) -> Subject:
    found, scene = shot_breakdown(shot), shot.parent
    setup = found.setup
    action = prompt or found.action or _without_action(shot, setup)
    if shot["subject"] and (prompt or found.action):
        action = f"{_without_action(shot, setup)}. {action}"
    seen = characters(shot, setup.in_frame)
    location = scene_breakdown(scene).location
    return Subject(action, _place(scene), setup.framing, seen, [prompt], location)


def _without_action(shot: Item, setup: CoverageShot) -> str:
    speaking = {name for line in shot.children() for name in speakers_seen(line)}
    talkers = [name for name in setup.subjects if name in speaking]
    if talkers:
        return f"{' and '.join(talkers).title()} speaking"
    names = " and ".join(setup.subjects).title()
    return f"{names} listening" if names and speaking else names or setup.thing


def clip(shots: Sequence[Item], subject: Subject) -> Recipe:
    first = shots[0]
    seconds = sum(shot["seconds"] or _estimated_seconds(shot) for shot in shots)
    if not all(shot["seconds"] for shot in shots):
        seconds = min(seconds, _LONGEST_ESTIMATE)
    return prompts.motion(
        first,
        subject,
        frame_size(first),
        start=first.need("frame").sha256,
        seconds=seconds,
        fps=first.root["fps"],
        camera=first["camera"],
    )


def _estimated_seconds(shot: Item) -> int:
    texts = [line["text"] for line in shot.children()]
    texts += [shot["description"]] if is_narrated(shot) else []
    words = sum(len(text.split()) for text in texts)
    return max(math.ceil(words / _WORDS_A_SECOND) + 1, _SHORTEST_CLIP)


def _place(scene: Item) -> str:
    """Such as `Interior, ferry, night, fog`."""
    found, (setting, name) = scene_breakdown(scene), place_of(scene)
    if found.location:
        setting, name = found.location["setting"] or setting, found.location["name"]
    parts = [setting, *name.split(" - "), found.time, found.weather]
    return ", ".join(filter(None, parts)).capitalize()
