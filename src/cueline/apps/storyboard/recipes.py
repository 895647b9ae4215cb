"""What each slot of a storyboard asks of an engine."""

import math
import re
from collections.abc import Sequence

from cueline import prompts
from cueline.apps.storyboard.cut_fields import is_narrated
from cueline.apps.storyboard.picture import frame_size
from cueline.cast.characters import narrator_voice, present, voice_of
from cueline.core.documents.items import Item
from cueline.core.renders.recipes import Recipe
from cueline.prompts import Subject
from cueline.speech.prepare import speech

# A clip's length is estimated from the words, so that a new take of a voice leaves it fresh.
_WORDS_A_SECOND = 2.5
_SHORTEST_CLIP = 3
_LONGEST_ESTIMATE = 20

_UNSEEN = re.compile(
    r"\b(?:V\.? ?O|O\.? ?[SC]|OFF|VOICE|PRE-?LAP|FILTERED|(?:ON|OVER) RADIO)\b", re.I
)
_SETTING = re.compile(r"(?:(INT\.?/EXT|EXT\.?/INT|I\.?/E)|(INT)|EXT|EST)\b[-. ]*", re.I)
_HEADING_BREAK = re.compile(r"\s[-–—]+\s")


def is_off_screen(extension: str) -> bool:
    return bool(extension and _UNSEEN.search(extension))


def voice(line: Item) -> Recipe | None:
    return speech(line, line["text"], voice_of(line, line["character"]))


def narration(shot: Item) -> Recipe | None:
    if not is_narrated(shot):
        return None
    return speech(shot, shot["description"], narrator_voice(shot))


def frame(shot: Item) -> Recipe:
    return prompts.picture(shot, _subject(shot, shot["prompt"]), frame_size(shot))


def suggestion(shot: Item) -> Recipe | None:
    """It leaves `prompt` out, so that accepting a suggestion does not ask for another."""
    return prompts.refinement(_subject(shot, ""))


def shot_clip(shot: Item) -> Recipe:
    return _clip([shot], _subject(shot, shot["prompt"]))


def scene_clip(scene: Item) -> Recipe | None:
    if not (shots := scene.children()):
        return None
    action = scene["synopsis"] or " ".join(each["prompt"] or each["description"] for each in shots)
    speakers = _seen_speaking([line for shot in shots for line in shot.children()])
    characters = present(scene, action, speakers)
    own = [] if scene["synopsis"] else [each["prompt"] for each in shots]
    return _clip(shots, Subject(action, _place(scene["heading"]), "", characters, own))


def composed_prompt(shot: Item) -> str:
    """What an image engine is, or would be, asked to draw."""
    return str(frame(shot).params["prompt"])


def _subject(shot: Item, prompt: str) -> Subject:
    speakers = _seen_speaking(shot.children())
    talk = f"{' and '.join(speakers).title()} speaking" if speakers else ""
    action = prompt or shot["description"] or talk
    characters = present(shot, f"{shot['description']} {prompt}".strip(), speakers)
    return Subject(action, _place(shot.parent["heading"]), shot["framing"], characters, [prompt])


def _clip(shots: Sequence[Item], subject: Subject) -> Recipe:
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


def _speakers(lines: Sequence[Item]) -> list[str]:
    return list(dict.fromkeys(name for line in lines if (name := line["character"])))


def _seen_speaking(lines: Sequence[Item]) -> list[str]:
    return _speakers([line for line in lines if not is_off_screen(line["extension"])])


def _place(heading: str) -> str:
    """`INT. FERRY - NIGHT` as `Interior, ferry, night`."""
    parts = []
    if setting := _SETTING.match(heading):
        heading = heading[setting.end() :]
        parts = [] if setting[1] else ["interior" if setting[2] else "exterior"]
    parts += [part for part in _HEADING_BREAK.split(heading) if part.upper() != "CONTINUOUS"]
    return ", ".join(filter(None, parts)).capitalize()
