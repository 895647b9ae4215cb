"""The recipes of release 0.1 that have changed since, so that their takes stay fresh."""

from cueline.apps.storyboard.picture import frame_size
from cueline.cast.characters import narrator_voice, voice_of
from cueline.core.documents.items import Item
from cueline.core.renders.recipes import Recipe
from cueline.speech.release_0_1 import speech


def voice(line: Item) -> Recipe | None:
    return speech(line, line["text"], voice_of(line, line["character"]))


def narration(shot: Item) -> Recipe | None:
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
