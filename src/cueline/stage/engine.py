"""The built-in engine that draws a picture that the stage has planned."""

import os
from collections.abc import Mapping
from typing import Any

from cueline.core.renders.recipes import Offer, Recipe
from cueline.engines.base import Sample
from cueline.engines.capabilities import ImageEngine
from cueline.engines.faults import Rejected
from cueline.engines.job import Job
from cueline.stage.picture import Figure, Look, Picture, Scenery, Setup
from cueline.stage.records import read_picture, to_json

MODEL = "stage"


def drawing(picture: Picture) -> Recipe:
    return Recipe("image", to_json(picture), model=MODEL)


class Stage(ImageEngine):
    """Its parameters are a `Picture`, and perhaps the name of a `guide`."""

    sets_defaults = False
    # Drawing holds Python's lock, which would slow a server and leave other cores idle.
    isolated = True
    process_each = True
    concurrency: int = min(os.cpu_count() or 1, 4)

    def offer(self) -> Offer:
        return Offer([MODEL])

    def sample(self) -> Sample:
        figure = Figure("", Look("#4f86b8"), (0, 0.3), 20, gesture="wave", expression="happy")
        return Sample(to_json(Picture(Scenery("home"), (figure,), Setup("medium wide", ("",)))))

    def render(self, job: Job) -> bytes:
        return drawn_png(job.params)


def drawn_png(params: Mapping[str, Any]) -> bytes:
    """`params` are a `Picture`'s, with the name of a `guide` if that is wanted in its place."""
    from cueline.stage.draw.frame import svg
    from cueline.stage.draw.guides import GUIDES
    from cueline.stage.draw.raster import png

    try:
        picture = read_picture({name: each for name, each in params.items() if name != "guide"})
    except ValueError as error:
        raise Rejected(f"this is no picture of the stage's: {error}") from None
    return png(GUIDES.get(params.get("guide", ""), svg)(picture))
