"""Gives a creature that the action names, and that never speaks, a labelled stand-in."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from cueline.stage.locations import FIGURE_OF_SPEECH
from cueline.stage.picture import Look
from cueline.stage.script import Actor, StagedScene
from cueline.stage.tables import vocabulary

# `a huge dragon`, but not `to bear`.
_INTRODUCED = re.compile(r"\b(?:an?|the) (?:(?!to |of |and )[\w-]+,? ){0,2}$", re.I)


def with_creatures(scene: StagedScene) -> StagedScene:
    cast = {word for each in scene.actors for word in each.name.upper().split()}
    named = [tuple(dict.fromkeys(_creatures(beat.action, cast))) for beat in scene.beats]
    beats = tuple(
        replace(beat, present=beat.present + names, subjects=beat.subjects + names)
        for beat, names in zip(scene.beats, named, strict=True)
    )
    everyone = dict.fromkeys(name for names in named for name in names)
    stand_ins = (Actor(name, Look(creature="creature")) for name in everyone)
    return replace(scene, actors=(*scene.actors, *stand_ins), beats=beats)


def _creatures(action: str, cast: Collection[str]) -> Iterator[str]:
    """Those that have a prop are drawn as that."""
    text = FIGURE_OF_SPEECH.sub("", action)
    for kind, found in vocabulary("looks", "creatures").matches(text):
        name, lead = found[1].upper(), text[max(found.start() - 40, 0) : found.start()]
        is_new = name not in cast and not vocabulary("props").first(name)
        if kind == "creature" and is_new and _INTRODUCED.search(lead):
            yield name
