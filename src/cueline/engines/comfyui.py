"""Pictures and clips from ComfyUI, by a default workflow or by the user's own."""

import hashlib
import math
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from cueline.core.renders.recipes import Offer
from cueline.engines import comfy_outputs, diffusion_inputs
from cueline.engines.base import Sample
from cueline.engines.capabilities import IMAGE_TO_IMAGE, REFERENCES, ImageEngine, VideoEngine
from cueline.engines.comfy_graph import Graph
from cueline.engines.comfy_prompt import ComfyPrompt
from cueline.engines.comfy_workflows import (
    default_workflow,
    filled,
    marked,
    marks,
    read_workflow,
    unplaced,
    with_keys,
)
from cueline.engines.faults import Failed, NeedsOperator, Rejected
from cueline.engines.guides import GUIDE_NAMES, GUIDES, is_guided
from cueline.engines.job import Job
from cueline.engines.prompt_syntax import COMFYUI, escaped_prompt
from cueline.engines.remote import Remote
from cueline.errors import ConfigError

_WORKFLOWS = ("workflow", "image_workflow", "reference_workflow", "guide_workflow")
# Files of models only: some nodes take other values that they do not list.
_MODEL_INPUT = re.compile(r"\w+_name_?\d*")
_MODEL_FILE = re.compile(r".+\.(safetensors|sft|ckpt|gguf)")


class ComfyUI(Remote):
    """`image_workflow` is for a recipe that starts from a picture, `reference_workflow` for one
    with pictures of characters, and `guide_workflow` for one with the stage's guides.

    A document keeps its own copy of each, among its options.
    """

    capability: Literal["image", "video"] = "image"
    url: str = "http://127.0.0.1:8188"
    workflow: Path | None = None
    image_workflow: Path | None = None
    reference_workflow: Path | None = None
    guide_workflow: Path | None = None

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        if self.capability == "video" and not self.workflow:
            raise ConfigError("This engine needs a workflow to make video.")
        if self.workflow and not self.model:
            self.model = self.workflow.stem

    def sample(self) -> Sample:
        return (VideoEngine() if self.capability == "video" else ImageEngine()).sample()

    def offer(self) -> Offer:
        workflows = {}
        with suppress(NeedsOperator):
            workflows = self._workflows()
        return self._offer([self.model] if self.model else [], workflows)

    def inspect(self) -> Offer:
        """A document keeps the workflow that it is first offered, so a bad one is never offered."""
        workflows = self._workflows()
        nodes = {node["class_type"] for graph in workflows.values() for node in graph.values()}
        specs = {name: self._inputs_of(name) for name in sorted(nodes)}
        for name, graph in workflows.items():
            _check_choices(graph, specs)
            if not comfy_outputs.saves(graph, self.capability):
                saver = f"Save{self.capability.title()}"
                raise NeedsOperator(f"its {name} saves no {self.capability}; end it in {saver}")
        return self._offer([str(self.model)] if self.workflow else self._checkpoints(), workflows)

    def unload(self) -> None:
        self.post("/free", json={"unload_models": True, "free_memory": True})

    def produce(self, job: Job) -> bytes:
        graph = self._graph(job)
        values = _values(job) | self._pictures(job, marks(graph))
        outputs = ComfyPrompt(self, job).run(filled(graph, values, job.recipe.options))
        file = comfy_outputs.result(graph, outputs, self.capability)
        reply = self.get("/view", job, params=file, expect=(404,))
        if reply.is_error:
            raise Failed("the file that it saved is gone")
        return reply.content

    def _offer(self, models: list[str], workflows: Mapping[str, Graph]) -> Offer:
        features = [IMAGE_TO_IMAGE] if self.image_workflow or not self.workflow else []
        features += [GUIDES] if features or self.guide_workflow else []
        features += [REFERENCES] if self.reference_workflow else []
        return Offer(models, None, features, {**self.options, **workflows})

    def _workflows(self) -> dict[str, Graph]:
        """As documents keep them, which is without keys."""
        return {name: with_keys(self._read(name), {}) for name in _WORKFLOWS if getattr(self, name)}

    def _read(self, name: str) -> Graph:
        path, from_picture = getattr(self, name), self._is_from_picture(name)
        graph = read_workflow(path, from_picture=from_picture)
        found, missing = marks(graph), unplaced(graph, from_picture=from_picture)
        missing += ["reference1"] if name == "reference_workflow" else []
        if missing := [mark for mark in missing if mark not in found and mark not in self.options]:
            sized = missing[0] in ("width", "height")
            otherwise = ", or give the width and height that it draws in options" if sized else ""
            raise NeedsOperator(
                f"write ${missing[0]} in {path.name} where that should go{otherwise}"
            )
        if bool(found & {*GUIDE_NAMES}) != (name == "guide_workflow"):
            raise NeedsOperator(
                f"write $sketch, $pose or $depth in {path.name}"
                if name == "guide_workflow"
                else f"{path.name} takes a guide, so give it as guide_workflow"
            )
        if "image" in found and not from_picture:
            raise NeedsOperator(f"{path.name} has $image, so give it as image_workflow")
        return self._playable(graph)

    def _playable(self, graph: Graph) -> Graph:
        return comfy_outputs.saving_video(graph) if self.capability == "video" else graph

    def _is_from_picture(self, workflow: str) -> bool:
        return workflow == "image_workflow" or self.capability == "video"

    def _inputs_of(self, node: str) -> dict[str, Any]:
        if not (info := self.get(f"/object_info/{node}").json().get(node)):
            raise NeedsOperator(f"the workflow needs the node {node}, which is not installed")
        return {**info["input"].get("required", {}), **info["input"].get("optional", {})}

    def _checkpoints(self) -> list[str]:
        listed = _choices(self._inputs_of("CheckpointLoaderSimple")["ckpt_name"])
        if not listed:
            raise NeedsOperator("it has no checkpoint; install one, or set workflow")
        if self.model and self.model not in listed:
            raise NeedsOperator(f"it has no checkpoint {self.model!r}, only {', '.join(listed)}")
        return sorted(listed, key=lambda name: name != self.model)

    def _graph(self, job: Job) -> Graph:
        from_picture = self.capability == "image" and bool(self._start(job))
        name = "image_workflow" if from_picture else "workflow"
        if self.reference_workflow and not from_picture and diffusion_inputs.references_of(job):
            name = "reference_workflow"
        if self.guide_workflow and is_guided(job):
            name = "guide_workflow"
        if not getattr(self, name):
            return default_workflow(from_picture=from_picture)
        try:
            graph = job.recipe.options.get(name) or self._read(name)
            graph = marked(graph, from_picture=self._is_from_picture(name))
        except ValueError as error:
            raise Rejected(f"cannot use the document's {name}: {error}") from None
        with suppress(NeedsOperator):
            graph = with_keys(graph, self._read(name))
        return self._playable(graph)

    def _start(self, job: Job) -> Path | None:
        return diffusion_inputs.start_of(job, controlled=bool(self.guide_workflow))

    def _pictures(self, job: Job, wanted: set[str]) -> dict[str, str]:
        """Upload what the workflow asks for. Spare places for references repeat the first."""
        uploaded = {}
        if "image" in wanted:
            if not (start := self._start(job)):
                raise Rejected("the workflow loads a picture, and this render has none to give it")
            uploaded["image"] = self._upload(job, start, diffusion_inputs.size_of(job))
        for guide in sorted(wanted & {*GUIDE_NAMES} & {*job.inputs}):
            uploaded[guide] = self._upload(job, job.inputs[guide], diffusion_inputs.size_of(job))
        references = diffusion_inputs.references_of(job)
        numbered = {f"reference{number}": path for number, path in enumerate(references, 1)}
        for mark in wanted if references else ():
            if mark.startswith("reference"):
                uploaded[mark] = self._upload(job, numbered.get(mark, references[0]), None)
        return uploaded

    def _upload(self, job: Job, path: Path, size: tuple[int, int] | None) -> str:
        data = diffusion_inputs.input_png(path, size)
        file = (f"cueline-{hashlib.sha256(data).hexdigest()[:32]}.png", data, "image/png")
        return str(self.post("/upload/image", job, files={"image": file}).json()["name"])


def _values(job: Job) -> dict[str, Any]:
    width, height = diffusion_inputs.size_of(job)
    timing = {"seconds": 1, "fps": 24, **job.params, **job.recipe.options}
    return {
        "model": job.recipe.model,
        "prompt": escaped_prompt(job.params, COMFYUI),
        "negative": job.params.get("negative") or "",
        "camera": job.params.get("camera") or "",
        "seed": job.seed,
        "width": width,
        "height": height,
        "strength": diffusion_inputs.strength_of(job),
        "seconds": timing["seconds"],
        "fps": timing["fps"],
        # Video models take one frame more than a multiple of eight.
        "frames": math.ceil(timing["seconds"] * timing["fps"] / 8) * 8 + 1,
        # Or a cached result comes back under an old name, which another file may have taken.
        "output": f"cueline/{job.id}",
    }


def _choices(spec: list[Any]) -> list[str] | None:
    if spec[0] == "COMBO":
        return spec[1].get("options")  # type: ignore[no-any-return]
    return spec[0] if isinstance(spec[0], list) else None


def _check_choices(graph: Graph, specs: Mapping[str, Mapping[str, Any]]) -> None:
    for node in graph.values():
        spec = specs[node["class_type"]]
        for name, value in node["inputs"].items():
            is_model = _MODEL_INPUT.fullmatch(name) or _MODEL_FILE.fullmatch(str(value))
            if is_model and name in spec and isinstance(value, str):
                choices = _choices(spec[name])
                if choices is not None and value not in choices and "$" not in value:
                    raise NeedsOperator(f"the workflow's {name} {value!r} is not installed")
