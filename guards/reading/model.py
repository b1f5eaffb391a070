"""Where the learned reader's model lives, and how it gets there."""

import hashlib
import json
import os
import shutil
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from guards.errors import ModelMissingError

PRETRAINED = "distilbert/distilroberta-base"
PRETRAINED_FILES = ("config.json", "tokenizer.json", "model.safetensors")
ADAPTER = Path(__file__).with_name("adapter.safetensors")
GRAPH_FILE = "reader.onnx"
_WORDS_FILE = "words.bin"


@cache
def _build_name() -> str:
    """A new adapter or a new way of building gets a new folder, so an upgrade never runs an old model."""
    recipe = ADAPTER.read_bytes() + Path(__file__).with_name("encoder.py").read_bytes()
    return f"reader-{hashlib.sha256(recipe).hexdigest()[:12]}"


def model_folder() -> Path:
    return Path(os.environ.get("HARBOR_MODEL_DIR") or user_cache_path("harbor-console")) / _build_name()


def installed_model() -> Path:
    folder = model_folder()
    if not (folder / GRAPH_FILE).is_file():
        raise ModelMissingError(f"The guard's model is not in {folder}. Run `python -m guards fetch-model`.")
    return folder


def pretrained_file(name: str, folder: Path | None = None) -> Path:
    if folder is None:
        from huggingface_hub import hf_hub_download

        return Path(hf_hub_download(PRETRAINED, name))
    if not (folder / name).is_file():
        raise ModelMissingError(f"{folder} has no {name}. It must hold {', '.join(PRETRAINED_FILES)} of {PRETRAINED}.")
    return folder / name


def fetch_model(pretrained: Path | None = None) -> Path:
    """Build the model unless it is there, from Hugging Face or from a folder that holds the pretrained files."""
    folder = model_folder()
    if (folder / GRAPH_FILE).is_file():
        return folder
    # Imported here, since a process that only checks replies should not carry them.
    from onnx import save_model
    from safetensors.numpy import load_file

    from guards.reading.encoder import build_graph

    try:
        config, tokenizer, weights = (pretrained_file(name, pretrained) for name in PRETRAINED_FILES)
    except OSError as error:
        raise ModelMissingError(
            f"Could not download {PRETRAINED}: {error}. Offline, run `python -m guards fetch-model --from FOLDER`."
        ) from error
    graph = build_graph(
        pretrained=load_file(weights), adapter=load_file(ADAPTER), config=json.loads(config.read_bytes())
    )
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(tokenizer, folder / "tokenizer.json")
    with TemporaryDirectory(dir=folder) as scratch:
        # The table of words gets a file of its own, which is mapped, so a process holds only the rows that it meets.
        save_model(
            graph, Path(scratch, GRAPH_FILE), save_as_external_data=True, location=_WORDS_FILE, size_threshold=2**24
        )
        # onnx lets only its maker read that file, and the server may be another user.
        shutil.copymode(Path(scratch, GRAPH_FILE), Path(scratch, _WORDS_FILE))
        for name in (_WORDS_FILE, GRAPH_FILE):
            Path(scratch, name).replace(folder / name)
    return folder
