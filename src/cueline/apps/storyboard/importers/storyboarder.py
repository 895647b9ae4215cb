"""Reads a Storyboarder scene, or a project's folder of scenes, with pictures, sound and timing."""

import io
import re
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from cueline.apps.storyboard.importers.dialogue_cells import read_lines
from cueline.apps.storyboard.importers.pictures import MAX_PICTURES, in_parallel, natural_order
from cueline.apps.storyboard.importers.storyboarder_order import scene_numbers
from cueline.apps.storyboard.kind import MAX_SHOT_SECONDS
from cueline.errors import InvalidInput, NotFound, TooLarge, first_problem
from cueline.formats.drafts import Draft
from cueline.formats.importing import DraftImporter
from cueline.formats.json_files import read_json
from cueline.formats.source import Source
from cueline.media.intake import keep
from cueline.store.files import Media

# From the bottom up. Old projects keep their `fill` at the board's own `url`.
_LAYERS = ("shot-generator", "reference", "fill", "tone", "pencil", "ink", "notes")
_REFERENCE_OPACITY = 0.75
_SCENE_FOLDER = re.compile(r"Scene-(\d+)-(.*?)(?:-\1)?-([0-9A-Z]{5})")


class _Record(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True)


class _Layer(_Record):
    url: str
    opacity: float = Field(_REFERENCE_OPACITY, ge=0, le=1)


class _Audio(_Record):
    filename: str


class _Board(_Record):
    uid: str | None = None
    url: str | None = None
    shot: str | None = None
    action: str | None = None
    dialogue: str | None = None
    notes: str | None = None
    duration: float | None = Field(None, ge=0, le=MAX_SHOT_SECONDS * 1000)
    layers: dict[str, _Layer | None] | None = None
    audio: _Audio | None = None


class _Scene(_Record):
    boards: list[_Board] = Field(fail_fast=True)
    aspect: float = Field(16 / 9, alias="aspectRatio", ge=0.25, le=4)
    fps: float = Field(24, ge=1, le=120)
    timing: float = Field(2000, alias="defaultBoardTiming", ge=0, le=MAX_SHOT_SECONDS * 1000)


def read(source: Source) -> Draft:
    paths = _scene_files(source) if source.path.is_dir() else [Path(source.path.name)]
    numbers = scene_numbers(source, paths) if source.path.is_dir() else {}
    paths = list(numbers) or paths
    scenes: dict[Path, _Scene] = {}
    room = MAX_PICTURES
    for path in paths:
        scenes[path] = _load(
            source.beside(str(path)) if source.path.is_dir() else source.path, room
        )
        room -= len(scenes[path].boards)
    first = scenes[paths[0]]
    # The boards are timed already, and reading their action aloud would not fit.
    fields = {"aspect": _aspect(first.aspect), "fps": first.fps, "narration": False}
    drafts = [_scene(source, path, scene, numbers.get(path)) for path, scene in scenes.items()]
    return Draft(fields=fields, children=drafts)


def recognises(source: Source) -> bool:
    return bool(_scene_files(source))


IMPORTER = DraftImporter("storyboard", read, recognises)


def _scene_files(source: Source) -> list[Path]:
    patterns = ("*.storyboarder", "*/*.storyboarder", "storyboards/*/*.storyboarder")
    for pattern in patterns:
        found = [path.relative_to(source.folder) for path in source.folder.glob(pattern)]
        # Storyboarder copies a scene to `-backup` before it converts an old one.
        found = [path for path in found if not re.search(r"(^|/)\.|-backup/", str(path))]
        if found:
            return sorted(found, key=natural_order)
    return []


def _load(path: Path, room: int) -> _Scene:
    content = read_json(path)
    boards = content.get("boards") if isinstance(content, dict) else None
    if not isinstance(boards, list):
        raise InvalidInput(f"{path.name} is not a Storyboarder scene: it has no boards.")
    if len(boards) > room:
        raise TooLarge(f"A Storyboarder project is limited to {MAX_PICTURES:,} boards.")
    try:
        return _Scene.model_validate(content)
    except ValidationError as error:
        problem = re.sub(
            r"^boards: (\d+)", lambda found: f"board {int(found[1]) + 1}", first_problem(error)
        )
        raise InvalidInput(f"{path.name}, {problem}.") from None


def _aspect(ratio: float) -> str:
    simple = Fraction(ratio).limit_denominator(16)
    exact = abs(simple - ratio) < 0.002
    return f"{simple.numerator}:{simple.denominator}" if exact else f"{ratio:.2f}:1"


def _scene(source: Source, path: Path, scene: _Scene, position: int | None) -> Draft:
    images = path.parent / "images"
    shots = in_parallel(partial(_shot, source, images, scene), scene.boards)
    for number, (_, missing) in enumerate(shots, 1):
        source.notes += [f"{path.name}, board {number}: {name} is missing." for name in missing]
    draft = Draft("scene", children=[shot for shot, _ in shots])
    if named := _SCENE_FOLDER.fullmatch(path.stem):
        draft.labels, draft.id = {"number": named[1]}, named[3]
        draft.fields = {"heading": named[2].replace("-", " ")}
    if position:
        draft.labels = {"number": str(position)}
    return draft


def _shot(source: Source, images: Path, scene: _Scene, board: _Board) -> tuple[Draft, list[str]]:
    """With the names of its files that are not there."""
    milliseconds = board.duration or scene.timing
    fields: dict[str, Any] = {
        "description": (board.action or "").strip() or None,
        "notes": (board.notes or "").strip() or None,
        "seconds": max(milliseconds / 1000, 0.01) if milliseconds else None,
    }
    lines = [Draft("line", line) for line in read_lines((board.dialogue or "").strip())]
    shot = Draft("shot", fields, lines, board.uid, {"number": board.shot})

    layers = _layers(source, images, board)
    sounds = [str(images / board.audio.filename)] if board.audio else []
    missing = [name for name in [*layers, *sounds] if not _exists(source, name)]
    if drawn := {name: opacity for name, opacity in layers.items() if name not in missing}:
        shot.uploads["frame"] = _flattened(source, drawn)
    if sounds and sounds[0] not in missing:
        shot.uploads["sound"] = source.keep(sounds[0], "audio")
    return shot, missing


def _layers(source: Source, images: Path, board: _Board) -> dict[str, float]:
    """Each file of the picture, from the bottom up, with its opacity."""
    layers = {name: layer for name, layer in (board.layers or {}).items() if layer}
    if board.url and "fill" not in layers and _exists(source, str(images / board.url)):
        layers["fill"] = _Layer(url=board.url, opacity=1)
    return {
        str(images / layers[name].url): layers[name].opacity if name == "reference" else 1
        for name in _LAYERS
        if name in layers
    }


def _exists(source: Source, name: str) -> bool:
    try:
        source.beside(name)
    except NotFound:
        return False
    return True


def _flattened(source: Source, layers: dict[str, float]) -> Media:
    from PIL import Image

    from cueline.media.probe import MAX_PIXELS

    sheet = None
    for name, opacity in layers.items():
        try:
            with Image.open(source.beside(name), formats=("PNG", "JPEG")) as opened:
                if opened.width * opened.height > MAX_PIXELS:
                    raise Image.DecompressionBombError
                layer = opened.convert("RGBA")
        except Image.DecompressionBombError:
            raise TooLarge(f"{name} is over {MAX_PIXELS // 10**6} million pixels.") from None
        except (OSError, ValueError, SyntaxError):
            raise InvalidInput(f"{name} is not a picture that can be decoded.") from None
        sheet = sheet or Image.new("RGB", layer.size, "white")
        layer = layer.resize(sheet.size)
        sheet.paste(
            layer, mask=layer.getchannel("A").point([round(a * opacity) for a in range(256)])
        )
    assert sheet is not None
    encoded = io.BytesIO()
    sheet.save(encoded, "PNG", compress_level=1)
    return keep(source.files, encoded.getvalue())
