"""Finds where a recipe's values go in a ComfyUI workflow, by following its links."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from cueline.engines.comfy_graph import Graph, Inputs, is_link, upstream

_ENCODED = ("text", "text_g", "text_l", "clip_l", "clip_g", "t5xxl", "prompt")
_HELD_TEXT = re.compile(r"(text|string|value|prompt)(_?[a-z\d])?")
# The inputs by which a sampler or guider takes each side.
_SIDES = {"prompt": ("positive", "cond1"), "negative": ("negative", "neg_conditioning")}
_TYPED = {"prompt": ("positive", "positive_prompt"), "negative": ("negative", "negative_prompt")}
_SAMPLER = re.compile("Sampler|Guider")
# Their `prompt` names a thing to look for.
_DETECTOR = re.compile("Segment|Dino|Detect|Mask|Florence", re.IGNORECASE)
_CANVAS = re.compile("Empty|ToVideo|Img2Vid|VideoLatent", re.IGNORECASE)
_SEED = re.compile(r"(\w+_)?seed(_value)?")


class WorkflowInput(NamedTuple):
    inputs: Inputs
    name: str

    @property
    def value(self) -> Any:
        return self.inputs[self.name]


def text_places(graph: Graph, mark: str) -> list[WorkflowInput]:
    """For `prompt` or `negative`. A place that is still a link is one that could not be told."""
    found = [
        _typed_in(graph, WorkflowInput(each["inputs"], name))
        for each in upstream(graph, _side(graph, mark), _carries_words)
        for name in _ENCODED
        if name in each["inputs"]
    ]
    # A node that does the whole job takes its words directly.
    whole = ("prompt",) if mark == "prompt" and not found else ()
    for each in graph.values():
        inputs = each["inputs"]
        names = _TYPED[mark] + (() if _DETECTOR.search(each["class_type"]) else whole)
        found += [
            _typed_in(graph, WorkflowInput(inputs, name))
            for name in names
            if name in inputs and not (name in _SIDES[mark] and is_link(inputs[name]))
        ]
    return found


def image_places(graph: Graph) -> list[WorkflowInput]:
    loaders = [each["inputs"] for each in graph.values() if each["class_type"] == "LoadImage"]
    return (
        [WorkflowInput(loaders[0], "image")] if len(loaders) == 1 and "image" in loaders[0] else []
    )


def seed_places(graph: Graph) -> list[WorkflowInput]:
    return [place for place in every_place(graph) if _SEED.fullmatch(place.name)]


def size_places(graph: Graph, side: str) -> Iterator[WorkflowInput]:
    for each in graph.values():
        inputs = each["inputs"]
        draws = _CANVAS.search(each["class_type"]) or "seed" in inputs
        for name in (f"empty_latent_{side}", *([side] if draws else [])):
            if name in inputs and (place := _size_source(graph, WorkflowInput(inputs, name), side)):
                yield place


def every_place(graph: Graph) -> Iterator[WorkflowInput]:
    return (
        WorkflowInput(each["inputs"], name) for each in graph.values() for name in each["inputs"]
    )


def _side(graph: Graph, mark: str) -> list[Any]:
    links = [each["inputs"].get(name) for each in graph.values() for name in _SIDES[mark]]
    samplers = (each for each in graph.values() if _SAMPLER.search(each["class_type"]))
    return links + [each["inputs"].get("conditioning") for each in samplers if mark == "prompt"]


def _carries_words(node: dict[str, Any], name: str) -> bool:
    return name.startswith("conditioning") and node["class_type"] != "ConditioningZeroOut"


def _typed_in(graph: Graph, place: WorkflowInput) -> WorkflowInput:
    """The input itself, or the only text among the nodes that build its string."""
    held = [
        WorkflowInput(each["inputs"], name)
        for each in upstream(graph, [place.value], lambda _node, name: _HELD_TEXT.fullmatch(name))
        for name, value in each["inputs"].items()
        # A node that shows a string also keeps what it last showed.
        if isinstance(value, str)
        and _HELD_TEXT.fullmatch(name)
        and "Show" not in each["class_type"]
    ]
    written = [each for each in held if each.value.strip()] or held[:1]
    return written[0] if len(written) == 1 else place


def _size_source(graph: Graph, place: WorkflowInput, side: str) -> WorkflowInput | None:
    """A size that is a link is set at its source, so that all who share it stay in step."""
    sources = list(upstream(graph, [place.value]))
    if not sources:
        return place
    inputs = sources[0]["inputs"]
    square = place.inputs.get("width") == place.inputs.get("height")
    for name in () if square else (side, "value"):
        if isinstance(inputs.get(name), int):
            return WorkflowInput(inputs, name)
    # The start picture already has the size.
    return None if any(each["inputs"].get("image") == "$image" for each in sources) else place
