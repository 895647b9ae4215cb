"""An engine that does what a test tells it to."""

import hashlib
import io
import wave
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

from cueline.core.renders.recipes import Offer, Recipe
from cueline.engines.base import Engine, Sample
from cueline.engines.job import Job

Step = bytes | str | BaseException | Callable[[Job], bytes | str]

_SAMPLE = Sample({"sample": True})


class ScriptedEngine(Engine):
    """Each render takes the next step of its script: output to return, an exception to raise, or
    a function of the job. With none left it uses `otherwise`, by default a small, valid output
    that differs for each recipe.

    Set `down` to a fault to have probes and renders raise it. `rendered` and `loads` record what
    it was asked, samples aside.
    """

    def __init__(
        self,
        capability: str = "text",
        *,
        models: Sequence[str] = ("scripted",),
        voices: Sequence[str] | None = None,
        features: Sequence[str] = (),
        otherwise: Step | None = None,
        **settings: Any,
    ) -> None:
        super().__init__(**settings)
        self.capability = capability
        self.offered = Offer(models, voices, features)
        self.otherwise = stand_in if otherwise is None else otherwise
        self.down: BaseException | None = None
        self.rendered: list[Recipe] = []
        self.loads: list[str | None] = []
        self.unloads = 0
        self._script = deque[Step]()

    def then(self, *steps: Step) -> "ScriptedEngine":
        self._script.extend(steps)
        return self

    def offer(self) -> Offer:
        return self.offered

    def probe(self) -> Offer | None:
        if self.down:
            raise self.down
        return self.offered

    def load(self, job: Job) -> None:
        self.loads.append(job.recipe.model)

    def unload(self) -> None:
        self.unloads += 1

    def sample(self) -> Sample:
        return _SAMPLE

    def render(self, job: Job) -> bytes | str:
        if self.down:
            raise self.down
        step = self.otherwise
        if job.params != _SAMPLE.params:
            self.rendered.append(job.recipe)
            step = self._script.popleft() if self._script else step
        if isinstance(step, BaseException):
            raise step
        return step(job) if callable(step) else step


def stand_in(job: Job) -> bytes | str:
    """A second of sound for speech, a picture for an image, and otherwise text."""
    mark = hashlib.sha256(job.recipe.hash.encode()).digest()
    output = io.BytesIO()
    if job.recipe.capability == "speech":
        with wave.open(output, "wb") as sound:
            sound.setparams((1, 2, 16000, 0, "NONE", ""))
            sound.writeframes(mark * 1000)
    elif job.recipe.capability == "image":
        from PIL import Image

        Image.frombytes("RGB", (4, 2), mark[:24]).resize((64, 36)).save(output, "PNG")
    else:
        return f"{dict(job.params)} with seed {job.recipe.seed}"
    return output.getvalue()
