"""The voices that a document's people have and could have, and how one would sound."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from cueline.cast.characters import CAST, CHARACTER, member, narrator_voice, speaker
from cueline.cast.performance import language_of, said
from cueline.core.documents.document import Document
from cueline.core.documents.items import Item
from cueline.core.queue.fleet import EngineStatus
from cueline.core.renders.recipes import Recipe
from cueline.engines.roster import Roster
from cueline.engines.sentences import chunks
from cueline.engines.voice_names import parts_of
from cueline.errors import InvalidInput
from cueline.formats.drafts import SPEAKER
from cueline.speech.catalogue import BUILT_IN, Voice, catalogue, describe
from cueline.speech.languages import language_code, language_name
from cueline.store.files import Files, Media
from cueline.worker.samples import render_sample

# In letters: enough to know a voice by, and little to wait for.
_SHORTEST_LINE, _LONGEST_LINE = 25, 140


@dataclass(frozen=True, slots=True)
class CastRole:
    """A character, or the narrator, whose `item` is the document's root."""

    item: str
    name: str
    language: str
    voice: Voice | None
    lacks_voice: bool


@dataclass(frozen=True, slots=True)
class VoiceMenu:
    """The voices in a role's language. If `treatable`, each takes a pitch, timbre and pace."""

    role: CastRole
    line: str
    model: str | None
    treatable: bool
    voices: list[Voice]


def roles(document: Document) -> list[CastRole]:
    root = document.root
    cast = root.children(CAST) if CAST in document.kind.groups_in(root.kind) else []
    return [_role(each) for each in (root, *cast)]


def role_named(document: Document, character: str) -> Item:
    """By name or id. With neither, the narrator."""
    root = document.load_all().root
    return (character and member(root, character)) or document.item(character)


def voice_menu(item: Item, engines: Sequence[EngineStatus]) -> VoiceMenu:
    """Before a document's first render, it lists the voices that the document would get."""
    role, (model, listed) = _role(item), _model_and_voices(item.root, engines)
    treatable, language = model in BUILT_IN, language_code(language_of(item))
    names = [*([role.voice.id] if role.voice else []), *listed, *catalogue(model)]
    plain = dict.fromkeys(parts_of(name).base if treatable else name for name in names)
    voices = [voice for voice in map(describe, plain) if voice.speaks(language)]
    return VoiceMenu(role, _own_line(item), model, treatable, voices)


def audition_recipe(item: Item, voice: str, engines: Sequence[EngineStatus]) -> Recipe:
    role, (model, _) = _role(item), _model_and_voices(item.root, engines)
    recipe = said(item, _own_line(item), voice, language_code(language_of(item)))
    if not recipe:
        raise InvalidInput(f"{role.name or 'This character'} has nothing to say yet.")
    if recipe.features:
        raise InvalidInput(f"{describe(voice).name} does not speak {role.language}.")
    return replace(recipe, model=model, options=item.root["speech_options"] or {})


def audition(
    files: Files, roster: Roster, engines: Sequence[EngineStatus], recipe: Recipe
) -> Media:
    """It is no take, so the document stays as it is."""
    for each in engines:
        able = each.capability == "speech" and recipe.model in each.offer.models
        if able and each.name in roster and roster[each.name].engine.enabled:
            return render_sample(files, each.name, roster[each.name].engine, recipe=recipe)
    raise InvalidInput(f"No speech engine on this machine has the model {recipe.model!r}.")


def _role(item: Item) -> CastRole:
    narrates = item is item.root
    if not narrates and item.kind != CHARACTER.name:
        raise InvalidInput(
            f"Only a character or a narrator has a voice, and this is a {item.kind}."
        )
    voice = narrator_voice(item) if narrates else item["voice"]
    language, heard = language_code(language_of(item)), voice or narrator_voice(item)
    lacks = bool(heard and not describe(heard).speaks(language))
    name = "Narrator" if narrates else item["name"]
    return CastRole(
        item.id, name, language_name(language), describe(voice) if voice else None, lacks
    )


def _model_and_voices(root: Item, engines: Sequence[EngineStatus]) -> tuple[str | None, list[str]]:
    offers = (e.offer for e in engines if e.default and e.capability == "speech" and e.offer.models)
    if root["speech_model"] or not (offer := next(offers, None)):
        return root["speech_model"], root["speech_voices"] or []
    return offer.models[0], list(offer.voices or ())


def _own_line(role: Item) -> str:
    """The start of their first speech that is long enough, or else their name."""
    root = role.root
    parts = [item.values for top in root.children() for item in top.walk()]
    if role is root:
        texts = [each.get("description") for each in parts] + [root.values.get("title")]
    else:
        texts = [e.get("text") for e in parts if speaker(root, e.get(SPEAKER) or "") is role]
    openings = [chunks(text, _LONGEST_LINE)[0] for text in texts if text and text.strip()]
    longest = max(openings, key=len, default=role.values.get("name") or root.document.name)
    return next((each for each in openings if len(each) >= _SHORTEST_LINE), longest)
