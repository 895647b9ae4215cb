"""Rewrites a Piper voice so that it makes the same sound sooner, and in less memory.

Most of the time goes to the vocoder's one-dimensional convolutions. ONNX Runtime has its fast,
blocked kernels only for two dimensions, so the sound is treated as a picture one pixel high.
The vocoder is also made a model of its own, so that it can be given a few seconds at a time.
"""

import sys
from collections.abc import Iterable, Iterator, MutableSequence, Sequence
from itertools import takewhile
from pathlib import Path

import numpy as np
import onnx
from onnx import (
    GraphProto,
    ModelProto,
    NodeProto,
    TensorProto,
    ValueInfoProto,
    helper,
    numpy_helper,
)

from cueline.engines.onnx_sessions import session
from cueline.store.files import replacing

_VOCODER = "/dec/"
_CONVOLUTIONS = ("Conv", "ConvTranspose")
_UNDERSTOOD = {*_CONVOLUTIONS, "Add", "Constant", "Div", "LeakyRelu", "Tanh"}
_HEIGHT_AXIS = "cueline.height_axis"


def tune(path: Path, *targets: Path) -> None:
    for graph, target in zip(rewritten(path), targets, strict=False):
        target.parent.mkdir(parents=True, exist_ok=True)
        with replacing(target) as partial:
            session(graph, 1, save_as=partial)


def rewritten(path: Path) -> list[bytes]:
    """What comes before the vocoder, and the vocoder. Nothing for a voice of another design."""
    model = onnx.load_model_from_string(path.read_bytes())
    graph = model.graph
    vocoder = [node for node in graph.node if node.name.startswith(_VOCODER)]
    understood = {node.op_type for node in vocoder} <= _UNDERSTOOD
    if not (vocoder and vocoder[-1].op_type == "Tanh" and understood and len(graph.output) == 1):
        return []

    own = {name for node in vocoder for name in node.output} | {e.name for e in graph.initializer}
    # The frames and, in a voice of several speakers, which one speaks.
    joints = dict.fromkeys(name for node in vocoder for name in node.input if name not in own)
    before = takewhile(lambda node: node.name != vocoder[-1].name, graph.node)
    sound = vocoder[-1].output[0]
    front = [node for node in before if not node.name.startswith(_VOCODER)]
    back = list(_Rewriter(graph).nodes(vocoder))
    return [
        _part(model, front, graph.input, _floats(joints)),
        _part(model, back, _floats(joints), _floats([sound])),
    ]


def _floats(names: Iterable[str]) -> list[ValueInfoProto]:
    return [
        helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, None, None]) for name in names
    ]


def _part(
    whole: ModelProto,
    nodes: Sequence[NodeProto],
    inputs: Sequence[ValueInfoProto],
    outputs: Sequence[ValueInfoProto],
) -> bytes:
    used = {name for node in nodes for name in node.input}
    weights = [each for each in whole.graph.initializer if each.name in used]
    graph = helper.make_graph(nodes, "part", inputs, outputs, weights)
    model = helper.make_model(graph, opset_imports=whole.opset_import, ir_version=whole.ir_version)
    return bytes(model.SerializeToString())


class _Rewriter:
    def __init__(self, graph: GraphProto) -> None:
        self._graph = graph
        self._weights = {each.name: each for each in graph.initializer}
        self._channels = 0
        graph.initializer.append(numpy_helper.from_array(np.array([2], np.int64), _HEIGHT_AXIS))

    def nodes(self, vocoder: Iterable[NodeProto]) -> Iterator[NodeProto]:
        inside: set[str] = set()
        for node in vocoder:
            if node.input and node.input[0] not in inside:
                yield _reshaping("Unsqueeze", node)
            inside.update(node.output)
            yield from self._in_two_dimensions(node)

    def _in_two_dimensions(self, node: NodeProto) -> list[NodeProto]:
        if node.op_type in _CONVOLUTIONS:
            self._add_height(node)
        match node.op_type:
            case "LeakyRelu":
                # Alone, it would leave the blocked layout. After a convolution, the two are fused.
                return [self._identity(*_cut(node.input, node.name)), node]
            case "ConvTranspose":
                # It has no blocked kernel, so its result is brought back once for all who use it.
                return [node, self._identity(*reversed(_cut(node.output, node.name)))]
            case "Tanh":
                return [_reshaping("Squeeze", node), node]
        return [node]

    def _add_height(self, convolution: NodeProto) -> None:
        shape = self._weights[convolution.input[1]].dims
        self._channels = shape[_CONVOLUTIONS.index(convolution.op_type)]
        shape.insert(2, 1)
        for attribute in convolution.attribute:
            if attribute.name == "pads":
                attribute.ints[:] = [0, attribute.ints[0], 0, attribute.ints[1]]
            elif attribute.ints:
                attribute.ints.insert(0, int(attribute.name != "output_padding"))

    def _identity(self, source: str, result: str) -> NodeProto:
        ones = numpy_helper.from_array(np.ones((self._channels, 1, 1, 1), np.float32))
        ones.name = f"{result}.ones"
        self._graph.initializer.append(ones)
        return helper.make_node("Conv", [source, ones.name], [result], group=self._channels)


def _reshaping(operation: str, ahead_of: NodeProto) -> NodeProto:
    source, result = _cut(ahead_of.input, ahead_of.name + operation)
    return helper.make_node(operation, [source, _HEIGHT_AXIS], [result])


def _cut(connections: MutableSequence[str], label: str) -> tuple[str, str]:
    """Renames the first connection, to make room for a node. Returns its old and new names."""
    old, connections[0] = connections[0], f"{label}.cut"
    return old, connections[0]


if __name__ == "__main__":
    tune(*map(Path, sys.argv[1:]))
