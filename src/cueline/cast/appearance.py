"""How each character looks on the stage, and the colour that tells them from the others."""

from collections import Counter
from collections.abc import Collection, Iterable

from cueline.cast.characters import gender_of, other_names
from cueline.cast.looks import age_in, age_suggested
from cueline.cast.names import proper_words
from cueline.core.documents.editor import Editor
from cueline.core.documents.items import Item
from cueline.stage.looks import look_of
from cueline.stage.records import changed_look
from cueline.stage.script import Actor
from cueline.stage.tables import table


def actor(character: Item) -> Actor:
    name = character["name"]
    colour = character["colour"] or _palette(character)[0]
    sex = gender_of(character) or ""
    told = character["description"] or character["inferred"].get("introduction", "")
    age = character["age"]
    age = (age_in(told) or age_suggested(f"{name} {told}")) if age is None else age
    look = look_of(name, told, sex, age, colour)
    aliases = (*other_names(character), *proper_words(name))
    return Actor(name, changed_look(look, character["look"]), aliases)


def deal_colours(
    editor: Editor, cast: Collection[Item], scenes: Iterable[Collection[Item]]
) -> None:
    """For a kind's `fill`: give each who lacks a colour one that nobody in their scenes has."""
    if not (lacking := [each for each in cast if not each["colour"]]):
        return
    met = {each: Counter[Item]() for each in lacking}
    for scene in scenes:
        for each in met.keys() & scene:
            met[each].update(scene)
    for character in lacking:
        taken = Counter[str]()
        for other, times in met[character].items():
            taken[other["colour"]] += times
        editor.change(character, {"colour": min(_palette(character), key=taken.__getitem__)})


def _palette(character: Item) -> list[str]:
    """From their own place in the cast, which is all that one who was never dealt a colour has."""
    colours: list[str] = table("looks")["palette"]
    start = (character.position - 1) % len(colours)
    return [*colours[start:], *colours[:start]]
