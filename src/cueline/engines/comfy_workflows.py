"""ComfyUI workflows in the API format, and the marks that take a recipe's values.

A workflow marks a place with a name such as `$prompt`. Where it has no mark, the place is found
by following its links, so an export works unchanged.
"""

import copy
import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from cueline.engines import comfy_places as places
from cueline.engines.comfy_graph import Graph, depths, is_link, node
from cueline.engines.faults import NeedsOperator

MAX_WORKFLOW_BYTES = 256 * 1024

_MARK = re.compile(r"\$([a-z_]+\d*)")
_SECRET = re.compile(r"(\w+_)?(api_?key|auth_token|access_token|hf_token|password|secret)", re.I)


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
        "1": node("CheckpointLoaderSimple", ckpt_name="$model"),
        "2": node("CLIPTextEncode", clip=["1", 1], text="$prompt"),
        "3": node("CLIPTextEncode", clip=["1", 1], text="$negative"),
        "4": node("EmptyLatentImage", width="$width", height="$height", batch_size=1),
        "5": node(
            "KSampler", **links, **sampling, latent_image=["4", 0], seed="$seed", denoise=denoise
        ),
        "6": node("VAEDecode", samples=["5", 0], vae=["1", 2]),
        "7": node("SaveImage", images=["6", 0], filename_prefix="$output"),
    }
    if from_picture:
        graph["4"] = node("VAEEncode", pixels=["8", 0], vae=["1", 2])
        graph["8"] = node("LoadImage", image="$image")
    return graph


def marked(workflow: Any, *, from_picture: bool = False) -> Graph:
    """Unless it is to start from a picture, one that it loads is its own, such as a style."""
    graph = _checked(workflow)
    given = marks(graph) | (set() if from_picture else {"image"})
    depths(graph)
    positive = places.text_places(graph, "prompt")
    # An encoder that feeds both sides holds the prompt.
    shared = {id(place.inputs) for place in positive}
    negative = [
        place
        for place in places.text_places(graph, "negative")
        if id(place.inputs) not in shared or place.name.startswith("neg")
    ]
    for mark, found in (("prompt", positive), ("negative", negative)):
        if mark not in given and any(is_link(place.value) for place in found):
            raise ValueError(
                f"its {mark} is built by other nodes. Write ${mark} where it should go"
            )

    def put(mark: str, found: Iterable[places.WorkflowInput]) -> None:
        for place in [] if mark in given else list(found):
            if not _marks_in(place.value):
                # What the workflow avoids is part of its look, so the recipe only adds to it.
                kept = f"{place.value}, " if mark == "negative" and place.value else ""
                place.inputs[place.name] = f"{kept}${mark}"

    put("prompt", positive)
    put("negative", negative)
    put("image", places.image_places(graph))
    put("seed", places.seed_places(graph))
    put("output", (each for each in places.every_place(graph) if each.name == "filename_prefix"))
    sizes = {side: list(places.size_places(graph, side)) for side in ("width", "height")}
    for side, found in sizes.items():
        put(side, found)
    return graph


def unplaced(graph: Graph, *, from_picture: bool) -> list[str]:
    """The marks that a workflow of its sort needs, and lacks."""
    found, classes = marks(graph), " ".join(each["class_type"] for each in graph.values())
    # Without a seed it generates nothing, so it has no use for words.
    draws = "seed" in found and not from_picture
    needed = {
        "prompt": draws or "TextEncode" in classes,
        "image": from_picture,
        "seed": "Sampler" in classes,
        "width": draws,
        "height": draws,
    }
    return [mark for mark in needed if needed[mark] and mark not in found]


def with_keys(graph: Graph, source: Graph) -> Graph:
    """With the API keys that `source` has in the same nodes. An empty source takes them out."""

    def keyed(key: str, each: dict[str, Any]) -> dict[str, Any]:
        other = source.get(key, {})
        keys = other["inputs"] if other.get("class_type") == each["class_type"] else {}
        secret = (
            n for n, v in each["inputs"].items() if isinstance(v, str) and _SECRET.fullmatch(n)
        )
        return {**each, "inputs": each["inputs"] | {name: keys.get(name, "") for name in secret}}

    return {key: keyed(key, each) for key, each in graph.items()}


def marks(graph: Graph) -> set[str]:
    values = (value for each in graph.values() for value in each["inputs"].values())
    return {mark for value in values for mark in _marks_in(value)}


def filled(graph: Graph, values: Mapping[str, Any], options: Mapping[str, Any]) -> Graph:
    """An option fills the mark of its name, and replaces each plain input of that name."""
    known = {**options, **values}
    # The size is the canvas's alone, and not an upscaler's.
    replacing = {name: each for name, each in options.items() if name not in ("width", "height")}

    def fill(name: str, value: Any) -> Any:
        if not _marks_in(value):
            return value if is_link(value) else replacing.get(name, value)
        if value[1:] in known and value[0] == "$":
            return known[value[1:]]
        # In one pass, so that a `$seed` in someone's prompt stays as they typed it.
        return _MARK.sub(lambda mark: str(known.get(mark[1], mark[0])), value)

    return {
        key: {**each, "inputs": {name: fill(name, value) for name, value in each["inputs"].items()}}
        for key, each in graph.items()
    }


def _checked(workflow: Any) -> Graph:
    if isinstance(workflow, dict) and isinstance(workflow.get("nodes"), list):
        raise ValueError("it is in the UI format. In ComfyUI, choose File > Export (API)")
    if isinstance(workflow, dict):
        workflow = workflow.get("prompt", workflow)
    if not (workflow and isinstance(workflow, dict) and all(map(_is_node, workflow.values()))):
        raise ValueError("it is not in the API format. In ComfyUI, choose File > Export (API)")
    return {
        key: node(each["class_type"]) | {"inputs": copy.deepcopy(each["inputs"])}
        for key, each in workflow.items()
    }


def _marks_in(value: Any) -> list[str]:
    return _MARK.findall(value) if isinstance(value, str) else []


def _is_node(node: Any) -> bool:
    return (
        isinstance(node, dict)
        and isinstance(node.get("class_type"), str)
        and isinstance(node.get("inputs"), dict)
    )
