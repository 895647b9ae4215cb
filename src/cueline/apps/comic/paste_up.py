"""Lays finished pictures out on one sheet, as a comic's panels are on its page."""

import io
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cueline.core.renders.recipes import Offer
from cueline.engines.base import Engine, Sample
from cueline.engines.job import Job
from cueline.stage.engine import drawn_png

if TYPE_CHECKING:
    from PIL.Image import Image

MODEL = "paste-up"


class PasteUp(Engine):
    """Fills each of `boxes`, by name `[left, top, width, height]`, with the input of that name.

    A box that has none may have a picture of the stage's in `drawings`.
    """

    capability = "image"
    sets_defaults = False
    concurrency: int = 2

    def offer(self) -> Offer:
        return Offer([MODEL])

    def sample(self) -> Sample:
        return Sample({"width": 64, "height": 96, "boxes": {}})

    def render(self, job: Job) -> bytes:
        from cueline.media.prints import jpeg

        return jpeg(paste_up(job.params, job.inputs))


def paste_up(params: Mapping[str, Any], pictures: Mapping[str, Path]) -> "Image":
    """Each is trimmed about its centre to its box's shape. A box with none is left white."""
    from PIL import Image, ImageOps

    from cueline.media.stills import open_still

    sheet = Image.new("RGB", (params["width"], params["height"]), "white")
    for name, path in pictures.items():
        left, top, width, height = params["boxes"][name]
        sheet.paste(ImageOps.fit(open_still(path), (width, height)), (left, top))
    for name, picture in params.get("drawings", {}).items():
        sheet.paste(Image.open(io.BytesIO(drawn_png(picture))), tuple(params["boxes"][name][:2]))
    return sheet
