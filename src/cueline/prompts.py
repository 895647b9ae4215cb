"""Composes what image, video and text engines are asked for.

The recipes carry these parameters, as `cueline.engines.capabilities` describes them:

- image: `prompt`, `width`, `height` and an optional `negative`. The inputs `reference-1` and on
  are pictures of the characters present, and then of the location.
- video: `prompt`, `seconds`, `width`, `height`, `fps` and an optional `camera`. The input `image`
  is the start frame.
- text: `system`, `prompt` and `max_tokens`.

Images and video also carry `plain` if a script's words in the prompt could be read as syntax.
A document that uses them has the fields `style` and `negative`.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from cueline.core.documents.editor import Editor
from cueline.core.documents.items import Item
from cueline.core.renders.recipes import Recipe
from cueline.engines.prompt_syntax import looks_like_syntax
from cueline.errors import NotFound

Size = tuple[int, int]

_PORTRAIT_SIZE = (768, 768)
_REFINER = (
    "You write prompts for an image model. Rewrite the action as one still picture, in at most "
    "50 words: who is where, their pose and expression, and the light. Keep every name. Add no "
    "people or events. Answer with the prompt alone."
)
_DESCRIBER = (
    "You design for a film. Describe how this {what} looks, in at most 30 words, for an image "
    "model. Keep every fact that is given. Tell no story. Answer with the description alone."
)
# Reasoning models spend tokens before they answer.
_REFINER_TOKENS = 1024


@dataclass(frozen=True, slots=True)
class Subject:
    """What one picture shows. `characters` are cast entries, from `cast.present`.

    `own` has the parts of the action that a person wrote as a prompt, which may hold its syntax.
    """

    action: str
    place: str = ""
    framing: str = ""
    characters: Sequence[Item] = ()
    own: Sequence[str] = ()
    location: Item | None = None


def compose(item: Item, subject: Subject) -> str:
    """The action comes early, since some models read only the first 77 tokens."""
    parts = [item.root["style"], subject.framing, subject.action, subject.place]
    scenery = subject.location["description"] if subject.location else ""
    unsaid = "" if _tidied(scenery) in _tidied(subject.action) else scenery
    return _sentences([*parts, *_looks(subject.characters), unsaid])


def picture(item: Item, subject: Subject, size: Size) -> Recipe:
    shown = filter(None, [*subject.characters, subject.location])
    references = [take for each in shown if (take := each.take("reference"))]
    inputs = {f"reference-{number}": take.sha256 for number, take in enumerate(references, 1)}
    return Recipe("image", _image_params(item, subject, size), inputs)


def portrait(character: Item) -> Recipe | None:
    """A character's reference picture, drawn from their description."""
    if not (looks := _looks([character])):
        return None
    subject = Subject(looks[0], "Plain background", "Portrait, facing the viewer")
    return Recipe("image", _image_params(character, subject, _PORTRAIT_SIZE))


def motion(
    item: Item, subject: Subject, size: Size, *, start: str, seconds: float, fps: float, camera: str
) -> Recipe:
    """`start` is the hash of the start frame."""
    params = {**_worded(item, subject), "width": size[0], "height": size[1]}
    params |= {"seconds": float(seconds), "fps": float(fps)}
    return Recipe("video", params | ({"camera": camera} if camera else {}), {"image": start})


def refinement(subject: Subject) -> Recipe | None:
    """Asks for better words for the subject's action."""
    facts = {
        "Place": subject.place,
        "Framing": subject.framing,
        "Characters": _sentences(_looks(subject.characters)),
        "Action": subject.action,
    }
    prompt = "\n".join(f"{label}: {text}" for label, text in facts.items() if text)
    params = {"system": _REFINER, "prompt": prompt, "max_tokens": _REFINER_TOKENS}
    return Recipe("text", params) if prompt else None


def look_refinement(what: str, name: str, known: str) -> Recipe | None:
    """Asks for a fuller description of a character or a place."""
    prompt = f"Name: {name.title()}\nKnown: {known or 'nothing more'}"
    params = {"system": _DESCRIBER.format(what=what), "prompt": prompt}
    return Recipe("text", params | {"max_tokens": _REFINER_TOKENS}) if name else None


def accept_suggestion(editor: Editor, target: Item | str) -> str:
    """Make an item's `suggestion` its `prompt`, or else its `description`, for a person."""
    item = editor.item(target)
    take = item.take("suggestion")
    if take is None or not take.text:
        raise NotFound(f"{item.document.name}/{item.id} has no suggestion. Render one first.")
    prompt = take.text.strip().strip('"“”')
    editor.change(item, {"prompt" if "prompt" in item.spec.fields else "description": prompt})
    return prompt


def without_plain(make: Callable[[Item], Recipe | None]) -> Callable[[Item], Recipe | None]:
    """A recipe function as it was in 0.1.0, for a slot's `earlier`."""

    def earlier(item: Item) -> Recipe | None:
        if not (recipe := make(item)) or "plain" not in recipe.params:
            return None
        return replace(recipe, params={k: v for k, v in recipe.params.items() if k != "plain"})

    return earlier


def _worded(item: Item, subject: Subject) -> dict[str, object]:
    prompt, spans, start = compose(item, subject), [], 0
    for words in filter(None, map(_tidied, [item.root["style"], *subject.own])):
        if (found := prompt.find(words, start)) >= 0:
            spans.append([start, found])
            start = found + len(words)
    spans.append([start, len(prompt)])
    plain = [span for span in spans if looks_like_syntax(prompt[span[0] : span[1]])]
    return {"prompt": prompt, "plain": plain} if plain else {"prompt": prompt}


def _image_params(item: Item, subject: Subject, size: Size) -> dict[str, object]:
    params = {**_worded(item, subject), "width": size[0], "height": size[1]}
    return params | ({"negative": negative} if (negative := item.root["negative"]) else {})


def _looks(characters: Iterable[Item]) -> list[str]:
    described = (each for each in characters if each["description"].strip())
    return [f"{each['name'].title()}: {each['description']}" for each in described]


def _tidied(part: str | None) -> str:
    return " ".join((part or "").split()).rstrip(",;:")


def _sentences(parts: Iterable[str | None]) -> str:
    tidied = map(_tidied, parts)
    return " ".join(each if each[-1] in ".!?。" else f"{each}." for each in tidied if each)
