"""The stage's guides, as an image engine gets them: inputs named `sketch`, `pose` and `depth`."""

from typing import Literal

from cueline.engines.job import Job

# The feature of an engine that takes them.
GUIDES = "guides"
Guide = Literal["sketch", "pose", "depth"]
GUIDE_NAMES: tuple[Guide, ...] = ("sketch", "pose", "depth")


def is_guided(job: Job) -> bool:
    return GUIDES in job.recipe.features
