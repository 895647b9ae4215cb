"""What a speech engine is asked when someone in a document speaks: voice, language and manner."""

from collections.abc import Mapping
from typing import Any

from cueline.cast.characters import narrator_voice, speaker, voice_of
from cueline.core.documents.items import Item
from cueline.core.renders.recipes import LANGUAGE_FEATURE, Recipe
from cueline.speech.catalogue import describe
from cueline.speech.languages import ENGLISH, language_code, language_name
from cueline.speech.prepare import spoken


def performed(
    item: Item, text: str, name: str = "", manner: Mapping[str, Any] | None = None
) -> Recipe | None:
    """With no `name`, the narrator speaks. None if the text is only a pause."""
    role = speaker(item, name) or item.root
    voice, language = voice_of(item, name), language_code(language_of(role))
    if name and role is item.root and not _speaks(voice, language):
        voice = narrator_voice(item)
    return said(item, text, voice, language, manner)


def said(
    item: Item, text: str, voice: str | None, language: str, manner: Mapping[str, Any] | None = None
) -> Recipe | None:
    if not (words := spoken(text, item.root.values.get("pronunciations"), language)):
        return None
    # No engine offers this feature, so the render waits, and says why.
    lacking = () if _speaks(voice, language) else (LANGUAGE_FEATURE + language_name(language),)
    return Recipe("speech", {"text": words, **(manner or {})}, voice=voice, features=lacking)


def language_of(role: Item) -> str:
    """That of a character or, for the root, of the narrator, as it was written."""
    root = role.root
    if role is not root and role["language"]:
        return str(role["language"])
    usual = usual_language(root)
    # In an English document, giving someone a French voice says that they speak French.
    if language_code(usual) == ENGLISH and is_picked(role):
        return describe(role[voice_field(role)]).locale or usual
    return usual


def usual_language(root: Item) -> str:
    """Stated, detected or, since French voices are set up for French documents, the voices'."""
    first = (describe(voice).locale for voice in root["speech_voices"] or ())
    known = root.values.get("language") or root.values.get("detected_language")
    return known or next(first, None) or ENGLISH


def voice_field(role: Item) -> str:
    return "narrator_voice" if role is role.root else "voice"


def is_picked(role: Item) -> bool:
    """A person or a file chose the voice."""
    field, dealt = voice_field(role), (role.values.get("casting") or {}).get("dealt")
    return bool(role.clocks.get(field)) and role.values.get(field) not in (None, dealt)


def _speaks(voice: str | None, language: str) -> bool:
    return voice is None or describe(voice).speaks(language)
