"""ONNX Runtime, with its telemetry off. Nothing else in the library imports it."""

import os
from pathlib import Path
from typing import Any

# Its builds report to their maker unless this is set before they load (see its Privacy.md).
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

# For a host that had loaded it already.
onnxruntime.disable_telemetry_events()


def session_of(graph: Path | bytes) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    # On a CPU that fused operator is slower than the two that it replaces.
    return onnxruntime.InferenceSession(
        graph, options, providers=["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )
