"""Gives a document's characters and narrator their voices, which they then keep.

A *role* is a character or, for the narrator, the document's root.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import Any

from cueline.cast.characters import CAST, gender_of, narrator_voice, speaker
from cueline.cast.inferred import is_own
from cueline.cast.performance import is_picked, language_of, usual_language, voice_field
from cueline.core.documents.document import Document
from cueline.core.documents.editor import Editor
from cueline.core.documents.items import Item
from cueline.formats.drafts import SPEAKER
from cueline.speech.catalogue import describe, voices_for
from cueline.speech.languages import ENGLISH, detect_language, language_code

# For each edited item, what its fields held before.
Edited = Mapping[str, Mapping[str, Any]]


def keep_voices(editor: Editor, edited: Edited, *, cast_changed: bool) -> None:
    """For a kind's `fill`. A dealt voice changes only when an edit makes it wrong."""
    root = editor.document.root
    moved = _may_detect(editor.document, cast_changed=cast_changed) and _detect(editor)
    moved = moved or "language" in edited.get(root.id, ())
    if not (cast_changed or moved):
        return
    due = _notes(root).get("due") or "speech_voices" in edited.get(root.id, ())
    # The first voice narrates unless told otherwise, so a narrator who needs another is noted.
    foreign = language_code(usual_language(root)) != ENGLISH
    _note(editor, root, "due", foreign and not root["speech_model"])
    if not root["speech_voices"]:
        return
    wanting = [root] if (moved or due) and _has_wrong_language(root) else []
    for each in root.children(CAST):
        changes = edited.get(each.id, {})
        relanguaged = (moved or "language" in changes) and _has_wrong_language(each)
        aged = "age" in changes and _age_band(changes["age"]) != _age_band(each["age"])
        if (
            not each["voice"]
            or relanguaged
            or (not is_picked(each) and (aged or _is_miscast(each)))
        ):
            wanting.append(each)
    _deal(editor, wanting)


def cast_again(editor: Editor) -> None:
    """By the present rules. A voice that a person picked stays, if it speaks their language."""
    root = editor.document.root
    if not root.values.get("language"):
        _detect(editor)
    _deal(
        editor, [role for role in _roles(root) if not is_picked(role) or _has_wrong_language(role)]
    )


def move_cast(editor: Editor, settings: Mapping[str, Any]) -> None:
    """Give the document other `speech_` settings. Each model's cast is kept, to go back to."""
    root = editor.document.root
    old, new = root["speech_model"], settings["speech_model"]
    for role in _roles(root) if old and old != new else ():
        held = {"voice": _voice(role), "picked": is_picked(role)}
        _note(editor, role, "models", _notes(role).get("models", {}) | {old: held})
    foreign = {role: language_of(role) for role in root.children(CAST) if is_picked(role)}
    editor.change(root, settings)
    listed, wanting = root["speech_voices"] or (), []
    for role in _roles(root):
        if old != new and (held := _notes(role).get("models", {}).get(new)) and held["voice"]:
            _give(editor, role, held["voice"], picked=held["picked"])
        elif old != new or (listed and not _is_offered(role)):
            wanting.append(role)
    for role in wanting:
        # Only the voice that they are losing said which language they speak.
        if language_code(foreign.get(role, ENGLISH)) not in (
            ENGLISH,
            language_code(usual_language(root)),
        ):
            editor.change(role, {"language": foreign[role]})
    _deal(editor, wanting)


def _roles(root: Item) -> list[Item]:
    return [root, *root.children(CAST)]


def _voice(role: Item) -> str | None:
    return narrator_voice(role) if role is role.root else role["voice"]


def _choices(role: Item) -> list[str]:
    return voices_for(
        language_of(role), role.root["speech_model"], role.root["speech_voices"] or ()
    )


def _is_offered(role: Item) -> bool:
    return str(_voice(role)).partition(":")[0] in (
        each.partition(":")[0] for each in _choices(role)
    )


def _has_wrong_language(role: Item) -> bool:
    voice = _voice(role)
    return bool(voice and not describe(voice).speaks(language_code(language_of(role))))


def _is_miscast(character: Item) -> bool:
    """A person has set their gender, and the voice that they were dealt is of the other."""
    wanted = (character["gender"], None)
    if not is_own(character, "gender") or describe(character["voice"]).sex in wanted:
        return False
    is_boy = character["age"] is not None and not _age_band(character["age"])
    return not is_boy and any(describe(voice).sex in wanted for voice in _choices(character))


def _age_band(age: int | None) -> int:
    from cueline.cast.voice_choice import CHILD, ELDER, YOUTH

    return sum((YOUTH if age is None else age) >= limit for limit in (CHILD, YOUTH, ELDER))


def _is_first_cast(document: Document) -> bool:
    """Nobody has a voice and nothing has been said, so no take can go stale."""
    cast = document.children(CAST)
    if not cast or any(each["voice"] for each in cast):
        return False
    items = document.load_all().root.walk()
    heard = (
        (i, name) for i in items for name, slot in i.spec.slots.items() if slot.holds == "audio"
    )
    return not any(take.recipe for item, name in heard for take in item.takes(name))


def _may_detect(document: Document, *, cast_changed: bool) -> bool:
    """A document that has spoken in its first voices keeps them until a person says otherwise."""
    root = document.root
    if root.values.get("language"):
        return False
    if not root["speech_model"] or root.values.get("detected_language"):
        return document.is_whole
    return cast_changed and _is_first_cast(document)


def _detect(editor: Editor) -> bool:
    """True if the answer has changed. Nothing is stored for English, which is the default."""
    root = editor.document.load_all().root
    parts = (item.values for top in root.children() for item in top.walk())
    found = detect_language(e.get("text") or e.get("description") or "" for e in parts)
    if not found or found == (root.values.get("detected_language") or ENGLISH):
        return False
    editor.change(root, {"detected_language": None if found == ENGLISH else found})
    return True


def _deal(editor: Editor, roles: Sequence[Item]) -> None:
    root = editor.document.root
    if root in roles:
        editor.change(root, {"narrator_voice": None})
        _give(editor, root, next(iter(_choices(root)), None))
    if characters := [role for role in roles if role is not root]:
        for character, voice in _chosen(editor.document.load_all().root, characters).items():
            _give(editor, character, voice)


def _chosen(root: Item, characters: Collection[Item]) -> dict[Item, str | None]:
    # NumPy is slow to import, and most writes cast nobody.
    from cueline.cast.voice_choice import SpeakingPart, choose_voices, variations

    model, narrator = root["speech_model"], narrator_voice(root)

    @cache
    def choices(language: str) -> list[str]:
        voices = variations(voices_for(language, model, root["speech_voices"] or ()), model)
        return [voice for voice in voices if voice != narrator] or voices

    letters, scenes = _parts(root)
    parts = {
        root.id: SpeakingPart(max(letters.values(), default=1), frozenset(scenes[root]), narrator)
    }
    for each in root.children(CAST):
        size, where = letters[each], frozenset(scenes[each])
        if each in characters:
            language = each["language"] or usual_language(root)
            parts[each.id] = SpeakingPart(
                size, where, None, choices(language), gender_of(each), each["age"]
            )
        else:
            parts[each.id] = SpeakingPart(size, where, each["voice"])
    chosen = choose_voices(parts)
    return {each: chosen[each.id] for each in characters}


def _parts(root: Item) -> tuple[Counter[Item], defaultdict[Item, set[str]]]:
    """How many letters each character speaks, and in which scenes. The narrator is in all."""
    letters, scenes = Counter[Item](), defaultdict[Item, set[str]](set)
    for scene in root.children():
        scenes[root].add(scene.id)
        for item in scene.walk():
            if (name := item.values.get(SPEAKER)) and (character := speaker(root, name)):
                letters[character] += len(item.values.get("text") or "") + 1
                scenes[character].add(scene.id)
    return letters, scenes


def _give(editor: Editor, role: Item, voice: str | None, *, picked: bool = False) -> None:
    field, first = voice_field(role), next(iter(role.root["speech_voices"] or ()), None)
    voice = None if role is role.root and voice == first else voice
    editor.change(role, {field: voice})
    _note(editor, role, "dealt", voice if role.clocks.get(field) and not picked else None)


def _notes(role: Item) -> Mapping[str, Any]:
    return role.values.get("casting") or {}


def _note(editor: Editor, role: Item, name: str, value: object) -> None:
    if "casting" in role.spec.fields:
        notes = {key: each for key, each in {**_notes(role), name: value}.items() if each}
        with editor.derived():
            editor.change(role, {"casting": notes or None})
