"""A document's characters: who they are, how they look and which voice each has."""

import re
import zlib
from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from typing import Annotated, Any

from cueline.cast import gender
from cueline.cast.inferred import INFERRED
from cueline.cast.names import Names, speakers_in
from cueline.cast.words import Gender
from cueline.core.documents.checks import between
from cueline.core.documents.items import Item
from cueline.core.documents.kinds import Field, ItemKind, Slot
from cueline.core.renders.recipes import Recipe
from cueline.prompts import look_refinement, portrait, without_plain
from cueline.speech import release_0_1
from cueline.speech.catalogue import describe
from cueline.speech.languages import ENGLISH
from cueline.speech.prepare import Say, speech
from cueline.stage.fields import COLOUR, LOOK

CAST = "cast"
# Which voice was dealt, as opposed to picked, and the voice under each earlier speech model.
CASTING = Field(dict[str, Any])
_PLAIN_NAME = re.compile(r"[a-z0-9]{1,30}( [a-z0-9]{1,30}){0,4}")


def _preview(character: Item) -> Recipe | None:
    voice = voice_of(character, character["name"])
    if voice is None or describe(voice).speaks(ENGLISH):
        return _preview_in_english(character, speech)
    return speech(character, character["name"].title(), voice)


def _preview_in_english(character: Item, say: Say) -> Recipe | None:
    text = f"I am {character['name'].title()}, and this is how I sound."
    return say(character, text, voice_of(character, character["name"]))


def _suggestion(character: Item) -> Recipe | None:
    known = [character["gender"], character["age"], character["description"]]
    return look_refinement("character", character["name"], ", ".join(str(e) for e in known if e))


CHARACTER = ItemKind(
    "character",
    {
        "name": Field(str, ""),
        "voice": Field(str),
        # Where it is not the document's.
        "language": Field(str),
        "casting": CASTING,
        "description": Field(str, ""),
        "age": Field(Annotated[int, between(0, 200)]),
        "gender": Field(Gender),
        # Their other names in the script, such as YOUNG WILL.
        "aliases": Field(list[str], []),
        "colour": COLOUR,
        "look": LOOK,
        "inferred": INFERRED,
    },
    {
        "reference": Slot(
            portrait, required=False, holds="image", earlier=[without_plain(portrait)]
        ),
        "preview": Slot(
            _preview,
            required=False,
            holds="audio",
            earlier=[partial(_preview_in_english, say=release_0_1.speech)],
        ),
        "suggestion": Slot(_suggestion, required=False, holds="text"),
    },
    group=CAST,
)


@lru_cache(maxsize=4096)
def character_id(name: str) -> str:
    """It follows from the name, so that peers who each meet a speaker agree."""
    key = name_key(name)
    plain = _PLAIN_NAME.fullmatch(key)
    return f"character-{key.replace(' ', '-')}" if plain else f"character_{_checksum(key):08x}"


def member(item: Item, name: str) -> Item | None:
    """The cast entry for a speaker. One that was renamed still answers to its first name."""
    first = item.find(character_id(name))
    if first and first.kind != CHARACTER.name:
        first = None
    if first and name_key(first["name"]) == name_key(name):
        return first
    return item.root.once(_by_name).get(name_key(name), first)


def _by_name(root: Item) -> dict[str, Item]:
    cast = root.children(CAST)[::-1]
    by_alias = {name_key(alias): each for each in cast for alias in each["aliases"]}
    return by_alias | {name_key(each["name"]): each for each in cast}


def other_names(character: Item) -> list[str]:
    """Its aliases and, if it was renamed, the name that the action still uses."""
    original = character["inferred"].get("original_name")
    original = original or character.id.removeprefix("character-").replace("-", " ").upper()
    renamed = character_id(original) == character.id != character_id(character["name"])
    return [*character["aliases"], *[original] * renamed]


def cast_names(root: Item) -> Names:
    return root.once(_names)


def _names(root: Item) -> Names:
    return Names({each["name"]: other_names(each) for each in root.children(CAST) if each["name"]})


def gender_of(character: Item) -> Gender | None:
    """Where it is unset, their own name and description may still tell."""
    return character["gender"] or gender.of_person([character["name"]], character["description"])


def present(item: Item, text: str, speakers: Iterable[str] = ()) -> list[Item]:
    """The characters in a picture: those seen speaking, then those that its text names."""
    found = [each for name in speakers if (each := member(item, name))]
    if text:
        folded = text.casefold()
        for each in item.root.children(CAST):
            name = each["name"]
            if name and name.casefold() in folded and is_named(name, text):
                found.append(each)
    return list(dict.fromkeys(found))


def speaker(item: Item, cue: str) -> Item | None:
    """Of several who speak together, the first."""
    return (member(item, cue) or member(item, speakers_in(cue)[0])) if cue.strip() else None


def voice_of(item: Item, name: str) -> str | None:
    """None leaves the choice to an engine that lists no voices."""
    if not name.strip():
        return narrator_voice(item)
    character = speaker(item, name)
    if character and character["voice"]:
        return str(character["voice"])
    pool = _pool(item.root)
    return pool[_checksum(name_key(name)) % len(pool)] if pool else None


def narrator_voice(item: Item) -> str | None:
    voices = item.root["speech_voices"]
    return item.root.values.get("narrator_voice") or (voices[0] if voices else None)


def _pool(root: Item) -> Sequence[str]:
    voices: list[str] = root["speech_voices"] or []
    narrator = narrator_voice(root)
    return [voice for voice in voices if voice != narrator] or voices


def is_named(name: str, text: str) -> bool:
    """Will is named by `WILL` and `Will`, but not by `will`. Some scripts have no spaces."""
    edge = "" if name.upper() == name.lower() else r"\b"
    mentions = re.finditer(rf"{edge}{re.escape(name)}(?:{edge}|(?<=\W))", text, re.IGNORECASE)
    return any(not found[0].islower() or found[0] == name for found in mentions)


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    return " ".join(name.casefold().split())


def _checksum(key: str) -> int:
    return zlib.crc32(key.encode())
