"""What the columns of a shot list can hold, and what people call them."""

import re
import unicodedata
from enum import StrEnum

from cueline.core.documents.document import Document

# An export says in this header which board its ids belong to.
BOARD_MARK = re.compile(r"Shot ID \(board ([0-9a-f]{8})\)")
# Before the name of an extra that would be taken for another column.
EXTRA_PREFIX = "Extra: "


class Holds(StrEnum):
    SCENE_ID = "scene_id"
    SCENE_NUMBER = "scene_number"
    HEADING = "heading"
    SYNOPSIS = "synopsis"
    ID = "id"
    NUMBER = "number"
    DESCRIPTION = "description"
    FRAMING = "framing"
    CAMERA = "camera"
    SECONDS = "seconds"
    CHARACTER = "character"
    DIALOGUE = "dialogue"
    NOTES = "notes"
    PROMPT = "prompt"
    PICTURE = "picture"
    SOUND = "sound"
    DATA = "cueline_data"
    EXTRA = "extra"
    IGNORE = "ignore"


# Several columns may hold each of these. Their cells are joined.
SHARED = {Holds.HEADING, Holds.CAMERA, Holds.NOTES, Holds.EXTRA, Holds.IGNORE}

_ABBREVIATIONS = {"#": "number", "no": "number", "nr": "number", "num": "number", "nº": "number"}
_IN_BRACKETS = re.compile(r"[(\[][^()\[\]]*[)\]]")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_WORD = re.compile(r"[^\W_]+|#")


def board_mark(document: Document) -> str:
    return document.identity[:8]


def words_of(label: str) -> list[str]:
    plain = unicodedata.normalize("NFKC", _CAMEL_HUMP.sub(" ", label)).casefold()
    return [_ABBREVIATIONS.get(word, word) for word in _WORD.findall(plain)]


def key_of(label: str) -> str:
    """`Shot #`, `shot_no` and `ShotNumber (optional)` are one name."""
    return "".join(words_of(_IN_BRACKETS.sub(" ", label)))


def _by_key(names: dict[Holds, str]) -> dict[str, Holds]:
    return {key_of(name): holds for holds, listed in names.items() for name in listed.split(",")}


CERTAIN = _by_key(
    {
        Holds.SCENE_ID: "scene id",
        Holds.SCENE_NUMBER: "scene number, sc number",
        Holds.HEADING: "heading, scene heading, slugline, slug, scene name, scene title",
        Holds.SYNOPSIS: "synopsis, scene synopsis, scene summary",
        Holds.ID: "shot id",
        Holds.NUMBER: "shot number, panel number, frame number, board number, 镜号",
        Holds.DESCRIPTION: (
            "description, shot description, desc, visual description, action description, "
            "description action, beschreibung, descripción, descrição, descrizione, 画面内容"
        ),
        Holds.FRAMING: (
            "framing, shot size, size, einstellungsgröße, einstellungsgrösse, cadrage, "
            "valeur de plan, encuadre, 景别"
        ),
        Holds.CAMERA: (
            "camera, angle, camera angle, shot angle, movement, camera movement, move, "
            "camera move, camera motion, kamera, caméra, cámara, 运镜"
        ),
        Holds.SECONDS: (
            "duration, shot duration, dur, seconds, secs, sec, shot length, screen time, "
            "est duration, estimated duration, dauer, durée, duración, duração, durata, 时长"
        ),
        Holds.CHARACTER: "speaker",
        Holds.DIALOGUE: "dialogue, dialog, dialogue cue, diálogo, dialogo, 台词",
        Holds.NOTES: (
            "notes, note, comments, comment, remarks, director notes, director's notes, "
            "notizen, anmerkungen, notas, 备注"
        ),
        Holds.PROMPT: "prompt, image prompt",
        Holds.PICTURE: "picture file, image file, frame file, image path, picture path",
        Holds.SOUND: "sound file, audio file",
        Holds.DATA: "cueline data",
    }
)

# Each holds this only if no other column is certain to. The likeliest come first.
LIKELY = _by_key(
    {
        Holds.HEADING: "int ext, i e, interior exterior, location, setting, day night, d n, "
        "time of day",
        Holds.ID: "id",
        Holds.NUMBER: "number, panel, cut, slate, setup, order",
        Holds.DESCRIPTION: (
            "action, subject action, visual, visuals, video, what happens, what we see, "
            "scene description, content, details, subject, summary, handlung, acción"
        ),
        Holds.FRAMING: "shot type, type of shot, type, frame size",
        Holds.SECONDS: "length, runtime, running time, frames",
        Holds.CHARACTER: "character, who",
        Holds.DIALOGUE: "line, lines, speech, voice over, vo, narration, script, audio dialogue",
    }
)

# What these hold shows in their cells.
SCENE_NAMES = set(map(key_of, ["scene", "sc", "szene", "scène", "escena", "cena", "场景"]))
SHOT_NAMES = set(map(key_of, ["shot", "sh", "einstellung", "plan", "plano"]))
TIME_NAMES = set(map(key_of, ["time", "timing", "zeit"]))
PICTURE_NAMES = {
    *("picture", "image", "frame", "storyboard", "board", "sketch", "thumbnail", "still", "photo"),
    *("reference", "file", "filename", "bild", "imagen"),
}
SOUND_NAMES = {"audio", "sound", "sfx"}
KNOWN = {*CERTAIN, *LIKELY, *SCENE_NAMES, *SHOT_NAMES, *TIME_NAMES, *PICTURE_NAMES, *SOUND_NAMES}
