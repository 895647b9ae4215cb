"""Rewrites a Piper voice so that it makes the same sound sooner.

Most of the time goes to the vocoder's one-dimensional convolutions. ONNX Runtime has its fast,
blocked kernels only for two dimensions, so the sound is treated as a picture one pixel high.
"""

from collections.abc import Iterator, MutableSequence
from pathlib import Path

import numpy as np
import onnx
from onnx import GraphProto, NodeProto, helper, numpy_helper

_VOCODER = "/dec/"
_CONVOLUTIONS = ("Conv", "ConvTranspose")
_UNDERSTOOD = {*_CONVOLUTIONS, "Add", "Constant", "Div", "LeakyRelu", "Tanh"}
_HEIGHT_AXIS = "cueline.height_axis"


def rewritten(path: Path) -> bytes:
    """A voice whose vocoder is of another design is left as it is."""
    model = onnx.load_model_from_string(path.read_bytes())
    vocoder = [node for node in model.graph.node if node.name.startswith(_VOCODER)]
    if vocoder and vocoder[-1].op_type == "Tanh" and {n.op_type for n in vocoder} <= _UNDERSTOOD:
        nodes = list(_Rewriter(model.graph).nodes())
        del model.graph.node[:], model.graph.value_info[:]
        model.graph.node.extend(nodes)
    return bytes(model.SerializeToString())


class _Rewriter:
    def __init__(self, graph: GraphProto) -> None:
        self._graph = graph
        self._weights = {each.name: each for each in graph.initializer}
        self._channels = 0
        graph.initializer.append(numpy_helper.from_array(np.array([2], np.int64), _HEIGHT_AXIS))

    def nodes(self) -> Iterator[NodeProto]:
        inside: set[str] = set()
        for node in self._graph.node:
            if not node.name.startswith(_VOCODER):
                yield node
                continue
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
