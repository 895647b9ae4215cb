"""What a ComfyUI workflow saves, and which of its files is the take."""

import re
from collections.abc import Mapping
from typing import Any

from cueline.engines.comfy_graph import Graph, depths, node
from cueline.engines.faults import Rejected

_SUFFIXES = {
    "image": (".png", ".jpg", ".jpeg", ".webp"),
    "video": (".mp4", ".webm", ".mov", ".mkv"),
}
_ANIMATED_PICTURES = ("SaveAnimatedWEBP", "SaveAnimatedPNG")
_SAVER = re.compile("Save(?!.*Websocket)|Preview")
_MOVING = re.compile("Video|WEBM|Animate")
_WEBM_QUALITY = 20


def saving_video(graph: Graph) -> Graph:
    """With WebM in place of animated pictures, which no editor or player takes as a clip."""

    def as_webm(inputs: Mapping[str, Any]) -> dict[str, Any]:
        kept = {
            name: inputs[name] for name in ("images", "filename_prefix", "fps") if name in inputs
        }
        return node("SaveWEBM", **kept, codec="vp9", crf=_WEBM_QUALITY)

    return {
        key: as_webm(each["inputs"]) if each["class_type"] in _ANIMATED_PICTURES else each
        for key, each in graph.items()
    }


def saves(graph: Graph, capability: str) -> bool:
    return any(_saved_by(each) == capability for each in graph.values())


def result(graph: Graph, outputs: Mapping[str, Any], capability: str) -> dict[str, str]:
    """The file saved furthest down the graph or, failing that, previewed."""
    suffixes, depth = _SUFFIXES[capability], depths(graph)
    # The server lists outputs in no fixed order.
    last_first = sorted(outputs, key=lambda key: (depth.get(key, 0), len(key), key), reverse=True)
    files = [
        {name: file.get(name, "") for name in ("filename", "subfolder", "type")}
        for key in last_first
        for kind in ("images", "gifs", "videos")
        for file in outputs[key].get(kind, ())
        if file["filename"].lower().endswith(suffixes)
    ]
    if not files:
        raise Rejected(f"the workflow saved no {capability} ({', '.join(suffixes)})")
    return min(files, key=lambda file: file["type"] != "output")


def _saved_by(each: Mapping[str, Any]) -> str | None:
    name, inputs = each["class_type"], each["inputs"]
    if not (_SAVER.search(name) or "filename_prefix" in inputs or "image_output" in inputs):
        return None
    if not _MOVING.search(name):
        return "image"
    return None if str(inputs.get("format")).startswith("image/") else "video"
