"""`fetch-model`."""

from pathlib import Path

from guards.reading.model import GRAPH_FILE, model_folder


def fetch_model(pretrained: Path | None = None) -> Path:
    """Build the model unless it is there, from Hugging Face or from a folder that holds the pretrained files."""
    folder = model_folder()
    if not (folder / GRAPH_FILE).is_file():
        # Imported here, since a process that only checks replies should not carry onnx.
        from guards.reading.building import build

        build(folder, pretrained)
    return folder
