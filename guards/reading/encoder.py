"""Build the learned reader's ONNX graph from pretrained weights and the project's adapter. No torch is needed."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

Weights = Mapping[str, NDArray[Any]]

# RoBERTa keeps its first two positions for padding.
FIRST_PLACE = 2
_ORT = "com.microsoft"
# Seven bits, since eight overflow the integer instructions of processors without VNNI.
_LARGEST_WEIGHT = 63


def build_graph(*, pretrained: Weights, adapter: Weights, config: Mapping[str, Any]) -> ModelProto:
    """A RoBERTa encoder with 8-bit matrices, from `ids` to one probability per token and label."""
    graph = _Graph(_merged(pretrained, adapter), config)
    hidden = graph.embed()
    for layer in range(config["num_hidden_layers"]):
        hidden = graph.layer(hidden, f"encoder.layer.{layer}")
    return graph.finish(hidden)


def _merged(pretrained: Weights, adapter: Weights) -> Weights:
    """The adapter holds a low-rank change for each matrix, and whole replacements for small tensors."""
    weights = {name.removeprefix("roberta."): tensor for name, tensor in pretrained.items()}
    tuned = {name: tensor.astype(np.float32) for name, tensor in adapter.items()}
    for name, tensor in tuned.items():
        stem, _, part = name.rpartition(".")
        if part == "up":
            weights[f"{stem}.weight"] = weights[f"{stem}.weight"] + tensor @ tuned[f"{stem}.down"]
        elif part != "down":
            weights[name] = tensor
    return weights


class _Graph:
    def __init__(self, weights: Weights, config: Mapping[str, Any]) -> None:
        self.weights = weights
        self.config = config
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def constant(self, value: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(value, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        self.nodes.append(helper.make_node(operator, inputs, [f"n{len(self.nodes)}"], **attributes))
        return str(self.nodes[-1].output[0])

    def embed(self) -> str:
        words, places, kinds = (
            self.weights[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")
        )
        word = self.node(
            "Cast", self.node("Gather", self.constant(words.astype(np.float16)), "ids"), to=TensorProto.FLOAT
        )
        place = self.node("Gather", self.constant(places[FIRST_PLACE:] + kinds[0]), "positions")
        return self.add_and_norm(word, place, "embeddings")

    def layer(self, hidden: str, name: str) -> str:
        projected = [self.linear(hidden, f"{name}.attention.self.{part}") for part in ("query", "key", "value")]
        attended = self.node(
            "MultiHeadAttention", *projected, domain=_ORT, num_heads=self.config["num_attention_heads"]
        )
        hidden = self.add_and_norm(
            self.linear(attended, f"{name}.attention.output.dense"), hidden, f"{name}.attention.output"
        )
        wide = self.node("Gelu", self.linear(hidden, f"{name}.intermediate.dense"), domain=_ORT)
        return self.add_and_norm(self.linear_by_token(wide, f"{name}.output.dense"), hidden, f"{name}.output")

    def linear(self, source: str, name: str) -> str:
        source, matrix = self.evened(source, name)
        return self.product(source, matrix, self.weights[f"{name}.bias"])

    def linear_by_token(self, source: str, name: str) -> str:
        """For inputs where one token can dwarf the rest: each is scaled to the whole 8-bit range, and back."""
        source, matrix = self.evened(source, name)
        size = self.node("ReduceMax", self.node("Abs", source), axes=[-1])
        product = self.node("Mul", self.product(self.node("Div", source, size), matrix), size)
        return self.node("Add", product, self.constant(self.weights[f"{name}.bias"]))

    def evened(self, source: str, name: str) -> tuple[str, NDArray[Any]]:
        # A few inputs are far larger than the rest, and would use up the 8-bit range. The matrix takes on part of
        # their size (SmoothQuant, Xiao et al. 2023).
        matrix = self.weights[f"{name}.weight"].T
        evening = np.sqrt(np.maximum(self.weights[f"{name}.range"], 0.1) / np.abs(matrix).max(axis=1))
        return self.node("Mul", source, self.constant(1 / evening)), matrix * evening[:, None]

    def product(self, source: str, matrix: NDArray[Any], *bias: NDArray[Any]) -> str:
        scale = np.abs(matrix).max(axis=0) / _LARGEST_WEIGHT
        parts = (np.round(matrix / scale).astype(np.int8), scale, np.zeros_like(scale, np.int8), *bias)
        return self.node("DynamicQuantizeMatMul", source, *map(self.constant, parts), domain=_ORT)

    def add_and_norm(self, change: str, hidden: str, name: str) -> str:
        norm = [self.constant(self.weights[f"{name}.LayerNorm.{part}"]) for part in ("weight", "bias")]
        total = self.node("Add", change, hidden)
        return self.node("LayerNormalization", total, *norm, epsilon=self.config["layer_norm_eps"])

    def finish(self, hidden: str) -> ModelProto:
        logits = self.node("MatMul", hidden, self.constant(self.weights["head.weight"].T))
        output = self.node("Sigmoid", self.node("Add", logits, self.constant(self.weights["head.bias"])))
        graph = helper.make_graph(
            self.nodes,
            "reader",
            [helper.make_tensor_value_info(name, TensorProto.INT64, [1, "tokens"]) for name in ("ids", "positions")],
            [helper.make_tensor_value_info(output, TensorProto.FLOAT, [1, "tokens", "labels"])],
            self.constants,
        )
        return helper.make_model(
            graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_ORT, 1)]
        )
