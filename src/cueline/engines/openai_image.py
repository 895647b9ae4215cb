"""Pictures from `/images/generations` and `/images/edits`: OpenAI, LocalAI and the like."""

import base64
import math
import re
from dataclasses import replace

import httpx

from cueline.core.renders.recipes import Offer
from cueline.engines.capabilities import IMAGE_TO_IMAGE, REFERENCES, ImageEngine
from cueline.engines.diffusion_inputs import (
    input_png,
    negative_of,
    prompt_of,
    references_of,
    size_of,
)
from cueline.engines.faults import Failed
from cueline.engines.job import Job
from cueline.engines.openai_api import OpenAIApi
from cueline.engines.prompt_syntax import LOCALAI
from cueline.engines.replies import fault_of, problem_of

_GPT_IMAGE = "gpt-image"
# Models that follow instructions. A diffusion model draws what it is told to avoid.
_INSTRUCTED = re.compile("gpt|dall-e|gemini")
# For a model that refuses the size asked for.
_FIXED_SIZES = ((1024, 1024), (1536, 1024), (1024, 1536), (1792, 1024), (1024, 1792))
# What GPT image models take: the total, each edge and its step, and the widest shape.
_LEAST_PIXELS, _MOST_PIXELS, _LONGEST_EDGE, _STEP, _WIDEST = 655_360, 8_294_400, 3840, 16, 3
_MOST_PICTURES = 16


class OpenAIImage(OpenAIApi, ImageEngine):
    def offer(self) -> Offer:
        edits = _GPT_IMAGE in str(self.model)
        return replace(super().offer(), features=[IMAGE_TO_IMAGE, REFERENCES] if edits else [])

    def produce(self, job: Job) -> bytes:
        reply = self._draw(job)
        result = reply.json()["data"][0]
        if encoded := result.get("b64_json"):
            return base64.b64decode(encoded)
        # The link is signed, and may be to another host, so the key stays here.
        download = self.send("GET", str(reply.url.join(result["url"])), job)
        if not download.is_success:
            raise Failed(f"its link to the picture gave HTTP {download.status_code}")
        return download.content

    def _draw(self, job: Job) -> httpx.Response:
        model, pictures = str(job.recipe.model), _pictures(job)
        options = {k: v for k, v in job.recipe.options.items() if k not in ("width", "height")}
        request: dict[str, object] = {} if _GPT_IMAGE in model else {"response_format": "b64_json"}
        request |= {**options, "model": model, "prompt": self._prompt(job), "n": 1}
        for size in [options["size"]] if "size" in options else _sizes(model, size_of(job)):
            sized = request | {"size": size}
            if pictures:
                reply = self.post("/images/edits", job, data=sized, files=pictures, expect=(400,))
            else:
                reply = self.post("/images/generations", job, json=sized, expect=(400,))
            if reply.is_success:
                return reply
            if problem_of(reply).get("param") != "size":
                break
        raise fault_of(reply, self.redacted)

    def _prompt(self, job: Job) -> str:
        negative = negative_of(job)
        if self.is_localai:
            return "|".join(filter(None, [prompt_of(job, LOCALAI), negative.replace("|", ",")]))
        told = negative and _INSTRUCTED.search(str(job.recipe.model))
        return prompt_of(job, ()) + (f"\n\nAvoid: {negative}" if told else "")


def _sizes(model: str, asked: tuple[int, int]) -> list[str]:
    """Best first."""
    shape = asked[0] / asked[1]
    fixed = sorted(_FIXED_SIZES, key=lambda size: abs(math.log(size[0] / size[1] / shape)))
    best = _within_limits(*asked) if _GPT_IMAGE in model else asked
    return [f"{width}x{height}" for width, height in dict.fromkeys([best, *fixed])]


def _within_limits(width: float, height: float) -> tuple[int, int]:
    width, height = min(width, height * _WIDEST), min(height, width * _WIDEST)
    grow = math.sqrt(_LEAST_PIXELS / (width * height))
    room = min(math.sqrt(_MOST_PIXELS / (width * height)), _LONGEST_EDGE / max(width, height))
    scale, rounded = (grow, math.ceil) if grow > 1 else (min(room, 1), math.floor)
    across, down = (rounded(side * scale / _STEP) * _STEP for side in (width, height))
    return min(across, down * _WIDEST), min(down, across * _WIDEST)


def _pictures(job: Job) -> list[tuple[str, tuple[str, bytes, str]]]:
    if _GPT_IMAGE not in str(job.recipe.model):
        return []
    start = [job.inputs["image"]] if "image" in job.inputs else []
    return [
        ("image[]", (f"{number}.png", input_png(path), "image/png"))
        for number, path in enumerate([*start, *references_of(job)][:_MOST_PICTURES])
    ]
