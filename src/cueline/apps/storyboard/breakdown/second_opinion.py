"""A text engine's breakdown of one shot. It changes nothing until a person accepts it."""

from contextlib import suppress
from typing import Any

import orjson

from cueline.apps.storyboard.breakdown import coverage
from cueline.apps.storyboard.breakdown.board import NOBODY, answers, speakers_seen
from cueline.cast.characters import cast_names
from cueline.core.documents.editor import Editor
from cueline.core.documents.items import Item
from cueline.core.renders.recipes import Recipe
from cueline.errors import InvalidInput, NotFound

SLOT = "breakdown"

_SYSTEM = (
    "You break down a screenplay for its director. For the last shot that is given, answer in "
    "JSON. `present` is everyone who is bodily in the place during it, and not those who have "
    "left, or are only heard or spoken of. `subject` is those whom the camera should be on. "
    "`framing` is the size that tells it best. Use only the names and framings that are listed."
)
_FRAMINGS = [
    *(coverage.WIDE, coverage.TWO_SHOT, coverage.MEDIUM, coverage.OVER_THE_SHOULDER),
    *(coverage.MEDIUM_CLOSE, coverage.CLOSE, coverage.INSERT),
]
# With these, a question and its answer fit a context of 2,048 tokens.
_SHOTS_BEFORE, _LONGEST_SHOT, _MOST_NAMES, _ANSWER_TOKENS = 6, 360, 20, 1024


def question(shot: Item) -> Recipe | None:
    """It leaves out the fields that it is about, so that accepting does not ask again."""
    if not (names := _candidates(shot)):
        return None
    near = filter(None, map(shot.sibling, range(-_SHOTS_BEFORE, 0)))
    rows = [
        f"Names: {', '.join(names)}\nFramings: {', '.join(_FRAMINGS)}",
        f"Scene: {shot.parent['heading'][:_LONGEST_SHOT]}",
        *(f"Earlier shot: {each.once(_words)}" for each in near),
        f"Last shot: {shot.once(_words)}",
    ]
    people = {"type": "array", "items": {"enum": names}, "maxItems": len(names)}
    fields = {"present": people, "subject": people, "framing": {"enum": _FRAMINGS}}
    schema = {"type": "object", "properties": fields, "required": [*fields]}
    params = {"system": _SYSTEM, "prompt": "\n\n".join(rows), "max_tokens": _ANSWER_TOKENS}
    return Recipe("text", params | {"schema": schema | {"additionalProperties": False}})


def suggested(shot: Item) -> dict[str, str]:
    """The fields that the engine would have otherwise than they stand."""
    if not ((take := shot.take(SLOT)) and take.text):
        raise NotFound(f"{shot.document.name}/{shot.id} has no suggested breakdown. Render one.")
    present, subjects, framing = _checked(take.text, _candidates(shot))
    now, fields = answers(shot), {"framing": framing}
    for field, names in (("present", [*present, *subjects] or [NOBODY]), ("subject", subjects)):
        if names and set(names) != set(now[field].split(", ")):
            fields[field] = ", ".join(dict.fromkeys(names))
    return {field: value for field, value in fields.items() if value != now[field]}


def accept(editor: Editor, target: Item | str) -> dict[str, str]:
    """Set those fields, as a person's own edit."""
    shot = editor.item(target)
    editor.change(shot, fields := suggested(shot))
    return fields


def _checked(text: str, names: list[str]) -> tuple[list[str], list[str], str]:
    answer: Any = None
    # Some servers put it in a code block.
    with suppress(orjson.JSONDecodeError):
        answer = orjson.loads(text[text.find("{") : text.rfind("}") + 1])
    match answer:
        case {"present": [*present], "subject": [*subjects], "framing": framing} if (
            framing in _FRAMINGS and all(name in names for name in (*present, *subjects))
        ):
            return present, subjects, framing
    raise InvalidInput("The engine's answer is not a breakdown of this shot. Ask for another.")


def _candidates(shot: Item) -> list[str]:
    return list(dict.fromkeys([*shot.once(_named), *shot.parent.once(_all_named)]))[:_MOST_NAMES]


def _all_named(scene: Item) -> list[str]:
    return list(dict.fromkeys(name for shot in scene.children() for name in shot.once(_named)))


def _named(shot: Item) -> list[str]:
    mentioned = (each.name for each in cast_names(shot.root).mentions(shot["description"]))
    return [*mentioned, *(name for line in shot.children() for name in speakers_seen(line))]


def _words(shot: Item) -> str:
    lines = (line for line in shot.children() if line["text"])
    said = (f"{e['character']} {e['extension']}".strip() + f": {e['text']}" for e in lines)
    return " ".join(" ".join([shot["description"], *said]).split())[:_LONGEST_SHOT]
