"""Write the rest of the reader's recipe for a base model: its files' checksums, and its graph with no weights."""

import argparse
import hashlib
import json
from pathlib import Path
from typing import Any

import onnx
import torch
from huggingface_hub import hf_hub_download
from transformers import AutoModelForTokenClassification

from guards.reading.labels import Label
from guards.reading.model import RECIPE

_FILES = ("tokenizer.json", "model.safetensors")


class _Probabilities(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, ids: Any) -> Any:
        return self.model(ids).logits.sigmoid()


def graph_of(base: str) -> onnx.ModelProto:
    """Each weight is an input of the graph, under its name in the checkpoint. `fetch-model` fills them in."""
    model = AutoModelForTokenClassification.from_pretrained(base, num_labels=len(Label), attn_implementation="eager")
    program = torch.onnx.export(
        _Probabilities(model).eval(),
        (torch.full((1, 16), 100),),
        input_names=["ids"],
        dynamic_shapes=({1: torch.export.Dim("tokens", max=256)},),
        optimize=False,
    )
    graph = program.model_proto
    weights = {f"model.{name}" for name, _ in model.named_parameters()}
    for tensor in graph.graph.initializer:
        if tensor.name in weights:
            tensor.ClearField("raw_data")
    # The exporter notes each node's place in the source, with this machine's paths.
    for part in (graph.graph, *graph.graph.node, *graph.graph.input, *graph.graph.output, *graph.graph.initializer):
        part.ClearField("metadata_props")
    graph.graph.ClearField("value_info")
    return graph


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--base", default=json.loads((RECIPE / "base.json").read_bytes())["name"])
    base = parser.parse_args().base
    checksums = {name: hashlib.sha256(Path(hf_hub_download(base, name)).read_bytes()).hexdigest() for name in _FILES}
    (RECIPE / "base.json").write_text(json.dumps({"name": base, "sha256": checksums}, indent=2) + "\n")
    onnx.save(graph_of(base), RECIPE / "graph.onnx")


if __name__ == "__main__":
    main()
