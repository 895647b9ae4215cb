"""A document's characters: who they are, how they look and which voice each has."""

import re
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from typing import Annotated

from cueline.cast import gender
from cueline.cast.inferred import INFERRED, is_own
from cueline.cast.names import Names, speakers_in
from cueline.cast.words import Gender
from cueline.core.documents.checks import between
from cueline.core.documents.editor import Editor
from cueline.core.documents.items import Item
from cueline.core.documents.kinds import Field, ItemKind, Slot
from cueline.core.renders.recipes import Recipe
from cueline.prompts import look_refinement, portrait, without_plain
from cueline.speech import release_0_1
from cueline.speech.prepare import Say, speech
from cueline.stage.fields import COLOUR, LOOK

CAST = "cast"
_PLAIN_NAME = re.compile(r"[a-z0-9]{1,30}( [a-z0-9]{1,30}){0,4}")


def _preview(character: Item, say: Say = speech) -> Recipe | None:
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
            earlier=[partial(_preview, say=release_0_1.speech)],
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


def voice_of(item: Item, name: str) -> str | None:
    """None leaves the choice to an engine that lists no voices."""
    if not name.strip():
        return narrator_voice(item)
    character = member(item, name) or member(item, speakers_in(name)[0])
    if character and character["voice"]:
        return str(character["voice"])
    pool = _pool(item.root)
    return pool[_checksum(name_key(name)) % len(pool)] if pool else None


def narrator_voice(item: Item) -> str | None:
    voices = item.root["speech_voices"]
    return item.root.values.get("narrator_voice") or (voices[0] if voices else None)


def deal_voices(editor: Editor) -> None:
    """For a kind's `fill`: give each character who lacks a voice the least used that suits."""
    cast = editor.document.children(CAST)
    _deal(editor, [each for each in cast if each["voice"] is None or _is_miscast(each)])


def _is_miscast(character: Item) -> bool:
    """A person has set their gender, and the voice that they were dealt is of the other."""
    if character.clocks.get("voice") or not is_own(character, "gender"):
        return False
    wanted = (character["gender"], None)
    suiting = any(gender.of_voice(voice) in wanted for voice in _pool(character.root))
    return suiting and gender.of_voice(character["voice"]) not in wanted


def recast(editor: Editor) -> None:
    """After the document's list of voices has changed, replace those that are not on it."""
    root = editor.document.root
    voices = root["speech_voices"] or ()
    if root.values.get("narrator_voice") not in (None, *voices):
        editor.change(root, {"narrator_voice": None})
    _deal(editor, [each for each in root.children(CAST) if each["voice"] not in voices])


def _deal(editor: Editor, characters: Sequence[Item]) -> None:
    pool = _pool(editor.document.root)
    uses = Counter(each["voice"] for each in editor.document.children(CAST) if _speaks(each))
    sounds = {voice: gender.of_voice(voice) for voice in pool}
    for character in characters:
        wanted = gender_of(character)
        suiting = [voice for voice in pool if wanted and sounds[voice] in (wanted, None)]
        voice = min(suiting or pool, key=uses.__getitem__, default=None)
        editor.change(character, {"voice": voice})
        uses[voice] += _speaks(character)


def _speaks(character: Item) -> bool:
    return not character["inferred"].get("silent")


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
