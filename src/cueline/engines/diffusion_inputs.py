"""An image recipe's size, words and pictures, in the form that diffusion models take."""

import io
import math
import re
from pathlib import Path

from PIL import Image, ImageOps

from cueline.engines.guides import is_guided
from cueline.engines.job import Job
from cueline.engines.prompt_syntax import Escapes, escaped_prompt
from cueline.media.stills import open_still

DEFAULT_STRENGTH = 0.6
# Lines on white paper must be mostly painted over.
_SKETCH_STRENGTH = 0.8

_SIZE_STEP = 16
# Past this size, Stable Diffusion 1.5 draws people twice.
_SD_1_5_PIXELS = 768 * 432
_SD_1_5 = re.compile(r"(?<![a-z])(sd[-_ ]?v?1[-_.]?5|v1-5-pruned|diffusion-v1-5)(?!\d)", re.I)
_PREVIEW_SIZE = (320, 320)
# stable-diffusion.cpp takes settings from between these, wherever they stand in a prompt.
_SERVER_COMMAND = re.compile(r"</?sd_cpp_extra_args>")


def size_of(job: Job) -> tuple[int, int]:
    """The document's options outrank the recipe, for a model that draws well at one size only."""
    asked = {"width": 1024, "height": 1024, **job.params}
    if _SD_1_5.search(job.recipe.model or ""):
        scale = min(math.sqrt(_SD_1_5_PIXELS / (asked["width"] * asked["height"])), 1)
        asked = {side: asked[side] * scale for side in ("width", "height")}
    asked.update(job.recipe.options)
    width, height = (max(round(asked[side] / _SIZE_STEP), 1) for side in ("width", "height"))
    return width * _SIZE_STEP, height * _SIZE_STEP


def prompt_of(job: Job, escapes: Escapes) -> str:
    return _SERVER_COMMAND.sub(" ", escaped_prompt(job.params, escapes))


def negative_of(job: Job) -> str:
    return _SERVER_COMMAND.sub(" ", job.params.get("negative") or "")


def strength_of(job: Job) -> float:
    usual = _SKETCH_STRENGTH if is_guided(job) else DEFAULT_STRENGTH
    return float(job.params.get("strength", usual))


def start_of(job: Job, *, controlled: bool) -> Path | None:
    """Where no ControlNet takes the guides, the sketch is the start picture."""
    return job.inputs.get("sketch" if is_guided(job) and not controlled else "image")


def control_picture(job: Job, guide: str) -> Image.Image:
    """ControlNets are trained on white lines over black."""
    picture = filling(job.inputs[guide], size_of(job)).convert("RGB")
    return ImageOps.invert(picture) if guide == "sketch" else picture


def references_of(job: Job) -> list[Path]:
    names = [name for name in job.inputs if name.startswith("reference-")]
    return [job.inputs[name] for name in sorted(names, key=lambda name: (len(name), name))]


def filling(path: Path, size: tuple[int, int]) -> Image.Image:
    return ImageOps.fit(open_still(path), size, Image.Resampling.LANCZOS)


def input_png(path: Path, size: tuple[int, int] | None = None) -> bytes:
    """Any take or upload as a picture that every server reads, trimmed to fill `size`."""
    return png(filling(path, size) if size else open_still(path))


def png(picture: Image.Image) -> bytes:
    output = io.BytesIO()
    picture.save(output, "PNG", compress_level=3)
    return output.getvalue()


def small_preview(data: bytes) -> bytes | None:
    """A preview is never worth a failed render, so one that cannot be read is dropped."""
    try:
        picture = Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "WEBP")).convert("RGB")
    except OSError:
        return None
    picture.thumbnail(_PREVIEW_SIZE)
    picture.save(output := io.BytesIO(), "JPEG")
    return output.getvalue()
