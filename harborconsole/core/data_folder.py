"""The folder that holds the SQLite database, the files and the demo's keys."""

import os
import secrets
from pathlib import Path

SECRET_KEY_FILE = "secret-key"  # noqa: S105


def data_folder() -> Path:
    return Path(os.environ.get("HARBOR_DATA_DIR") or "data").resolve()


def write_private(path: Path, text: str) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.touch(mode=0o600)
    path.write_text(text)


def ensure_secret_key() -> None:
    path = data_folder() / SECRET_KEY_FILE
    if not path.exists():
        write_private(path, secrets.token_urlsafe(50))
