"""Turn an encoder's ONNX graph into a quick one, with 8-bit matrices. It knows nothing of any one architecture.

ONNX Runtime's own quantiser changes one label in ten here, since a few of an encoder's activations are far larger than
the rest. Its block-wise one is accurate, and slower than no quantising at all.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

from guards.reading.runtime import session_of

Array = NDArray[Any]

_ORT = "com.microsoft"
# Seven bits, since eight overflow the integer instructions of processors without VNNI.
_LARGEST_WEIGHT = 63
# An input that the samples never raise must not get a huge share of the range.
_SMALLEST_RANGE = 0.1
# The last matrix has a column for each label, and stays as it is.
_FEWEST_COLUMNS = 128


def quantised(skeleton: ModelProto, weights: Mapping[str, Array], samples: Iterable[Sequence[int]]) -> ModelProto:
    """`skeleton` names its weights and holds none. `samples` are inputs, which show how large activations get."""
    transposed = {node.output[0]: node.input[0] for node in skeleton.graph.node if node.op_type == "Transpose"}
    matrices = {
        node.output[0]: weights[name].T
        for node in skeleton.graph.node
        if node.op_type == "MatMul" and (name := transposed.get(node.input[1], "")) in weights
        if len(weights[name]) >= _FEWEST_COLUMNS
    }
    products = [node for node in skeleton.graph.node if node.output[0] in matrices]
    ranges = _ranges(
        _Graph(skeleton, weights).finish(skeleton.graph.node), [node.input[0] for node in products], samples
    )
    graph, words = _Graph(skeleton, weights), max(weights, key=lambda name: weights[name].size)
    replaced = {node.input[1] for node in products}
    nodes: list[NodeProto] = []
    for node in skeleton.graph.node:
        if node.output[0] in matrices:
            nodes += graph.product(node, matrices[node.output[0]], ranges[node.input[0]])
        elif words in node.input:
            nodes += graph.half_size_lookup(node, weights[words])
        elif node.output[0] not in replaced:
            nodes.append(node)
    return graph.finish(nodes)


def _ranges(model: ModelProto, names: list[str], samples: Iterable[Sequence[int]]) -> dict[str, Array]:
    names = list(dict.fromkeys(names))
    model.graph.output.extend(map(helper.make_empty_tensor_value_info, names))
    session = session_of(model.SerializeToString())
    runs = [session.run(names, {"ids": np.array([ids], np.int64)}) for ids in samples]
    return {
        name: np.abs(np.concatenate([run[index][0] for run in runs])).max(axis=0) for index, name in enumerate(names)
    }


class _Graph:
    def __init__(self, skeleton: ModelProto, weights: Mapping[str, Array]) -> None:
        self._skeleton = skeleton
        own = {one.name: numpy_helper.to_array(one) for one in skeleton.graph.initializer if one.name not in weights}
        self._constants = {**weights, **own}

    def _constant(self, value: Array) -> str:
        name = f"constant-{len(self._constants)}"
        self._constants[name] = value
        return name

    def half_size_lookup(self, node: NodeProto, table: Array) -> Iterator[NodeProto]:
        rows = f"{node.output[0]}-half"
        yield helper.make_node("Gather", [self._constant(table.astype(np.float16)), node.input[1]], [rows])
        yield helper.make_node("Cast", [rows], node.output, to=TensorProto.FLOAT)

    def product(self, node: NodeProto, matrix: Array, ranges: Array) -> Iterator[NodeProto]:
        # The matrix takes on part of the size of its largest inputs (SmoothQuant, Xiao et al. 2023).
        evening = np.sqrt(np.maximum(ranges, _SMALLEST_RANGE) / np.abs(matrix).max(axis=1))
        matrix = matrix * evening[:, None]
        scale = np.abs(matrix).max(axis=0) / _LARGEST_WEIGHT
        parts = [
            self._constant(one)
            for one in (np.round(matrix / scale).astype(np.int8), scale, np.zeros_like(scale, np.int8))
        ]
        (result,) = node.output
        even, absolute, size, unit, small = (f"{result}-{step}" for step in ("even", "abs", "size", "unit", "small"))
        yield helper.make_node("Mul", [node.input[0], self._constant(1 / evening)], [even])
        if matrix.shape[0] <= matrix.shape[1]:
            yield helper.make_node("DynamicQuantizeMatMul", [even, *parts], [result], domain=_ORT)
            return
        # After a wide layer one token can dwarf the rest, so each is scaled to the whole 8-bit range, and back.
        yield helper.make_node("Abs", [even], [absolute])
        yield helper.make_node("ReduceMax", [absolute, self._constant(np.array([-1]))], [size])
        yield helper.make_node("Div", [even, size], [unit])
        yield helper.make_node("DynamicQuantizeMatMul", [unit, *parts], [small], domain=_ORT)
        yield helper.make_node("Mul", [small, size], [result])

    def finish(self, nodes: Sequence[NodeProto]) -> ModelProto:
        used, own = {name for node in nodes for name in node.input}, self._skeleton.graph
        constants = [numpy_helper.from_array(value, name) for name, value in self._constants.items() if name in used]
        return helper.make_model(
            helper.make_graph(nodes, "reader", own.input, own.output, constants),
            ir_version=self._skeleton.ir_version,
            opset_imports=[*self._skeleton.opset_import, helper.make_opsetid(_ORT, 1)],
        )
