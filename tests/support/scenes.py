"""Made-up scenes for the stage: any set, any cast, and any mix of action and framing."""

import random

from cueline.stage.looks import look_of
from cueline.stage.script import Actor, Beat, Place, StagedScene
from cueline.stage.tables import table

NAMES = ["ADA", "BRUNO", "CLEO", "DEV", "ESME", "FELIX"]
LOOKS = ["", "", "in a top hat", "a giant", "with an afro", "heavy, in a cowboy hat", "with a bun"]
ACTIONS = ["sits", "stands", "kneels", "lies down", "points", "enters", "runs", "holds a letter"]
ACTIONS += ["leans in", "collapses", "is on the phone", "laughs"]
FRAMINGS = ["", "Wide shot", "Two shot", "Medium shot", "Over the shoulder", "Over the shoulder"]
FRAMINGS += [
    "Medium close-up",
    "Close-up",
    "Extreme close-up",
    "Low angle medium",
    "High angle wide",
]


def actor(name, description="", gender="", age=None):
    return Actor(name, look_of(name, description, gender, age, ""))


def made_up(seed, people=None):
    chance = random.Random(seed)
    names = NAMES[: people or chance.randint(1, len(NAMES))]
    ages = [7, 15, 30, 45, 75]
    actors = [
        actor(name, chance.choice(LOOKS), chance.choice(["woman", "man"]), chance.choice(ages))
        for name in names
    ]
    beats = []
    for _ in range(8):
        speakers = chance.sample(names, min(chance.choice([1, 1, 1, 2]), len(names)))
        acts = chance.random() < 0.4
        action = f"{chance.choice(names).title()} {chance.choice(ACTIONS)}." * acts
        speeches = tuple((name, "") for name in speakers)
        beats.append(Beat(action, tuple(names), speeches, chance.choice(FRAMINGS)))
    sets = list(table("sets"))
    return StagedScene(
        Place(f"place {seed}", set=sets[seed % len(sets)]), tuple(actors), tuple(beats)
    )
