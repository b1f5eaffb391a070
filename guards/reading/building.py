"""Build the learned reader from its base model and the project's recipe. No torch is needed."""

import hashlib
import json
import shutil
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import onnx
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from safetensors.numpy import load_file

from guards.english.references import Numbers
from guards.english.text import plain
from guards.errors import ModelMissingError
from guards.reading.labels import QUALIFIERS
from guards.reading.learned import Tagger
from guards.reading.model import GRAPH_FILE, RECIPE
from guards.reading.quantising import quantised
from guards.reading.tokens import Windows

_BASE = json.loads((RECIPE / "base.json").read_bytes())
PRETRAINED: str = _BASE["name"]
PRETRAINED_FILES = tuple(_BASE["sha256"])
_WORDS_FILE = "words.bin"


def build(folder: Path, pretrained: Path | None) -> None:
    tokenizer, weights = (pretrained_file(name, pretrained) for name in PRETRAINED_FILES)
    probes = json.loads((RECIPE / "probes.json").read_bytes())
    windows = Windows(tokenizer)
    samples = [one.ids for probe in probes for one in windows(plain(probe["reply"]), plain(probe["asked"]), Numbers())]
    graph = quantised(
        onnx.load(RECIPE / "graph.onnx"),
        _merged(load_file(weights), load_file(RECIPE / "adapter.safetensors")),
        samples,
    )
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder) as name:
        scratch = Path(name)
        shutil.copyfile(tokenizer, scratch / tokenizer.name)
        # The table of words gets a file of its own, which is mapped, so a process holds only the rows that it meets.
        onnx.save_model(
            graph, scratch / GRAPH_FILE, save_as_external_data=True, location=_WORDS_FILE, size_threshold=2**24
        )
        # onnx lets only its maker read that file, and the server may be another user.
        shutil.copymode(scratch / GRAPH_FILE, scratch / _WORDS_FILE)
        _require_sound(Tagger(scratch), probes)
        for part in (tokenizer.name, _WORDS_FILE, GRAPH_FILE):
            (scratch / part).replace(folder / part)


def pretrained_file(name: str, folder: Path | None = None) -> Path:
    try:
        path = folder / name if folder else Path(hf_hub_download(PRETRAINED, name))
    except OSError as error:
        raise ModelMissingError(
            f"Could not download {PRETRAINED}: {error}. Offline, run `python -m guards fetch-model --from FOLDER`."
        ) from error
    if not path.is_file():
        raise ModelMissingError(f"{folder} has no {name}. It must hold {', '.join(PRETRAINED_FILES)} of {PRETRAINED}.")
    with path.open("rb") as file:
        if (found := hashlib.file_digest(file, "sha256").hexdigest()) != _BASE["sha256"][name]:
            raise ModelMissingError(f"{path} is not the {name} of {PRETRAINED}: its SHA-256 is {found}.")
    return path


def _merged(pretrained: Mapping[str, NDArray[Any]], adapter: Mapping[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
    """The adapter holds a low-rank change for each matrix, and whole replacements for small tensors."""
    tuned = {name: tensor.astype(np.float32) for name, tensor in adapter.items()}
    # Some checkpoints leave out the prefix that a model with a head gives its encoder.
    prefix = max(tuned, key=len).partition(".")[0]
    weights = {f"{prefix}.{name.removeprefix(f'{prefix}.')}": tensor for name, tensor in pretrained.items()}
    for name, tensor in tuned.items():
        stem, _, part = name.rpartition(".")
        if part == "lora_B":
            weights[f"{stem}.weight"] = weights[f"{stem}.weight"] + tensor @ tuned[f"{stem}.lora_A"]
        elif part != "lora_A":
            weights[name] = tensor
    return {f"model.{name}": tensor for name, tensor in weights.items()}


def _require_sound(tagger: Tagger, probes: list[dict[str, Any]]) -> None:
    for probe in probes:
        reply = plain(probe["reply"])
        tags, whole = tagger.tag(reply, plain(probe["asked"]), Numbers()), (0, len(reply))
        # Processors round differently, so a label that is merely near its threshold does not refuse a build.
        if not tags.labels(whole, 0.9) - QUALIFIERS <= set(probe["asserts"]) <= tags.labels(whole, 0.5):
            raise ModelMissingError(f"The model that was built misreads “{probe['reply']}”, so it was not installed.")
