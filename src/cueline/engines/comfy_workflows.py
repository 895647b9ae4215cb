"""ComfyUI workflows in the API format, and where a recipe's values go in one.

A workflow marks a place with a name such as `$prompt`. Where it has no mark, the place is found
by following its links, so an export works unchanged.
"""

import copy
import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from cueline.engines.faults import NeedsOperator

Graph = dict[str, dict[str, Any]]

MAX_WORKFLOW_BYTES = 256 * 1024

_MARK = re.compile(r"\$([a-z_]+\d*)")
_TEXT_INPUTS = ("text", "text_g", "text_l", "clip_l", "clip_g", "t5xxl", "prompt")
_CANVAS = re.compile(r"^Empty|ToVideo|Img2Vid|VideoLatent", re.IGNORECASE)


def read_workflow(path: Path, *, from_picture: bool) -> Graph:
    """With every place marked."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_WORKFLOW_BYTES + 1)
        if len(data) > MAX_WORKFLOW_BYTES:
            raise ValueError(f"it is over {MAX_WORKFLOW_BYTES // 1024} KB")
        return marked(json.loads(data), from_picture=from_picture)
    except OSError as error:
        raise NeedsOperator(f"cannot read the workflow {path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise NeedsOperator(f"cannot use the workflow {path.name}: {error}") from None


def default_workflow(*, from_picture: bool) -> Graph:
    """For any checkpoint that holds its own text encoder and VAE."""
    sampling = {"steps": 20, "cfg": 7, "sampler_name": "euler", "scheduler": "normal"}
    links = {"model": ["1", 0], "positive": ["2", 0], "negative": ["3", 0]}
    denoise = "$strength" if from_picture else 1
    graph = {
        "1": _node("CheckpointLoaderSimple", ckpt_name="$model"),
        "2": _node("CLIPTextEncode", clip=["1", 1], text="$prompt"),
        "3": _node("CLIPTextEncode", clip=["1", 1], text="$negative"),
        "4": _node("EmptyLatentImage", width="$width", height="$height", batch_size=1),
        "5": _node(
            "KSampler", **links, **sampling, latent_image=["4", 0], seed="$seed", denoise=denoise
        ),
        "6": _node("VAEDecode", samples=["5", 0], vae=["1", 2]),
        "7": _node("SaveImage", images=["6", 0], filename_prefix="$output"),
    }
    if from_picture:
        graph["4"] = _node("VAEEncode", pixels=["8", 0], vae=["1", 2])
        graph["8"] = _node("LoadImage", image="$image")
    return graph


def marked(workflow: Any, *, from_picture: bool = False) -> Graph:
    """Unless it is to start from a picture, one that it loads is its own, such as a style."""
    graph = _checked(workflow)
    given = marks(graph) | (set() if from_picture else {"image"})
    for mark, inputs, name in list(_places(graph)):
        if mark not in given and not _is_link(inputs[name]) and not _marks_in(inputs[name]):
            # What the workflow avoids is part of its look, so the recipe only adds to it.
            kept = f"{inputs[name]}, " if mark == "negative" and inputs[name] else ""
            inputs[name] = f"{kept}${mark}"
    return graph


def marks(graph: Graph) -> set[str]:
    values = (value for node in graph.values() for value in node["inputs"].values())
    return {mark for value in values for mark in _marks_in(value)}


def filled(graph: Graph, values: Mapping[str, Any], options: Mapping[str, Any]) -> Graph:
    """An option fills the mark of its name, and replaces each plain input of that name."""
    known = {**options, **values}
    # The size is the canvas's alone, and not an upscaler's.
    replacing = {name: each for name, each in options.items() if name not in ("width", "height")}

    def fill(name: str, value: Any) -> Any:
        if not _marks_in(value):
            return value if _is_link(value) else replacing.get(name, value)
        if value[1:] in known and value[0] == "$":
            return known[value[1:]]
        # In one pass, so that a `$seed` in someone's prompt stays as they typed it.
        return _MARK.sub(lambda mark: str(known.get(mark[1], mark[0])), value)

    return {
        key: {**node, "inputs": {name: fill(name, value) for name, value in node["inputs"].items()}}
        for key, node in graph.items()
    }


def _checked(workflow: Any) -> Graph:
    if isinstance(workflow, dict) and isinstance(workflow.get("nodes"), list):
        raise ValueError("it is in the UI format. In ComfyUI, choose File > Export (API)")
    if isinstance(workflow, dict):
        workflow = workflow.get("prompt", workflow)
    if not (workflow and isinstance(workflow, dict) and all(map(_is_node, workflow.values()))):
        raise ValueError("it is not in the API format. In ComfyUI, choose File > Export (API)")
    return {
        key: {"class_type": node["class_type"], "inputs": copy.deepcopy(node["inputs"])}
        for key, node in workflow.items()
    }


def _places(graph: Graph) -> Iterator[tuple[str, dict[str, Any], str]]:
    """Each mark, with the inputs and the name of a place that suits it. The first found wins."""
    for role, mark in (("positive", "prompt"), ("negative", "negative")):
        for inputs in _encoders(graph, role):
            for name in filter(inputs.__contains__, _TEXT_INPUTS):
                yield mark, *_typed_in(graph, inputs, name)
    loaders = [node["inputs"] for node in graph.values() if node["class_type"] == "LoadImage"]
    if len(loaders) == 1 and "image" in loaders[0]:
        yield "image", loaders[0], "image"
    for node in graph.values():
        names = {"seed": "seed", "noise_seed": "seed", "filename_prefix": "output"}
        names |= {"prompt": "prompt", "positive_prompt": "prompt", "negative_prompt": "negative"}
        if _CANVAS.search(node["class_type"]):
            names |= {"width": "width", "height": "height"}
        inputs = node["inputs"]
        yield from ((mark, inputs, name) for name, mark in names.items() if name in inputs)


def _encoders(graph: Graph, role: str) -> Iterator[dict[str, Any]]:
    """The inputs of the nodes whose text reaches a sampler as its positive or negative."""
    waiting = [node["inputs"].get(role) for node in graph.values()]
    if role == "positive":
        guiders = (node for node in graph.values() if node["class_type"] == "BasicGuider")
        waiting += [node["inputs"].get("conditioning") for node in guiders]
    seen = set()
    while waiting:
        link: Any = waiting.pop()
        if _is_link(link) and link[0] in graph and link[0] not in seen:
            seen.add(link[0])
            inputs = graph[link[0]]["inputs"]
            yield inputs
            waiting += [value for name, value in inputs.items() if name.startswith("conditioning")]


def _typed_in(graph: Graph, inputs: dict[str, Any], name: str) -> tuple[dict[str, Any], str]:
    """The input itself, or that of the node which does nothing but hold its text."""
    source = graph.get(inputs[name][0]) if _is_link(inputs[name]) else None
    if source and source["class_type"].startswith("PrimitiveString") and source["inputs"]:
        return source["inputs"], next(iter(source["inputs"]))
    return inputs, name


def _marks_in(value: Any) -> list[str]:
    return _MARK.findall(value) if isinstance(value, str) else []


def _node(class_type: str, **inputs: Any) -> dict[str, Any]:
    return {"class_type": class_type, "inputs": inputs}


def _is_node(node: Any) -> bool:
    return (
        isinstance(node, dict)
        and isinstance(node.get("class_type"), str)
        and isinstance(node.get("inputs"), dict)
    )


def _is_link(value: Any) -> bool:
    return isinstance(value, list) and len(value) == 2 and isinstance(value[0], str)
