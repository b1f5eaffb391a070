"""Where the learned reader's model lives."""

import hashlib
import os
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from guards.errors import ModelMissingError

RECIPE = Path(__file__).with_name("recipe")
GRAPH_FILE = "reader.onnx"


@cache
def reader_version() -> str:
    """A new recipe or a new way of building gets a new name, so an upgrade never runs an old model."""
    parts = [*sorted(RECIPE.glob("*.*")), Path(__file__).with_name("quantising.py")]
    return f"reader-{hashlib.sha256(b''.join(map(Path.read_bytes, parts))).hexdigest()[:12]}"


def model_folder() -> Path:
    return Path(os.environ.get("HARBOR_MODEL_DIR") or user_cache_path("harbor-console")) / reader_version()


def installed_model() -> Path:
    folder = model_folder()
    if not (folder / GRAPH_FILE).is_file():
        raise ModelMissingError(f"The guard's model is not in {folder}. Run `python -m guards fetch-model`.")
    return folder
