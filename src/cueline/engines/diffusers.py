"""Pictures from a diffusers pipeline on this machine. It needs the `diffusers` extra."""

import inspect
import re
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from cueline.core.renders.recipes import Offer
from cueline.engines import diffusion_inputs
from cueline.engines.capabilities import IMAGE_TO_IMAGE, ImageEngine
from cueline.engines.faults import NeedsOperator, Rejected
from cueline.engines.guides import GUIDES, Guide, is_guided
from cueline.engines.job import Job
from cueline.errors import ConfigError

_TORCH_DEVICE = re.compile(r"(cpu|cuda|mps|xpu)(:\d+)?")


class Diffusers(ImageEngine):
    """`model` is a name on the Hugging Face Hub, or only a label if `path` gives a folder.

    `controlnets` has such a name, or a folder, for each guide that is to be used.
    """

    isolated = True

    path: Path | None = None
    dtype: str | None = None
    options: dict[str, Any] = {}  # noqa: RUF012
    controlnets: dict[Guide, str] = {}  # noqa: RUF012
    controlnet_weight: float = 0.8

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.model = self.model or (self.path.name if self.path else None)
        if not self.model:
            raise ConfigError("This engine needs a model, or the path of a pipeline's folder.")

    def offer(self) -> Offer:
        return Offer([str(self.model)], None, [IMAGE_TO_IMAGE, GUIDES], self.options)

    def probe(self) -> Offer:
        if not all(map(find_spec, ("diffusers", "torch", "transformers"))):
            raise NeedsOperator(
                "diffusers is not installed. In Cueline's source folder, "
                "run: pip install '.[diffusers]'"
            )
        if self.path and not (self.path / "model_index.json").is_file():
            raise NeedsOperator(f"{self.path} is not a pipeline's folder: no model_index.json")
        return self.offer()

    def load(self, job: Job) -> None:
        import torch
        from diffusers import AutoPipelineForText2Image, ControlNetModel

        device = self.device if _TORCH_DEVICE.fullmatch(self.device or "") else None
        device = device or str(torch.accelerator.current_accelerator(True) or "cpu")
        dtype = getattr(torch, self.dtype or ("float32" if device == "cpu" else "float16"))
        self._pipeline = AutoPipelineForText2Image.from_pretrained(
            self.path or self.model, dtype=dtype, token=self.api_key
        ).to(device)
        self._controlnets = [
            ControlNetModel.from_pretrained(name, dtype=dtype, token=self.api_key).to(device)
            for name in self.controlnets.values()
        ]

    def render(self, job: Job) -> bytes:
        import torch
        from diffusers import AutoPipelineForImage2Image, AutoPipelineForText2Image

        def stepped(pipeline: Any, step: int, _timestep: Any, state: Any) -> Any:
            job.progress((step + 1) / pipeline.num_timesteps)
            return state

        size = diffusion_inputs.size_of(job)
        start = diffusion_inputs.start_of(job, controlled=bool(self.controlnets))
        guides = list(self.controlnets) if is_guided(job) else []
        controls = {"controlnet": self._controlnets} if guides else {}
        # Each render has a scheduler of its own, since one keeps its place in a run.
        scheduler = self._pipeline.scheduler.from_config(self._pipeline.scheduler.config)
        task = AutoPipelineForImage2Image if start else AutoPipelineForText2Image
        pipeline = task.from_pipe(self._pipeline, scheduler=scheduler, **controls)
        pipeline.set_progress_bar_config(disable=True)
        arguments = {
            "negative_prompt": job.params.get("negative"),
            "width": size[0],
            "height": size[1],
            "image": start and diffusion_inputs.filling(start, size),
            "strength": start and diffusion_inputs.strength_of(job),
            # On the CPU, so that a seed gives the same picture on any device.
            "generator": torch.Generator().manual_seed(job.seed),
            "callback_on_step_end": stepped,
        }
        if guides:
            arguments["image"] = [diffusion_inputs.control_picture(job, each) for each in guides]
            arguments["controlnet_conditioning_scale"] = [self.controlnet_weight] * len(guides)
        taken = inspect.signature(pipeline.__call__).parameters
        if unknown := set(job.recipe.options) - set(taken) - set(arguments):
            raise Rejected(f"the pipeline has no option {min(unknown)!r}")
        arguments = {**job.recipe.options, **arguments}
        given = {k: v for k, v in arguments.items() if k in taken and v is not None}
        result = pipeline(prompt=job.params["prompt"], **given)
        if any(getattr(result, "nsfw_content_detected", None) or ()):
            raise Rejected("the pipeline's safety checker blanked the picture")
        return diffusion_inputs.png(result.images[0])
