"""Fills in each character's look, age, gender and aliases, and adds those who never speak."""

from collections.abc import Sequence

from cueline.cast import gender
from cueline.cast.characters import CAST, CHARACTER, character_id, member, name_key, other_names
from cueline.cast.inferred import has_work, infer, is_own
from cueline.cast.introductions import IN_CAPITALS, Person, read_cast
from cueline.cast.looks import age_in
from cueline.cast.names import Names, speakers_in
from cueline.core.documents.editor import Editor
from cueline.core.documents.items import DELETED, UNDONE, Item
from cueline.formats.drafts import SPEAKER


def keep_profiles(editor: Editor, changed: Sequence[Item]) -> bool:
    """For a kind's `fill`, before speakers are enlisted. True if it read the document.

    The action is each item's `description`, and a speech is an item with a `character`.
    """
    document = editor.document
    if not (document.is_whole or _bears_on_cast(document.root, changed)):
        return False
    actions, speeches = _script(editor)
    cast = document.children(CAST)
    speaking = {name_key(name) for cue, _ in speeches for name in (cue, *speakers_in(cue))}
    staying = [e for e in cast if has_work(e) or name_key(e["name"]) in speaking or not _by_rule(e)]
    known = {each["name"]: _given_names(each) for each in staying if each["name"]}
    held = {name_key(each["name"]): each for each in cast}
    found = set(staying)
    for person in read_cast(actions, speeches, known):
        if character := held.get(name_key(person.name)) or _join(editor, person.name):
            found.add(character)
            infer(editor, character, _profile(character, person))
            silent = speaking.isdisjoint(map(name_key, (person.name, *person.aliases)))
            if silent != character["inferred"].get("silent", False):
                editor.change(character, {"inferred": character["inferred"] | {"silent": silent}})
    for each in cast:
        if each not in found:
            editor.changes.put(each, DELETED, UNDONE)
    return True


def keep_introductions(editor: Editor, changed: Sequence[Item]) -> None:
    """For a kind whose cast and descriptions are the writer's alone, after speakers are enlisted.

    What the action tells of each is kept for the stage, and stays out of prompts.
    """
    document = editor.document
    if not (document.is_whole or _bears_on_cast(document.root, changed)):
        return
    cast = {each["name"]: each for each in document.children(CAST) if each["name"]}
    known = {name: other_names(each) for name, each in cast.items()}
    for person in read_cast(*_script(editor), known):
        if character := cast.get(person.name):
            profile = _profile(character, person)
            infer(editor, character, {field: profile[field] for field in ("age", "gender")})
            if person.look != character["inferred"].get("introduction", ""):
                told = character["inferred"] | {"introduction": person.look}
                editor.change(character, {"inferred": told})


def _script(editor: Editor) -> tuple[list[str], list[tuple[str, str]]]:
    """The action, and each cue with its parenthetical."""
    parts = [item for top in editor.document.load_all().children() for item in top.walk()]
    actions = [item.values.get("description") or "" for item in parts]
    speeches = [
        (item[SPEAKER], item.values.get("direction") or "")
        for item in parts
        if item.values.get(SPEAKER)
    ]
    return actions, speeches


def _bears_on_cast(root: Item, changed: Sequence[Item]) -> bool:
    """Most edits do not, and are spared a reading of the whole document."""
    if any(item.kind == CHARACTER.name for item in changed):
        return True
    cues = (name for item in changed for name in speakers_in(item.values.get(SPEAKER) or ""))
    if any(name and not member(root, name) for name in cues):
        return True
    parts = (item for item in changed if item.spec.group == "items")
    if not (text := "\n".join(filter(None, (item.values.get("description") for item in parts)))):
        return False
    unsure = {each["name"]: () for each in root.children(CAST) if not each["gender"]}
    return bool(IN_CAPITALS.search(text) or "(" in text or Names(unsure).mentions(text))


def _by_rule(character: Item) -> bool:
    return "original_name" in character["inferred"] and not character.clocks.get("name")


def _given_names(character: Item) -> list[str]:
    """Without the aliases that the rules gave, which they will give again if they still hold."""
    own = character["aliases"] if is_own(character, "aliases") else []
    former = [name for name in other_names(character) if name not in character["aliases"]]
    return [*own, *former]


def _join(editor: Editor, name: str) -> Item | None:
    """One whom a person deleted stays deleted."""
    held = editor.document.lookup(character_id(name))
    if held is None:
        held = editor.item(editor.add(CHARACTER.name, {"name": name}, id=character_id(name)).id)
    elif held.kind == CHARACTER.name and held.values.get(DELETED) == UNDONE:
        editor.restore(held)
    else:
        return None
    editor.change(held, {"name": name, "inferred": held["inferred"] | {"original_name": name}})
    return held


def _profile(character: Item, person: Person) -> dict[str, object]:
    own = character["description"] if is_own(character, "description") else ""
    former = {name_key(name) for name in _given_names(character)}
    return {
        "description": person.look,
        "age": age_in(own) or person.age,
        "gender": gender.of_words(own) or person.gender,
        "aliases": [name for name in person.aliases if name_key(name) not in former],
    }
