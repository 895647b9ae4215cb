"""A ComfyUI workflow in the API format, as nodes and the links between them."""

from collections.abc import Callable, Iterator
from graphlib import CycleError, TopologicalSorter
from typing import Any

Inputs = dict[str, Any]
Graph = dict[str, dict[str, Any]]


def node(class_type: str, **inputs: Any) -> dict[str, Any]:
    return {"class_type": class_type, "inputs": inputs}


def is_link(value: Any) -> bool:
    return isinstance(value, list) and len(value) == 2 and isinstance(value[0], str)


def upstream(
    graph: Graph, links: list[Any], follows: Callable[[dict[str, Any], str], object] | None = None
) -> Iterator[dict[str, Any]]:
    """Each node that the links lead back to. `follows(node, name)` may close an input."""
    waiting, seen = list(links), set()
    while waiting:
        link = waiting.pop()
        if is_link(link) and link[0] in graph and link[0] not in seen:
            seen.add(link[0])
            yield (found := graph[link[0]])
            inputs = found["inputs"].items()
            waiting += [value for name, value in inputs if not follows or follows(found, name)]


def depths(graph: Graph) -> dict[str, int]:
    """How many nodes stand before each, by the longest way."""
    sources = {
        key: [value[0] for value in each["inputs"].values() if is_link(value) and value[0] in graph]
        for key, each in graph.items()
    }
    found: dict[str, int] = {}
    try:
        for key in TopologicalSorter(sources).static_order():
            found[key] = max((found[source] + 1 for source in sources[key]), default=0)
    except CycleError:
        raise ValueError("its links run in a circle") from None
    return found
