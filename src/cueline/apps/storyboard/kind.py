"""The storyboard: scenes hold shots, and shots hold lines."""

from collections.abc import Sequence
from typing import Annotated, Any

from cueline.apps.storyboard import recipes, release_0_1, staging
from cueline.apps.storyboard.breakdown import second_opinion
from cueline.apps.storyboard.breakdown.locations import LOCATION, keep_locations
from cueline.apps.storyboard.breakdown.locked_numbers import keep_numbers
from cueline.apps.storyboard.cut_fields import EFFECT, LINE_FIELDS, SCENE_FIELDS, SHOT_FIELDS
from cueline.apps.storyboard.picture import aspect_ratio, frame_size
from cueline.apps.storyboard.recipes import composed_prompt
from cueline.cast.appearance import deal_colours
from cueline.cast.characters import CAST, CASTING, CHARACTER
from cueline.cast.speakers import keep_cast
from cueline.cast.voices import keep_voices
from cueline.core.documents.checks import Passes, between
from cueline.core.documents.editor import Editor
from cueline.core.documents.items import Item
from cueline.core.documents.kinds import DocumentKind, Field, ItemKind, Slot
from cueline.core.documents.numbers import LOCKED
from cueline.stage.fields import SCENERY, STAGING
from cueline.stage.guide_slots import USE_GUIDES, guide_slots, guided

__all__ = ["MAX_SHOT_SECONDS", "STORYBOARD", "composed_prompt", "frame_size"]

MAX_SHOT_SECONDS = 3600


def _fill(editor: Editor, changed: Sequence[Item]) -> None:
    release_0_1.note_redirections(editor)
    edited = editor.changes.edited
    grown = keep_cast(editor, changed, profiles=True)
    keep_locations(editor, changed)
    keep_numbers(editor, changed)
    cast_changed = grown or any(e.kind == CHARACTER.name or e is e.root for e in changed)
    keep_voices(editor, edited, cast_changed=cast_changed)
    if cast_changed:
        cast = editor.document.children(CAST)
        deal_colours(editor, cast, map(staging.cast_of, editor.document.children()))


_TEXT = Field(str, "")
# What a file brought that has no field of its own.
_EXTRA = Field(dict[str, Any], {})

SCENE = ItemKind(
    "scene",
    {
        "heading": _TEXT,
        "number": Field(str),
        LOCKED: Field(str),
        "synopsis": _TEXT,
        # Each of these three overrules what `breakdown` reads from the script.
        "location": _TEXT,
        "time": _TEXT,
        "weather": _TEXT,
        **SCENE_FIELDS,
        "extra": _EXTRA,
    },
    {
        "music": Slot(required=False, holds="audio"),
        "clip": Slot(
            recipes.scene_clip,
            required=False,
            holds="video",
            earlier=[release_0_1.scene_clip],
        ),
    },
)

SHOT = ItemKind(
    "shot",
    {
        "description": _TEXT,
        "number": Field(str),
        LOCKED: Field(str),
        # Where these three are empty, `breakdown` answers. The last two list names, with commas.
        "framing": _TEXT,
        "subject": _TEXT,
        "present": _TEXT,
        "camera": _TEXT,
        # With none, the shot lasts as long as its speech.
        "seconds": Field(Annotated[float, between(0.01, MAX_SHOT_SECONDS)]),
        "notes": _TEXT,
        # Stands in for the description in what image and video engines are asked.
        "prompt": _TEXT,
        "staging": STAGING,
        **SHOT_FIELDS,
        "extra": _EXTRA,
    },
    {
        "frame": Slot(
            guided(recipes.frame),
            holds="image",
            placeholder=staging.FRAME,
            earlier=[guided(release_0_1.frame), release_0_1.card],
        ),
        "narration": Slot(recipes.narration, holds="audio", earlier=[release_0_1.narration]),
        "sound": Slot(required=False, holds="audio"),
        "clip": Slot(
            recipes.shot_clip,
            required=False,
            holds="video",
            earlier=[release_0_1.shot_clip],
        ),
        "suggestion": Slot(
            recipes.suggestion, required=False, holds="text", earlier=[release_0_1.suggestion]
        ),
        second_opinion.SLOT: Slot(second_opinion.question, required=False, holds="text"),
        **guide_slots(recipes.frame, staging.picture_of),
    },
    parents=["scene"],
)

LINE = ItemKind(
    "line",
    {
        "character": _TEXT,
        "text": _TEXT,
        "direction": _TEXT,
        "extension": _TEXT,
        # Its direction has changed since it was spoken, so a take that ignores it will not do.
        "redirected": Field(bool),
        # Spoken at the same time as the line before it.
        "dual": Field(bool, False),
        # Part of the same speech in the script as the line before it.
        "continued": Field(bool, False),
        **LINE_FIELDS,
    },
    # A line with nothing to say has no recipe, and is a pause.
    {"voice": Slot(recipes.voice, holds="audio", earlier=[release_0_1.voice])},
    parents=["shot"],
)

STORYBOARD = DocumentKind(
    "storyboard",
    [SCENE, SHOT, LINE, EFFECT, CHARACTER, LOCATION],
    {
        "title": _TEXT,
        "author": _TEXT,
        "style": Field(str, "Storyboard sketch, pencil and grey wash"),
        "negative": _TEXT,
        "aspect": Field(Annotated[str, Passes(aspect_ratio)], "16:9"),
        "resolution": Field(Annotated[int, between(64, 2160)], 720),
        "fps": Field(Annotated[float, between(1, 120)], 24),
        "narration": Field(bool, True),
        "narrator_voice": Field(str),
        # Whether an import cuts as a director would, and not paragraph by paragraph.
        "coverage": Field(bool, False),
        "lock_numbers": Field(bool, False),
        "language": Field(str),
        "detected_language": Field(str),
        "casting": CASTING,
        "scenery": SCENERY,
        "guides": USE_GUIDES,
        "pronunciations": Field(dict[str, str], {}),
        "extra": _EXTRA,
    },
    fill=_fill,
)
