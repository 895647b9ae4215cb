"""Keeps the cast and the lines in step, as characters are renamed, written out and written in."""

from collections.abc import Iterable, Sequence

from cueline.cast.characters import CAST, CHARACTER, character_id, is_named, name_key
from cueline.cast.inferred import has_work
from cueline.cast.names import names_in_list, speakers_in
from cueline.cast.profiles import keep_profiles
from cueline.core.documents.editor import Editor
from cueline.core.documents.ids import first_free
from cueline.core.documents.items import DELETED, UNDONE, Item
from cueline.errors import InvalidInput
from cueline.formats.drafts import SPEAKER
from cueline.stage.records import renamed_in

# So many of a name's lines are read in the hope of finding one alive, before all are.
_SAMPLE = 8
# Fields that list people by name.
_NAME_LISTS = ("present", "subject")
# A change to these alone says nothing of who is who, and a director is waiting to see it.
_STAGE_FIELDS = {"staging", "look"}


def keep_cast(editor: Editor, changed: Sequence[Item], *, profiles: bool = False) -> bool:
    """For a kind's `fill`. True if someone may have joined the cast.

    With `profiles`, the action is read for looks, aliases and those who never speak.
    """
    before = editor.changes.take_edited()
    edited = [(editor.document.stored(item_id), was) for item_id, was in before.items()]
    renamed = {
        i: was["name"] or "" for i, was in edited if i.kind == CHARACTER.name and "name" in was
    }
    _rename_lines(editor, renamed, spared={item for item, was in edited if SPEAKER in was})
    gone_or_back = [item for item, was in edited if DELETED in was and item.parent_id is not None]
    back = (below for item in gone_or_back if item.alive for below in item.walk())
    restaged = {item for item, was in edited if was.keys() <= _STAGE_FIELDS}
    parts = [*changed, *back]
    grown = profiles and keep_profiles(editor, [each for each in parts if each not in restaged])
    grown = _enlist(editor, _speakers(parts)) or grown
    gone = (below for item in gone_or_back if not item.alive for below in item.walk())
    _drop_unused(
        editor, [*_speakers(gone), *(was.get(SPEAKER) or "" for _, was in edited)], changed
    )
    return grown


def _speakers(items: Iterable[Item]) -> list[str]:
    return [name for e in items if SPEAKER in e.spec.fields for name in speakers_in(e[SPEAKER])]


def _enlist(editor: Editor, names: Iterable[str]) -> bool:
    """Add the speakers who are new. One that a person deleted stays deleted."""
    document, grown = editor.document, False
    for name in filter(None, dict.fromkeys(name.strip() for name in names)):
        held, key = document.lookup(character_id(name)), name_key(name)
        left = bool(held and held.values.get(DELETED) == UNDONE)
        if held and not left and not _has_given_up(held, key):
            continue
        if any(key in _keys(each) for each in document.children(CAST)):
            continue
        grown = True
        if held and left:
            editor.restore(held)
            editor.change(held, {"name": name})
        elif held:
            taken = {each.id: each for each in document.everything()}
            if not any(name_key(e.values.get("name", "")) == key for e in taken.values()):
                editor.add(CHARACTER.name, {"name": name}, id=first_free(held.id, taken))
        else:
            editor.add(CHARACTER.name, {"name": name}, id=character_id(name))
    return grown


def _keys(character: Item) -> set[str]:
    return set(map(name_key, [character["name"], *character["aliases"]]))


def _has_given_up(character: Item, key: str) -> bool:
    """Its lines have its new name. In 0.1.0 they kept the first, to which it still answers."""
    name = character.values.get("name", "")
    renamed = character.kind == CHARACTER.name and character.alive and name_key(name) != key
    return renamed and bool(character.document.items_with(SPEAKER, name, most=1))


def _rename_lines(editor: Editor, renamed: dict[Item, str], spared: set[Item]) -> None:
    renamed = {item: was for item, was in renamed.items() if item.alive and was.strip()}
    if not renamed:
        return
    others = {name_key(e["name"]) for e in editor.document.children(CAST) if e not in renamed}
    by_old_name = {name_key(was): e for e, was in renamed.items() if name_key(was) not in others}

    def new_name(name: str) -> str:
        return str(each["name"]).strip() if (each := by_old_name.get(name_key(name))) else name

    # Deleted lines too, so that one which is restored has its speaker.
    for line in editor.document.everything():
        if line not in spared and (each := by_old_name.get(name_key(line.values.get(SPEAKER, "")))):
            name = each["name"].strip()
            if not name or name_key(name) in others:
                raise InvalidInput(
                    f"{renamed[each]} has lines, and needs a name that no other character has."
                )
            editor.changes.put(line, SPEAKER, name)
        for field in (field for field in _NAME_LISTS if isinstance(line.values.get(field), str)):
            listed = [(by_old_name.get(name_key(n)), n) for n in names_in_list(line[field])]
            if any(each for each, _ in listed):
                now = ", ".join(each["name"] if each else name for each, name in listed)
                editor.changes.put(line, field, now)
        if staging := line.values.get("staging"):
            editor.changes.put(line, "staging", renamed_in(staging, new_name))


def _drop_unused(editor: Editor, names: Iterable[str], changed: Sequence[Item]) -> None:
    """One who leaves this way comes back with their next line, with the voice that they had."""
    document = editor.document
    spelled = {name_key(name): name for name in names if name.strip()}
    still_speaking = set(_speakers(changed))
    idle = [
        each
        for each in (document.children(CAST) if spelled else ())
        if (name := spelled.get(name_key(each["name"])))
        and not has_work(each)
        and name not in still_speaking
        and not any(line.alive for line in document.items_with(SPEAKER, name, most=_SAMPLE))
    ]
    parts = [e for e in document.load_all().root.walk() if e.kind != CHARACTER.name] if idle else []
    speaking = set(map(name_key, _speakers(parts)))
    action = "\n".join(each.values.get("description", "") for each in parts)
    for each in idle:
        if speaking.isdisjoint(_keys(each)) and not is_named(each["name"], action):
            editor.changes.put(each, DELETED, UNDONE)
