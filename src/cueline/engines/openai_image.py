"""Pictures from `/images/generations` and `/images/edits`: OpenAI, LocalAI and the like."""

import base64
import math
from dataclasses import replace
from typing import Any

from cueline.core.renders.recipes import Offer
from cueline.engines.capabilities import IMAGE_TO_IMAGE, REFERENCES, ImageEngine
from cueline.engines.diffusion_inputs import input_png, references_of, size_of, words_of
from cueline.engines.faults import Failed
from cueline.engines.job import Job
from cueline.engines.openai_api import OpenAIApi

_GPT_IMAGE = "gpt-image"
_SIZES = {
    _GPT_IMAGE: [(1024, 1024), (1536, 1024), (1024, 1536)],
    "dall-e-3": [(1024, 1024), (1792, 1024), (1024, 1792)],
    "dall-e-2": [(1024, 1024)],
}
_MOST_PICTURES = 16


class OpenAIImage(OpenAIApi, ImageEngine):
    def offer(self) -> Offer:
        edits = _GPT_IMAGE in str(self.model)
        return replace(super().offer(), features=[IMAGE_TO_IMAGE, REFERENCES] if edits else [])

    def produce(self, job: Job) -> bytes:
        request = _request(job)
        if pictures := _pictures(job):
            reply = self.post("/images/edits", job, data=request, files=pictures)
        else:
            reply = self.post("/images/generations", job, json=request)
        result = reply.json()["data"][0]
        if encoded := result.get("b64_json"):
            return base64.b64decode(encoded)
        # The link is signed, and may be to another host, so the key stays here.
        download = self.send("GET", str(reply.url.join(result["url"])), job)
        if not download.is_success:
            raise Failed(f"its link to the picture gave HTTP {download.status_code}")
        return download.content


def _request(job: Job) -> dict[str, Any]:
    model, negative = str(job.recipe.model), words_of(job, "negative")
    options = {k: v for k, v in job.recipe.options.items() if k not in ("width", "height")}
    return {
        "size": "{}x{}".format(*_nearest_size(model, size_of(job))),
        **({} if _GPT_IMAGE in model else {"response_format": "b64_json"}),
        **options,
        "model": model,
        "prompt": words_of(job, "prompt") + (f"\n\nAvoid: {negative}" if negative else ""),
        "n": 1,
    }


def _nearest_size(model: str, asked: tuple[int, int]) -> tuple[int, int]:
    sizes = next((sizes for family, sizes in _SIZES.items() if family in model), [asked])
    return min(sizes, key=lambda size: abs(math.log(size[0] * asked[1] / (size[1] * asked[0]))))


def _pictures(job: Job) -> list[tuple[str, tuple[str, bytes, str]]]:
    if _GPT_IMAGE not in str(job.recipe.model):
        return []
    start = [job.inputs["image"]] if "image" in job.inputs else []
    return [
        ("image[]", (f"{number}.png", input_png(path), "image/png"))
        for number, path in enumerate([*start, *references_of(job)][:_MOST_PICTURES])
    ]
