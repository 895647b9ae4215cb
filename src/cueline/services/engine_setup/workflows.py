"""Says where a recipe's values would go in a ComfyUI workflow, and finds its file a place."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path, PurePosixPath

from cueline.engines import comfy_outputs
from cueline.engines.comfy_graph import Graph
from cueline.engines.comfy_workflows import MAX_WORKFLOW_BYTES, marked, marks, unplaced, with_keys
from cueline.errors import InvalidInput

# A mark that only one of an engine's workflows has.
_SETTING_OF = {
    "sketch": "guide_workflow",
    "pose": "guide_workflow",
    "depth": "guide_workflow",
    "reference1": "reference_workflow",
    "image": "image_workflow",
}


@dataclass(frozen=True, slots=True)
class WorkflowFile:
    name: str
    text: str


@dataclass(frozen=True, slots=True)
class MarkedInput:
    mark: str
    node: str
    title: str
    input: str


@dataclass(frozen=True, slots=True)
class WorkflowPreview:
    """`missing` are the marks that it needs and has no place for."""

    setting: str
    capability: str
    places: Sequence[MarkedInput]
    missing: Sequence[str]
    saves: bool
    holds_key: bool


def preview(file: WorkflowFile, setting: str | None, capability: str | None) -> WorkflowPreview:
    """With no `setting` or `capability`, the workflow's own marks and nodes tell."""
    try:
        if len(file.text.encode()) > MAX_WORKFLOW_BYTES:
            raise ValueError(f"it is over {MAX_WORKFLOW_BYTES // 1024} KB")
        given = json.loads(file.text.removeprefix("\ufeff"))
        plain = marked(given)
        capability = capability or ("video" if comfy_outputs.saves(plain, "video") else "image")
        setting = setting or _setting_for(plain, capability)
        from_picture = setting == "image_workflow" or capability == "video"
        graph = marked(given, from_picture=from_picture)
    except json.JSONDecodeError:
        problem = "it is not JSON. In ComfyUI, choose File > Export (API)"
        raise InvalidInput(f"{file.name} cannot be used: {problem}.") from None
    except (ValueError, RecursionError) as error:
        raise InvalidInput(f"{file.name} cannot be used: {error}.") from None
    nodes = given.get("prompt", given)
    places = [
        MarkedInput(mark, key, _title(nodes[key]), name)
        for key, node in graph.items()
        for name, value in node["inputs"].items()
        for mark in sorted(marks({key: {"inputs": {name: value}}}))
    ]
    missing = unplaced(graph, from_picture=from_picture)
    if setting == "reference_workflow" and "reference1" not in marks(graph):
        missing.append("reference1")
    playable = comfy_outputs.saving_video(graph) if capability == "video" else graph
    saves, holds_key = comfy_outputs.saves(playable, capability), with_keys(graph, {}) != graph
    return WorkflowPreview(setting, capability, places, missing, saves, holds_key)


def place_for(file: WorkflowFile, folder: Path, taken: Sequence[str] = ()) -> str:
    """A path inside `folder` that holds nothing else. Its name is kept, since it is the model's."""
    stem = re.sub(r"[^\w.-]+", "-", PurePosixPath(file.name).stem)[:60].strip("-.") or "workflow"
    places = (f"workflows/{f'{n}/' * (n > 1)}{stem}.json" for n in count(1))
    return next(
        place
        for place in places
        if place not in taken
        and (not (path := folder / place).exists() or path.read_bytes() == file.text.encode())
    )


def _setting_for(graph: Graph, capability: str) -> str:
    found = marks(graph) if capability == "image" else ()
    return next((setting for mark, setting in _SETTING_OF.items() if mark in found), "workflow")


def _title(node: Mapping[str, object]) -> str:
    meta = node.get("_meta")
    return str((isinstance(meta, dict) and meta.get("title")) or node["class_type"])
