"""A board's locations. Scenes with the same place in their headings share one."""

import zlib
from collections.abc import Sequence
from itertools import takewhile
from typing import Literal

from cueline import prompts
from cueline.apps.storyboard.breakdown.directions import directed
from cueline.apps.storyboard.breakdown.headings import place_in, weather_in
from cueline.apps.storyboard.picture import frame_size
from cueline.apps.storyboard.script_terms import Setting, setting_of
from cueline.cast.characters import cast_names, name_key
from cueline.cast.inferred import INFERRED, has_work, infer
from cueline.cast.introductions import IN_CAPITALS
from cueline.cast.names import SENTENCE_END, words_of
from cueline.cast.words import PERSON_NOUNS, word_set
from cueline.core.documents.editor import Editor
from cueline.core.documents.items import DELETED, UNDONE, Item
from cueline.core.documents.kinds import Field, ItemKind, Slot
from cueline.core.renders.recipes import Recipe

LOCATIONS = "locations"
# A sentence with one of these tells what happens, and not what the place is like.
_OF_A_MOMENT = PERSON_NOUNS | word_set(
    "he she they him her his their we us our later now suddenly then again still everyone day night"
)
_LONGEST_DESCRIPTION = 240
_FEWEST_WORDS = 2
_READ_ONE_BY_ONE = 8


def _reference(location: Item) -> Recipe | None:
    place = ", ".join(filter(None, [location["setting"], location["name"].lower()]))
    subject = prompts.Subject(place.capitalize(), location["description"], "Wide shot, no people")
    return prompts.picture(location, subject, frame_size(location)) if location["name"] else None


def _suggestion(location: Item) -> Recipe | None:
    return prompts.look_refinement("place", location["name"], location["description"])


LOCATION = ItemKind(
    "location",
    {
        "name": Field(str, ""),
        "setting": Field(Literal["interior", "exterior"]),
        "description": Field(str, ""),
        # The stage's set to draw it as. With none, its name and description choose one.
        "set": Field(str),
        "inferred": INFERRED,
    },
    {
        "reference": Slot(_reference, required=False, holds="image"),
        "suggestion": Slot(_suggestion, required=False, holds="text"),
    },
    group=LOCATIONS,
)


def place_of(scene: Item) -> tuple[str | None, str]:
    """Its setting and its name. The inside of a house and its outside are two locations."""
    words = scene["location"] or scene["heading"]
    setting = setting_of(words[:200]) or setting_of(scene["heading"][:200])
    side = None if setting is None else "exterior" if setting is Setting.EXTERIOR else "interior"
    return side, place_in(words)


def location_of(scene: Item) -> Item | None:
    """One that was renamed still serves the scenes with its first name."""
    setting, name = place_of(scene)
    first = scene.find(_location_id(setting, name))
    if first and first.kind == LOCATION.name:
        return first
    return location_named(scene.root, scene["location"] or name, setting) if name else None


def location_named(root: Item, name: str, setting: str | None = None) -> Item | None:
    """By its id, its name, or a heading such as `EXT. HOUSE`."""
    found = root.once(_by_name)
    side = "exterior" if setting_of(name[:200]) is Setting.EXTERIOR else setting or "interior"
    keys = [name_key(name), name_key(place_in(name))]
    sides = [side, None, "interior", "exterior"] if setting is None else [side, None]
    return next((found[s, key] for s in sides for key in keys if (s, key) in found), None)


def keep_locations(editor: Editor, changed: Sequence[Item]) -> None:
    """For the kind's `fill`. One that no scene uses goes, unless somebody has worked on it."""
    document = editor.document
    opening = [item.parent for item in changed if item.kind == "shot" and item.position == 1]
    touched = {*opening, *(item for item in changed if item.kind == "scene")}
    if not (touched or document.root in changed):
        return
    held = {scene: location_of(scene) for scene in document.children() if place_of(scene)[1]}
    firsts: dict[Item | None, Item] = {}
    for scene, location in held.items():
        if location is None and (location := _add(editor, *place_of(scene))):
            touched.add(scene)
        firsts.setdefault(location, scene)
    due = [(each, scene) for each, scene in firsts.items() if each and scene in touched]
    if len(due) > _READ_ONE_BY_ONE:
        document.load_all()
    for each, description in [(each, _description(scene)) for each, scene in due]:
        infer(editor, each, {"description": description})
    for each in document.children(LOCATIONS):
        if each not in firsts and not each.clocks.get("name") and not has_work(each):
            editor.changes.put(each, DELETED, UNDONE)


def _add(editor: Editor, setting: str | None, name: str) -> Item | None:
    """One that a person deleted stays deleted."""
    item_id = _location_id(setting, name)
    if (held := editor.document.lookup(item_id)) is None:
        editor.add(LOCATION.name, {"name": name, "setting": setting}, id=item_id)
    elif held.values.get(DELETED) == UNDONE:
        editor.restore(held)
    return editor.document.root.find(item_id)


def _description(scene: Item) -> str:
    """The sentences that open its first scene, up to the first about somebody or the weather."""
    names = cast_names(scene.root)

    def is_of_the_place(sentence: str) -> bool:
        words = [word.partition("'")[0] for word in words_of(sentence)]
        passing = weather_in(sentence) or names.mentions(sentence)
        # Capitals mark sounds and camera moves.
        is_plain = sentence.endswith(".") and not IN_CAPITALS.search(sentence)
        return is_plain and not passing and _OF_A_MOMENT.isdisjoint(words)

    action = "".join(directed(shot["description"]).shown for shot in scene.children()[:1])
    sentences = SENTENCE_END.split(action[: 2 * _LONGEST_DESCRIPTION])
    kept = ""
    for sentence in takewhile(is_of_the_place, sentences):
        if len(kept) + len(sentence) > _LONGEST_DESCRIPTION:
            break
        kept = " ".join([*kept.split(), *sentence.split()])
    return kept if len(kept.split()) >= _FEWEST_WORDS else ""


def _by_name(root: Item) -> dict[tuple[str | None, str], Item]:
    places = reversed(root.children(LOCATIONS))
    return {(e["setting"], name_key(key)): e for e in places for key in (e["name"], e.id)}


def _location_id(setting: str | None, name: str) -> str:
    """It follows from the heading, so that peers who each meet a place agree."""
    key = f"{setting or ''} {name_key(name)}"
    return f"location-{zlib.crc32(key.encode()):08x}"
